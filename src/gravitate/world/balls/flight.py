"""Free flight: four balls at a time, while nothing is near enough to touch."""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import Floats, Floats2D, Ints2D, Row, Table, read_point
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import (
    WIDTH,
    Lanes,
    VecLanes,
    all_lanes,
    fma,
    lane,
    lanes_of,
    load,
    spread,
    store,
)
from gravitate.core.overlay import floats_in, overlay
from gravitate.core.vectors import ZERO, Vec, length
from gravitate.fields.poses import position_at
from gravitate.fields.pull import Pull, kicked, pull_at_lanes
from gravitate.fields.tables import Fields
from gravitate.world.contact import SKIN, tolerance
from gravitate.world.tables import MOST_PLANETS, BallRow, Rules, Track

_MOST = 1e70

Four = tuple[int, int, int, int]

FAR = 1e100
"""The room where there is nothing to touch."""


class Swarm(NamedTuple):
    tracks: Table[Track]
    balls: Table[BallRow]
    within: Ints2D
    rooms: Floats
    attraction: Floats2D
    planets: Floats


class _Planet(Row):
    centre: Vec
    area: float  # Its radius, squared.
    gm: float


_planet_at, _PLANET_FLOATS = overlay(_Planet), floats_in(_Planet)
PLANETS_FLOATS = MOST_PLANETS * _PLANET_FLOATS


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


@kernel
def list_planets(fields: Fields, rules: Rules, tick: int, planets: Floats) -> int:
    """Write what `_newtons_pull` needs at the middle of a tick, and return how many floats."""
    count = 0
    for row in range(len(fields.rows) if rules.newtonian else 0):
        field = fields.rows[row]
        if field.pulls:
            planet = _planet_at(planets, count)
            planet.centre = position_at(field.motion, (tick + 0.5) * rules.tick)
            planet.area = field.scale * field.scale
            planet.gm = field.g * planet.area
            count += _PLANET_FLOATS
    return count


@formula
def _newtons_pull(planets: Floats, points: VecLanes, pull: VecLanes, outside: bool) -> VecLanes:
    """Add the pull of plain planets, in a fifth of the time that the general rule takes."""
    for start in range(0, len(planets), _PLANET_FLOATS):
        planet = _planet_at(planets, start)
        offset = spread(planet.centre) - points
        square = fma(offset.x, offset.x, fma(offset.y, offset.y, offset.z * offset.z))
        if not outside:  # Inside a planet the pull falls to zero at the centre.
            square = max(square, planet.area)
        pull = fma(offset, planet.gm / (square * math.sqrt(square)), pull)
    return pull


@formula
def pull_on(
    fields: Fields,
    rules: Rules,
    planets: Floats,
    attraction: Floats2D,
    rows: Four,
    middles: VecLanes,
    tick: int,
) -> Pull:
    """The whole pull on four balls at the middle of a tick, but for their own forces."""
    time = (tick + 0.5) * rules.tick
    if rules.newtonian:
        steady = _newtons_pull(planets, middles, spread(rules.frame_pull), False)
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
def _fresh_room(
    fields: Fields,
    rules: Rules,
    balls: Table[BallRow],
    row: int,
    start: VecLanes,
    tick: int,
) -> Lanes:
    """How far four balls can go in a tick, and stay outside a sphere round each solid.

    It allows for each solid's own speed, where `pace` is that of the fastest, however far off.
    """
    least = spread(FAR)
    for index in range(len(fields.rows)):
        field = fields.rows[index]
        if field.solid:
            centre = position_at(field.motion, tick * rules.tick)
            extent = field.solid_radius + _size(field.motion.velocity) * rules.tick
            least = min(least, length(spread(centre) - start) - extent)
    a, b, c, d = balls[row], balls[row + 1], balls[row + 2], balls[row + 3]
    least -= lanes_of(a.radius, b.radius, c.radius, d.radius)
    margin = SKIN * rules.metre + 4.0 * tolerance(rules, start)
    return 0.999 * least - margin


@formula
def _fly(
    fields: Fields, rules: Rules, swarm: Swarm, start: int, stop: int, tick: int, plain: bool
) -> int:
    tracks, rooms, planets = swarm.tracks, swarm.rooms, swarm.planets
    seconds, sway, frame_pull = rules.tick, rules.pace * rules.tick, rules.frame_pull
    for row in range(start, stop - WIDTH + 1, WIDTH):
        a, b, c, d = tracks[row], tracks[row + 1], tracks[row + 2], tracks[row + 3]
        position = lanes_of(a.position, b.position, c.position, d.position)
        velocity = lanes_of(a.velocity, b.velocity, c.velocity, d.velocity)
        if not (plain or all_lanes(load(rooms, row) > 0.0)):
            return row
        four, middles = (row, row + 1, row + 2, row + 3), position + velocity * (0.5 * seconds)
        if plain:
            after = velocity + _newtons_pull(planets, middles, spread(frame_pull), True) * seconds
        else:
            pull = pull_on(fields, rules, planets, swarm.attraction, four, middles, tick)
            after = kicked(fields, pull, velocity, seconds)
        reached = flown(position, velocity, after, seconds)
        # By way of the middle, which must be in the open too.
        travel = (_size(velocity) + _size(after)) * (0.5 * seconds)
        room = load(rooms, row) - sway - travel
        if not all_lanes(room > 0.0):
            if not (rules.newtonian and all_lanes(load(rooms, row) > 0.0)):
                return row
            room = _fresh_room(fields, rules, swarm.balls, row, position, tick) - travel
            if not all_lanes(room > 0.0):
                return row
        store(rooms, row, room)
        for index in range(WIDTH):
            track = tracks[row + index]
            track.previous = track.position
            track.position, track.velocity = lane(reached, index), lane(after, index)
    return stop - (stop - start) % WIDTH


@kernel
def fly(fields: Fields, rules: Rules, swarm: Swarm, start: int, stop: int, tick: int) -> int:
    """Tick rows in fours for as long as all four have room, and return the first that is left.

    It gives the bits that `tick_ball` would. What rests or is pushed has no room.
    """
    if rules.all_solid and not (len(swarm.attraction) or fields.turning):
        return _fly(fields, rules, swarm, start, stop, tick, True)
    return _fly(fields, rules, swarm, start, stop, tick, False)


@formula
def _size(a: Vec) -> float:
    """A quick bound on a vector's length."""
    return abs(a.x) + abs(a.y) + abs(a.z)


@formula
def spent_room(before: Vec, after: Vec, sway: float) -> float:
    """At least as much as a move can take off a gap, if surfaces move by `sway`."""
    return _size(after - before) + sway


@kernel
def tamed(rules: Rules, a: Vec) -> Vec:
    """A vector as it is stored after contact: in 2D with no z, and finite.

    Ground that spins absurdly fast would fling a thing further at each hit, until it overflowed.
    """
    x, y, z = a.x, a.y, a.z * rules.depth + 0.0
    return Vec(min(max(x, -_MOST), _MOST), min(max(y, -_MOST), _MOST), min(max(z, -_MOST), _MOST))
