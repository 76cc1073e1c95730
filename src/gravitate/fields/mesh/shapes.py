"""The shapes that are made of many pieces: Mesh and Wire."""

from __future__ import annotations

import hashlib
import itertools
import math
import os
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import ZERO, Vec
from gravitate.fields import calls, drawing
from gravitate.fields.calls import Array
from gravitate.fields.mesh import files, tree
from gravitate.fields.mesh.polygons import split_quads
from gravitate.fields.mesh.repair import Indices, dots, repaired
from gravitate.fields.mesh.searches import Tree
from gravitate.fields.mesh.surface import mesh_surface
from gravitate.fields.shape import Shape, Triangles
from gravitate.fields.tables import CONVEX_MESH, MESH, OPEN_MESH, WIRE

MOST_PIECES = 2_000_000
_NO_FACES = np.zeros((0, 3), np.int64)
_NEIGHBOURS = np.array(list(itertools.product((0, -1, 1), repeat=3)), np.float64)


def _vertices(name: str, value: Any) -> Array:
    """A private, read-only copy, with three columns."""
    given = checks.points(name, value)
    if len(given) > 3 * MOST_PIECES:
        raise ValueError(f"{name} has {len(given):,} rows, and {3 * MOST_PIECES:,} is the most.")
    vertices = np.zeros((len(given), 3))
    vertices[:, : given.shape[1]] = given
    vertices.setflags(write=False)
    return vertices


def _faces(value: Any, vertices: Array) -> Indices:
    """Triangles, from rows of three or four corners."""
    try:
        given = np.asarray(value)
    except ValueError:
        raise ValueError(
            "faces must all have as many corners. Split them into triangles."
        ) from None
    if given.ndim != 2 or given.shape[1] not in (3, 4) or len(given) == 0:
        raise ValueError(f"faces must be rows of 3 or 4 vertex numbers, not {checks.shown(value)}.")
    if given.dtype.kind not in "iu":
        raise TypeError(f"faces must hold whole numbers, not {given.dtype} values.")
    for corner in (given.min(), given.max()):
        if not 0 <= corner < len(vertices):
            raise ValueError(
                f"faces refers to vertex {corner}, but there are {len(vertices)}, counted from 0."
            )
    faces = np.array(
        given if given.shape[1] == 3 else split_quads(vertices, given), np.int64, order="C"
    )
    if len(faces) > MOST_PIECES:
        raise ValueError(
            f"faces has {len(faces):,} triangles. Simplify to {MOST_PIECES:,} or fewer."
        )
    faces.setflags(write=False)
    return faces


class Pieces(Shape):
    """A shape that has a tree."""

    __slots__ = ("_bounds", "_built", "_digest", "_faces", "_smoothing", "_vertices")
    _vertices: Array
    _faces: Indices
    _smoothing: float

    def _build(
        self, kind: int, corners: Array, normals: Array, closed: Array, grown: float
    ) -> None:
        mesh_surface.ready()
        self._built = tree.built(corners, normals, closed)
        self._bounds = np.array(
            [corners.min(axis=(0, 1)) - grown, corners.max(axis=(0, 1)) + grown]
        )
        self._digest = hashlib.sha256(self._vertices.tobytes() + self._faces.tobytes()).digest()
        radius = math.sqrt(dots(corners, corners).max()) + grown
        core = Vec(radius, 0.0, 0.5 * float(self._bounds[0, 2] + self._bounds[1, 2]))
        self._set(kind, core, grown, ZERO, grown or None, radius)

    @property
    def bounds(self) -> Vector:
        """The low and the high corner of a box that holds it, as two rows."""
        return read_only(self._bounds)

    @property
    def smoothing(self) -> float:
        """About how far to each side of an edge or a bend the pull turns, in game units."""
        return self._smoothing

    def _form(self) -> tuple[Any, ...]:
        return self._kind, self._core, self._rounding, self._smoothing, 0, 0

    def _given(self) -> tuple[Vec, float]:
        return Vec(self._smoothing, 0.0, 0.0), self._rounding

    def _tree(self) -> Tree:
        return self._built

    def _key(self) -> Any:
        return super()._key(), len(self._vertices), self._digest


class Wire(Pieces):
    """A tube of this `radius` along a path of points. End on the first point to make a loop.

    The pull turns gradually inside a bend, over about `smoothing`, which is by default the radius.
    """

    __slots__ = ()

    def __init__(self, points: Any, radius: float, smoothing: float | None = None) -> None:
        self._vertices, self._faces = _vertices("points", points), _NO_FACES
        if len(self._vertices) < 2:
            raise ValueError(f"points must be two or more, not {checks.shown(points)}.")
        radius = checks.positive("radius", radius)
        self._smoothing = (
            radius if smoothing is None else checks.non_negative("smoothing", smoothing)
        )
        starts, ends = self._vertices[:-1], self._vertices[1:]
        nothing = np.zeros((len(starts), 3))
        self._build(WIRE, np.stack([starts, ends, ends], axis=1), nothing, nothing[:, 0], radius)

    @property
    def points(self) -> Vector:
        """Its path, as an (n, 3) array in game units."""
        return read_only(self._vertices)

    @property
    def radius(self) -> float:
        """In game units."""
        return self._rounding

    def _arguments(self) -> dict[str, Any]:
        return {"points": self._vertices, "radius": self.radius, "smoothing": self._smoothing}

    def _triangles(self, detail: int) -> Triangles:
        return drawing.tube(self._vertices, self.radius, detail)

    def __repr__(self) -> str:
        return f"Wire(<{len(self._vertices):,} points>, radius={self.radius!r})"


class Mesh(Pieces):
    """Any surface: `faces` are rows of three (or four) numbers of `vertices`, counted from 0.

    Closed parts are solid, and open ones are sheets that pull from both sides. Repeated vertices,
    faces with no area and mixed winding do no harm. The pull turns gradually across each edge,
    over about `smoothing` game units: by default half a typical edge, and at most 5% of the whole.
    """

    __slots__ = ("_closed", "_sheet")

    def __init__(self, vertices: Any, faces: Any, smoothing: float | None = None) -> None:
        self._vertices = _vertices("vertices", vertices)
        self._faces = _faces(faces, self._vertices)
        mesh = repaired(self._vertices, self._faces)
        if len(mesh.faces) == 0:
            raise ValueError(
                "None of the faces has any area. For a line, use Wire(points, radius)."
            )
        corners, self._closed = mesh.vertices[mesh.faces], bool(mesh.closed.all())
        if smoothing is None:
            sides = np.roll(corners, -1, axis=1) - corners
            edge, extent = math.sqrt(np.median(dots(sides, sides))), np.ptp(mesh.vertices, axis=0)
            smoothing = min(0.5 * edge, 0.05 * extent.max())
        self._smoothing = checks.non_negative("smoothing", smoothing)
        kind = CONVEX_MESH if mesh.convex else MESH if mesh.closed.any() else OPEN_MESH
        self._build(kind, corners, mesh.normals, mesh.closed.astype(np.float64), 0.0)
        self._sheet = self._tables_for((OPEN_MESH, *self._form()[1:]))

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        scale: float = 1.0,
        y_up: bool = False,
        smoothing: float | None = None,
    ) -> Mesh:
        """Read an OBJ, STL, PLY, glTF or GLB file, with all its objects where it places them.

        `scale` is game units to one of the file's. `y_up=True` turns the file's y to our z.
        """
        scale, y_up = checks.positive("scale", scale), checks.flag("y_up", y_up)
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"path must be a file's path, not {checks.shown(path)}.")
        try:
            vertices, faces = files.read(path)
            if y_up:
                vertices = vertices[:, [0, 2, 1]] * (1.0, -1.0, 1.0)
            return cls(vertices * scale, faces, smoothing)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    @property
    def vertices(self) -> Vector:
        """As they were given: an (n, 3) array in game units."""
        return read_only(self._vertices)

    @property
    def faces(self) -> Indices:
        """As they were given, with quads split: a read-only (m, 3) array of vertex numbers."""
        return self._faces.view()

    @property
    def closed(self) -> bool:
        """Whether all its parts are watertight, so that it can pull from inside."""
        return self._closed

    @property
    def depth(self) -> float | None:
        """How far its deepest point lies below the surface, as a search finds. None if open."""
        if self._closed and self._depth is None:
            self._depth = self._deepest()
        return self._depth

    def nearest(self, point: Any) -> Array:
        """The nearest point of the surface, to a point or to each of an array, in game units."""
        return calls.nearest(self._sheet, 0.0, point)  # A sheet spares the search for the side.

    def _deepest(self) -> float:
        """Try a grid, and lines in from some faces for thin parts. Then climb from the best."""
        low, high = self._bounds
        extent = float((high - low).max())
        grid = low + (high - low) * (np.indices((7, 7, 7)).reshape(3, -1).T + 1.0) / 8.0
        blocks = self._built.blocks[:: len(self._built.blocks) // 24 + 1]
        centres = (blocks["a"] + blocks["b"] + blocks["c"])[:, :, 0] / 3.0
        lines = [
            centres - blocks["normal"][:, :, 0] * math.ldexp(extent, -k) for k in range(2, 30, 2)
        ]
        tried = np.concatenate([grid, *lines])
        distances = self.distance(tried)
        best, depth = tried[distances.argmin()], -float(distances.min())
        step = 0.5 * depth
        for _ in range(24):
            tried = best + _NEIGHBOURS * step
            distances = self.distance(tried)
            choice = int(distances.argmin())
            best, depth = tried[choice], -float(distances[choice])
            if choice == 0:
                step *= 0.25
            if step < 1e-3 * depth:
                break
        return max(depth, 1e-9 * extent)

    def _arguments(self) -> dict[str, Any]:
        return {"vertices": self._vertices, "faces": self._faces, "smoothing": self._smoothing}

    def _triangles(self, detail: int) -> Triangles:
        mesh = repaired(self._vertices, self._faces)
        return drawing.creased(mesh.vertices, mesh.faces, mesh.normals)

    def __repr__(self) -> str:
        return f"Mesh(<{len(self._faces):,} faces, {'closed' if self._closed else 'open'}>)"
