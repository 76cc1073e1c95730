"""Kepler's problem in one universal variable, for every conic.

A place on a conic is its universal anomaly, counted from periapsis: √a E on an ellipse, √-a H on
a hyperbola. Counting from periapsis leaves Kepler's equation with no cancellation and makes it
convex, so Newton's method cannot miss.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.exact import atan2, cbrt, exp, log, sin_cos_degrees
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import X_AXIS, Y_AXIS, Z_AXIS, Vec, cross, dot, length, unit

# Below this, an eccentricity, an energy, a tilt or an angular momentum is only rounding.
NOISE = 4e-15

# Taylor coefficients of Stumpff's c2 and c3, highest power first; enough for half an ellipse.
_STUMPFF = tuple(
    ((-1) ** k / math.factorial(2 * k + 2), (-1) ** k / math.factorial(2 * k + 3))
    for k in range(13, -1, -1)
)


class Conic(NamedTuple):
    """A shape. Any two give the third, but not precisely near a parabola or a straight line."""

    periapsis: float
    e: float
    inverse_a: float


class Axes(NamedTuple):
    """Unit vectors toward periapsis, and along the motion there."""

    major: Vec
    minor: Vec


@formula
def asinh(x: float) -> float:
    size = abs(x)
    if size > 1e8:
        return math.copysign(log(2.0 * size), x)
    excess = size + size * size / (1.0 + math.sqrt(1.0 + size * size))
    rounded = 1.0 + excess
    # The last factor gives back what rounding took from a small excess.
    return x if rounded == 1.0 else math.copysign(log(rounded) * (excess / (rounded - 1.0)), x)


@formula
def universal(inverse_a: float, anomaly: float) -> tuple[float, float, float]:
    """The universal functions U1, U2 and U3, within half a turn of periapsis."""
    square = anomaly * anomaly
    z = inverse_a * square
    if z > -10.0:
        c2 = c3 = 0.0
        for term2, term3 in _STUMPFF:
            c2 = c2 * z + term2
            c3 = c3 * z + term3
        return anomaly * (1.0 - z * c3), square * c2, anomaly * square * c3
    root = math.sqrt(-inverse_a)
    grown = exp(root * anomaly)
    u1 = 0.5 * (grown - 1.0 / grown) / root
    return u1, (1.0 - 0.5 * (grown + 1.0 / grown)) / inverse_a, (anomaly - u1) / inverse_a


@formula
def scaled_time(conic: Conic, anomaly: float) -> float:
    """Kepler's equation: √GM times the time since periapsis."""
    return conic.periapsis * anomaly + conic.e * universal(conic.inverse_a, anomaly)[2]


@kernel
def anomaly_at(periapsis: float, e: float, inverse_a: float, time: float) -> float:
    """The inverse of `scaled_time`. On an ellipse it counts from the nearest periapsis."""
    root = math.sqrt(abs(inverse_a))
    half_period = math.pi / (inverse_a * root) if inverse_a > 0.0 else math.inf
    if abs(time) > half_period:
        time %= 2.0 * half_period
        if time > half_period:
            time -= 2.0 * half_period
    goal = abs(time)
    if goal == 0.0:
        return 0.0

    # Start from the least of several upper bounds. Each step then goes down, until rounding.
    anomaly = goal / periapsis
    if e > 0.1:
        anomaly = min(anomaly, cbrt((10.0 if inverse_a > 0.0 else 6.0) * goal / e))
    if inverse_a > 0.0:
        anomaly = min(anomaly, math.pi / root)
    elif inverse_a < 0.0:
        anomaly = min(anomaly, asinh(root * (anomaly - inverse_a * goal) / e) / root)
    for _ in range(50):
        _, u2, u3 = universal(inverse_a, anomaly)
        step = (periapsis * anomaly + e * u3 - goal) / (periapsis + e * u2)
        anomaly -= step
        if not step > 1e-10 * anomaly:
            break
    return math.copysign(anomaly, time)


@formula
def anomaly_toward(conic: Conic, true_anomaly: float) -> float:
    """The anomaly at an angle from periapsis, in degrees; infinite past the asymptotes."""
    sine, cosine = sin_cos_degrees(0.5 * true_anomaly)
    if cosine < 0.0:
        sine, cosine = -sine, -cosine
    sine *= math.sqrt(conic.periapsis / (1.0 + conic.e))
    root = math.sqrt(abs(conic.inverse_a))
    if conic.inverse_a > 0.0:
        return 2.0 * atan2(root * sine, cosine) / root
    room = (cosine - root * sine) * (cosine + root * sine)
    if room <= 0.0:
        return math.inf
    return 2.0 * (asinh(root * sine / math.sqrt(room)) / root if root > 0.0 else sine / cosine)


@formula
def in_plane(conic: Conic, anomaly: float) -> tuple[float, float, float, float, float]:
    """Along the axes: x, y, their rates by anomaly, and then the distance."""
    u1, u2, _ = universal(conic.inverse_a, anomaly)
    width = math.sqrt(conic.periapsis * (1.0 + conic.e))
    rate_y = width * (1.0 - conic.inverse_a * u2)
    return conic.periapsis - u2, width * u1, -u1, rate_y, conic.periapsis + conic.e * u2


@formula
def state_on(gm: float, conic: Conic, axes: Axes, anomaly: float) -> tuple[Vec, Vec]:
    """The position and velocity at an anomaly, which must not be the very centre."""
    x, y, rate_x, rate_y, distance = in_plane(conic, anomaly)
    pace = math.sqrt(gm) / distance
    velocity = axes.major * (rate_x * pace) + axes.minor * (rate_y * pace)
    return axes.major * x + axes.minor * y, velocity


@formula
def axes_from(inclination: float, node: float, argument: float) -> Axes:
    """The axes that three angles give, in degrees."""
    sin_i, cos_i = sin_cos_degrees(inclination)
    sin_n, cos_n = sin_cos_degrees(node)
    sin_w, cos_w = sin_cos_degrees(argument)
    x, y = -sin_n * cos_i, cos_n * cos_i  # A quarter turn past the node.
    return Axes(
        Vec(cos_n * cos_w + x * sin_w, sin_n * cos_w + y * sin_w, sin_i * sin_w),
        Vec(x * cos_w - cos_n * sin_w, y * cos_w - sin_n * sin_w, sin_i * cos_w),
    )


@formula
def ascending_node(normal: Vec) -> Vec:
    """Where a plane rises through xy. For xy itself that is taken to be +x."""
    return unit(cross(Z_AXIS, normal)) if abs(normal.x) + abs(normal.y) > NOISE else X_AXIS


@formula
def conic_through(gm: float, position: Vec, velocity: Vec) -> tuple[Conic, Axes, float]:
    """The orbit that a state is on, and its anomaly there."""
    distance = length(position)
    outward = position / distance
    scaled = velocity / math.sqrt(gm)
    climb = dot(position, scaled)
    inverse_a = 2.0 / distance - dot(scaled, scaled)
    if abs(inverse_a) * distance < NOISE:
        inverse_a = 0.0

    sideways = cross(cross(outward, scaled), outward)
    width = distance * length(sideways)
    if not width > NOISE * abs(climb):
        # A straight line lies in many planes: take the least inclined.
        width, sideways = 0.0, cross(Z_AXIS, outward)
        if length(sideways) < NOISE:
            sideways = cross(outward, Y_AXIS)
    sideways = unit(sideways)

    root = math.sqrt(abs(inverse_a))
    if inverse_a > 0.0:
        e_sin, e_cos = climb * root, 1.0 - distance * inverse_a
        e = min(math.sqrt(e_sin * e_sin + e_cos * e_cos), 1.0) if width > 0.0 else 1.0
        if e < NOISE:  # A circle has no periapsis, so count from the node.
            node = ascending_node(cross(outward, sideways))
            e, e_sin, e_cos = 0.0, -dot(node, sideways), dot(node, outward)
        anomaly = atan2(e_sin, e_cos) / root
    else:
        e = math.sqrt(1.0 - width * width * inverse_a)
        anomaly = asinh(climb * root / e) / root if root > 0.0 else climb
    conic = Conic(width * width / (1.0 + e), e, inverse_a)

    # Turning back from the position keeps it exact, however vague the periapsis is.
    x, y, _, _, _ = in_plane(conic, anomaly)
    turn = unit(Vec(x, y, 0.0))
    axes = Axes(outward * turn.x - sideways * turn.y, outward * turn.y + sideways * turn.x)
    return conic, axes, anomaly


@kernel
def propagate(gm: float, position: Vec, velocity: Vec, seconds: float) -> tuple[Vec, Vec]:
    """A state some time later or earlier, for other kernels."""
    conic, axes, anomaly = conic_through(gm, position, velocity)
    time = scaled_time(conic, anomaly) + math.sqrt(gm) * seconds
    return state_on(gm, conic, axes, anomaly_at(conic.periapsis, conic.e, conic.inverse_a, time))
