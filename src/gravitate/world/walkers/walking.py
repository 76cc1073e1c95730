"""One tick of a walker: its step on the ground, and its leaving and landing."""

from __future__ import annotations

import math

from gravitate.core.arrays import Table
from gravitate.core.kernel import kernel
from gravitate.core.vectors import IDENTITY, ZERO, Vec, dot, length, rotate, spun, unit
from gravitate.fields.poses import (
    is_zero,
    pose_at,
    surface_velocity,
    to_local,
    to_world,
)
from gravitate.fields.tables import NONE, Fields
from gravitate.world.balls.flight import tamed
from gravitate.world.contact import Probe, confined, sweep, tolerance
from gravitate.world.tables import IMPACT, LIFTOFF, Plane, Rules, Track, WalkerRow
from gravitate.world.walkers.leaping import jump_speed, leap
from gravitate.world.walkers.posture import capsule, limited, right_itself, steepest, weight, wished
from gravitate.world.walkers.sliding import (
    Footing,
    Stance,
    across,
    climb,
    find_floor,
    slide,
    stride,
)
from gravitate.world.walkers.upright import swing
from gravitate.world.watching import Log, note

_SKID = 8.0  # One that is thrown along the ground loses its speed this many times a second.


@kernel
def _set_gait(walker: WalkerRow, seconds: float) -> None:
    """Walk along the ground, at full speed up or down a slope, and on the heading asked for."""
    wish, normal, level = wished(walker), walker.ground_normal, walker.level
    rise = dot(normal, level)
    if rise > 0.01:
        wish = unit(wish - level * (dot(wish, normal) / rise)) * length(wish)
    most = walker.acceleration if walker.acceleration > 0.0 else math.inf
    if length(walker.gait) > 1.001 * walker.speed and walker.speed > 0.0:
        most = min(most, _SKID * max(walker.speed, length(walker.gait)))
    change = wish - walker.gait
    walker.gait = (
        wish if length(change) <= most * seconds else walker.gait + limited(change, most * seconds)
    )


@kernel
def _walk(
    fields: Fields, rules: Rules, walker: WalkerRow, planes: Table[Plane], start: Vec, tick: int
) -> Footing:
    """Ride the ground and take a step on it."""
    ground, time = fields.rows[walker.ground], (tick + 1) * rules.tick
    carried, step = to_world(pose_at(ground, time), walker.anchor), walker.gait * rules.tick
    up, forward, level = walker.up, walker.forward, walker.level
    right_itself(walker, weight(fields, rules, carried + step, time), walker.turn_rate * rules.tick)
    if not is_zero(step):
        # It is the feet that go at `speed`. Round a small planet the rest of it goes further.
        extra = dot(walker.level - level, step) * walker.radius / dot(step, step)
        step *= 1.0 + min(max(extra, -0.25), 0.25)
    stance = Stance(rules, walker, planes, capsule(walker), time, steepest(walker))
    found = stride(fields, stance, start, carried + step, tick * rules.tick)
    if found.field != NONE:
        walker.gait = swing(walker.gait, walker.ground_normal, found.normal)
        return found
    slid = slide(fields, stance, start, carried + step, tick * rules.tick, walker.ground, ZERO)
    if slid.jammed:
        walker.up, walker.forward = up, forward
        stance = Stance(rules, walker, planes, capsule(walker), time, steepest(walker))
    found = Footing(slid.footing.point, NONE, ZERO)
    if not is_zero(walker.wall_normal) or walker.on_ceiling:
        gait = confined(walker.gait, planes, slid.planes)
        if walker.step_height > 0.0 and not is_zero(step):
            found = climb(fields, stance, carried, step, found.point)
        if found.field == NONE:
            walker.gait = gait
    if found.field == NONE:
        found = find_floor(fields, stance, found.point, max(walker.snap, 0.1 * walker.radius))
    if found.field != NONE:
        walker.gait = swing(walker.gait, walker.ground_normal, found.normal)
    return found


@kernel
def _stand(fields: Fields, track: Track, walker: WalkerRow, found: Footing, time: float) -> None:
    field = fields.rows[found.field]
    walker.ground, walker.last_ground, walker.ground_normal = found.field, found.field, found.normal
    walker.anchor = to_local(pose_at(field, time), found.point)
    feet = found.point - walker.up * walker.radius
    walker.last_drift = surface_velocity(field, feet, time)
    track.velocity = walker.last_drift + walker.gait
    walker.jumping = False


@kernel
def tick_walker(
    fields: Fields,
    rules: Rules,
    track: Track,
    walker: WalkerRow,
    planes: Table[Plane],
    log: Log,
    tick: int,
) -> None:
    seconds, begin, time = rules.tick, tick * rules.tick, (tick + 1) * rules.tick
    start, stood, wall = (
        track.position + walker.up * walker.radius,
        walker.ground,
        walker.wall_normal,
    )
    track.previous, walker.previous_up, walker.previous_forward = (
        track.position,
        walker.up,
        walker.forward,
    )
    walker.wall_normal, walker.on_ceiling = ZERO, False
    if stood != NONE:
        ground = fields.rows[stood]
        start = to_world(pose_at(ground, begin), walker.anchor)
        walker.last_drift = surface_velocity(ground, start, begin)
        relative = track.velocity - walker.last_drift
        if walker.thrown and dot(relative, walker.ground_normal) > 1e-3 * rules.metre:
            walker.ground, walker.grace = NONE, 0
        else:
            if walker.thrown:
                walker.gait = across(relative, walker.ground_normal)
            _set_gait(walker, seconds)
            track.velocity = walker.last_drift + walker.gait
            walker.grace = int(walker.grace_time / seconds + 0.5) + 1
    if walker.jump_wanted and walker.grace:
        rising = dot(track.velocity - walker.last_drift, walker.level)
        speed = jump_speed(fields, rules, walker, start, begin)
        track.velocity += walker.level * (speed - min(rising, 0.0))
        walker.ground, walker.grace, walker.jump_wanted, walker.jumping = NONE, 0, 0, True
    walker.jump_wanted, walker.grace = max(walker.jump_wanted - 1, 0), max(walker.grace - 1, 0)
    walker.thrown = False
    if walker.ground == NONE:
        walker.gait = across(walker.gait, walker.level)
        found = leap(fields, rules, track, walker, planes, start, wall, tick)
    else:
        if not is_zero(fields.rows[stood].motion.spin):
            turn = spun(IDENTITY, fields.rows[stood].motion.spin, seconds)
            walker.up, walker.forward = (
                unit(rotate(turn, walker.up)),
                unit(rotate(turn, walker.forward)),
            )
            walker.level, walker.gait = rotate(turn, walker.level), rotate(turn, walker.gait)
            walker.ground_normal = rotate(turn, walker.ground_normal)
        found = _walk(fields, rules, walker, planes, start, tick)
        walker.last_drift = surface_velocity(fields.rows[stood], found.point, time)
        track.velocity = walker.last_drift + walker.gait
    point = tamed(rules, found.point)
    track.position = point - walker.up * walker.radius
    if found.field != NONE:
        if walker.ground == NONE:
            relative = track.velocity - surface_velocity(fields.rows[found.field], point, time)
            walker.gait = across(across(relative, walker.level), found.normal)
            if stood == NONE:
                note(log, IMPACT, found.field, time, track.position, length(relative))
        _stand(fields, track, walker, Footing(point, found.field, found.normal), time)
    else:
        walker.ground, walker.ground_normal = NONE, ZERO
        if stood != NONE:
            speed = length(track.velocity - walker.last_drift)
            note(log, LIFTOFF, stood, time, track.position, speed)
    track.velocity, walker.gait = tamed(rules, track.velocity), tamed(rules, walker.gait)
    walker.last_drift = tamed(rules, walker.last_drift)
    walker.cut_wanted &= walker.jump_wanted > 0


@kernel
def place_walker(
    fields: Fields, rules: Rules, track: Track, walker: WalkerRow, planes: Table[Plane], time: float
) -> None:
    """Stand a walker upright where it was put, at rest on the ground under it."""
    feet, forward = track.position, walker.forward
    for lift in (0.0, walker.radius):
        right_itself(walker, weight(fields, rules, feet + walker.up * lift, time), 180.0)
    if length(across(forward, walker.up)) > 1e-6:
        walker.forward = unit(across(forward, walker.up))
    stance = Stance(rules, walker, planes, capsule(walker), time, steepest(walker))
    start = feet + walker.up * walker.radius
    point = slide(fields, stance, start, start, time, NONE, ZERO).footing.point
    found = find_floor(fields, stance, point, 0.1 * walker.radius)
    if length(found.point - start) > tolerance(rules, start):
        track.position = found.point - walker.up * walker.radius
    walker.ground, walker.last_ground, walker.grace, walker.jumping = NONE, NONE, 0, False
    walker.gait = walker.ground_normal = walker.wall_normal = walker.last_drift = ZERO
    walker.on_ceiling = walker.thrown = False
    if found.field != NONE:
        _stand(fields, track, walker, found, time)
    else:
        below = point - walker.level * (1e9 * rules.metre)
        hit = sweep(fields, rules, point, below, Probe(ZERO, walker.radius), time, time)
        if hit.field != NONE:
            under = point + (below - point) * hit.amount
            walker.last_drift = surface_velocity(fields.rows[hit.field], under, time)
        track.velocity = walker.last_drift
    track.previous, walker.previous_up, walker.previous_forward = (
        track.position,
        walker.up,
        walker.forward,
    )
