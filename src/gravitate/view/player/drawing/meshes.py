"""NumPy arrays as Panda3D geometry."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d import core as p3d

from gravitate.view.player.space import Array, units

Faces = NDArray[Any]
WHITE = (1.0, 1.0, 1.0, 1.0)


def _format(*columns: tuple[str, int, Any]) -> Any:
    layout = p3d.GeomVertexArrayFormat()
    for name, width, contents in columns:
        layout.add_column(p3d.InternalName.make(name), width, p3d.Geom.NT_float32, contents)
    return p3d.GeomVertexFormat.register_format(layout)


_PLACE, _COLOUR = ("vertex", 3, p3d.Geom.C_point), ("color", 4, p3d.Geom.C_color)
_PLAIN = _format(_PLACE, _COLOUR)
_LIT = _format(
    _PLACE,
    _COLOUR,
    ("normal", 3, p3d.Geom.C_normal),
    ("texcoord", 2, p3d.Geom.C_texcoord),
    ("texcoord.grain", 2, p3d.Geom.C_texcoord),
)


def geom(columns: list[Any], faces: Faces | None) -> Any:
    """Triangles, or with no faces points. The columns are places and colours, then any more."""
    count, layout = len(columns[0]), _PLAIN if len(columns) == 2 else _LIT
    rows = np.empty((count, layout.get_array(0).get_stride() // 4), np.float32)
    start = 0
    for column in columns:
        width = np.shape(column)[-1]
        rows[:, start : start + width] = column
        start += width
    data = p3d.GeomVertexData("", layout, p3d.Geom.UH_static)
    data.modify_array(0).modify_handle().copy_data_from(rows)
    if faces is None:
        primitive = p3d.GeomPoints(p3d.Geom.UH_static)
        primitive.set_nonindexed_vertices(0, count)
    else:
        primitive = p3d.GeomTriangles(p3d.Geom.UH_static)
        primitive.set_index_type(p3d.Geom.NT_uint32)
        indices = np.ascontiguousarray(faces, np.uint32)
        primitive.modify_vertices().modify_handle().copy_data_from(indices)
    made = p3d.Geom(data)
    made.add_primitive(primitive)
    return made


def node_of(made: Any) -> Any:
    node = p3d.GeomNode("")
    node.add_geom(made)
    path = p3d.NodePath(node)
    path.set_attrib(p3d.ColorAttrib.make_vertex())
    return path


@functools.lru_cache(64)
def grid_faces(rows: int, columns: int) -> Faces:
    at = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


class Solid(NamedTuple):
    """Triangles with a normal and a colour at each vertex."""

    vertices: Array
    faces: Faces
    normals: Array
    colours: Array

    @classmethod
    def of(cls, vertices: Any, faces: Faces, colour: Any = WHITE) -> Solid:
        vertices = np.asarray(vertices)
        a, b, c = vertices[faces].swapaxes(0, 1)
        normals = np.zeros(vertices.shape)
        np.add.at(normals, faces, units(np.cross(b - a, c - a))[:, None])
        return cls(vertices, faces, units(normals), np.tile((*colour, 1.0)[:4], (len(vertices), 1)))

    @classmethod
    def joined(cls, *parts: Solid) -> Solid:
        starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        moved = [p._replace(faces=p.faces + n) for p, n in zip(parts, starts, strict=False)]
        return cls(*(np.concatenate(column) for column in zip(*moved, strict=True)))

    def at(self, *place: float, stretch: Any = 1.0) -> Solid:
        normals = units(self.normals / stretch)
        return self._replace(vertices=self.vertices * stretch + place, normals=normals)

    def turned(self, axes: Array) -> Solid:
        return self._replace(vertices=self.vertices @ axes, normals=self.normals @ axes)

    def unshared(self) -> Solid:
        """The same, with three vertices of its own for each face."""
        order = self.faces.ravel()
        faces = np.arange(len(order)).reshape(-1, 3)
        return Solid(self.vertices[order], faces, self.normals[order], self.colours[order])

    def faceted(self) -> Solid:
        apart = self.unshared()
        return Solid.of(apart.vertices, apart.faces)._replace(colours=apart.colours)

    def inside_out(self) -> Solid:
        return self._replace(faces=self.faces[:, ::-1], normals=-self.normals)

    def scattered(self, places: Array, axes: Array, shades: Array) -> Solid:
        """A copy at each place, turned and sized by its three axes, and darkened by its shade."""
        starts = np.arange(len(places))[:, None, None] * len(self.vertices)
        return Solid(
            (self.vertices @ axes + places[:, None]).reshape(-1, 3),
            (self.faces + starts).reshape(-1, 3),
            units(self.normals @ axes).reshape(-1, 3),
            (self.colours * shades[:, None]).reshape(-1, 4),
        )

    def node(self, paint: Any = (0.0, 0.0), grain: Any = (0.0, 0.0)) -> Any:
        """`paint` and `grain` are texture coordinates."""
        return node_of(geom([self.vertices, self.colours, self.normals, paint, grain], self.faces))


def lathed(profile: Any, colour: Any, sides: int = 20) -> Solid:
    """Rows of (radius, z), from the bottom up, swept about z."""
    radii, heights = np.array(profile, np.float64).T
    angles = np.linspace(0.0, 2.0 * np.pi, sides + 1)[:-1, None]
    grid = np.stack(
        np.broadcast_arrays(np.cos(angles) * radii, np.sin(angles) * radii, heights), -1
    )
    faces = grid_faces(sides + 1, len(radii)) % (sides * len(radii))
    return Solid.of(grid.reshape(-1, 3), faces, colour)


def globe(divisions: int) -> tuple[Solid, Array]:
    """A unit sphere blown up from a cube, and coordinates that run from 0 to 1 across each side."""
    steps = np.linspace(0.0, 1.0, divisions + 1)
    flat = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1).reshape(-1, 2)
    side = units(np.column_stack([np.tan((flat - 0.5) * (np.pi / 2.0)), np.ones(len(flat))]))
    top = Solid(side, grid_faces(divisions + 1, divisions + 1), side, np.ones((len(side), 4)))
    turns = [np.roll(np.diag([sign, 1.0, sign]), k, axis=1) for sign in (1, -1) for k in range(3)]
    return Solid.joined(*map(top.turned, turns)), np.tile(flat, (6, 1))


def pose(node: Any, place: Array, axes: Array) -> None:
    """Put a node at a place, with its x, y and z along three rows, which may also size it."""
    x, y, z = axes.tolist()
    node.set_mat(p3d.LMatrix4f(*x, 0.0, *y, 0.0, *z, 0.0, *place.tolist(), 1.0))
