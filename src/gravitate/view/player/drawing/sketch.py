"""Lines, spots and arrows that are made anew for each frame, as triangles that face the eye.

The software renderer has no wide or smooth lines of its own. All places here are from the eye.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from panda3d import core as p3d

from gravitate.view.player.drawing.meshes import geom, grid_faces
from gravitate.view.player.space import NORTH, Array, looking, sizes, unit, units


def tinted(colour: Any, alpha: Any) -> Array:
    """Rows of red, green, blue and alpha, from one or many of each."""
    alpha = np.asarray(alpha, np.float64)[..., None]
    shape = np.broadcast_shapes(np.shape(colour)[:-1], alpha.shape[:-1])
    rows = np.empty((*shape, 4))
    rows[..., :3], rows[..., 3:] = colour, alpha
    return rows


def crossed(a: Array, b: Array) -> Array:
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def rings_about(direction: Array, angles: Array, sides: int = 64) -> Array:
    """Unit vectors: a row for each of some angles from a direction, and all the way round it."""
    right, _, up = looking(direction, NORTH)
    # An edge that is exactly upright shows as a seam in the software renderer.
    turns = np.linspace(0.0, 2.0 * np.pi, sides + 1)[:, None] + 0.04
    around = right * np.cos(turns) + up * np.sin(turns)
    return np.cos(angles)[:, None, None] * unit(direction) + np.sin(angles)[:, None, None] * around


class Sketch:
    """One batch of see-through triangles, which nearer solids hide."""

    def __init__(self, parent: Any, order: int, adds_light: bool = False) -> None:
        self._node = p3d.GeomNode("")
        self._node.set_bounds(p3d.OmniBoundingVolume())
        self._node.set_final(True)
        path = parent.attach_new_node(self._node)
        path.set_attrib(p3d.ColorAttrib.make_vertex())
        path.set_light_off()
        path.set_two_sided(True)
        path.set_depth_write(False)
        path.set_bin("fixed", order)
        path.set_transparency(p3d.TransparencyAttrib.M_alpha)
        if adds_light:
            blend = p3d.ColorBlendAttrib
            path.set_attrib(blend.make(blend.M_add, blend.O_incoming_alpha, blend.O_one))
        self._parts: list[tuple[Array, Array, Any]] = []
        self._count = 0

    def add(self, vertices: Array, colours: Array, faces: Any) -> None:
        """Vertices in any arrangement, with colours that broadcast to it."""
        colours = np.broadcast_to(colours, (*vertices.shape[:-1], 4)).reshape(-1, 4)
        self._parts.append((vertices.reshape(-1, 3), colours, faces.reshape(-1, 3) + self._count))
        self._count += len(colours)

    def _add_each(self, shapes: Array, colours: Array, faces: Any) -> None:
        self.add(shapes, colours, faces + np.arange(len(shapes))[:, None, None] * shapes.shape[1])

    def lines(self, points: Array, colours: Array, angle: float) -> None:
        """One line or several of equal length, so many radians wide, with soft edges."""
        count = points.shape[-2]
        if count < 2 or not points.size:
            return
        along = np.gradient(points, axis=-2)
        aside = units(crossed(along, points)) * (sizes(points) * angle)[..., None]
        strips = np.stack([points - aside, points, points + aside], axis=-2)
        colours = np.broadcast_to(colours, (*points.shape[:-1], 4))[..., None, :]
        colours = colours * [(1, 1, 1, 0), (1, 1, 1, 1), (1, 1, 1, 0)]
        shape = (-1, 3 * count)
        self._add_each(strips.reshape(*shape, 3), colours.reshape(*shape, 4), grid_faces(count, 3))

    def spots(
        self, places: Array, colours: Array, angles: Any, sides: int = 12, rim: float = 0.0
    ) -> None:
        """Spots that fade from their middles to a `rim` of opacity, at so many radians."""
        ahead = units(places)
        right = units(crossed(ahead, np.array([0.31, 0.52, 0.8])))
        reach = (sizes(places) * angles)[:, None, None]
        turns = np.linspace(0.0, 2.0 * np.pi, sides + 1)[:-1, None]
        ring = right[:, None] * np.cos(turns) + crossed(ahead, right)[:, None] * np.sin(turns)
        shapes = np.concatenate([places[:, None], places[:, None] + ring * reach], axis=1)
        fade = np.ones((sides + 1, 4))
        fade[1:] = (*[1.0 - 0.5 * rim] * 3, rim)  # A solid rim is shaded, and so looks round.
        fan = np.array([(0, 1 + k, 1 + (k + 1) % sides) for k in range(sides)])
        self._add_each(shapes, np.asarray(colours)[..., None, :] * fade, fan)

    def sheet(self, grid: Array, colours: Array) -> None:
        """A surface through rows and columns of points."""
        self.add(grid, colours, grid_faces(*grid.shape[:2]))

    def arrows(self, tails: Array, heads: Array, colours: Array) -> None:
        along = heads - tails
        aside = units(crossed(along, tails)) * sizes(along)[:, None]
        outline = np.array(
            [(0, 0), (0.64, -0.045), (0.64, 0.045), (0.6, -0.17), (0.6, 0.17), (1, 0)]
        )
        shapes = tails[:, None] + along[:, None] * outline[:, :1] + aside[:, None] * outline[:, 1:]
        self._add_each(shapes, colours[:, None], np.array([(0, 1, 2), (3, 5, 4)]))

    def finish(self, scale: float) -> float:
        """Show what has been added, with lengths multiplied by `scale`. Tell how far it goes."""
        self._node.remove_all_geoms()
        if not self._count:
            return 0.0
        vertices, colours, faces = map(np.concatenate, zip(*self._parts, strict=True))
        vertices *= scale
        self._node.add_geom(geom([vertices, np.clip(colours, 0.0, 1.0)], faces))
        self._parts, self._count = [], 0
        return 2.0 * float(np.abs(vertices).max())
