"""Triangles to draw shapes by. Nothing that is simulated depends on them."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gravitate.core.vectors import Vec
from gravitate.fields.calls import Array
from gravitate.fields.mesh.repair import distinct
from gravitate.fields.shape import Triangles

# Cosines: of a wire's turn, and of a face's tilt from its vertex's normal.
_GENTLE_BEND, _SOFT_CORNER = 0.97, 0.85


def _sheet(grid: Array) -> Triangles:
    """A (rows, columns, 3) grid as triangles that face along rows x columns.

    Points that coincide, at a seam or a pole, become one vertex.
    """
    vertices, numbers = np.unique(grid.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)
    at = numbers.reshape(grid.shape[:2])
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3).astype(np.int64)
    return vertices, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]


def joined(parts: Iterable[Triangles]) -> Triangles:
    vertices, faces = zip(*parts, strict=True)
    starts = np.cumsum([0, *map(len, vertices[:-1])])
    moved = [part + start for part, start in zip(faces, starts, strict=True)]
    return np.concatenate(vertices), np.concatenate(moved)


def _arc(start: float, stop: float, detail: int) -> Array:
    """Cosines and sines from one share of a turn to another, exact at right angles."""
    angles = math.tau * np.linspace(start, stop, math.ceil(detail * (stop - start)) + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)]).round(14)


def _lathed(profile: Array, detail: int) -> Triangles:
    """Rows of (radius, z), swept about z. The outside is on the right of their path."""
    return _sheet(
        np.stack(
            [
                np.column_stack([np.outer(profile[:, 0], turn), profile[:, 1]])
                for turn in _arc(0.0, 1.0, detail)
            ]
        )
    )


def rounded_cylinder(radius: float, end: float, rounding: float, detail: int) -> Triangles:
    """A cylinder grown by `rounding`: also a sphere, a capsule or a disk."""
    if rounding == 0.0:
        corners = np.array([(0.0, -end), (radius, -end), (radius, end), (0.0, end)])
        return joined(
            _lathed(corners[side : side + 2], detail) for side in range(3) if end or side != 1
        )
    lower = _arc(-0.25, 0.0, detail) * rounding + (radius, -end)
    upper = _arc(0.0, 0.25, detail) * rounding + (radius, end)
    top = end + rounding
    return _lathed(np.vstack([(0.0, -top), lower, upper, (0.0, top)]), detail)


def torus(major: float, minor: float, detail: int) -> Triangles:
    return _lathed(_arc(0.0, 1.0, detail) * minor + (major, 0.0), detail)


def rounded_box(core: Vec, rounding: float, detail: int) -> Triangles:
    if rounding == 0.0:
        normals = np.vstack([np.eye(3), -np.eye(3)])
        faces = [(square(Vec(*normal), 1), normal) for normal in normals]
        return joined(((corners * 2.0 + normal) * core, at) for (corners, at), normal in faces)
    # A sphere, cut into eighths that are moved out to the corners.
    quarters = [_arc(k / 4, (k + 1) / 4, detail) for k in range(4)]
    around = np.vstack([*quarters, quarters[0][:1]])
    corners = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)], len(quarters[0]), axis=0)
    climb = np.vstack([quarters[3], quarters[0]])
    grid = np.zeros((len(around), len(climb) + 2, 3))
    grid[:, 1:-1, :2] = around[:, None] * climb[:, :1] * rounding
    grid[:, 1:-1, :2] += corners[: len(around), None] * core[:2]
    grid[:, 1:-1, 2] = climb[:, 1] * rounding + np.repeat([-core.z, core.z], len(climb) // 2)
    grid[:, 0, 2], grid[:, -1, 2] = grid[0, 1, 2], grid[0, -2, 2]
    return _sheet(grid)


def _frame(axis: Array) -> Array:
    """Three unit vectors as rows, right-handed, of which the last is along `axis`."""
    z = axis / np.linalg.norm(axis)
    y = np.cross(z, np.eye(3)[np.argmin(np.abs(z))])
    y /= np.linalg.norm(y)
    return np.array([np.cross(y, z), y, z])


def square(normal: Vec, detail: int) -> Triangles:
    """A square of side 1 that faces along `normal`."""
    steps = np.linspace(-0.5, 0.5, detail + 1)
    flat = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1)
    return _sheet(flat @ _frame(np.array(normal))[:2])


def tube(points: Array, radius: float, detail: int) -> Triangles:
    """Runs of gentle bends become one smooth tube each, with round ends that fill sharp bends."""
    points = points[np.concatenate([[True], np.diff(points, axis=0).any(axis=1)])]
    if len(points) == 1:
        vertices, faces = rounded_cylinder(0.0, 0.0, radius, detail)
        return vertices + points[0], faces
    ways = np.diff(points, axis=0)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    sharp = np.flatnonzero((ways[1:] * ways[:-1]).sum(axis=1) < _GENTLE_BEND) + 1
    cuts = [0, *sharp, len(ways)]
    runs = zip(cuts, cuts[1:], strict=False)
    return joined(_run(points[a : b + 1], ways[a:b], radius, detail) for a, b in runs)


def _run(points: Array, ways: Array, radius: float, detail: int) -> Triangles:
    tangents = np.vstack([ways[0], ways[1:] + ways[:-1], ways[-1]])
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True)
    across = [_frame(tangents[0])[0]]
    for tangent in tangents[1:]:  # Carried along, so that the tube does not twist.
        kept = across[-1] - tangent * (across[-1] @ tangent)
        across.append(kept / np.linalg.norm(kept))
    frames = np.stack([across, np.cross(tangents, across)], axis=1)
    rings = _arc(0.0, 1.0, detail) @ frames * radius

    def cap(end: int, arc: Array) -> Array:
        centres = points[end] + np.outer(arc[:, 1], tangents[end]) * radius
        return centres[:, None] + arc[:, :1, None] * rings[end]

    first, last = cap(0, _arc(-0.25, 0.0, detail)), cap(-1, _arc(0.0, 0.25, detail))
    middle = (points[:, None] + rings)[1:-1]
    return _sheet(np.concatenate([first, middle, last]).swapaxes(0, 1))


def creased(vertices: Array, faces: NDArray[np.int64], normals: Array) -> Triangles:
    """A welded mesh, with a vertex repeated for each way that faces leave it at a sharp corner."""
    corners, facing = faces.ravel(), normals.repeat(3, axis=0)
    mean = np.zeros(vertices.shape)
    np.add.at(mean, corners, facing)
    mean /= np.maximum(np.linalg.norm(mean, axis=1, keepdims=True), 1e-300)
    sharp = np.zeros(len(vertices), bool)
    sharp[corners[(facing * mean[corners]).sum(axis=1) < _SOFT_CORNER]] = True
    keys = np.column_stack([corners, np.rint(facing * 3.0).astype(np.int64) * sharp[corners, None]])
    kept, numbers = distinct(keys)
    return vertices[corners[kept]], numbers.reshape(-1, 3)
