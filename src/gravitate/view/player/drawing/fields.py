"""A World's fields: their shapes, lit and tiled."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from panda3d import core as p3d

import gravitate as gv
from gravitate.view.player.drawing import looks, textures
from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.habitat import habitat
from gravitate.view.player.drawing.meshes import Solid, globe
from gravitate.view.player.drawing.planets import Globe
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.space import Array, axes_of, in_3d, size

_SHADES = [colour(code) for code in ("45b0a8", "f08a5c", "f0c452", "9c7cea", "5c9ff0", "ea74a4")]
_LININGS = [colour(c) for c in ("2f9c9a", "3f6fd0", "7a5ccc", "c85a8e", "d98a4e", "4fa870")]
_TILE = 4.0  # Metres across the texture, which is two tiles.
_PLANE = 600.0  # How many metres of an endless plane are drawn.
_MOST_PLANETS = 12  # Any more are plain, which is quicker to build.


def _tiled(solid: Solid, shape: gv.Shape, tile: float) -> Any:
    """Tiles go round a round shape. Other faces take them from the side of a box that they face."""
    solid = solid.unshared()
    facing = np.abs(solid.normals[solid.faces].sum(axis=1)).argmax(axis=1).repeat(3)
    grain = np.take_along_axis(solid.vertices, (facing[:, None] + (1, 2)) % 3, axis=1) / tile
    x, y, z = solid.vertices.T
    if isinstance(shape, gv.Torus):
        grain[:, 0] = _wrapped(x, y, shape.major_radius / tile)
        grain[:, 1] = _wrapped(np.hypot(x, y) - shape.major_radius, z, shape.minor_radius / tile)
    elif isinstance(shape, gv.Capsule | gv.Cylinder):
        side = facing != 2
        grain[side] = np.column_stack([_wrapped(x, y, shape.radius / tile), z / tile])[side]
    return solid.node(grain=grain)


def _wrapped(x: Array, y: Array, radius: float) -> Array:
    """The way round a circle, in a whole number of tiles, with no jump within a face."""
    turns = np.unwrap(np.arctan2(y, x).reshape(-1, 3)).ravel() / math.tau
    return turns * max(round(math.tau * radius), 1)


def _lining(radius: float, metre: float) -> Any:
    """The inside of a sphere, in six colours, so that one can tell which way is which."""
    ball, flat = globe(24)
    blend = np.concatenate([ball.vertices, -ball.vertices], axis=1).clip(0.0) ** 4
    ball.colours[:, :3] = blend / blend.sum(axis=1, keepdims=True) @ _LININGS
    tiles = max(round(radius * math.pi / 2.0 / (_TILE * metre)), 1)
    return ball.at(0, 0, 0, stretch=radius).inside_out().node(grain=flat * tiles)


class FieldView:
    """One field's node."""

    def __init__(self, parent: Any, world: gv.World, field: Any, index: int) -> None:
        self.field, self._world = field, world
        self._globe: Globe | None = None
        shape, metre = field.shape, world.units_per_meter
        self._endless = isinstance(shape, gv.Plane)
        self._reach = _PLANE * metre if self._endless else size(np.abs(shape.bounds).max(axis=0))
        self._moves = isinstance(world, gv.RidingWorld) or field.velocity.any() or field.spin.any()
        self._pose = in_3d(field.position), axes_of(field.rotation)
        feet = in_3d(world.walkers[0].position) if world.walkers else self._pose[0]
        start = self._pose[1] @ (feet - self._pose[0])
        if isinstance(field, gv.Planet) and field.solid and index < _MOST_PLANETS:
            look = looks.look_of(field.name, index, False, False, True) if index else looks.MEADOW
            # Seen from the side, scenery would hide what goes on.
            metres = field.radius / metre if world.dimensions == 3 else 0.0
            self._globe = Globe(parent, look, 5 + index, metres, start if start.any() else None)
            return
        if isinstance(field, gv.Habitat):
            self.node = habitat(field.radius, field.length, metre, start)
        elif field.inside and isinstance(shape, gv.Sphere):
            self.node = _lining(shape.radius, metre)
        else:
            detail = 64 if len(world.fields) < 100 else 16
            extent = {"size": self._reach} if self._endless else {}
            vertices, faces = shape.triangles(detail, **extent)
            solid = Solid.of(vertices, faces, _SHADES[index % len(_SHADES)])
            self.node = _tiled(solid.inside_out() if field.inside else solid, shape, _TILE * metre)
            self.node.set_two_sided(not shape.closed)
        if not isinstance(field, gv.Habitat):
            self.node.set_texture(textures.GRAIN, textures.tiles())
        if not field.solid:
            self.node.set_transparency(p3d.TransparencyAttrib.M_alpha)
            self.node.set_alpha_scale(0.25)
            self.node.set_depth_write(False)
        self.node.reparent_to(parent)

    def draw(self, canvas: Canvas, eye: Array, to_sun: Array) -> None:
        if self._moves:
            position, rotation = self._world.smooth_pose(self.field)
            self._pose = in_3d(position), axes_of(rotation)
        place, axes = self._pose[0] - eye, self._pose[1]
        if self._endless:  # It follows the eye, by whole tiles.
            step, up = _TILE * self._world.units_per_meter, np.asarray(self.field.shape.up)
            slide = np.rint(axes @ -place / step) * step
            place = place + (slide - up * (slide @ up)) @ axes
        if self._globe is None:
            canvas.put(self.node, place, axes, self._reach)
        else:
            self._globe.draw(canvas, place, axes, self.field.radius, to_sun)
