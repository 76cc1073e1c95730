"""Keeps a walker's up and forward: carried from one up to the next, so no pole can spin them."""

from __future__ import annotations

import math

from gravitate.core.exact import RADIANS_PER_DEGREE, sin_cos_degrees
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Y_AXIS, Z_AXIS, Quat, Vec, cross, dot, length, normalized, unit
from gravitate.fields.poses import is_zero

_OPPOSITE = -1.0 + 1e-6


@formula
def swung(a: Vec, old: Vec, new: Vec) -> Vec:
    """A vector after the least turn that takes one unit vector to another.

    Between opposites there is no least, so the turn is a roll about the vector itself.
    """
    agreement, between = dot(old, new), old + new
    if agreement < _OPPOSITE:
        return a - new * (dot(a, new) - dot(a, old))
    return a - between * (dot(a, between) / (1.0 + agreement)) + new * (2.0 * dot(a, old))


@kernel
def swing(a: Vec, old: Vec, new: Vec) -> Vec:
    """`swung`, compiled once and not at every use."""
    return a if is_zero(new - old) else swung(a, old, new)


@formula
def turned_toward(up: Vec, forward: Vec, target: Vec, degrees: float) -> Vec:
    """An up that has turned toward a target by at most an angle. A flip rolls about `forward`."""
    if length(target - up) <= degrees * RADIANS_PER_DEGREE:
        return target
    agreement = dot(up, target)
    toward = cross(forward, up) if agreement < -0.99 else unit(target - up * agreement)
    if dot(toward, target) < 0.0:
        toward = -toward
    sine, cosine = sin_cos_degrees(degrees)
    return unit(up * cosine + toward * sine)


def usual_axes(dimensions: int, y_down: bool) -> tuple[Vec, Vec]:
    """The up and forward where nothing pulls. In 2D, forward is into the screen."""
    if dimensions == 3:
        return Z_AXIS, Y_AXIS
    return (Vec(0.0, -1.0, 0.0), Z_AXIS) if y_down else (Y_AXIS, Vec(0.0, 0.0, -1.0))


def rotation_from(up: Vec, forward: Vec) -> Quat:
    """The rotation that takes +z to `up` and +y to `forward`, which is at right angles to it."""
    x, y, z = cross(forward, up), forward, up
    # Each candidate is the same quaternion, scaled. The one with the largest part is soundest.
    candidates = (
        Quat(1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y),
        Quat(x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z),
        Quat(x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x),
        Quat(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z),
    )
    best = candidates[max(range(4), key=lambda part: candidates[part][part])]
    return normalized(Quat(*(-part for part in best)) if best.w < 0.0 else best)


def angle_of(up: Vec, y_down: bool) -> float:
    """Degrees from upright, anticlockwise as seen on a 2D screen."""
    return math.degrees(math.atan2(-up.x, -up.y if y_down else up.y)) + 0.0
