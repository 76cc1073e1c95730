"""The kernel that ticks walkers, and lets those that stand still rest."""

from __future__ import annotations

from gravitate.core.arrays import Ints2D, Table
from gravitate.core.kernel import kernel
from gravitate.core.vectors import inverse, length, rotate
from gravitate.fields.poses import is_moving, is_zero, pose_at, rotation_at, to_world
from gravitate.fields.tables import NONE, Fields
from gravitate.world.contact import tolerance
from gravitate.world.resting import alarm_for, carry, ride_on
from gravitate.world.tables import AWAKE, EventRow, Plane, Progress, Rules, Track, WalkerRow
from gravitate.world.walkers.posture import capsule
from gravitate.world.walkers.walking import place_walker, tick_walker
from gravitate.world.watching import Log, first_tick, most_events, next_tick, watch


@kernel
def _carry_walker(fields: Fields, rules: Rules, track: Track, walker: WalkerRow, tick: int) -> None:
    if not is_moving(fields.rows[walker.ground]):
        return
    ride = ride_on(fields, rules, walker.ground, tick)
    carry(fields, ride, track, walker.anchor - walker.resting_up * walker.radius)
    walker.previous_up = rotate(ride.before.rotation, walker.resting_up)
    walker.previous_forward = rotate(ride.before.rotation, walker.resting_forward)
    walker.up = walker.level = rotate(ride.now.rotation, walker.resting_up)
    walker.forward = rotate(ride.now.rotation, walker.resting_forward)
    walker.ground_normal = rotate(ride.now.rotation, walker.resting_normal)


@kernel
def _tick_awake(
    fields: Fields,
    rules: Rules,
    track: Track,
    walker: WalkerRow,
    within: Ints2D,
    planes: Table[Plane],
    log: Log,
    tick: int,
) -> None:
    ground, anchor = walker.ground, walker.anchor
    start = track.position + walker.up * walker.radius
    tick_walker(fields, rules, track, walker, planes, log, tick)
    centre = track.position + walker.up * walker.radius
    watch(fields, rules, within, log, start, centre, tick, walker.seen)
    track.alarm, walker.seen = AWAKE, True
    idle = walker.wish_forward == 0.0 and walker.wish_right == 0.0 and is_zero(walker.gait)
    if not idle or ground == NONE or walker.ground != ground:
        return
    if length(walker.anchor - anchor) > 2.0 * tolerance(rules, centre):
        return
    walker.anchor = anchor  # So that rounding cannot make it creep.
    field = fields.rows[ground]
    pose = pose_at(field, (tick + 1) * rules.tick)
    back = inverse(pose.rotation)
    walker.resting_up = rotate(back, walker.up)
    before = rotate(inverse(rotation_at(field.motion, tick * rules.tick)), walker.previous_up)
    # Tides never let the up of a rider be still, so for that it is enough to be upright.
    upright = rules.riding and length(walker.up - walker.level) <= 1e-8
    if upright or length(walker.resting_up - before) <= 1e-8:
        walker.resting_forward = rotate(back, walker.forward)
        walker.resting_normal = rotate(back, walker.ground_normal)
        track.previous = track.position
        walker.previous_up, walker.previous_forward = walker.up, walker.forward
        centre = to_world(pose, anchor)
        track.alarm = alarm_for(fields, rules, ground, centre, capsule(walker), tick + 1, False)


@kernel
def run_walkers(
    fields: Fields,
    rules_table: Table[Rules],
    tracks: Table[Track],
    walkers: Table[WalkerRow],
    within: Ints2D,
    placing: bool,
    planes: Table[Plane],
    events: Table[EventRow],
    progress_table: Table[Progress],
    start: int,
    stop: int,
    begin: int,
    end: int,
    stop_kinds: int,
) -> tuple[int, int, int, int]:
    """As `run_balls`. With `placing` it only stands the rows on the ground, at the tick `begin`."""
    rules, progress = rules_table[0], progress_table[0]
    if placing:  # Here, because a kernel of its own would compile all the same code again.
        for row in range(start, stop):
            place_walker(fields, rules, tracks[row], walkers[row], planes, begin * rules.tick)
        return begin, begin, AWAKE, 0
    last_event = len(events) - most_events(len(fields.rows))
    first_tick(progress, start, begin, end)
    while progress.tick < end:
        tick = progress.tick
        for row in range(progress.row, stop):
            if progress.logged > last_event:
                progress.row = row
                return tick, end, progress.due, progress.logged
            track, walker = tracks[row], walkers[row]
            if track.alarm <= tick:
                if track.alarm != AWAKE:
                    _carry_walker(fields, rules, track, walker, tick)
                log = Log(events, progress, row)
                _tick_awake(fields, rules, track, walker, within, planes, log, tick)
            progress.due = min(progress.due, track.alarm)
        end = next_tick(progress, start, end, stop_kinds)
    if rules.moving:
        for row in range(start, stop):
            if tracks[row].alarm != AWAKE:
                _carry_walker(fields, rules, tracks[row], walkers[row], end)
    return end, end, progress.due, progress.logged
