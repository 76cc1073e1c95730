"""A planet, moon or sun, from afar and from underfoot."""

from __future__ import annotations

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from gravitate.view.player.drawing import scenery, textures
from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.halos import draw_air
from gravitate.view.player.drawing.looks import LAND, ROCK, STAR, Look, heights_at, palette_of
from gravitate.view.player.drawing.meshes import Solid, globe, grid_faces
from gravitate.view.player.drawing.sketch import rings_about
from gravitate.view.player.space import Array, ramp, size, unit, units

_GRAIN = 11.0  # Metres across the fine texture.
_WALKABLE = (8.0, 400.0)  # The radii, in metres, between which a planet gets trees or stones.
# A model, the square metres for each, and how many metres it keeps from where a walker starts.
_WASTELAND = [(scenery.STONE, 45.0, 0.0)]
_COUNTRYSIDE = [
    (scenery.STONE, 130.0, 0.0),
    (scenery.FLOWER, 35.0, 0.0),
    (scenery.PINE, 100.0, 24.0),
    (scenery.MAPLE, 380.0, 24.0),
]


class Surface(NamedTuple):
    look: Look
    seed: int
    metres: float
    """Its radius if it can be walked on, or 0."""
    dry: tuple[float, ...] = ()
    """The way to where a walker starts, which has dry and open ground."""

    def heights(self, ways: Array) -> Array:
        found = heights_at(self.look, ways, self.seed)
        if self.dry and self.look.kind == LAND:
            clearing = ramp(ways @ np.array(self.dry), math.cos(0.55), math.cos(0.15))
            found += (0.6 + 0.2 * (found.clip(0.3, 0.9) - 0.5) - found) * clearing
        return found.clip(0.01, 0.99)

    def painted(self, solid: Solid, grain: Array | None) -> Any:
        """A node of some of it. The normals say which part."""
        paint = np.outer(self.heights(solid.normals), (1.0, 0.0))
        node = solid.node(paint, (0.0, 0.0) if grain is None else grain)
        node.set_texture(palette_of(self.look))
        if grain is not None:
            node.set_texture(textures.GRAIN, textures.speckle())
        if self.look.kind == STAR:
            node.set_light_off()
        return node


@functools.lru_cache(64)
def _model(surface: Surface) -> Any:
    """Of radius 1."""
    if surface.look.kind not in (LAND, ROCK):
        return surface.painted(globe(40)[0], None)
    ball, flat = globe(64)
    if not _WALKABLE[0] <= surface.metres <= _WALKABLE[1]:
        return surface.painted(ball, flat * 4.0)
    node = surface.painted(ball, flat * round(surface.metres * math.pi / 2.0 / _GRAIN))
    growth = _scenery(surface).node()
    growth.set_texture_off(1)
    growth.reparent_to(node)
    return node


def _scenery(surface: Surface) -> Solid:
    look, seed, metres, dry = surface
    random, parts = np.random.default_rng(seed), []
    for model, area, clearing in _COUNTRYSIDE if look.kind == LAND else _WASTELAND:
        ways = units(random.normal(size=(min(int(4.0 * math.pi * metres**2 / area), 900), 3)))
        if look.kind == LAND:
            ways = ways[np.abs(surface.heights(ways) - 0.67) < 0.16]
        if dry:
            ways = ways[ways @ np.array(dry) < math.cos(min(clearing / metres, 0.3))]
        parts.append(scenery.planted(model, ways, ways, 1.0 / metres))
    return Solid.joined(*parts)


def _patch(surface: Surface, up: Array, step: float) -> Any:
    """True ground round a point, finest there, with that point as its origin and `step` as 1."""
    angles = np.concatenate([[0.0], np.geomspace(min(step, 0.03), 0.06, 40)])
    grid = rings_about(up, angles, 24)
    ways = grid.reshape(-1, 3)
    # Seen along the nearest axis, the grain stays put from one patch to the next.
    grain = np.delete(ways, np.argmax(np.abs(up)), axis=1) * (surface.metres / _GRAIN)
    faces, white = grid_faces(*grid.shape[:2])[:, ::-1], np.ones((len(ways), 4))
    return surface.painted(Solid((ways - up) / step, faces, ways, white), grain - np.rint(grain[0]))


class Globe:
    """The facets of a large planet lie far below a walker's feet, so a patch fills in for them."""

    def __init__(
        self, parent: Any, look: Look, seed: int, metres: float, start: Array | None
    ) -> None:
        dry = () if start is None else tuple(unit(start).round(2).tolist())
        self._surface = Surface(look, seed, metres, dry)
        self.node = parent.attach_new_node("globe")
        self._ball = self.node.attach_new_node("ball")
        _model(self._surface).instance_to(self._ball)
        self._ground = self.node.attach_new_node("ground")
        self._up, self._step = np.zeros(3), 0.0

    def draw(self, canvas: Canvas, place: Array, axes: Array, radius: float, to_sun: Array) -> None:
        self.node.show()
        draw_air(canvas, self._surface.look, place, radius, to_sun)
        height = size(place) / radius - 1.0
        patched = self._surface.metres > _WALKABLE[1] and abs(height) < 0.01
        # Its corners touch the true ground, so it sinks out of the patch's way.
        canvas.put(self._ball, place, axes * (radius * (0.9997 if patched else 1.0)), 1.2 * radius)
        if not patched:
            self._ground.hide()
            return
        up, step = axes @ unit(-place), max(height, _GRAIN / self._surface.metres)
        if size(up - self._up) > step or not 0.5 * step < self._step < 2.0 * step:
            self._up, self._step = up, step
            self._ground.node().remove_all_children()
            _patch(self._surface, up, step).reparent_to(self._ground)
        middle = place + self._up @ axes * radius
        canvas.put(self._ground, middle, axes * (self._step * radius), 0.1 * radius)
