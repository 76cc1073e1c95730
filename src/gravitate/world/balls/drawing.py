"""The kernels that read many balls for drawing."""

from __future__ import annotations

from gravitate.core.arrays import Floats2D, Table, write_point
from gravitate.core.kernel import kernel
from gravitate.world.balls.rolling import rotation_of
from gravitate.world.tables import BallRow, Track


@kernel
def blend_positions(tracks: Table[Track], start: int, blend: float, out: Floats2D) -> None:
    """Write points between the last two positions of the rows from `start` on."""
    for row in range(len(out)):
        track = tracks[start + row]
        write_point(out, row, track.previous + (track.position - track.previous) * blend)


@kernel
def read_rotations(
    balls: Table[BallRow], start: int, ticks: float, tick: float, out: Floats2D
) -> None:
    """Write the rotations of the rows from `start` on, after a number of ticks."""
    for row in range(len(out)):
        rotation = rotation_of(balls[start + row], ticks, tick)
        out[row, 0], out[row, 1] = rotation.x, rotation.y
        out[row, 2], out[row, 3] = rotation.z, rotation.w
