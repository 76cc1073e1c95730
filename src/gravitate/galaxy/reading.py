"""The kernel that reads every body of every system.

Its time goes on waiting for memory. So along with each body it asks for one body's terms in the
next system, and in the system after that for the part that says how many terms there are.
"""

from __future__ import annotations

from typing import Any

from gravitate.core.arrays import Floats2D, Ints, Table, write_point
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH
from gravitate.core.prefetch import LINE_BYTES, prefetch
from gravitate.galaxy.table import SeatRow, block_of, own_time
from gravitate.system.bodies.readout import POSITION
from gravitate.system.layout import (
    HEAD_FLOATS,
    BodyRow,
    block_floats,
    body_of,
    head_of,
)
from gravitate.system.taylor.curves import as_vec, elapsed_in, position_after, velocity_after

_COLUMNS: Any = BodyRow.dtype.fields
_HOST = _COLUMNS["host"][1] // 8  # No earlier column is read.
_CURVE = _COLUMNS["terms"][1] // 8


@formula
def _fetch(seat: SeatRow, start: int, stop: int) -> None:
    """Ask for a range of the floats of a system's block."""
    for address in range((seat.block + 8 * start) & -LINE_BYTES, seat.block + 8 * stop, LINE_BYTES):
        prefetch(address)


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
    for index in range(start, stop):
        seat, near = seats[index], seats[min(index + 1, stop - 1)]
        far = seats[min(index + 2, stop - 1)]
        block, own, first = block_of(seat), own_time(seat, time), offsets[index]
        head = head_of(block)
        seconds = elapsed_in(head, head.time if seat.stalled or seat.due <= own else own, 0.0)
        scale = head.scale
        _fetch(far, 0, HEAD_FLOATS)
        for row in range(max(seat.count, near.count, far.count)):
            at = block_floats(row)
            if row < far.count:
                _fetch(far, at + _HOST, at + _CURVE)
            if row < near.count:
                terms = (body_of(block_of(near), row).degree - 1) | 1  # Up to an even power.
                _fetch(near, at + _CURVE, at + _CURVE + terms * WIDTH)
            if row < seat.count:
                body = body_of(block, body_of(block, row).host)
                if part == POSITION:
                    value = position_after(body, seconds, scale)
                else:
                    value = velocity_after(body, seconds, scale)
                write_point(out, first + row, as_vec(value.high))
