"""Makes sense of a mesh as artists and exporters leave it: welds, winds, and finds what is closed.

What it finds decides how things move, so it uses only arithmetic that is the same everywhere.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gravitate.fields.calls import Array
from gravitate.fields.mesh.groups import join_groups

Indices = NDArray[np.int64]

_WELD = 2.0**-24  # Of a mesh's extent: about what a file of 32-bit floats can tell apart.
_SLIVER = 1e-10  # A triangle's width over its length, below which it has no normal.
_FLAT = 1e-9


class Repaired(NamedTuple):
    """The faces that have an area, wound alike, and outward where they enclose something."""

    vertices: Array
    faces: Indices
    normals: Array
    closed: NDArray[np.bool_]
    convex: bool


def dots(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def distinct(rows: Indices) -> tuple[Indices, Indices]:
    """Where each distinct row first stands, and which of those each row is."""
    order = np.lexsort(rows.T)
    starts = np.concatenate([[True], np.diff(rows[order], axis=0).any(axis=1)])
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = starts.cumsum() - 1
    return order[starts], numbers


def _groups(count: int, first: Indices, second: Indices) -> Indices:
    leaders = np.arange(count, dtype=np.int64)
    join_groups(leaders, first.astype(np.int64), second.astype(np.int64))
    return leaders


class _Edges:
    """Each face's three edges in turn, and which of them are the same edge."""

    def __init__(self, faces: Indices) -> None:
        start, end = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
        keys = np.minimum(start, end) * (int(faces.max()) + 1) + np.maximum(start, end)
        order = np.argsort(keys, kind="stable")
        shared = np.diff(keys[order]) == 0
        self.rising = start < end
        self.first, self.second = order[:-1][shared], order[1:][shared]
        self.number = np.empty(len(keys), np.int64)
        self.number[order] = np.concatenate([[0], (~shared).cumsum()])
        self.uses = np.bincount(self.number)[self.number]


def _against_neighbours(edges: _Edges, count: int) -> NDArray[np.bool_]:
    """The faces that are wound against most of the sheet that they belong to."""
    plain = edges.uses[edges.first] == 2
    first, second = edges.first[plain], edges.second[plain]
    clash = edges.rising[first] == edges.rising[second]
    # Each face stands twice, as it is and flipped, and joins whichever of a neighbour agrees.
    a, b = first // 3 * 2, second // 3 * 2 + clash
    ways = _groups(2 * count, np.concatenate([a, a ^ 1]), np.concatenate([b, b ^ 1]))
    kept, flipped = ways[::2], ways[1::2]
    votes = np.bincount(kept, minlength=2 * count)
    return (votes[flipped] > votes[kept]) | ((votes[flipped] == votes[kept]) & (flipped < kept))


def _cavities(corners: Array, part: Indices, volumes: Array, closed: NDArray[np.bool_]) -> Indices:
    """The closed parts that lie within the box of a larger one that is wound the other way."""
    parts = np.unique(part[closed])
    if len(parts) < 2 or not volumes[parts].min() < 0.0 < volumes[parts].max():
        return parts[:0]
    low, high = np.full((len(part), 3), np.inf), np.full((len(part), 3), -np.inf)
    np.minimum.at(low, part, corners.min(axis=1))
    np.maximum.at(high, part, corners.max(axis=1))
    within = np.zeros(len(parts), bool)
    for outer in parts[np.argsort(-np.abs(volumes[parts]), kind="stable")[:64]]:
        opposed = (volumes[parts] < 0.0) != (volumes[outer] < 0.0)
        within |= opposed & ((low[parts] > low[outer]) & (high[parts] < high[outer])).all(axis=1)
    return parts[within]


def repaired(vertices: Array, faces: Indices) -> Repaired:
    used, faces = np.unique(faces.ravel(), return_inverse=True)
    vertices = vertices[used]
    low, extent = vertices.min(axis=0), float(np.ptp(vertices, axis=0).max())
    scaled = (vertices - low) / max(extent, 1e-60)  # So that no product overflows.
    kept, numbers = distinct(np.rint(scaled / _WELD).astype(np.int64))
    vertices, scaled, faces = vertices[kept], scaled[kept], numbers[faces].reshape(-1, 3)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    if len(faces) == 0:
        return Repaired(vertices, faces, vertices[:0], np.zeros(0, bool), False)
    lowest_first = (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3
    faces = faces[np.sort(distinct(np.take_along_axis(faces, lowest_first, axis=1))[0])]

    edges = _Edges(faces)
    flip = _against_neighbours(edges, len(faces))
    part = _groups(len(faces), edges.first // 3, edges.second // 3)
    # A part is closed if each of its edges is walked as often one way as the other.
    balance = np.bincount(edges.number, np.where(edges.rising != flip.repeat(3), 1.0, -1.0))
    leaks = np.bincount(part.repeat(3), balance[edges.number] != 0.0)
    corners = scaled[faces]
    sides = np.roll(corners, -1, axis=1) - corners
    areas = np.cross(sides[:, 0], sides[:, 1]) * np.where(flip, -1.0, 1.0)[:, None]
    sizes = np.sqrt(dots(areas, areas))
    volumes: Any = np.bincount(part, dots(corners[:, 0] - corners[part, 0], areas))
    # A sheet that is drawn from both sides has no leak, and no inside.
    closed = ((leaks == 0) & (np.abs(volumes) > _FLAT * np.bincount(part, sizes)))[part]
    inward = volumes < 0.0
    inward[_cavities(corners, part, volumes, closed)] ^= True
    turn = closed & inward[part]
    normals = areas / np.where(sizes > 0.0, np.where(turn, -sizes, sizes), 1.0)[:, None]
    real = sizes > _SLIVER * dots(sides, sides).max(axis=1)

    convex = bool(closed.all() and real.all() and not part.any() and (edges.uses == 2).all())
    if convex:
        face, beyond = edges.first // 3, corners[edges.second // 3, (edges.second + 2) % 3]
        convex = bool(dots(beyond - corners[face, 0], normals[face]).max() <= 1e-13)
    faces = np.where((flip != turn)[:, None], faces[:, ::-1], faces)
    return Repaired(vertices, faces[real], normals[real], closed[real], convex)
