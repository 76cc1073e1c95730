"""The Taylor series of Newton's pull, four pairs at a time, and the step that it allows.

For a separation d the pull goes as w d, where w = s^(-3/2) and s = d·d. Each has a recurrence
from one power of time to the next. Time counts in units of a power of two near the step, which
keeps the terms from overflowing. Weak or slow pairs converge early, and are then left out.
"""

from __future__ import annotations

import math
import threading
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gravitate.core.arrays import Floats, Row
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import (
    WIDTH,
    Lanes,
    VecLanes,
    all_lanes,
    fma,
    lane,
    spread,
)
from gravitate.core.overlay import floats_in, overlay
from gravitate.core.scratch import float_bits, float_from_bits
from gravitate.core.vectors import Vec, dot
from gravitate.system.layout import ORDER

PULL_ORDER = ORDER - 2
LONGEST = 2.0**200
"""No step is longer. It is past any time that a user may ask for."""

NEGLIGIBLE = 2.0**-60
"""A term that moves a thing by this share of the way to its nearest neighbour may be dropped."""

# Steps, as shares of a series' radius of convergence. What a step leaves out errs the same way each
# time, so it is held well under one rounding: 0.14 to the power of ORDER is 2e-19.
_POSITION_STEP = 0.14
_PULL_STEP = 0.32
# A pair that converges early is judged by its next term, which is about this share of the last.
_NEXT_SHARE = 1.0 / 32.0
_EARLY = 12  # Past this power that guess is unsafe, and a pair is judged by its latest term.
_ONE = 0x3FF << 52  # The bits of 1.0.

# A rounded reciprocal alone would err the same way at every step, and the energy would drift.
_RECIPROCALS = np.array(
    [(1 / n, float(Fraction(1, n) - Fraction(1 / n))) for n in range(1, ORDER * ORDER)]
)


class PairTerm(Row):
    separation: VecLanes
    square: Lanes
    inverse_cube: Lanes


class Progress(Row):
    """How far the series of four pairs is from converging."""

    weight: Lanes  # Takes a term of w d to the movement that it causes, over a negligible one.
    inverse_square: Lanes  # 1/s and 1/w at the start.
    cube: Lanes
    doubt: Lanes  # What the term before left open, since every other term may be zero.
    done: int


class Reach(NamedTuple):
    """What takes the terms of one power to their effect over a whole step."""

    movement: float  # For a term of the pull, which is integrated twice.
    growth: float  # For a term of w, which must stay within its share of convergence.
    step: float


PAIR_TERM_FLOATS = floats_in(PairTerm)
_term_at = overlay(PairTerm)
_per_thread = threading.local()


def scratch_floats(count: int) -> Floats:
    """This thread's working space, with at least so many floats. Only those used take memory."""
    space: Floats | None = getattr(_per_thread, "space", None)
    if space is None or len(space) < count:
        space = _per_thread.space = np.empty(count)
    return space


@formula
def divided(value: Lanes, whole: int) -> Lanes:
    """Division by a small whole number, at the cost of two products."""
    return fma(value, _RECIPROCALS[whole - 1, 0], value * _RECIPROCALS[whole - 1, 1])


@formula
def pull_term(
    scratch: Floats, start: int, stride: int, power: int, separation: VecLanes, progress: Progress
) -> VecLanes:
    """The next term of w d, given that of d. Earlier terms lie `stride` apart from `start`.

    The term k of a product is the sum of a[j] b[k - j]. From s w' = -3/2 s' w it follows that
    k s[0] w[k] is the sum, over j below k, of (j/2 - 3k/2) s[k - j] w[j].
    """
    new = _term_at(scratch, start + power * stride)
    new.separation = separation
    if power == 0:
        square = dot(separation, separation)
        progress.cube = square * math.sqrt(square)
        progress.inverse_square = 1.0 / square
        new.inverse_cube = 1.0 / progress.cube
        return separation * new.inverse_cube

    zero = spread(Vec(0.0, 0.0, 0.0))
    products = zero
    low, high = start, start + power * stride
    while low < high:
        products = fma(
            _term_at(scratch, low).separation, _term_at(scratch, high).separation, products
        )
        low, high = low + stride, high - stride
    square = (products.x + products.y + products.z) * 2.0
    if low == high:
        middle = _term_at(scratch, low).separation
        square += dot(middle, middle)
    new.square = square

    pull, weighted, factor = zero, spread(0.0), -1.5 * power
    low, high = start, start + power * stride
    while high > start:
        early, late = _term_at(scratch, low).inverse_cube, _term_at(scratch, high)
        weighted = fma(late.square * factor, early, weighted)
        pull = fma(late.separation, early, pull)
        low, high, factor = low + stride, high - stride, factor + 0.5
    inverse_cube = divided(weighted * progress.inverse_square, power)
    new.inverse_cube = inverse_cube
    return fma(_term_at(scratch, start).separation, inverse_cube, pull)


@formula
def judge(
    scratch: Floats, at: int, power: int, pull: VecLanes, reach: Reach, progress: Progress
) -> Lanes:
    """Mark four pairs done if their latest term, stored `at`, shows that the rest do not matter.

    A light, fast flyby has tiny terms that grow, so w has to converge too. Returns w's term over
    its first.
    """
    growth = abs(_term_at(scratch, at).inverse_cube) * progress.cube
    movement = (abs(pull.x) + abs(pull.y) + abs(pull.z)) * progress.weight * reach.movement
    unsettled = growth * reach.growth
    progress.done = power > 1 and all_lanes(max(max(movement, unsettled), progress.doubt) < 1.0)
    progress.doubt = max(movement * _NEXT_SHARE, unsettled)
    return growth


@formula
def first_reach(x: float) -> Reach:
    """What `judge` multiplies the first terms by, for a step of at most x."""
    return Reach(0.5 * x * x * _NEXT_SHARE, 1.0, x)


@formula
def next_reach(reach: Reach, power: int) -> Reach:
    """The reach of the term after the one for this power."""
    x = reach.step
    gain = x * (power + 1.0) / ((power + 3.0) * (_NEXT_SHARE if power == _EARLY else 1.0))
    return Reach(reach.movement * gain, reach.growth * x * (1.0 / _PULL_STEP), x)


@formula
def _root(value: float, power: int) -> float:
    """A root to within a few parts in a hundred, from the float's bits: pow is not portable."""
    return float_from_bits((float_bits(value) - _ONE) // power + _ONE)


@kernel
def step_allowed(power: int, growth: Lanes, movement: float) -> float:
    """The step that one power's terms allow: w's over its first, and the next position's."""
    largest = max(max(lane(growth, 0), lane(growth, 1)), max(lane(growth, 2), lane(growth, 3)))
    return min(_PULL_STEP / _root(largest, power), _POSITION_STEP / _root(movement, power + 2))


@formula
def power_of_two(value: float) -> float:
    """The greatest that is no more than a positive value."""
    return float_from_bits(float_bits(value) >> 52 << 52)


@formula
def reciprocal(scale: float) -> float:
    """One over a power of two, without waiting for a division."""
    return float_from_bits(2 * _ONE - float_bits(scale))


@formula
def rough_log(value: float) -> int:
    """The logarithm to base two, rounded down."""
    return (float_bits(value) - _ONE) >> 52


@formula
def time_scale(square: float, speed_square: float, gm: float) -> float:
    """The square of the time in which a pair's separation changes by about its own size."""
    return square / max(speed_square, gm / math.sqrt(square))


@formula
def groups_for(pairs: int) -> int:
    return (pairs + WIDTH - 1) // WIDTH
