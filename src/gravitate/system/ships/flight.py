"""Kernels that move ships from segment to segment, and read them."""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import Floats, Floats2D, Table, write_point
from gravitate.core.exact import two_sum
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, spread
from gravitate.core.scratch import stack_floats, stack_ints
from gravitate.core.vectors import Vec, dot
from gravitate.system.bodies.readout import POSITION, VELOCITY, body_part, load_exact, store_exact
from gravitate.system.layout import FLYING, NOBODY, UNPLANNED, ShipRow, body_of, head_of
from gravitate.system.ships.courses import plan_flight
from gravitate.system.ships.surfaces import plan_rest, seat_at, surface_velocity
from gravitate.system.taylor.contact import core_of
from gravitate.system.taylor.curves import (
    Exact,
    as_lanes,
    as_vec,
    elapsed_in,
    exact_sum,
    move_start,
    position_parts,
    set_term,
    term,
    velocity_after,
)

_REMEMBERED = 32  # Anchors whose place one read of many ships works out only once.
_REMEMBERED_FLOATS = 2 * WIDTH * _REMEMBERED


class Outlook(NamedTuple):
    """What lies ahead of some ships."""

    due: float  # When a segment next ends.
    appointment: float
    rate: float  # About how many segments they take a second.
    halted: int  # How many wait at an impact or a lift-off.
    logged: int


@kernel
def _plan(block: Floats, ship: ShipRow, scratch: Floats) -> None:
    """Plan a ship's segment, unless it has to wait for the bodies' next."""
    head = head_of(block)
    if ship.landed and dot(ship.push, ship.push) == 0.0:
        ship.due = ship.scale = math.inf
        return
    left = (head.end - ship.start) + (head.end_low - ship.start_low)
    if left <= 0.0:
        return
    seconds = elapsed_in(head, ship.start, ship.start_low)
    if ship.landed:
        plan_rest(block, ship, seconds, left)
    else:
        plan_flight(block, ship, scratch, seconds, left)
    if ship.length == left or ship.due > head.due:
        ship.end, ship.end_low, ship.due = head.end, head.end_low, head.due


@kernel
def _leave_segment(ship: ShipRow, seconds: float, time: float, time_low: float) -> None:
    """Make a time, so many seconds into a ship's segment, the start of an unplanned one."""
    if seconds != 0.0 and not ship.landed:
        ship.core = core_of(ship)
        move_start(ship, seconds, ship.scale, seconds == ship.length)
    ship.start, ship.start_low = time, time_low
    ship.due, ship.length, ship.scale, ship.degree = UNPLANNED, 0.0, 1.0, 1


@kernel
def _change_anchor(block: Floats, ship: ShipRow, anchor: int) -> None:
    seconds = elapsed_in(head_of(block), ship.start, ship.start_low)
    for part in (POSITION, VELOCITY):
        old, new = (
            body_part(block, ship.anchor, seconds, part),
            body_part(block, anchor, seconds, part),
        )
        apart = exact_sum(old.high, old.low, -new.high, -new.low)
        if part == POSITION:
            own = exact_sum(ship.position, ship.position_low, apart.high, apart.low)
            ship.position, ship.position_low = own.high, own.low
        else:
            own = exact_sum(ship.velocity, ship.velocity_low, apart.high, apart.low)
            ship.velocity, ship.velocity_low = own.high, own.low
    ship.anchor = anchor


@kernel
def fly(
    block: Floats, ships: Table[ShipRow], scratch: Floats, horizon: float, log: Table[ShipRow]
) -> Outlook:
    """Take ships through their segments up to a time no later than the end of the bodies' segment.

    A ship halts at an impact or a lift-off. If there is a `log`, each new segment is copied to it,
    and the flight pauses when that is full.
    """
    due, appointment, rate, halted, logged = math.inf, math.inf, 0.0, 0, 0
    for index in range(len(ships)):
        ship = ships[index]
        while ship.due <= horizon and (logged < len(log) or len(log) == 0):
            if ship.due != UNPLANNED:
                ship.halted_at = ship.due
                _leave_segment(ship, ship.length, ship.end, ship.end_low)
                if ship.next_anchor != ship.anchor:
                    _change_anchor(block, ship, ship.next_anchor)
            if ship.ending != FLYING:
                halted += 1
                break
            _plan(block, ship, scratch)
            if ship.due == UNPLANNED:
                break
            if len(log):
                log[logged] = ship
                logged += 1
        appointment = min(appointment, ship.appointment)
        if ship.due != UNPLANNED:
            due, rate = min(due, ship.due), rate + 1.0 / ship.scale
    return Outlook(due, appointment, rate, halted, logged)


@kernel
def cut(ships: Table[ShipRow], time: float) -> None:
    """Discard the ships' futures: make a time the start of segments that are yet to be planned."""
    for index in range(len(ships)):
        ship = ships[index]
        seconds = 0.0 if ship.due == UNPLANNED else elapsed_in(ship, time, 0.0)
        _leave_segment(ship, seconds, time, 0.0)
        ship.ending = FLYING


@formula
def _offset(block: Floats, ship: ShipRow, time: float, part: int) -> Exact:
    """A ship's position or velocity, less its anchor's."""
    if ship.landed:
        ground = body_of(block, ship.anchor)
        seat = seat_at(ground, ship, time)
        offset = seat if part == POSITION else surface_velocity(ground.spin, seat)
        return Exact(as_lanes(offset), spread(0.0))
    if part == POSITION:
        straight, rest = position_parts(ship, elapsed_in(ship, time, 0.0), ship.scale)
        return Exact(straight, rest)
    return velocity_after(ship, elapsed_in(ship, time, 0.0), ship.scale)


@kernel
def _anchor_from(block: Floats, anchor: int, time: float, part: int, origin: Exact) -> Exact:
    own = body_part(block, anchor, elapsed_in(head_of(block), time, 0.0), part)
    return exact_sum(own.high, own.low, -origin.high, -origin.low)


@formula
def _rounded_sum(anchor: Exact, offset: Exact) -> Vec:
    rounded, lost = two_sum(anchor.high, offset.high)
    return as_vec(rounded + (offset.low + (lost + anchor.low)))


@kernel
def ship_part(block: Floats, ship: ShipRow, time: float, part: int, origin: Exact) -> Vec:
    """A ship's POSITION or VELOCITY, less another."""
    anchor = _anchor_from(block, ship.anchor, time, part, origin)
    return _rounded_sum(anchor, _offset(block, ship, time, part))


@kernel
def read_motion(block: Floats, ships: Table[ShipRow], row: int, time: float, out: Floats2D) -> None:
    ship, seconds = ships[row], elapsed_in(head_of(block), time, 0.0)
    for part in (POSITION, VELOCITY):
        anchor = body_part(block, ship.anchor, seconds, part)
        offset = _offset(block, ship, time, part)
        high, low = two_sum(offset.high, offset.low)
        store_exact(out, part, exact_sum(anchor.high, anchor.low, high, low))


@kernel
def read_ships(
    block: Floats, ships: Table[ShipRow], first: int, part: int, origin: Floats2D, out: Floats2D
) -> None:
    """`ship_part` for the rows from `first` on, at the clock's time."""
    time, start = head_of(block).time, load_exact(origin, part)
    known, anchors = stack_ints(_REMEMBERED), stack_floats(_REMEMBERED_FLOATS)
    for slot in range(_REMEMBERED):
        known[slot] = NOBODY - 1
    for index in range(len(out)):
        ship = ships[first + index]
        slot = ship.anchor & (_REMEMBERED - 1)
        if known[slot] != ship.anchor:
            known[slot], anchor = ship.anchor, _anchor_from(block, ship.anchor, time, part, start)
            set_term(anchors, 2 * slot, anchor.high)
            set_term(anchors, 2 * slot + 1, anchor.low)
        offset = _offset(block, ship, time, part)
        anchor = Exact(term(anchors, 2 * slot), term(anchors, 2 * slot + 1))
        write_point(out, index, _rounded_sum(anchor, offset))
