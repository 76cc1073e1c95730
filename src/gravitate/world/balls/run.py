"""The kernel that ticks balls: four at a time in open space, and one at a time near a surface."""

from __future__ import annotations

from gravitate.core.arrays import Floats, Floats2D, Ints2D, Table, write_point
from gravitate.core.kernel import kernel
from gravitate.core.lanes import WIDTH, lane, lanes_of
from gravitate.core.scratch import stack_floats, stack_ints
from gravitate.core.vectors import ZERO, length
from gravitate.fields.poses import is_moving, is_zero
from gravitate.fields.pull import Pull, kicked
from gravitate.fields.tables import NONE, Fields
from gravitate.world.balls.flight import (
    FAR,
    PLANETS_FLOATS,
    Swarm,
    flown,
    fly,
    list_planets,
    pull_on,
    spent_room,
)
from gravitate.world.balls.rolling import tick_ball
from gravitate.world.contact import SKIN, Probe, nearest_solid, tolerance
from gravitate.world.resting import carry, ride_on
from gravitate.world.tables import (
    AWAKE,
    BallRow,
    EventRow,
    Plane,
    Progress,
    Rules,
    Track,
)
from gravitate.world.watching import Log, first_tick, most_events, nearest_edge, next_tick, watch

_LOOK_AHEAD = 32  # Ticks, among so many fields that looking further costs more than it saves.


@kernel
def _free_room(fields: Fields, rules: Rules, track: Track, ball: BallRow, time: float) -> float:
    """How far a ball can fly before it might touch a surface or cross the edge of a pull."""
    if ball.ground != NONE or not is_zero(ball.force):
        return 0.0
    point, room = track.position, FAR
    if len(fields.masks):
        room = min(
            room, rules.metre + _LOOK_AHEAD * rules.tick * (length(track.velocity) + rules.pace)
        )
    room = nearest_solid(fields, rules, point, Probe(ZERO, ball.radius), time, room).amount
    if rules.watching and room > 0.0:
        room = nearest_edge(fields, point, time, room)
    return 0.999 * room - SKIN * rules.metre - 4.0 * tolerance(rules, point)


@kernel
def _tick_near(
    fields: Fields,
    rules: Rules,
    track: Track,
    ball: BallRow,
    within: Ints2D,
    pull: Pull,
    planes: Table[Plane],
    log: Log,
    tick: int,
) -> float:
    """Tick a ball with every check, and return its free room."""
    start, force = track.position, ball.force
    if not is_zero(force):
        pull = Pull(pull.steady + force / ball.mass, pull.twist, pull.drift)
    tick_ball(fields, rules, track, ball, pull, planes, log, tick)
    watch(fields, rules, within, log, start, track.position, tick, ball.seen)
    ball.seen = True
    return _free_room(fields, rules, track, ball, (tick + 1) * rules.tick)


@kernel
def _carry_resting(
    fields: Fields, rules: Rules, swarm: Swarm, start: int, stop: int, tick: int
) -> None:
    ride = ride_on(fields, rules, 0, tick)
    for row in range(start, stop):
        if swarm.rooms[row] > 0.0:  # It flies, and this saves reading a swarm's tracks again.
            continue
        track, ball = swarm.tracks[row], swarm.balls[row]
        if track.alarm != AWAKE and is_moving(fields.rows[ball.ground]):
            if ride.row != ball.ground:
                ride = ride_on(fields, rules, ball.ground, tick)
            carry(fields, ride, track, ball.anchor)


@kernel
def _tick_next_four(
    fields: Fields, rules: Rules, swarm: Swarm, planes: Table[Plane], log: Log, stop: int
) -> int:
    """Tick the next four rows that are due, from the log's on, and return the row after them."""
    tracks, rooms, progress, row = swarm.tracks, swarm.rooms, log.progress, log.subject
    rows, count, tick, due = stack_ints(4), 0, progress.tick, progress.due
    while count < WIDTH and row < stop:
        alarm = tracks[row].alarm
        if alarm > tick:
            due = min(due, alarm)
        else:
            if alarm != AWAKE:
                _carry_resting(fields, rules, swarm, row, row + 1, tick)
            for index in range(count, WIDTH):  # Spare lanes repeat the last.
                rows[index] = row
            count += 1
        row += 1
    if count:
        a, b, c, d = tracks[rows[0]], tracks[rows[1]], tracks[rows[2]], tracks[rows[3]]
        middles = lanes_of(a.position, b.position, c.position, d.position)
        middles += lanes_of(a.velocity, b.velocity, c.velocity, d.velocity) * (0.5 * rules.tick)
        four = (rows[0], rows[1], rows[2], rows[3])
        pulls = pull_on(fields, rules, swarm.planets, swarm.attraction, four, middles, tick)
        for index in range(count):
            pull = Pull(
                lane(pulls.steady, index), lane(pulls.twist, index), lane(pulls.drift, index)
            )
            own, track = Log(log.events, progress, rows[index]), tracks[rows[index]]
            after = kicked(fields, pull, track.velocity, rules.tick)
            reached = flown(track.position, track.velocity, after, rules.tick)
            rooms[own.subject] -= spent_room(track.position, reached, rules.pace * rules.tick)
            if rooms[own.subject] > 0.0:
                track.previous = track.position
                track.position, track.velocity = reached, after
            else:
                ball, within = swarm.balls[own.subject], swarm.within
                rooms[own.subject] = _tick_near(
                    fields, rules, track, ball, within, pull, planes, own, tick
                )
            due = min(due, track.alarm)
    progress.due = due
    return row


@kernel
def run_balls(
    fields: Fields,
    rules_table: Table[Rules],
    tracks: Table[Track],
    balls: Table[BallRow],
    within: Ints2D,
    rooms: Floats,
    attraction: Floats2D,
    trace: Floats2D,
    planes: Table[Plane],
    events: Table[EventRow],
    progress_table: Table[Progress],
    start: int,
    stop: int,
    begin: int,
    end: int,
    stop_kinds: int,
) -> tuple[int, int, int, int]:
    """Take some rows from the tick `begin` to `end`, or until the log is full.

    `rooms` is a cache that only chooses between two ways to the same bits. `attraction` adds to
    each row's pull, and `trace` gets the first row's position after each tick; either may be empty.
    It returns the tick reached, the tick to end at, the next tick due and the events logged.
    """
    rules, progress = rules_table[0], progress_table[0]
    spare = stack_floats(PLANETS_FLOATS)
    planets = spare[: list_planets(fields, rules, begin, spare)]
    swarm = Swarm(tracks, balls, within, rooms, attraction, planets)
    last_event = len(events) - WIDTH * most_events(len(fields.rows))
    first_tick(progress, start, begin, end)
    while progress.tick < end:
        tick, row = progress.tick, progress.row
        if rules.moving:
            list_planets(fields, rules, tick, planets)
        while row < stop:
            if progress.logged > last_event:
                progress.row = row
                return tick, end, progress.due, progress.logged
            if rooms[row] > 0.0:
                first, row = row, fly(fields, rules, swarm, row, stop, tick)
                if row > first:
                    progress.due = AWAKE
            row = _tick_next_four(fields, rules, swarm, planes, Log(events, progress, row), stop)
        if len(trace):
            if tracks[0].alarm != AWAKE:
                _carry_resting(fields, rules, swarm, 0, 1, tick + 1)
            write_point(trace, tick - begin, tracks[0].position)
            progress.due = AWAKE
        end = next_tick(progress, start, end, stop_kinds)
    if rules.moving:
        _carry_resting(fields, rules, swarm, start, stop, end)
    return end, end, progress.due, progress.logged
