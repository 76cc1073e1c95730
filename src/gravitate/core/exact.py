"""Elementary functions from + - * / alone, so that every platform gives the same bits.

The platform's own differ in the last place. These are within a few units of the last place, and
run both in Python and in kernels.
"""

from __future__ import annotations

import math

from gravitate.core.kernel import formula

RADIANS_PER_DEGREE = math.pi / 180.0
DEGREES_PER_RADIAN = 180.0 / math.pi

# Constants in parts whose low bits are zero, so that their whole multiples are exact.
_QUARTER_TURN = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21)
_LOG_TWO = (0.6931471803691238, 1.9082149292705877e-10)

# Taylor coefficients, highest power first.
_SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(8, 0, -1))
_COSINE = tuple((-1) ** k / math.factorial(2 * k) for k in range(8, 0, -1))
_EXPONENTIAL = tuple(1 / math.factorial(k) for k in range(13, 0, -1))
_ODD_RECIPROCALS = tuple(1 / (2 * k + 1) for k in range(21, 0, -1))


@formula
def _series(coefficients: tuple[float, ...], x: float) -> float:
    """A polynomial with no constant term."""
    value = 0.0
    for coefficient in coefficients:
        value = (value + coefficient) * x
    return value


@formula
def _sin_cos_past(quarter_turns: int, angle: float) -> tuple[float, float]:
    """The sine and cosine of some quarter turns plus an angle of at most an eighth."""
    sine = angle + angle * _series(_SINE, angle * angle)
    cosine = 1.0 + _series(_COSINE, angle * angle)
    if quarter_turns & 1:
        sine, cosine = cosine, 0.0 - sine
    if quarter_turns & 2:
        sine, cosine = 0.0 - sine, 0.0 - cosine
    return sine, cosine


@formula
def sin_cos(radians: float) -> tuple[float, float]:
    """The sine and cosine. Past a million radians they are as exact as the angle itself."""
    if abs(radians) > 1e6:
        radians %= math.tau
    turns = math.floor(radians / _QUARTER_TURN[0] + 0.5)
    rest = radians - turns * _QUARTER_TURN[0] - turns * _QUARTER_TURN[1] - turns * _QUARTER_TURN[2]
    return _sin_cos_past(turns, rest)


@formula
def sin_cos_degrees(degrees: float) -> tuple[float, float]:
    """The sine and cosine, exact at every right angle."""
    if abs(degrees) > 1e15:
        degrees %= 360.0
    turns = math.floor(degrees / 90.0 + 0.5)
    return _sin_cos_past(turns, (degrees - 90.0 * turns) * RADIANS_PER_DEGREE)


@formula
def atan2(y: float, x: float) -> float:
    """The angle of (x, y), from -pi to pi. It is 0 at the origin, and ignores the sign of zero."""
    low, high = min(abs(x), abs(y)), max(abs(x), abs(y))
    if high == 0.0:
        return 0.0
    slope, angle = low / high, 0.0
    if slope > 0.4142:  # The series is slow past tan(pi/8), so measure from the diagonal.
        slope, angle = (low - high) / (low + high), math.pi / 4.0
    angle += slope + slope * _series(_ODD_RECIPROCALS, -slope * slope)
    if abs(y) > abs(x):
        angle = math.pi / 2.0 - angle
    if x < 0.0:
        angle = math.pi - angle
    return -angle if y < 0.0 else angle


@formula
def exp(x: float) -> float:
    if x > 709.78:
        return math.inf
    if x < -746.0:
        return 0.0
    doublings = math.floor(x / _LOG_TWO[0] + 0.5)
    rest = x - doublings * _LOG_TWO[0] - doublings * _LOG_TWO[1]
    return math.ldexp(1.0 + _series(_EXPONENTIAL, rest), doublings)


@formula
def log(x: float) -> float:
    """The natural logarithm of a positive number."""
    mantissa, exponent = math.frexp(x)
    if mantissa < 0.7071:
        mantissa, exponent = 2.0 * mantissa, exponent - 1
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    rest = 2.0 * (ratio + ratio * _series(_ODD_RECIPROCALS, ratio * ratio))
    return exponent * _LOG_TWO[0] + (exponent * _LOG_TWO[1] + rest)


@formula
def cbrt(x: float) -> float:
    if x == 0.0:
        return x
    mantissa, exponent = math.frexp(abs(x))
    cube = math.ldexp(mantissa, exponent % 3)
    root = 0.75 + 0.22 * cube
    for _ in range(5):
        root -= (root - cube / (root * root)) / 3.0
    return math.copysign(math.ldexp(root, exponent // 3), x)


@formula
def two_sum(a: float, b: float) -> tuple[float, float]:
    """The rounded sum, and exactly what the rounding lost. Lanes and vectors work too."""
    rounded = a + b
    from_b = rounded - a
    return rounded, (a - (rounded - from_b)) + (b - from_b)
