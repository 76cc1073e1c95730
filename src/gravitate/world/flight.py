"""Free flight: four balls at a time, while nothing is near enough to touch."""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats, Floats2D, Table, read_point
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import (
    WIDTH,
    VecLanes,
    all_lanes,
    fma,
    lane,
    lanes_of,
    load,
    spread,
    store,
)
from gravitate.core.vectors import ZERO, Vec
from gravitate.fields.poses import position_at
from gravitate.fields.pull import Pull, kicked, pull_at_lanes
from gravitate.fields.tables import Fields
from gravitate.world.tables import Rules, Track

_MOST = 1e70

Four = tuple[int, int, int, int]


@formula
def flown(position: Vec, before: Vec, after: Vec, seconds: float) -> Vec:
    """Drift, kick, drift."""
    return position + before * (0.5 * seconds) + after * (0.5 * seconds)


@formula
def flattened(pull: Pull, depth: float) -> Pull:
    """A pull that, with no depth, takes nothing out of the xy plane."""
    steady, twist, drift = pull.steady, pull.twist, pull.drift
    return Pull(
        Vec(steady.x, steady.y, steady.z * depth),
        Vec(twist.x * depth, twist.y * depth, twist.z),
        Vec(drift.x, drift.y, drift.z * depth),
    )


@formula
def _newtons_pull(fields: Fields, points: VecLanes, time: float) -> VecLanes:
    """The pull of plain planets, in a third of the time that the general rule takes."""
    pull = spread(ZERO)
    for row in range(len(fields.rows)):
        field = fields.rows[row]
        if field.pulls:
            offset, area = (
                spread(position_at(field.motion, time)) - points,
                field.scale * field.scale,
            )
            square = fma(offset.x, offset.x, fma(offset.y, offset.y, offset.z * offset.z))
            square = max(square, area)  # Inside a planet the pull falls to zero at the centre.
            pull = fma(offset, field.g * area / (square * math.sqrt(square)), pull)
    return pull


@formula
def pull_on(
    fields: Fields, rules: Rules, attraction: Floats2D, rows: Four, middles: VecLanes, tick: int
) -> Pull:
    """The whole pull on four balls at the middle of a tick, but for their own forces."""
    time = (tick + 0.5) * rules.tick
    if rules.newtonian:
        steady = _newtons_pull(fields, middles, time) + spread(rules.frame_pull)
        pull = Pull(steady, spread(ZERO), spread(ZERO))
    else:
        pull = flattened(pull_at_lanes(fields, middles, time), rules.depth)
    steady = pull.steady
    if len(attraction):
        a, b, c, d = rows
        steady += lanes_of(
            read_point(attraction, a),
            read_point(attraction, b),
            read_point(attraction, c),
            read_point(attraction, d),
        )
    return Pull(steady, pull.twist, pull.drift)


@kernel
def fly(
    fields: Fields,
    rules: Rules,
    tracks: Table[Track],
    rooms: Floats,
    attraction: Floats2D,
    start: int,
    stop: int,
    tick: int,
) -> int:
    """Tick rows in fours for as long as all four have room, and return the first that is left.

    It gives the bits that `tick_ball` would. What rests or is pushed has no room.
    """
    seconds, sway = rules.tick, rules.pace * rules.tick
    for row in range(start, stop - WIDTH + 1, WIDTH):
        a, b, c, d = tracks[row], tracks[row + 1], tracks[row + 2], tracks[row + 3]
        position = lanes_of(a.position, b.position, c.position, d.position)
        velocity = lanes_of(a.velocity, b.velocity, c.velocity, d.velocity)
        if not all_lanes(load(rooms, row) > 0.0):
            return row
        four, middles = (row, row + 1, row + 2, row + 3), position + velocity * (0.5 * seconds)
        pull = pull_on(fields, rules, attraction, four, middles, tick)
        after = kicked(fields, pull, velocity, seconds)
        reached = flown(position, velocity, after, seconds)
        room = load(rooms, row) - spent_room(position, reached, sway)
        if not all_lanes(room > 0.0):
            return row
        store(rooms, row, room)
        for index in range(WIDTH):
            track = tracks[row + index]
            track.previous = track.position
            track.position, track.velocity = lane(reached, index), lane(after, index)
    return stop - (stop - start) % WIDTH


@formula
def spent_room(before: Vec, after: Vec, sway: float) -> float:
    """At least as much as a move can take off a gap, if surfaces move by `sway`."""
    moved = after - before
    return abs(moved.x) + abs(moved.y) + abs(moved.z) + sway


@kernel
def tamed(rules: Rules, a: Vec) -> Vec:
    """A vector as it is stored after contact: in 2D with no z, and finite.

    Ground that spins absurdly fast would fling a thing further at each hit, until it overflowed.
    """
    x, y, z = a.x, a.y, a.z * rules.depth + 0.0
    return Vec(min(max(x, -_MOST), _MOST), min(max(y, -_MOST), _MOST), min(max(z, -_MOST), _MOST))
