"""What rests is kept in its ground's frame, and costs nothing until its alarm."""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import Table
from gravitate.core.exact import RADIANS_PER_DEGREE
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Vec, length
from gravitate.fields.index import next_field, solids_near
from gravitate.fields.poses import (
    Pose,
    is_moving,
    is_zero,
    pose_at,
    surface_velocity,
    to_world,
    turning_speed,
)
from gravitate.fields.tables import INVERSE_SQUARE, NONE, SPHERE, FieldRow, Fields
from gravitate.world.contact import Probe, gap_to
from gravitate.world.tables import MOST_PLANETS, NEVER, Rules, Track
from gravitate.world.watching import is_watched

_NAP = 0.1  # Where fields move, what rests checks the pull on it this often, in seconds.


@formula
def _is_plain_planet(field: FieldRow) -> bool:
    sphere = (field.shape.kind == SPHERE) & (field.scale == field.shape.rounding)
    return sphere & (field.falloff == INVERSE_SQUARE) & (not field.bounded) & (not field.inside)


@kernel
def survey(fields: Fields, table: Table[Rules], alone: bool) -> bool:
    """Bring the rules up to date with the fields, and tell whether any moves.

    `alone` is whether nothing but the fields pulls.
    """
    rules = table[0]
    rules.pace, rules.moving, rules.watching = 0.0, False, False
    rules.newtonian = not (fields.sparse or fields.nearest) and len(fields.rows) <= MOST_PLANETS
    all_solid = True
    for row in range(len(fields.rows)):
        field = fields.rows[row]
        if field.pulls:
            all_solid &= field.solid
            rules.newtonian &= _is_plain_planet(field) & (field.priority == 0.0)
        watched = is_watched(field)
        rules.watching |= watched
        rules.moving |= is_moving(field)
        turning = 0.0
        if not is_zero(field.motion.spin):
            turning = turning_speed(field, math.inf)
            if watched and not field.round:
                edge = length(field.motion.spin) * RADIANS_PER_DEGREE * field.pull_radius
                turning = max(turning, edge)
        rules.pace = max(rules.pace, length(field.motion.velocity) + turning)
    rules.all_solid = rules.newtonian and all_solid
    rules.steady = alone and (len(fields.rows) == 1 or not rules.moving)
    return rules.moving


@kernel
def alarm_for(
    fields: Fields, rules: Rules, ground: int, point: Vec, probe: Probe, tick: int, pushed: bool
) -> int:
    """The tick until which something that comes to rest at this tick cannot be disturbed."""
    field, time = fields.rows[ground], tick * rules.tick
    if rules.steady:
        # A force keeps its direction while the ground turns.
        return tick + int(_NAP / rules.tick) if pushed and is_moving(field) else NEVER
    pace = rules.pace + length(surface_velocity(field, point, time))
    horizon = room = pace * _NAP
    search = solids_near(fields, point, point + probe.axis, probe.radius + horizon, time, time)
    row = next_field(fields, search, NONE)
    while row != NONE:
        if row != ground and (is_moving(field) or is_moving(fields.rows[row])):
            room = min(room, gap_to(fields, rules, row, point, probe, time).amount)
        row = next_field(fields, search, row)
    seconds = max(room, 0.0) / pace if room < horizon else _NAP
    return tick + int(seconds / rules.tick)


class Ride(NamedTuple):
    """A field's poses at a tick and at the one before, worked out once for all that rest on it."""

    row: int
    time: float
    before: Pose
    now: Pose


@kernel
def ride_on(fields: Fields, rules: Rules, row: int, tick: int) -> Ride:
    field, time = fields.rows[row], tick * rules.tick
    return Ride(row, time, pose_at(field, (tick - 1) * rules.tick), pose_at(field, time))


@formula
def carry(fields: Fields, ride: Ride, track: Track, anchor: Vec) -> None:
    """Put a resting thing where its ground has taken it."""
    track.previous, track.position = to_world(ride.before, anchor), to_world(ride.now, anchor)
    track.velocity = surface_velocity(fields.rows[ride.row], track.position, ride.time)
