"""Reads the polynomial of one segment, a body's or a ship's, in two floats' precision."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from gravitate.core.arrays import Floats
from gravitate.core.exact import two_sum
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, Lanes, fma, lane, lanes_of, load, spread, store, total
from gravitate.core.scratch import float_bits, float_from_bits
from gravitate.core.vectors import Vec
from gravitate.system.layout import ORDER, body_of, head_of
from gravitate.system.taylor.series import NEGLIGIBLE, reciprocal


class Exact(NamedTuple):
    """A vector as the sum of two, of which `high` is the nearest that floats can hold."""

    high: Lanes
    low: Lanes


@formula
def as_lanes(vector: Vec) -> Lanes:
    return lanes_of(vector.x, vector.y, vector.z, 0.0)


@formula
def as_vec(vector: Lanes) -> Vec:
    return Vec(lane(vector, 0), lane(vector, 1), lane(vector, 2))


@formula
def term(terms: Floats, power: int) -> Lanes:
    return load(terms, power * WIDTH)


@formula
def set_term(terms: Floats, power: int, value: Lanes) -> None:
    store(terms, power * WIDTH, value)


@formula
def curve_term(curve: Floats, power: int) -> Lanes:
    return term(curve, power - 2)


@formula
def set_curve_term(curve: Floats, power: int, value: Lanes) -> None:
    set_term(curve, power - 2, value)


@formula
def size(vector: Lanes) -> float:
    """A quick bound on a vector's length."""
    return total(abs(vector))


@formula
def exact_sum(high: Lanes, low: Lanes, more_high: Lanes, more_low: Lanes) -> Exact:
    rounded, lost = two_sum(high, more_high)
    nearest, rest = two_sum(rounded, lost + (low + more_low))
    return Exact(nearest, rest)


@formula
def gap(to: Exact, origin: Exact) -> Lanes:
    """The difference, rounded only after subtracting."""
    return (to.high - origin.high) + (to.low - origin.low)


@formula
def elapsed_in(segment: Any, time: float, time_low: float) -> float:
    """How far into a segment a time is."""
    return min((time - segment.start) + (time_low - segment.start_low), segment.length)


@formula
def set_length(segment: Any, length: float) -> None:
    """Give a segment its end, and as `due` the first float that is not before that."""
    rounded, lost = two_sum(segment.start, length)
    segment.end, segment.end_low = two_sum(rounded, lost + segment.start_low)
    segment.length = length
    segment.due = segment.end
    if segment.end_low > 0.0:
        segment.due = float_from_bits(float_bits(segment.end) + 1)


@formula
def position_parts(track: Any, seconds: float, scale: float) -> tuple[Lanes, Lanes]:
    """Two vectors that sum to where a body or ship is, this long after its segment's start."""
    x, curve = seconds * reciprocal(scale), track.terms
    square = x * x
    # Two running sums are quicker than Horner's rule, in which each product waits for the last.
    even, odd, power = spread(0.0), spread(0.0), 1.0
    for half in range(2, (track.degree + 3) >> 1):
        odd = fma(curve_term(curve, 2 * half - 1), power, odd)
        even = fma(curve_term(curve, 2 * half), power, even)
        power *= square
    bend = fma(even, square, odd * x) + curve_term(curve, 2)
    coast = track.velocity * seconds
    small = fma(track.velocity_low, seconds, fma(track.velocity, seconds, -coast))
    straight, lost = two_sum(track.position, coast)
    return straight, fma(bend, square, lost + (small + track.position_low))


@formula
def position_after(track: Any, seconds: float, scale: float) -> Exact:
    straight, rest = position_parts(track, seconds, scale)
    high, low = two_sum(straight, rest)
    return Exact(high, low)


@formula
def velocity_after(track: Any, seconds: float, scale: float) -> Exact:
    x = seconds / scale
    gained = spread(0.0)
    for power in range(track.degree, 1, -1):
        gained = fma(gained, x, curve_term(track.terms, power) * power)
    return exact_sum(track.velocity, track.velocity_low, gained * (x / scale), spread(0.0))


@formula
def move_start(track: Any, seconds: float, scale: float, at_end: bool) -> None:
    """Make the state this far into a segment the start of the next."""
    if at_end:
        # A term too small to show in a position counts twenty times as much in a velocity. Left
        # out at every step, it would make the energy drift.
        track.degree = ORDER
    position = position_after(track, seconds, scale)
    velocity = velocity_after(track, seconds, scale)
    track.position, track.position_low = position.high, position.low
    track.velocity, track.velocity_low = velocity.high, velocity.low
    track.degree = 1


@kernel
def body_position(block: Floats, row: int, seconds: float) -> Exact:
    """Where a body is, this long into the block's segment. A merged one follows its host."""
    body = body_of(block, row)
    return position_after(body_of(block, body.host), seconds, head_of(block).scale)


@kernel
def body_velocity(block: Floats, row: int, seconds: float) -> Exact:
    body = body_of(block, row)
    return velocity_after(body_of(block, body.host), seconds, head_of(block).scale)


@kernel
def shift(terms: Floats, degree: int, x: float) -> None:
    """Rewrite a polynomial in place, so that it starts from x."""
    for lowest in range(degree):
        value = term(terms, degree)
        for power in range(degree - 1, lowest - 1, -1):
            value = fma(value, x, term(terms, power))
            set_term(terms, power, value)


@kernel
def degree_needed(curve: Floats, degree: int, x: float, nearest: float) -> tuple[int, float]:
    """The last term that is not negligible up to x, this far from the nearest body.

    Also returns a bound on the second derivative.
    """
    # Slow things take many steps an orbit, and what is dropped adds up, so they are held tighter.
    negligible = NEGLIGIBLE * x * math.sqrt(nearest * size(curve_term(curve, 2)))
    kept, bound, reach = 1, 0.0, 1.0
    for power in range(2, degree + 1):
        share = size(curve_term(curve, power)) * reach
        bound += share * (power * (power - 1))
        kept = power if share * x * x > negligible or power == 2 else kept
        reach *= x
    return kept, bound


@formula
def norm(vector: Lanes) -> float:
    return math.sqrt(total(vector * vector))
