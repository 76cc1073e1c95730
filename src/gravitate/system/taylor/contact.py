"""Finds the first touch inside a segment, however brief."""

from __future__ import annotations

import math
from typing import Any

from gravitate.core.arrays import Floats
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import Lanes, fma, spread, total
from gravitate.core.scratch import stack_floats
from gravitate.system.layout import ORDER
from gravitate.system.taylor.curves import norm, shift, size, term

_CORE = 2.0**-30
_RESOLUTION = 2.0**-80  # Two floats cannot tell places apart much closer than this share.
_CLOSEST = 1e-70
_SQUARED_TERMS = 2 * ORDER + 1
_FINEST = 2.0**-48


@formula
def core_of(point: Any) -> float:
    """Points touch at a small share of their starting distance, or a fall would never end."""
    return point.core if point.core > 0.0 or point.nearest == math.inf else _CORE * point.nearest


@formula
def resolved(distance: float, position: Lanes) -> float:
    """A touching distance, made large enough for arithmetic to see at a position."""
    return max(distance, _RESOLUTION * size(position), _CLOSEST)


@formula
def may_touch(square: float, speed_square: float, swerve: float, radius: float, h: float) -> bool:
    """A quick test on the squares of a distance and a speed, which clears most pairs."""
    margin = radius + 0.5 * swerve * h * h
    return square <= 2.0 * (margin * margin + speed_square * h * h)


@kernel
def _square(terms: Floats, degree: int, squared: Floats) -> None:
    for power in range(2 * degree + 1):
        products = spread(0.0)
        for low in range(max(0, power - degree), (power + 1) // 2):
            products = fma(term(terms, low), term(terms, power - low), products)
        products += products
        if power % 2 == 0:
            products = fma(term(terms, power // 2), term(terms, power // 2), products)
        squared[power] = total(products)


@kernel
def first_touch(terms: Floats, degree: int, radius: float, end: float) -> float:
    """The first x up to `end` at which a vector polynomial is within a radius, or infinity.

    It walks forward by strides that are proven clear, and uses the polynomial up. Each stride
    squares it afresh, since one square loses a small miss distance to rounding.
    """
    travel = 0.0
    for power in range(degree, 0, -1):
        travel = (travel + norm(term(terms, power))) * end
    if norm(term(terms, 0)) - travel > radius:
        return math.inf
    squared = stack_floats(_SQUARED_TERMS)
    x = 0.0
    while True:
        _square(terms, degree, squared)
        clearance = squared[0] - radius * radius
        if clearance <= _FINEST * squared[0]:  # Closer than this, a stride may round to nothing.
            return x
        rest = stride = end - x
        while True:
            closing = 0.0
            for power in range(2 * degree, 0, -1):
                closing = (closing + max(0.0, -squared[power])) * stride
            if closing < clearance:
                break
            stride *= 0.5
            if not stride > _FINEST * x:
                return x
        if stride == rest:
            return math.inf
        shift(terms, degree, stride)
        x += stride
