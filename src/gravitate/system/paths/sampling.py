"""Kernels that read a prediction at many times."""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats, Floats2D, InputFloats, Table, read_point, write_point
from gravitate.core.kernel import kernel
from gravitate.core.vectors import ZERO, dot, length, unit
from gravitate.system.bodies.readout import body_part
from gravitate.system.layout import ShipRow, head_of
from gravitate.system.ships.flight import ship_part
from gravitate.system.taylor.curves import as_vec, elapsed_in, gap

THE_SHIP = -2
"""In place of a body's row."""

_EVEN_SHARE = 0.2


@kernel
def _latest(starts: Floats, time: float) -> int:
    """The last of some ascending starts that is not after a time, or else the first."""
    low, high = 0, len(starts)
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if starts[middle] <= time else (low, middle)
    return low


@kernel
def sample(
    blocks: Floats2D,
    block_starts: Floats,
    segments: Table[ShipRow],
    segment_starts: Floats,
    subject: int,
    origin: int,
    part: int,
    times: InputFloats,
    out: Floats2D,
) -> None:
    """The POSITION or VELOCITY of a body or THE_SHIP, less that of a body or NOBODY."""
    for index in range(len(times)):
        time = times[index]
        block = blocks[_latest(block_starts, time)]
        seconds = elapsed_in(head_of(block), time, 0.0)
        start = body_part(block, origin, seconds, part)
        if subject == THE_SHIP:
            value = ship_part(block, segments[_latest(segment_starts, time)], time, part, start)
        else:
            value = as_vec(gap(body_part(block, subject, seconds, part), start))
        write_point(out, index, value)


@kernel
def spread_by_bend(times: Floats, points: Floats2D, worth: Floats, chosen: Floats) -> None:
    """Choose times along a polyline so that chords between them stray about equally from it.

    That takes a density of the root of the curvature. `worth` is working space, as long as `times`.
    """
    pieces = len(times) - 1
    heading, bend, distance = ZERO, 0.0, 0.0
    worth[0] = 0.0
    for piece in range(pieces):
        chord = read_point(points, piece + 1) - read_point(points, piece)
        turn = length(unit(chord) - heading) if dot(heading, heading) > 0.0 else 0.0
        heading, worth[piece + 1] = unit(chord), turn
    for piece in range(pieces):
        chord_length = length(read_point(points, piece + 1) - read_point(points, piece))
        turn = worth[piece + 1] + worth[min(piece + 2, pieces)]
        worth[piece + 1] = math.sqrt(turn * chord_length)
        bend, distance = bend + worth[piece + 1], distance + chord_length
    for piece in range(pieces):
        chord_length = length(read_point(points, piece + 1) - read_point(points, piece))
        even = chord_length / distance if distance > 0.0 else 1.0 / pieces
        curved = worth[piece + 1] / bend if bend > 0.0 else 0.0
        worth[piece + 1] = worth[piece] + curved + _EVEN_SHARE * even
    for index in range(len(chosen)):
        wanted = worth[pieces] * index / (len(chosen) - 1)
        piece = min(_latest(worth, wanted), pieces - 1)
        width = worth[piece + 1] - worth[piece]
        share = min((wanted - worth[piece]) / width, 1.0) if width > 0.0 else 0.0
        chosen[index] = times[piece] + (times[piece + 1] - times[piece]) * share
    chosen[0], chosen[len(chosen) - 1] = times[0], times[pieces]
