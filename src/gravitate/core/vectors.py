"""Three-vectors and quaternions that give the same bits in Python and in kernels."""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.exact import sin_cos_degrees
from gravitate.core.jit.operators import Components
from gravitate.core.kernel import formula


class _XYZ(NamedTuple):
    x: float
    y: float
    z: float


class _XYZW(NamedTuple):
    x: float
    y: float
    z: float
    w: float


class Vec(_XYZ, metaclass=Components):  # type: ignore[misc]
    """A vector that adds, subtracts and scales. Kernels keep it in registers."""

    __slots__ = ()

    def __add__(self, other: Vec) -> Vec:  # type: ignore[override]
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    __rmul__ = __mul__  # type: ignore[assignment]

    def __truediv__(self, divisor: float) -> Vec:
        return Vec(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> Vec:
        return Vec(-self.x, -self.y, -self.z)


class Quat(_XYZW, metaclass=Components):  # type: ignore[misc]
    """A rotation, as a unit quaternion."""

    __slots__ = ()


ZERO = Vec(0.0, 0.0, 0.0)
X_AXIS = Vec(1.0, 0.0, 0.0)
Y_AXIS = Vec(0.0, 1.0, 0.0)
Z_AXIS = Vec(0.0, 0.0, 1.0)
IDENTITY = Quat(0.0, 0.0, 0.0, 1.0)


@formula
def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@formula
def cross(a: Vec, b: Vec) -> Vec:
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@formula
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@formula
def unit(a: Vec) -> Vec:
    """The direction of a vector, or zero if it has none."""
    size = length(a)
    return a / size if size > 0.0 else ZERO


@formula
def rotate(rotation: Quat, a: Vec) -> Vec:
    axis = Vec(rotation.x, rotation.y, rotation.z)
    swept = cross(axis, a) * 2.0
    return a + swept * rotation.w + cross(axis, swept)


@formula
def inverse(rotation: Quat) -> Quat:
    return Quat(-rotation.x, -rotation.y, -rotation.z, rotation.w)


@formula
def compose(second: Quat, first: Quat) -> Quat:
    """The rotation that does `first`, then `second`."""
    a, b = Vec(second.x, second.y, second.z), Vec(first.x, first.y, first.z)
    axis = b * second.w + a * first.w + cross(a, b)
    return Quat(axis.x, axis.y, axis.z, second.w * first.w - dot(a, b))


@formula
def normalized(q: Quat) -> Quat:
    """A quaternion brought back to unit length, from which products drift."""
    scale = 1.0 / math.sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w)
    return Quat(q.x * scale, q.y * scale, q.z * scale, q.w * scale)


@formula
def turn_about(axis: Vec, degrees: float) -> Quat:
    """The anticlockwise rotation about a unit axis."""
    sine, cosine = sin_cos_degrees(0.5 * degrees)
    return Quat(axis.x * sine, axis.y * sine, axis.z * sine, cosine)


@formula
def spun(start: Quat, spin: Vec, seconds: float) -> Quat:
    """A rotation after spinning for a while, at `spin` degrees a second about fixed axes."""
    return compose(turn_about(unit(spin), length(spin) * seconds), start)
