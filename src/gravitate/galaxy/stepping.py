"""Kernels that find the systems that need work, and step them, ahead of need where they can."""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import Floats, Ints, Table
from gravitate.core.kernel import formula, kernel
from gravitate.galaxy.table import SeatRow, block_of, galaxy_time, own_time, spare_of
from gravitate.system.bodies.segments import run
from gravitate.system.layout import NOBODY, UNPLANNED, head_of

_GOLDEN = 0.6180339887498949  # Its multiples spread evenly, however many are taken.
_TENDING_SECONDS = 4e-5  # What a step costs in Python.
_SHORTEST = 1e-100


class Workload(NamedTuple):
    """What it takes to bring every system to some time."""

    count: int  # type: ignore[assignment]
    behind: int
    """How many have not yet reached the present."""
    seconds: float
    """About how long it takes one thread."""
    most_steps: float


@formula
def step_seconds(count: int) -> float:
    """About how long one segment of this many bodies takes."""
    return (count * count // 2 + 12) * 1e-7


@kernel
def _note(seat: SeatRow, earliest: float) -> None:
    """Copy what the schedule needs from a system's block, and choose when to plan ahead."""
    head = head_of(block_of(seat))
    seat.due = seat.wake = head.due
    seat.reached = head.time
    seat.merging = head.due != UNPLANNED and head.first != NOBODY
    seat.pace = 0.0 if head.due == UNPLANNED else 1.0 / max(head.length, _SHORTEST)
    seat.load = seat.pace * (step_seconds(seat.count) + seat.tended * _TENDING_SECONDS)
    if not (seat.ready or seat.tended or seat.merging):
        # Each system plans ahead at its own point in a segment, so that even twins take turns.
        turn = seat.serial * _GOLDEN
        left = max(head.due - earliest, 0.0)
        seat.wake = min(earliest + (turn - math.floor(turn)) * 0.9 * left, head.due)


@kernel
def note(seats: Table[SeatRow], row: int, due: float, pace: float, load: float) -> None:
    """Learn of a change made in Python. The numbers are those of what only Python can move."""
    seat = seats[row]
    seat.ready = 0
    _note(seat, head_of(block_of(seat)).time)
    seat.due = min(seat.due, due)
    seat.wake = math.inf if seat.stalled else min(seat.wake, due)
    seat.pace += pace
    seat.load += load


@kernel
def catch_up(seats: Table[SeatRow], row: int, time: float) -> int:
    """Set a system's clock, unless it has yet to be stepped that far. Returns its address."""
    seat = seats[row]
    if seat.due > own_time(seat, time) and not seat.stalled:
        head_of(block_of(seat)).time = own_time(seat, time)
    return seat.block


@kernel
def gather(seats: Table[SeatRow], now: float, time: float, woken: Ints) -> Workload:
    """List the rows that need work by a time."""
    count, behind, seconds, most_steps = 0, 0, 0.0, 0.0
    for row in range(len(seats)):
        seat = seats[row]
        if seat.wake <= own_time(seat, time):
            woken[count] = row
            count += 1
            behind += seat.due <= own_time(seat, now)
            span = max(own_time(seat, time) - max(seat.due, seat.reached), 0.0)
            seconds += step_seconds(seat.count) + span * seat.load
            most_steps = max(most_steps, span * seat.pace)
    return Workload(count, behind, seconds, most_steps)


@formula
def _copy(source: Floats, target: Floats) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@kernel
def step(
    seats: Table[SeatRow], woken: Ints, time: float, effort: float, scratch: Floats, scouting: bool
) -> float:
    """Take systems toward a time, for about `effort` seconds each, short of any merge.

    When `scouting`, only their spares move. Returns a time before which none of them merges.
    """
    clear = time
    for row in woken:
        seat = seats[row]
        own, steps = own_time(seat, time), 2 + int(effort / step_seconds(seat.count))
        if seat.tended:
            continue
        if scouting:
            if seat.due <= own:
                clear = min(clear, _scout(seat, own, steps, scratch))
            continue
        if seat.due <= own:
            if seat.ready:
                seat.block, seat.spare, seat.ready = seat.spare, seat.block, 0
            run(block_of(seat), scratch, own, steps)
            _note(seat, head_of(block_of(seat)).start)
        if seat.wake <= own < seat.due:
            _copy(block_of(seat), spare_of(seat))
            run(spare_of(seat), scratch, math.inf, 1)
            seat.ready, seat.wake = 1, seat.due
    return clear


@kernel
def _scout(seat: SeatRow, own: float, steps: int, scratch: Floats) -> float:
    spare = spare_of(seat)
    if not seat.ready:
        _copy(block_of(seat), spare)
    elif head_of(spare).due > own:
        return math.inf
    seat.ready = 0
    run(spare, scratch, own, steps)
    return galaxy_time(seat.joined, seat.joined_own, head_of(spare).due)


@kernel
def left_to_python(seats: Table[SeatRow], woken: Ints, time: float) -> int:
    """Move to the front of the list the rows that only Python can bring to a time, and count."""
    count = 0
    for row in woken:
        seat = seats[row]
        if (seat.tended or seat.merging) and seat.due <= own_time(seat, time):
            woken[count] = row
            count += 1
    return count
