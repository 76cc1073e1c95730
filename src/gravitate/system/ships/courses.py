"""Plans one segment of a ship's flight, with lanes across the bodies that pull on it."""

from __future__ import annotations

import math

import numpy as np

from gravitate.core.arrays import Floats, Row
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, Lanes, fma, lanes_of, spread, total
from gravitate.core.overlay import floats_in, overlay
from gravitate.core.scratch import stack_floats
from gravitate.core.vectors import ZERO, length
from gravitate.system.layout import (
    FLYING,
    IMPACT,
    NOBODY,
    ORDER,
    TERM_FLOATS,
    BodyRow,
    ShipRow,
    body_of,
    head_of,
)
from gravitate.system.taylor.contact import core_of, first_touch, may_touch, resolved
from gravitate.system.taylor.curves import (
    as_lanes,
    as_vec,
    body_position,
    body_velocity,
    curve_term,
    degree_needed,
    exact_sum,
    gap,
    set_curve_term,
    set_length,
    set_term,
    size,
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
    step_allowed,
    time_scale,
)

_BINOMIALS = np.array(
    [[math.comb(n, k) for n in range(ORDER + 1)] for k in range(ORDER + 1)], float
)
# A ship that starts on a surface must sink to this share of its height, or lift-offs would hit.
_SKIN = 1.0 - 2.0**-40
BURIED = 1.0 - 2.0**-30
"""A ship within this share of a body's radius is inside the body, not on it."""


class Neighbour(Row):
    """A living body, as a ship sees it."""

    row: int
    strength: float  # A guess at the size of the third term of its pull.
    separation: Lanes
    approach: Lanes


class Group(Row):
    gm: Lanes
    progress: Progress


_NEIGHBOUR_FLOATS, _GROUP_FLOATS = floats_in(Neighbour), floats_in(Group)
_neighbour_at, _group_at = overlay(Neighbour), overlay(Group)


def scratch_needed(bodies: int) -> int:
    """The floats of working space that a ship among this many bodies needs."""
    terms = (PULL_ORDER + 1) * PAIR_TERM_FLOATS
    return groups_for(bodies) * (WIDTH * _NEIGHBOUR_FLOATS + _GROUP_FLOATS + terms)


@formula
def _neighbour(scratch: Floats, index: int) -> Neighbour:
    return _neighbour_at(scratch, index * _NEIGHBOUR_FLOATS)


@formula
def shifted_term(body: BodyRow, power: int, x: float) -> Lanes:
    """A term past the first of a body's polynomial, as if that started from x."""
    value = spread(0.0)
    for higher in range(body.degree, power - 1, -1):
        value = fma(value, x, curve_term(body.terms, higher) * _BINOMIALS[power, higher])
    return value


@kernel
def _list_neighbours(block: Floats, ship: ShipRow, scratch: Floats, seconds: float) -> int:
    """List the living bodies, strongest first, and return how many. Choose the next anchor."""
    anchor = body_position(block, ship.anchor, seconds)
    position = exact_sum(anchor.high, anchor.low, ship.position, ship.position_low)
    anchor = body_velocity(block, ship.anchor, seconds)
    velocity = exact_sum(anchor.high, anchor.low, ship.velocity, ship.velocity_low)
    count, greatest_tide = 0, 0.0
    ship.nearest, ship.next_anchor = math.inf, NOBODY
    for row in range(head_of(block).count):
        body = body_of(block, row)
        if body.host != row:
            continue
        separation = gap(body_position(block, row, seconds), position)
        approach = gap(body_velocity(block, row, seconds), velocity)
        square = total(separation * separation)
        distance = math.sqrt(square)
        ship.nearest = min(ship.nearest, distance)
        # Against the body with the greatest tide a ship's offset stays small, and so precise.
        tide = max(body.gm, 1e-100) / (square * distance)
        if tide > greatest_tide:
            greatest_tide, ship.next_anchor = tide, row
        strength = tide * total(approach * approach) / distance
        place = count
        while place > 0 and _neighbour(scratch, place - 1).strength < strength:
            weaker = _neighbour(scratch, place - 1)
            _set(
                _neighbour(scratch, place),
                weaker.row,
                weaker.strength,
                weaker.separation,
                weaker.approach,
            )
            place -= 1
        _set(_neighbour(scratch, place), row, strength, separation, approach)
        count += 1
    for spare in range(count, groups_for(count) * WIDTH):  # NOBODY has no mass.
        first = _neighbour(scratch, 0)
        _set(_neighbour(scratch, spare), NOBODY, 0.0, first.separation, first.approach)
    return count


@formula
def _set(slot: Neighbour, row: int, strength: float, separation: Lanes, approach: Lanes) -> None:
    slot.row, slot.strength, slot.separation, slot.approach = row, strength, separation, approach


@formula
def _toward(
    block: Floats, ship: ShipRow, neighbour: Neighbour, power: int, x: float, stretch: float
) -> Lanes:
    """A term of the way from a ship to a body, while the ship's terms count from no anchor."""
    if power > 1:
        own = shifted_term(body_of(block, neighbour.row), power, x)
        return fma(own, stretch, -curve_term(ship.terms, power))
    return neighbour.approach * ship.scale if power == 1 else neighbour.separation


@kernel
def _expand(
    block: Floats, ship: ShipRow, scratch: Floats, count: int, x: float, longest: float
) -> float:
    """Work out a ship's terms, counting from no anchor, and return the step that they allow."""
    active, unit = groups_for(count), ship.scale * ship.scale
    groups = active * WIDTH * _NEIGHBOUR_FLOATS
    terms, stride = groups + active * _GROUP_FLOATS, active * PAIR_TERM_FLOATS
    for index in range(active):
        group = _group_at(scratch, groups + index * _GROUP_FLOATS)
        group.gm = unit * lanes_of(
            body_of(block, _neighbour(scratch, WIDTH * index).row).gm,
            body_of(block, _neighbour(scratch, WIDTH * index + 1).row).gm,
            body_of(block, _neighbour(scratch, WIDTH * index + 2).row).gm,
            body_of(block, _neighbour(scratch, WIDTH * index + 3).row).gm,
        )
        group.progress.weight, group.progress.done = group.gm / (NEGLIGIBLE * ship.nearest), 0
    ratio, stretch = ship.scale / head_of(block).scale, 1.0
    allowed, reach = math.inf, first_reach(longest)
    for power in range(PULL_ORDER + 1):
        growth, unfinished, pulls = spread(0.0), 0, spread(ZERO)
        for index in range(active):
            group = _group_at(scratch, groups + index * _GROUP_FLOATS)
            if group.progress.done:
                continue
            first = WIDTH * index
            separation = lanes_of(
                as_vec(_toward(block, ship, _neighbour(scratch, first), power, x, stretch)),
                as_vec(_toward(block, ship, _neighbour(scratch, first + 1), power, x, stretch)),
                as_vec(_toward(block, ship, _neighbour(scratch, first + 2), power, x, stretch)),
                as_vec(_toward(block, ship, _neighbour(scratch, first + 3), power, x, stretch)),
            )
            start = terms + index * PAIR_TERM_FLOATS
            pull = pull_term(scratch, start, stride, power, separation, group.progress)
            at = start + power * stride
            growth = max(growth, judge(scratch, at, power, pull, reach, group.progress))
            unfinished = unfinished if group.progress.done else index + 1
            pulls = fma(pull, group.gm, pulls)
        acceleration = as_lanes(total(pulls) + ship.push * (unit if power == 0 else 0.0))
        new = divided(acceleration, (power + 1) * (power + 2))
        set_curve_term(ship.terms, power + 2, new)
        if power >= PULL_ORDER - 1 and active > 0:
            allowed = min(allowed, step_allowed(power, growth, size(new) / ship.nearest))
        active, reach, stretch = unfinished, next_reach(reach, power), stretch * ratio
    return allowed


@kernel
def _add_shifted(
    block: Floats, row: int, x: float, scale: float, sign: float, curve: Floats
) -> None:
    """Add or subtract the curved part of a body's polynomial, from x on and in a ship's scale."""
    body, ratio = body_of(block, row), scale / head_of(block).scale
    stretch = sign * ratio
    for power in range(2, body.degree + 1):
        stretch *= ratio
        set_curve_term(
            curve, power, fma(shifted_term(body, power, x), stretch, curve_term(curve, power))
        )


@formula
def _touching_distance(ship: ShipRow, body: BodyRow) -> float:
    return resolved(body.radius if body.radius > 0.0 else core_of(ship), body.position)


@kernel
def plan_flight(block: Floats, ship: ShipRow, scratch: Floats, seconds: float, left: float) -> None:
    """Plan from so many seconds into the bodies' segment, for at most what is left of that."""
    count = _list_neighbours(block, ship, scratch, seconds)
    square, push = LONGEST * LONGEST, length(ship.push)
    for index in range(count):
        neighbour = _neighbour(scratch, index)
        body = body_of(block, neighbour.row)
        distance_square = total(neighbour.separation * neighbour.separation)
        radius = _touching_distance(ship, body) * BURIED
        if distance_square < radius * radius:
            ship.ending, ship.next_anchor = IMPACT, neighbour.row
            set_length(ship, 0.0)
            return
        speed_square = total(neighbour.approach * neighbour.approach)
        gm = body.gm + push * distance_square
        square = min(square, time_scale(distance_square, speed_square, gm))
    longest, body_scale = min(math.sqrt(square), left), head_of(block).scale
    scale = ship.scale = power_of_two(longest)
    x = seconds / body_scale
    span = min(_expand(block, ship, scratch, count, x, longest / scale) * scale, longest)
    _add_shifted(block, ship.anchor, x, scale, -1.0, ship.terms)
    ship.degree, bound = degree_needed(ship.terms, ORDER, span / scale, ship.nearest)
    swerve = bound / (scale * scale) + body_of(block, ship.anchor).swerve

    ship.ending = FLYING
    apart = stack_floats(TERM_FLOATS)
    for index in range(count):
        neighbour = _neighbour(scratch, index)
        body = body_of(block, neighbour.row)
        square = total(neighbour.separation * neighbour.separation)
        speed_square = total(neighbour.approach * neighbour.approach)
        radius = _touching_distance(ship, body)
        if may_touch(square, speed_square, swerve + body.swerve, radius, span):
            set_term(apart, 0, neighbour.separation)
            set_term(apart, 1, neighbour.approach * scale)
            for power in range(2, ORDER + 1):
                set_term(apart, power, -curve_term(ship.terms, power))
            degree = ship.degree
            if neighbour.row != ship.anchor:
                _add_shifted(block, neighbour.row, x, scale, 1.0, apart[2 * WIDTH :])
                _add_shifted(block, ship.anchor, x, scale, -1.0, apart[2 * WIDTH :])
                degree = ORDER
            radius = min(radius, math.sqrt(square) * _SKIN)
            touch = first_touch(apart, degree, radius, span / scale) * scale
            if touch <= span:
                span, ship.ending, ship.next_anchor = touch, IMPACT, neighbour.row
    set_length(ship, span)
