"""The kernel that reads every body of every system."""

from __future__ import annotations

from gravitate.core.arrays import Floats2D, Ints, Table, write_point
from gravitate.core.kernel import kernel
from gravitate.galaxy.table import SeatRow, block_of, own_time
from gravitate.system.curves import as_vec, elapsed_in
from gravitate.system.layout import head_of
from gravitate.system.readout import POSITION, body_part, write_positions


@kernel
def read_systems(
    seats: Table[SeatRow],
    offsets: Ints,
    start: int,
    stop: int,
    time: float,
    part: int,
    out: Floats2D,
) -> None:
    """Write the POSITION or VELOCITY of the bodies of some systems into their rows of `out`."""
    for row in range(start, stop):
        seat = seats[row]
        block, own = block_of(seat), own_time(seat, time)
        if seat.stalled or seat.due <= own:
            own = head_of(block).time
        if part == POSITION:
            write_positions(block, own, out, offsets[row])
            continue
        seconds = elapsed_in(head_of(block), own, 0.0)
        for body in range(seat.count):
            value = body_part(block, body, seconds, part).high
            write_point(out, offsets[row] + body, as_vec(value))
