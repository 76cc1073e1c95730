"""Chooses the directions from which to look at paths."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gravitate.core.arrays import Floats, Floats2D

_FLAT = 0.2  # Paths are flat if they are at most this thick for their width.
_NEARLY_SQUARE_ON = math.cos(math.radians(20.0))


class Plane(NamedTuple):
    axes: Floats2D
    """Unit vectors, as rows: rightward, upward, and toward the viewer."""
    names: tuple[str, str]

    def project(self, points: Any) -> Any:
        return points @ self.axes.T


def _square_on(names: str) -> Plane:
    right, up = (np.eye(3)["xyz".index(name)] for name in names)
    return Plane(np.array([right, up, np.cross(right, up)]), (names[0], names[1]))


XY, XZ, YZ = map(_square_on, ("xy", "xz", "yz"))


def _between(right: Floats, up: Floats) -> Plane:
    def name(axis: Floats) -> str:
        if axis.max() > 0.9999:
            return "xyz"[axis.argmax()]
        return f"along ({', '.join(f'{part:g}' for part in axis.round(2) + 0.0)})"

    return Plane(np.array([right, up, np.cross(right, up)]), (name(right), name(up)))


def spread(clouds: Sequence[Floats2D]) -> Floats2D:
    """The mean of some sets of vectors' second moments, each set counting alike."""
    sizes = [np.abs(cloud).max(initial=0.0) for cloud in clouds]
    scaled = [cloud / size for cloud, size in zip(clouds, sizes, strict=True) if size > 0.0]
    moments = [cloud.T @ cloud / (cloud * cloud).sum() for cloud in scaled]
    return np.mean(moments, axis=0) if moments else np.zeros((3, 3))


def views(moments: Floats2D) -> list[Plane]:
    """The plane that shows most of a `spread`, and a second if it is not flat."""
    # Ties go to xy, and then to xz.
    hidden = np.diag(moments)[::-1] + (0.0, 0.01, 0.02)
    best, second, _ = ((XY, XZ, YZ)[index] for index in np.argsort(hidden))
    sizes, directions = np.linalg.eigh(moments)
    if sizes[0] > _FLAT**2 * sizes[2]:
        if hidden.min() > 0.15:  # No view is much better than another.
            return [XY, XZ]
        return [XY, best] if second is XY else [best, second]
    normal = directions[:, 0]
    unseen = best.axes[2] @ moments @ best.axes[2]
    if unseen <= 1e-4 * sizes[2] or abs(normal @ best.axes[2]) > _NEARLY_SQUARE_ON:
        return [best]
    level = np.cross((0.0, 0.0, 1.0), normal) if abs(normal[2]) < 0.999 else np.eye(3)[0]
    right = level / np.linalg.norm(level) * np.sign(level[np.abs(level).argmax()])
    up = np.cross(normal, right)
    return [_between(right, up if up[2] > 0.0 else -up)]
