"""Where a field is at a time, and how its surface moves."""

from __future__ import annotations

from typing import Any, NamedTuple

from gravitate.core.exact import RADIANS_PER_DEGREE
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import Real, where
from gravitate.core.vectors import Quat, Vec, cross, inverse, length, rotate, spun
from gravitate.fields.tables import FieldRow, Motion


class Pose(NamedTuple):
    position: Vec
    rotation: Quat


@formula
def widened(value: Any, like: Real) -> Any:
    """A number or a vector as it is, or in every lane if `like` has lanes."""
    return where(like > 0.0, value, value)


@formula
def is_zero(a: Vec) -> bool:
    return (a.x == 0.0) & (a.y == 0.0) & (a.z == 0.0)


@formula
def is_turned(rotation: Quat) -> bool:
    return not is_zero(Vec(rotation.x, rotation.y, rotation.z))


@formula
def is_moving(field: FieldRow) -> bool:
    return not (is_zero(field.motion.velocity) and is_zero(field.motion.spin))


@formula
def position_at(motion: Motion, time: float) -> Vec:
    return motion.position + motion.velocity * (time - motion.epoch)


@formula
def spun_to(motion: Motion, time: float) -> Quat:
    if time == motion.epoch or is_zero(motion.spin):
        return motion.rotation
    return spun(motion.rotation, motion.spin, time - motion.epoch)


@kernel
def rotation_at(motion: Motion, time: float) -> Quat:
    """`spun_to`, compiled once and not at every use."""
    return spun_to(motion, time)


@formula
def pose_at(field: FieldRow, time: float) -> Pose:
    return Pose(position_at(field.motion, time), rotation_at(field.motion, time))


@formula
def to_local(pose: Pose, point: Vec) -> Vec:
    return rotate(inverse(pose.rotation), point - pose.position)


@formula
def to_world(pose: Pose, local: Vec) -> Vec:
    return pose.position + rotate(pose.rotation, local)


@formula
def surface_velocity(field: FieldRow, point: Vec, time: float) -> Vec:
    """The velocity of a point that is fixed to the field."""
    offset = point - position_at(field.motion, time)
    return field.motion.velocity + cross(field.motion.spin * RADIANS_PER_DEGREE, offset)


@formula
def turning_speed(field: FieldRow, offset: float) -> float:
    """The most that spin changes the distance to the solid each second, this far from its axis."""
    if field.round:
        return 0.0
    return length(field.motion.spin) * RADIANS_PER_DEGREE * min(offset, field.solid_radius)
