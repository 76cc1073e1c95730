"""Lambert's problem, in the variables of Lancaster and Blanchard.

With s half the perimeter of the triangle of the centre and the two ends, an orbit through both
has a = s / (2 (1 - x²)). So x runs from -1 to 1 over the ellipses, and on through the hyperbolas.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.exact import atan2, cbrt
from gravitate.core.kernel import kernel
from gravitate.core.vectors import ZERO, Vec, cross, dot, length, unit
from gravitate.orbits.kepler import NOISE, asinh, universal

FOUND, TOO_QUICK, TOO_SLOW, NO_PLANE, NO_ANGLE = range(5)

IN_LINE = 1e-12
"""The sine of an angle too small to define a plane."""
_TIME_RANGE = 1e18  # Past this many of the orbits' own units of time, x rounds to -1 or 1.


class Arc(NamedTuple):
    """The velocities at both ends if the outcome is FOUND. If TOO_QUICK, the least time."""

    outcome: int
    departure: Vec
    arrival: Vec
    least_seconds: float


class Triangle(NamedTuple):
    lam: float  # λ: ±√(1 - chord), negative for the long way round.
    chord: float  # In units of s. Working it out from λ would lose a short one.
    revolutions: int


@kernel
def _flight_time(triangle: Triangle, x: float) -> tuple[float, float, float]:
    """The time in units of √(s³ / 2GM), and its first two derivatives by x.

    It is arranged as a sum of positive terms, which holds through the parabola.
    """
    lam, chord, revolutions = triangle
    alpha = (1.0 - x) * (1.0 + x)
    root = math.sqrt(abs(alpha))
    y = math.sqrt(chord + lam * lam * x * x)
    eta = chord / (y + lam * x) if lam * x > 0.0 else y - lam * x
    if alpha > 0.0:
        anomaly = atan2(eta * root, x * y + lam * alpha) / root
    else:
        anomaly = asinh(eta * root) / root if root > 0.0 else eta
    time = universal(alpha, anomaly)[2]
    time += (1.0 + lam) * (chord / (x + y) if x > 0.0 else (y - x) / alpha)
    cube = lam * lam * lam
    if revolutions > 0:
        time += math.pi * revolutions / (alpha * root)
    elif abs(x - 1.0) < 1e-5:  # The derivatives below are 0/0 at the parabola.
        return time, 0.4 * (cube * lam * lam - 1.0), 0.0
    slope = (3.0 * time * x - 2.0 + 2.0 * cube * x / y) / alpha
    return time, slope, (3.0 * time + 5.0 * x * slope + 2.0 * chord * cube / (y * y * y)) / alpha


@kernel
def _quickest(triangle: Triangle) -> tuple[float, float]:
    """The x that makes the revolutions in the least time, and that time."""
    low, high = 0.0, 1.0
    x, time = 0.2 / (triangle.revolutions + 0.5), 0.0
    for _ in range(100):
        time, slope, bend = _flight_time(triangle, x)
        low, high = (x, high) if slope < 0.0 else (low, x)
        step = slope / bend
        if abs(step) < 1e-9 * x:
            break
        x = x - step if low < x - step < high else 0.5 * (low + high)
    return x, time


@kernel
def _solve(triangle: Triangle, goal: float, x: float, quick: float, slow: float) -> float:
    """Halley's method from x, kept between one x that is too quick and one that is too slow."""
    for _ in range(200):
        if not min(quick, slow) < x < max(quick, slow):
            x = 0.5 * (quick + slow)
        time, slope, bend = _flight_time(triangle, x)
        late = time - goal
        quick, slow = (quick, x) if late > 0.0 else (x, slow)
        step = late * slope / (slope * slope - 0.5 * late * bend)
        if abs(late) < 1e-15 * goal or abs(quick - slow) < 4e-16 * abs(x):
            break
        x -= step
        if abs(late) < 1e-11 * goal and min(quick, slow) <= x <= max(quick, slow):
            break
    return x


@kernel
def _direct_guess(triangle: Triangle, goal: float) -> float:
    """An x from the times of the least ellipse (x = 0) and of the parabola (x = 1)."""
    lam, chord, _ = triangle
    least = atan2(math.sqrt(chord), lam) + lam * math.sqrt(chord)
    parabolic = 2.0 / 3.0 * (1.0 - lam * lam * lam)
    if goal > least:
        return cbrt(least * least / (goal * goal)) - 1.0
    if goal > parabolic:
        return (least - goal) * parabolic / ((least - parabolic) * goal)
    return 1.0 + 1.25 * (parabolic - goal) / goal


@kernel
def solve_lambert(
    gm: float,
    start: Vec,
    end: Vec,
    seconds: float,
    normal: Vec,
    prograde: bool,
    revolutions: int,
    large: bool,
) -> Arc:
    """The arc from start to end. Prograde is anticlockwise about the unit vector `normal`.

    In a plane that is edge-on to `normal`, prograde is the short way round. With revolutions
    there are two arcs, and `large` picks the one with the larger semi-major axis.
    """
    near, far = length(start), length(end)
    from_way, to_way = start / near, end / far
    chord = length(end - start)
    s = 0.5 * (near + far + chord)
    mean = math.sqrt(near * far)
    lam = 0.5 * mean * length(from_way + to_way) / s
    axis = cross(from_way, to_way)
    if length(axis) > IN_LINE:
        if (dot(axis, normal) > -NOISE) != prograde:
            axis, lam = -axis, -lam
    elif dot(from_way, to_way) < 0.0:
        axis = cross(from_way, cross(normal if prograde else -normal, from_way))
        if length(axis) < IN_LINE:
            return Arc(NO_PLANE, ZERO, ZERO, 0.0)
    elif revolutions > 0 or chord < IN_LINE * s:
        return Arc(NO_ANGLE, ZERO, ZERO, 0.0)

    triangle = Triangle(lam, chord / s, revolutions)
    time_unit = s * math.sqrt(0.5 * s / gm)
    goal = seconds / time_unit
    if goal > _TIME_RANGE:
        return Arc(TOO_SLOW, ZERO, ZERO, 0.0)
    quick, least = _quickest(triangle) if revolutions > 0 else (0.0, 1.0 / _TIME_RANGE)
    if not goal >= least:
        return Arc(TOO_QUICK, ZERO, ZERO, least * time_unit)
    slow = 1.0 if large and revolutions > 0 else -1.0
    if revolutions > 0:
        share = cbrt(least / goal)
        guess = quick + (slow - quick) * math.sqrt(1.0 - min(1.0, share * share))
    else:
        guess, quick = _direct_guess(triangle, goal), 2.0 + 4.0 / goal
    x = _solve(triangle, goal, guess, quick, slow)

    y = math.sqrt(triangle.chord + lam * lam * x * x)
    scale = math.sqrt(0.5 * gm * s)
    drop = dot(start - end, start + end) / (near + far)  # near - far, without its cancellation.
    shared, skew = lam * y - x, drop / chord * (lam * y + x)
    sweep = triangle.chord / (y - lam * x) if lam * x < 0.0 else y + lam * x
    sweep *= mean * length(from_way - to_way) / chord
    departure = from_way * (shared - skew) + unit(cross(axis, from_way)) * sweep
    arrival = unit(cross(axis, to_way)) * sweep - to_way * (shared + skew)
    return Arc(FOUND, departure * (scale / near), arrival * (scale / far), 0.0)
