"""A motion is a position and a velocity in two floats' precision, as a (4, 4) array."""

from __future__ import annotations

import numpy as np

from gravitate.core.arrays import Floats2D
from gravitate.core.vectors import Vec
from gravitate.system.bodies.readout import POSITION, VELOCITY, add_motions

AT_ORIGIN: Floats2D = np.zeros((4, 4))
"""At rest at the origin. Never write to it."""

_HIGH = np.s_[0::2]


def motion_of(position: Vec, velocity: Vec) -> Floats2D:
    motion = np.zeros((4, 4))
    motion[POSITION, :3], motion[VELOCITY, :3] = position, velocity
    return motion


def added(first: Floats2D, second: Floats2D) -> Floats2D:
    """The sum of two motions."""
    result = np.empty((4, 4))
    add_motions.ready()(first, second, result)
    return result


def rounded(motion: Floats2D) -> tuple[Vec, Vec]:
    """The position and velocity as plain vectors."""
    position, velocity = motion[_HIGH, :3].tolist()
    return Vec(*position), Vec(*velocity)


def with_part(motion: Floats2D, part: int, value: Vec) -> Floats2D:
    """A copy with another POSITION or VELOCITY."""
    result = motion.copy()
    result[part, :3], result[part + 1] = value, 0.0
    return result
