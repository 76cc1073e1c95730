"""Small geometry on NumPy arrays, for cameras and pictures."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

ORIGIN = np.zeros(3)
NORTH = np.array([0.0, 0.0, 1.0])


def in_3d(vectors: Any) -> Array:
    """One vector or many, as a plain array, with a z of zero if they have none."""
    array = np.asarray(vectors, np.float64)
    if array.shape[-1] == 3:
        return array
    return np.concatenate([array, np.zeros((*array.shape[:-1], 1))], axis=-1)


def size(vector: Array) -> float:
    return math.hypot(*vector.tolist())


def sizes(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def unit(vector: Array) -> Array:
    """Zero stays zero."""
    return vector / (size(vector) or 1.0)


def units(vectors: Array) -> Array:
    return vectors / np.maximum(sizes(vectors), 1e-300)[..., None]


def cross(a: Array, b: Array) -> Array:
    """For one pair, at a twentieth of the cost of `np.cross`."""
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def level(direction: Array, up: Array) -> Array:
    """The unit vector across `up` that is nearest to a direction, or any if they are in line."""
    across = direction - up * (direction @ up)
    if size(across) <= 1e-9 * size(direction):
        across = cross(up, np.eye(3)[np.argmin(np.abs(up))])
    return unit(across)


def looking(forward: Array, up: Array) -> Array:
    """Right, forward and up as rows, with the up that is nearest to the one given."""
    forward = unit(forward)
    up = level(up, forward)
    return np.array([cross(forward, up), forward, up])


def standing(up: Array, forward: Array) -> Array:
    """Right, forward and up as rows, with the forward that is nearest to the one given."""
    return looking(level(forward, up), up)


def turned(vector: Array, axis: Array, degrees: float) -> Array:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return vector * cos + cross(axis, vector) * sin + axis * ((axis @ vector) * (1.0 - cos))


def swung(start: Array, end: Array, share: float, pivot: Array) -> Array:
    """A unit vector, a share of the way round to another. Opposites turn about `pivot`."""
    axis = cross(start, end)
    degrees = math.degrees(math.atan2(size(axis), start @ end))
    return unit(turned(start, level(axis + 1e-6 * pivot, start), degrees * share))


def axes_of(rotation: Any) -> Array:
    """Where a quaternion (x, y, z, w) takes x, y and z, as rows."""
    x, y, z, w = rotation.tolist()
    return 2.0 * np.array(
        [
            [0.5 - y * y - z * z, x * y + z * w, x * z - y * w],
            [x * y - z * w, 0.5 - x * x - z * z, y * z + x * w],
            [x * z + y * w, y * z - x * w, 0.5 - x * x - y * y],
        ]
    )


def eased(dt: float, lag: float) -> float:
    """The share of a gap to close in `dt`, so as to close most of it in `lag` seconds."""
    return -math.expm1(-dt / lag)


def ramp(value: Any, start: float, end: float) -> Any:
    """0 at `start`, rising smoothly to 1 at `end`."""
    share = (value - start) / (end - start)
    share = share.clip(0.0, 1.0) if isinstance(share, np.ndarray) else min(max(share, 0.0), 1.0)
    return share * share * (3.0 - 2.0 * share)


class Eye(NamedTuple):
    """Where a picture is taken from."""

    position: Array
    axes: Array
    """Right, forward and up, as rows."""
    distance: float
    """To what it looks at."""
    angle: float = 55.0
    """Degrees from the bottom of the picture to the top."""
