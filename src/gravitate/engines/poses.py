"""Where to draw anything that Gravitate moves."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from gravitate.core import checks
from gravitate.core.vectors import IDENTITY, Z_AXIS, Quat, Vec, rotate
from gravitate.fields import Field
from gravitate.system.member import Member
from gravitate.world import Ball, Camera, Walker


class Pose(NamedTuple):
    position: Vec
    rotation: Quat
    flat: bool
    """Whether it is 2D, and so has no z of its own."""


def pose_of(thing: Any, origin: Any) -> Pose:
    if isinstance(thing, Member) and isinstance(origin, Member):
        position, rotation, origin = thing.position_from(origin), _rotation(thing), None
    else:
        position, rotation = _drawn("thing", thing)
    place = checks.vector("The position", position)
    if origin is not None:
        named = isinstance(origin, Ball | Walker | Camera | Field | Member)
        place -= checks.vector("origin", _drawn("origin", origin)[0] if named else origin)
    return Pose(place, checks.rotation("The rotation", rotation), len(position) == 2)


def flat_angle(thing: Any, rotation: Quat) -> float:
    """How far a thing in 2D has turned from +x toward +y, in degrees."""
    if isinstance(thing, Walker | Camera):  # These stand in the plane, and face into it.
        up = rotate(rotation, Z_AXIS)
        return math.degrees(math.atan2(-up.x, up.y))
    return math.degrees(2.0 * math.atan2(rotation.z, rotation.w))


def _rotation(thing: Any) -> Any:
    return getattr(thing, "rotation", IDENTITY)  # A ship is a point.


def _drawn(name: str, thing: Any) -> Any:
    if isinstance(thing, Ball | Walker | Field):
        return thing.smooth_position, thing.smooth_rotation
    if isinstance(thing, Camera | Member):
        return thing.position, _rotation(thing)
    if isinstance(thing, tuple) and len(thing) == 2 and hasattr(thing[0], "__len__"):
        return thing
    raise TypeError(
        f"{name} must be a ball, walker, camera, field, body or ship, or a position and a "
        f"rotation, not {checks.shown(thing)}."
    )
