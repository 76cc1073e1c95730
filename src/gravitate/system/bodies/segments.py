"""Plans the bodies' segments, one adaptive Taylor step each, and moves from one to the next."""

from __future__ import annotations

import math
from typing import Annotated, Any

from gravitate.core.arrays import Floats, Row
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, Lanes, fma, lane, lanes_of, spread, total
from gravitate.core.memory import several
from gravitate.core.overlay import floats_in, overlay
from gravitate.core.scratch import stack_floats, stack_ints
from gravitate.system.layout import NOBODY, ORDER, TERM_FLOATS, UNPLANNED, BodyRow, body_of, head_of
from gravitate.system.taylor.contact import core_of, first_touch, may_touch, resolved
from gravitate.system.taylor.curves import (
    as_lanes,
    as_vec,
    curve_term,
    degree_needed,
    elapsed_in,
    move_start,
    set_curve_term,
    set_length,
    set_term,
    size,
    term,
)
from gravitate.system.taylor.series import (
    LONGEST,
    NEGLIGIBLE,
    PAIR_TERM_FLOATS,
    PULL_ORDER,
    Progress,
    divided,
    first_reach,
    groups_for,
    judge,
    next_reach,
    power_of_two,
    pull_term,
    rough_log,
    step_allowed,
    time_scale,
)

_RANKS = 32  # Pairs are sorted by counting, into ranks a factor of four apart.
_HEADROOM = 1.15  # A step may be this much longer than the last. Pairs are judged at that length.

FourInts = Annotated[Any, several(int, WIDTH)]
FourFloats = Annotated[Any, several(float, WIDTH)]


class Pair(Row):
    first: int
    second: int
    square: float
    speed_square: float
    rank: int


class Group(Row):
    """Four pairs that need about as many terms."""

    first: FourInts
    second: FourInts
    first_gm: FourFloats
    second_gm: FourFloats
    weights: FourFloats
    progress: Progress


_PAIR_FLOATS, _GROUP_FLOATS = floats_in(Pair), floats_in(Group)
_pair_at, _group_at = overlay(Pair), overlay(Group)


def scratch_needed(count: int) -> int:
    """The floats of working space that this many bodies need."""
    terms = (PULL_ORDER + 1) * PAIR_TERM_FLOATS
    return groups_for(count * (count - 1) // 2) * (WIDTH * _PAIR_FLOATS + _GROUP_FLOATS + terms)


@formula
def _separation(first: BodyRow, second: BodyRow) -> Lanes:
    return (second.position - first.position) + (second.position_low - first.position_low)


@formula
def _approach(first: BodyRow, second: BodyRow) -> Lanes:
    return (second.velocity - first.velocity) + (second.velocity_low - first.velocity_low)


@kernel
def _list_pairs(block: Floats, scratch: Floats) -> int:
    """List the pairs of living bodies, find each body's nearest, and return how many pairs."""
    count, pairs = head_of(block).count, 0
    for j in range(count):
        second = body_of(block, j)
        second.nearest = math.inf
        for i in range(j if second.host == j else 0):
            first = body_of(block, i)
            if first.host == i:
                pair = _pair_at(scratch, pairs * _PAIR_FLOATS)
                separation, approach = _separation(first, second), _approach(first, second)
                square = total(separation * separation)
                pair.first, pair.second = i, j
                pair.square, pair.speed_square = square, total(approach * approach)
                first.nearest = min(first.nearest, square)
                second.nearest = min(second.nearest, square)
                pairs += 1
    for i in range(count):
        body = body_of(block, i)
        body.nearest = math.sqrt(body.nearest)
    return pairs


@kernel
def _group_pairs(block: Floats, scratch: Floats, pairs: int) -> None:
    """Sort the pairs into groups, by a guess at the size of their third term."""
    scale = head_of(block).scale
    places = stack_ints(_RANKS)
    for rank in range(_RANKS):
        places[rank] = 0
    for index in range(pairs):
        pair = _pair_at(scratch, index * _PAIR_FLOATS)
        first, second = body_of(block, pair.first), body_of(block, pair.second)
        strength = max(
            rough_log(first.gm) - rough_log(second.nearest),
            rough_log(second.gm) - rough_log(first.nearest),
        )
        bits = strength + rough_log(pair.speed_square) - 2 * rough_log(pair.square)
        pair.rank = min(max(-(bits + 4 * rough_log(scale)) >> 1, 0), _RANKS - 1)
        places[pair.rank] += 1
    taken = 0
    for rank in range(_RANKS):
        taken, places[rank] = taken + places[rank], taken
    for index in range(groups_for(pairs) * WIDTH):
        # Spare lanes repeat the last pair, with no mass.
        pair = _pair_at(scratch, min(index, pairs - 1) * _PAIR_FLOATS)
        first, second = body_of(block, pair.first), body_of(block, pair.second)
        place, unit = index, 0.0
        if index < pairs:
            place, unit = places[pair.rank], scale * scale
            places[pair.rank] += 1
        group = _group_at(scratch, pairs * _PAIR_FLOATS + place // WIDTH * _GROUP_FLOATS)
        slot = place % WIDTH
        group.first[slot], group.second[slot] = pair.first, pair.second
        group.first_gm[slot], group.second_gm[slot] = first.gm * unit, second.gm * unit
        heft = max(first.gm * first.nearest, second.gm * second.nearest)
        group.weights[slot] = heft / (first.nearest * second.nearest) * (unit / NEGLIGIBLE)


@formula
def _difference(block: Floats, group: Group, slot: int, power: int) -> Any:
    first, second = body_of(block, group.first[slot]), body_of(block, group.second[slot])
    if power > 1:
        return as_vec(curve_term(second.terms, power) - curve_term(first.terms, power))
    if power == 1:
        return as_vec(_approach(first, second) * head_of(block).scale)
    return as_vec(_separation(first, second))


@kernel
def _expand(block: Floats, scratch: Floats, pairs: int, longest: float) -> tuple[float, int]:
    """Work out the bodies' terms. Returns the step that they allow, and their degree."""
    count, active = head_of(block).count, groups_for(pairs)
    groups = pairs * _PAIR_FLOATS
    terms, stride = groups + active * _GROUP_FLOATS, active * PAIR_TERM_FLOATS
    for index in range(active):
        group = _group_at(scratch, groups + index * _GROUP_FLOATS)
        group.progress.weight, group.progress.done = term(group.weights, 0), 0
    for i in range(count):
        for power in range(2, ORDER + 1):
            set_curve_term(body_of(block, i).terms, power, spread(0.0))
    allowed, reach, power = math.inf, first_reach(longest), 0
    while active > 0 and power <= PULL_ORDER:
        growth, unfinished = spread(0.0), 0
        for index in range(active):
            group = _group_at(scratch, groups + index * _GROUP_FLOATS)
            if group.progress.done:
                continue
            separation = lanes_of(
                _difference(block, group, 0, power),
                _difference(block, group, 1, power),
                _difference(block, group, 2, power),
                _difference(block, group, 3, power),
            )
            start = terms + index * PAIR_TERM_FLOATS
            pull = pull_term(scratch, start, stride, power, separation, group.progress)
            at = start + power * stride
            growth = max(growth, judge(scratch, at, power, pull, reach, group.progress))
            unfinished = unfinished if group.progress.done else index + 1
            for slot in range(WIDTH):
                one = as_lanes(lane(pull, slot))
                first = body_of(block, group.first[slot]).terms
                second = body_of(block, group.second[slot]).terms
                set_curve_term(
                    first, power + 2, fma(one, group.second_gm[slot], curve_term(first, power + 2))
                )
                set_curve_term(
                    second,
                    power + 2,
                    fma(-one, group.first_gm[slot], curve_term(second, power + 2)),
                )
        for i in range(count):
            own = body_of(block, i).terms
            set_curve_term(
                own, power + 2, divided(curve_term(own, power + 2), (power + 1) * (power + 2))
            )
        if power >= PULL_ORDER - 1:
            movement = 0.0
            for i in range(count):
                body = body_of(block, i)
                movement = max(movement, size(curve_term(body.terms, power + 2)) / body.nearest)
            allowed = min(allowed, step_allowed(power, growth, movement))
        active, reach, power = unfinished, next_reach(reach, power), power + 1
    return allowed, power + 1


@kernel
def _touching_distance(first: BodyRow, second: BodyRow) -> float:
    radii = first.radius + second.radius
    if radii == 0.0:
        radii = min(core_of(first), core_of(second))
    return resolved(radii, first.position)


@kernel
def _end_at_contact(block: Floats, scratch: Floats, pairs: int, length: float) -> float:
    """Note the first two bodies to touch within a length of time, and return when they do."""
    head = head_of(block)
    apart = stack_floats(TERM_FLOATS)
    for index in range(pairs):
        pair = _pair_at(scratch, index * _PAIR_FLOATS)
        first, second = body_of(block, pair.first), body_of(block, pair.second)
        radius = _touching_distance(first, second)
        if may_touch(pair.square, pair.speed_square, first.swerve + second.swerve, radius, length):
            degree = max(first.degree, second.degree)
            set_term(apart, 0, _separation(first, second))
            set_term(apart, 1, _approach(first, second) * head.scale)
            for power in range(2, degree + 1):
                set_term(
                    apart, power, curve_term(second.terms, power) - curve_term(first.terms, power)
                )
            touch = first_touch(apart, degree, radius, length / head.scale) * head.scale
            if touch < length or (touch == length and head.first == NOBODY):
                length, head.first, head.second = touch, pair.first, pair.second
    return length


@kernel
def plan(block: Floats, scratch: Floats) -> None:
    """Work out the segment that follows from the block's state."""
    head = head_of(block)
    pairs = _list_pairs(block, scratch)
    longest, degree, length = head.longest, 1, 0.0
    head.first = head.second = NOBODY
    if longest == 0.0:
        # After an edit or a merge, bodies may overlap, or even be at one place.
        _end_at_contact(block, scratch, pairs, 0.0)
        square = LONGEST * LONGEST
        for index in range(pairs if head.first == NOBODY else 0):
            pair = _pair_at(scratch, index * _PAIR_FLOATS)
            gm = body_of(block, pair.first).gm + body_of(block, pair.second).gm
            square = min(square, time_scale(pair.square, pair.speed_square, gm))
        longest = math.sqrt(square)
    scale = head.scale = power_of_two(longest)
    if head.first == NOBODY:
        _group_pairs(block, scratch, pairs)
        allowed, degree = _expand(block, scratch, pairs, longest / scale)
        length = min(allowed * scale, longest)
        head.next_longest = min(length * (2.0 if allowed == math.inf else _HEADROOM), LONGEST)
    for i in range(head.count):
        body = body_of(block, i)
        body.degree, bound = degree_needed(body.terms, degree, length / scale, body.nearest)
        body.swerve = bound / (scale * scale)
    if head.first == NOBODY:
        length = _end_at_contact(block, scratch, pairs, length)
    set_length(head, length)


@kernel
def restart(block: Floats, at_end: bool) -> None:
    """Leave the segment at its end, or else at the clock's time, and start an unplanned one."""
    head = head_of(block)
    seconds = head.length if at_end else elapsed_in(head, head.time, 0.0)
    for i in range(head.count):
        body = body_of(block, i)
        if seconds != 0.0:
            body.core = core_of(body)
            move_start(body, seconds, head.scale, at_end)
        body.degree = 1
    if at_end:
        head.time = max(head.time, head.due)
        head.start, head.start_low = head.end, head.end_low
    else:
        head.start, head.start_low = head.time, 0.0
    head.longest = head.next_longest if at_end and head.first == NOBODY else 0.0
    head.due, head.length = UNPLANNED, 0.0


@kernel
def run(block: Floats, scratch: Floats, target: float, steps: int) -> bool:
    """Move the clock toward a time, through at most so many segments. Tells whether it arrived.

    It never leaves a segment that ends in a merge. The block is valid and planned afterward.
    """
    head = head_of(block)
    while True:
        if head.due == UNPLANNED:
            plan(block, scratch)
        if head.due > target:
            head.time = target
            return True
        if steps == 0 or head.first != NOBODY:
            return False
        restart(block, True)
        steps -= 1
