"""The table that kernels see of a galaxy: a row a system, with the address of its bodies.

Each system keeps its own memory, so that adding or removing one moves no other. Its `Seat` holds
that memory for as long as the row exists.
"""

from __future__ import annotations

import math

from gravitate.core.arrays import Row
from gravitate.core.kernel import formula
from gravitate.core.memory import floats_at
from gravitate.core.vectors import Vec


class SeatState(Row):
    serial: int
    place: Vec
    stalled: int  # 1 while its clock stands still.
    joined: float  # The galaxy's time and the system's at one moment. Both are 0 if they agree.
    joined_own: float


class SeatRow(SeatState):
    """Times here are on the system's own clock."""

    wake: float  # It needs no work before this.
    due: float  # Its block cannot be read from this time on.
    block: int  # The address of its current segment.
    size: int  # How many floats that has.
    count: int
    spare: int  # The address of room for another.
    ready: int  # 1 if the spare holds the next segment.
    tended: int  # 1 if it has ships or worlds, which only Python can take along.
    merging: int  # 1 if its segment ends in a merge.
    reached: float  # Its time when it was last worked on.
    pace: float  # About how many steps it takes a second.
    load: float  # About how many seconds of work it takes a second.
    dimensions: int


@formula
def own_time(seat: SeatState, time: float) -> float:
    """A system's time when the galaxy's is this."""
    return seat.joined_own + (time - seat.joined)


@formula
def galaxy_time(joined: float, joined_own: float, own: float) -> float:
    """A time on the galaxy's clock by which a system's has just reached `own`."""
    time = joined + (own - joined_own)
    nudge = max(abs(time), abs(own)) * 1e-16 + 1e-300
    while joined_own + (time - joined) < own < math.inf:
        time, nudge = time + nudge, 2.0 * nudge
    return time


block_of, spare_of = floats_at("block", "size"), floats_at("spare", "size")
