"""The kernels behind a world's queries: rays, thick rays and overlaps."""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats, Table
from gravitate.core.kernel import kernel
from gravitate.core.vectors import ZERO, Vec, dot, length, unit
from gravitate.fields.distances import surface
from gravitate.fields.poses import is_zero
from gravitate.fields.tables import NONE, Fields
from gravitate.world.contact import Probe, nearest_solid, sweep
from gravitate.world.tables import BallRow, Rules, Track, WalkerRow


@kernel
def cast(
    fields: Fields,
    rules_table: Table[Rules],
    origin: Vec,
    way: Vec,
    reach: float,
    axis: Vec,
    radius: float,
    time: float,
) -> tuple[int, float, Vec]:
    """The first field that a probe meets within `reach` along a unit vector: row, distance, normal.

    With no reach it gives the field that the probe overlaps most, and the gap.
    """
    rules, probe = rules_table[0], Probe(axis, radius)
    if reach == 0.0:
        row, gap, normal = nearest_solid(fields, rules, origin, probe, time, 0.0)
        return row, gap, normal
    row, share, normal = sweep(fields, rules, origin, origin + way * reach, probe, time, time)
    if row == NONE:
        return NONE, 0.0, ZERO
    distance, closing = share * reach, -dot(normal, way)
    if closing > 0.01 and distance > 0.0:  # A sweep stops a little short. Go the rest.
        gap = surface(fields, fields.rows[row], origin + way * distance, time).distance - radius
        distance = max(distance + gap / closing, 0.0)
    return row, distance, normal


@kernel
def _reach_capsule(origin: Vec, way: Vec, start: Vec, axis: Vec, radius: float) -> float:
    """How far along a ray a capsule is, or with no `way`, how far its surface is from a point."""
    along = 0.0
    for count in range(64):
        offset = origin + way * along - start
        if not is_zero(axis):
            offset -= axis * min(max(dot(offset, axis) / dot(axis, axis), 0.0), 1.0)
        gap, closing = length(offset) - radius, -dot(unit(offset), way)
        if is_zero(way):
            return gap
        if gap <= 1e-9 * (radius + along):  # A ray that starts in something does not hit it.
            return along if count else math.inf
        if closing <= 0.0:
            break
        along += gap / closing
    return math.inf


@kernel
def reach_things(
    ball_tracks: Table[Track],
    balls: Table[BallRow],
    walker_tracks: Table[Track],
    walkers: Table[WalkerRow],
    origin: Vec,
    way: Vec,
    radius: float,
    out: Floats,
) -> None:
    """Write how far off each ball is, and then each walker: along a ray, or from a point."""
    for row in range(len(balls)):
        size = balls[row].radius + radius
        out[row] = _reach_capsule(origin, way, ball_tracks[row].position, ZERO, size)
    for row in range(len(walkers)):
        walker = walkers[row]
        start = walker_tracks[row].position + walker.up * walker.radius
        axis = walker.up * (walker.height - 2.0 * walker.radius)
        out[len(balls) + row] = _reach_capsule(origin, way, start, axis, walker.radius + radius)
