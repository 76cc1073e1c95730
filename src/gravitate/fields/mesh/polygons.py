"""Splits faces of more than three corners into triangles, without filling in their notches."""

from __future__ import annotations

import math

import numpy as np

from gravitate.fields.calls import Array
from gravitate.fields.mesh.repair import Indices, dots

_MOST_CORNERS = 4096


def split_quads(vertices: Array, quads: Indices) -> Indices:
    """Along the first diagonal, unless that lies outside the quad."""
    a, b, c, d = vertices[quads].swapaxes(0, 1)
    folded = dots(np.cross(b - a, c - a), np.cross(c - a, d - a)) < 0.0
    quads = np.where(folded[:, None], np.roll(quads, 1, axis=1), quads)
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def split_polygon(vertices: Array, corners: list[int]) -> Indices:
    """Clip off corners that stick out and have no other corner in them, until none is left."""
    if len(corners) > _MOST_CORNERS:
        raise ValueError(f"A face has {len(corners):,} corners. Triangulate it when you export.")
    points = vertices[corners] - vertices[corners[0]]
    normal = [math.fsum(column) for column in np.cross(points, np.roll(points, -1, axis=0)).T]
    axis = int(np.abs(normal).argmax())
    x, y = points[:, axis - 2], points[:, axis - 1] * math.copysign(1.0, normal[axis])

    def leftward(start: int, end: int, of: Indices | int) -> Array:
        return (x[end] - x[start]) * (y[of] - y[start]) - (y[end] - y[start]) * (x[of] - x[start])

    ring, triangles, at, misses = np.arange(len(corners)), [], 0, 0
    while len(ring) > 2:
        at %= len(ring)
        a, b, c = ring[at - 2], ring[at - 1], ring[at]
        is_ear = bool(leftward(a, b, c) > 0.0)
        if is_ear:
            ab, bc, ca = leftward(a, b, ring), leftward(b, c, ring), leftward(c, a, ring)
            is_ear = not ((ab > 0.0) & (bc > 0.0) & (ca >= 0.0)).any()
        if is_ear or misses > len(ring):
            triangles.append((a, b, c))
            ring = np.delete(ring, at - 1)
            misses = 0 if is_ear else misses  # A face that crosses itself has run out of ears.
        else:
            at, misses = at + 1, misses + 1
    return np.array(corners, np.int64)[np.array(triangles)]
