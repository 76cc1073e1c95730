"""A run as an animated .glb, for Blender, Godot and Unity."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.fields import Capsule, Field, Shape, Sphere
from gravitate.files.export import scenery
from gravitate.files.export.gltf import Document
from gravitate.files.export.looks import visible
from gravitate.files.export.recording import Plan, Sampler
from gravitate.files.export.stage import Stage

MOST_OBJECTS = 20_000
_KEYS_A_SECOND = 120  # A key falls on each frame at 24, 30 and 60 frames a second.
_MOST_KEYS = 2_000_000  # Of all objects together.
_USUAL_PLAYBACK, _LONGEST_REAL_TIME = 20.0, 120.0
_SMALLEST_SEEN = 0.004  # As a share of the scene's reach.
_GROUND = "#6f83a8"


class Glb(Sampler):
    """Every object is a node of its own, with a key for each sample."""

    def __init__(self, stage: Stage, plan: Plan, path: Path) -> None:
        super().__init__(stage, plan, path)
        self._fields = [field for field in stage.gravity or () if scenery.is_drawn(field)]
        nodes = len(stage) + len(self._fields)
        if not 0 < nodes <= MOST_OBJECTS:
            raise ValueError(
                f"A .glb holds from 1 to {MOST_OBJECTS:,} objects, and this run has {nodes:,}. "
                "Write a .npz instead."
            )
        real_time = 1.0 <= plan.duration <= _LONGEST_REAL_TIME
        self._playback = plan.playback or (plan.duration if real_time else _USUAL_PLAYBACK)
        keys = min(self._playback * _KEYS_A_SECOND, _MOST_KEYS // nodes)
        self.sample_every(plan.duration / keys)
        self._times = np.empty(self.count)
        self._places = np.empty((self.count, nodes, 3))
        self._turns = np.empty((self.count, nodes, 4), np.float32)
        self._radii = np.empty((self.count, len(stage)))
        self._alive = np.empty((self.count, len(stage)), bool)
        fields = dict(enumerate(self._fields, len(stage)))
        for node, field in fields.items():
            self._places[:, node], self._turns[:, node] = scenery.pose(field)
        self._moving = {node: field for node, field in fields.items() if scenery.moves(field)}

    def sample(self) -> None:
        key, stage, objects = self.taken, self.stage, len(self.stage)
        self._times[key], self._places[key, :objects], _ = stage.read()
        self._turns[key, :objects] = stage.rotations()
        self._radii[key], self._alive[key] = stage.radii, stage.alive
        for node, field in self._moving.items():
            self._places[key, node], self._turns[key, node] = scenery.pose(field)

    def finish(self) -> None:
        stage, objects = self.stage, len(self.stage)
        self._set_systems_apart()
        origin, reach = self._framing()
        scale = _scale(reach, stage.units_per_meter)
        speed = self.plan.duration / self._playback or 1.0
        seconds = ((self._times - self._times[0]) / speed).astype(np.float32)
        keys = np.unique(seconds, return_index=True)[1]  # Two may round to one.
        places = self._y_up((self._places[keys] - origin) * scale)
        turns = self._y_up(self._turns[keys])
        # Of a quaternion's two signs, each key takes the one that is nearer the last.
        turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(2) < 0, -1, 1), 0)[..., None]
        sizes = (self._shown_radii(reach) * self._alive)[keys] * scale

        document = Document()
        timeline, meshes = document.timeline(seconds[keys]), self._meshes(document, scale, reach)
        for node, mesh in enumerate(meshes):
            tracks = {"translation": places[:, node], "rotation": turns[:, node]}
            if node < objects:
                tracks["scale"] = np.repeat(sizes[:, node, None], 3, axis=1)
                name = stage.names[node]
                extras = {"kind": stage.kinds[node], "radius": self._radii[0, node]}
            else:
                name, extras = scenery.name(self._fields[node - objects]), {"kind": "field"}
            document.node(timeline, tracks, name=visible(name), mesh=mesh, extras=extras)
        mapping = {"origin": origin.tolist(), "scale": scale, "start": self._times[0]}
        document.write(self.file, visible(self.plan.title), {**mapping, "speed": speed})

    def _meshes(self, document: Document, scale: float, reach: float) -> Iterator[int]:
        """One for each node. Those that look alike share theirs."""
        material = functools.cache(document.material)

        @functools.cache
        def figure(height: float) -> dict[str, Any]:
            """A ball of radius 1, or a walker of that radius who stands on the origin."""
            shape = Capsule(1.0, height - 2.0) if height > 2.0 else Sphere(1.0)
            vertices, faces = shape.triangles(32 if len(self.stage) < 500 else 12)
            return document.geometry(self._y_up(vertices + (0.0, 0.0, height / 2.0)), faces)

        @functools.cache
        def ground(shape: Shape, opacity: float) -> int:
            detail = 96 if len(self._fields) < 50 else 24
            vertices, faces = scenery.triangles(shape, detail, plane_size=4.0 * reach)
            geometry = document.geometry(self._y_up(vertices * scale), faces)
            return document.mesh(geometry, material(_GROUND, opacity))

        tinted = functools.cache(lambda height, tint: document.mesh(figure(height), material(tint)))
        for row, (height, radius) in enumerate(
            zip(self.stage.heights, self._radii[0], strict=True)
        ):
            yield tinted(height and height / radius, self.stage.color(row))
        for field in self._fields:
            yield ground(field.shape, 0.25 if field.inside or not field.solid else 1.0)

    def _y_up(self, vectors: Any) -> Any:
        """Points or quaternions in glTF's axes. A 2D scene stands upright, facing the viewer."""
        turned = vectors.copy()
        if self.stage.dimensions == 3:
            turned[..., 1], turned[..., 2] = vectors[..., 2], -vectors[..., 1]
        elif self.stage.y_down:
            turned[..., 1:3] *= -1.0
        return turned

    def _set_systems_apart(self) -> None:
        """Lay a galaxy's systems on a grid, since each has an origin of its own."""
        groups = self.stage.groups
        if len(groups) > 1:
            gap, across = 2.2 * np.abs(self._places).max(), math.ceil(math.sqrt(len(groups)))
            for index, rows in enumerate(groups):
                self._places[:, rows] += (gap * (index % across), -gap * (index // across), 0.0)

    def _framing(self) -> tuple[Floats, float]:
        """The point that becomes the origin, and how far the scene reaches from it."""
        margins = np.array([*self._radii.max(axis=0), *map(_reach, self._fields)])[:, None]
        low = (self._places.min(axis=0) - margins).min(axis=0)
        high = (self._places.max(axis=0) + margins).max(axis=0)
        middle, half = (low + high) / 2.0, (high - low).max() / 2.0
        origin = middle if np.abs(middle).max() > 2.0 * half else np.zeros(3)
        return origin, float(np.abs([low - origin, high - origin]).max()) or 1.0

    def _shown_radii(self, reach: float) -> Floats2D:
        """Radii, with those too small to see made larger, in their order of size."""
        radii, least = self._radii, _SMALLEST_SEEN * reach
        if self.plan.true_size or self.stage.tick:
            return np.where(radii > 0.0, radii, least / 10.0)
        shares = np.cbrt(radii / radii.max()) if radii.any() else 2.0
        return np.maximum(radii, least * np.maximum(shares, 0.1))


def _reach(field: Field) -> float:
    corners = np.abs(field.shape.bounds) if field.shape else np.zeros(1)
    return float(corners.max()) if np.isfinite(corners).all() else 0.0


def _scale(reach: float, units_per_meter: float | None) -> float:
    """Metres if a scene of that size suits an editor, or else a power of ten that does."""
    scale = 1.0 / (units_per_meter or 1.0)
    if 0.1 <= reach * scale <= 1000.0:
        return scale
    return scale * 10.0 ** (1 - math.floor(math.log10(reach * scale)))
