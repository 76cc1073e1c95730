"""One tick of a walker: on the ground or in the air, and the jump between them."""

from __future__ import annotations

import math

from gravitate.core.arrays import Table
from gravitate.core.constants import STANDARD_GRAVITY
from gravitate.core.exact import RADIANS_PER_DEGREE, sin_cos_degrees
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import IDENTITY, ZERO, Vec, cross, dot, length, rotate, spun, unit
from gravitate.fields.poses import (
    is_zero,
    pose_at,
    position_at,
    surface_velocity,
    to_local,
    to_world,
)
from gravitate.fields.pull import Pull, kicked, pull_at
from gravitate.fields.tables import NONE, Fields
from gravitate.world.contact import Probe, confined, gap_to, sweep, tolerance
from gravitate.world.flight import settled
from gravitate.world.sliding import Footing, Stance, across, climb, find_floor, slide
from gravitate.world.tables import IMPACT, LIFTOFF, Plane, Rules, Track, WalkerRow
from gravitate.world.upright import swing, turned_toward
from gravitate.world.watching import Log, note

_FULL_CONTROL = 10.0  # At `air_control=1` a walker gains its speed this many times a second.
_SKID = 8.0  # And one that is thrown along the ground loses it this many times a second.
_JUMP_SAMPLES = 16


@kernel
def _felt(fields: Fields, rules: Rules, point: Vec, time: float) -> Pull:
    pull = pull_at(fields, point, time)
    steady = pull.steady + rules.frame_pull
    return Pull(Vec(steady.x, steady.y, steady.z * rules.depth), pull.twist, pull.drift)


@formula
def capsule(walker: WalkerRow) -> Probe:
    return Probe(walker.up * (walker.height - 2.0 * walker.radius), walker.radius)


@kernel
def _steepest(walker: WalkerRow) -> float:
    return sin_cos_degrees(walker.max_slope)[1] - 1e-9


@kernel
def _right_itself(walker: WalkerRow, pull: Vec, degrees: float) -> None:
    """Turn its up against a pull, by at most an angle. With no pull it keeps what it has."""
    level = unit(-pull)
    walker.level = walker.up if is_zero(level) else level
    if length(walker.level - walker.up) > 1e-9:
        up = turned_toward(walker.up, walker.forward, walker.level, degrees)
        walker.forward = unit(across(swing(walker.forward, walker.up, up), up))
        walker.up = up


@kernel
def _wished(walker: WalkerRow) -> Vec:
    """The level velocity that its input asks for, even while its up is still turning."""
    forward = swing(walker.forward, walker.up, walker.level)
    right = cross(forward, walker.level)
    return (forward * walker.wish_forward + right * walker.wish_right) * walker.speed


@formula
def _limited(change: Vec, most: float) -> Vec:
    size = length(change)
    return change * (most / size) if size > most else change


@kernel
def _set_gait(walker: WalkerRow, seconds: float) -> None:
    """Walk along the ground, at full speed up or down a slope, and on the heading asked for."""
    wish, normal, level = _wished(walker), walker.ground_normal, walker.level
    rise = dot(normal, level)
    if rise > 0.01:
        wish = unit(wish - level * (dot(wish, normal) / rise)) * length(wish)
    most = walker.acceleration if walker.acceleration > 0.0 else math.inf
    if length(walker.gait) > 1.001 * walker.speed and walker.speed > 0.0:
        most = min(most, _SKID * max(walker.speed, length(walker.gait)))
    change = wish - walker.gait
    walker.gait = (
        wish if length(change) <= most * seconds else walker.gait + _limited(change, most * seconds)
    )


@kernel
def _jump_speed(fields: Fields, rules: Rules, walker: WalkerRow, centre: Vec, time: float) -> float:
    """The speed that the pull on the way up will just have used by `jump_height`."""
    rise, work, against = walker.jump_height / _JUMP_SAMPLES, 0.0, STANDARD_GRAVITY * rules.metre
    motion = fields.rows[walker.last_ground].motion
    turn, hub = motion.spin * RADIANS_PER_DEGREE, position_at(motion, time)
    for sample in range(_JUMP_SAMPLES):
        point = centre + walker.level * (rise * (sample + 0.5))
        pull = _felt(fields, rules, point, time).steady - cross(turn, cross(turn, point - hub))
        # Where the pull ends or another planet's takes over, it jumps as if this one went on.
        if dot(pull, walker.level) < 0.0:
            against = -dot(pull, walker.level)
        work += against * rise
    return math.sqrt(2.0 * work)


@kernel
def _walk(
    fields: Fields, rules: Rules, walker: WalkerRow, planes: Table[Plane], start: Vec, tick: int
) -> Footing:
    """Ride the ground and take a step on it."""
    ground, time = fields.rows[walker.ground], (tick + 1) * rules.tick
    carried, step = to_world(pose_at(ground, time), walker.anchor), walker.gait * rules.tick
    up, forward, level = walker.up, walker.forward, walker.level
    _right_itself(
        walker, _felt(fields, rules, carried + step, time).steady, walker.turn_rate * rules.tick
    )
    if not is_zero(step):
        # It is the feet that go at `speed`. Round a small planet the rest of it goes further.
        extra = dot(walker.level - level, step) * walker.radius / dot(step, step)
        step *= 1.0 + min(max(extra, -0.25), 0.25)
    stance = Stance(rules, walker, planes, capsule(walker), time, _steepest(walker))
    slid = slide(fields, stance, start, carried + step, tick * rules.tick, walker.ground, ZERO)
    if slid.jammed:
        walker.up, walker.forward = up, forward
        stance = Stance(rules, walker, planes, capsule(walker), time, _steepest(walker))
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
def _round_the_planet(
    fields: Fields, rules: Rules, track: Track, walker: WalkerRow, centre: Vec, time: float
) -> None:
    """Bend a running jump round the ground that it left, which could otherwise make it an orbit."""
    row, point = walker.last_ground, Probe(ZERO, 0.0)
    if row == NONE or is_zero(walker.gait):
        return
    here = gap_to(fields, rules, row, centre, point, time).normal
    ahead = gap_to(fields, rules, row, centre + walker.gait * rules.tick, point, time).normal
    if dot(here, walker.level) > 0.99 and dot(here, ahead) > 0.98:
        drift = fields.rows[row].motion.velocity
        track.velocity = drift + swing(track.velocity - drift, here, ahead)
        walker.last_drift = drift + swing(walker.last_drift - drift, here, ahead)


@kernel
def _not_into(motion: Vec, slope: Vec, level: Vec) -> Vec:
    """A level motion, less what would climb a steep slope that has this normal."""
    if dot(slope, level) <= 0.02:
        return motion
    upright = unit(across(slope, level))
    return motion - upright * min(dot(motion, upright), 0.0)


@kernel
def _fly(
    fields: Fields,
    rules: Rules,
    track: Track,
    walker: WalkerRow,
    planes: Table[Plane],
    start: Vec,
    wall: Vec,
    tick: int,
) -> Footing:
    """Fall, steer, and slide down whatever is too steep to stand on."""
    seconds, begin, time = rules.tick, tick * rules.tick, (tick + 1) * rules.tick
    up, forward, level, wish = walker.up, walker.forward, walker.level, _wished(walker)
    wish = _not_into(wish, wall, level)
    # Steering changes only its own share of the velocity, so it never brakes a throw or a ride.
    most = walker.air_control * _FULL_CONTROL * max(walker.speed, length(walker.gait)) * seconds
    change = _limited(wish - walker.gait, most)
    walker.gait += change
    track.velocity += change
    rising = dot(track.velocity - walker.last_drift, level)
    if walker.jumping and walker.cut_wanted and rising > 0.0:
        track.velocity -= level * (rising * (1.0 - walker.jump_cut))
    walker.jumping &= rising > 0.0 and not walker.cut_wanted
    before = track.velocity
    _round_the_planet(fields, rules, track, walker, start, begin)
    pull = _felt(fields, rules, start + before * (0.5 * seconds), (tick + 0.5) * seconds)
    _right_itself(walker, pull.steady, walker.turn_rate * seconds)
    walker.gait = swing(walker.gait, level, walker.level)
    velocity = kicked(fields, pull, track.velocity, seconds)
    stance = Stance(rules, walker, planes, capsule(walker), time, _steepest(walker))
    end = start + (before + velocity) * (0.5 * seconds)
    found, count, jammed = slide(fields, stance, start, end, begin, NONE, velocity)
    if jammed:
        walker.up, walker.forward = up, forward
    track.velocity = velocity
    if found.field == NONE and count:
        # Its own run stops against a slope as against a wall, and so gains it no height.
        checked = _not_into(walker.gait, walker.wall_normal, walker.level)
        velocity += checked - walker.gait
        walker.gait = across(confined(checked, planes, count), walker.level)
        for index in range(count):
            drift = surface_velocity(fields.rows[planes[index].field], found.point, time)
            planes[index].speed = dot(drift, planes[index].normal)
        track.velocity = confined(velocity, planes, count)
        if dot(velocity - drift, walker.level) <= 0.0:
            found = find_floor(fields, stance, found.point, 0.1 * walker.radius)
            if found.field != NONE:
                track.velocity = velocity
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
        speed = _jump_speed(fields, rules, walker, start, begin)
        track.velocity += walker.level * (speed - min(rising, 0.0))
        walker.ground, walker.grace, walker.jump_wanted, walker.jumping = NONE, 0, 0, True
    walker.jump_wanted, walker.grace = max(walker.jump_wanted - 1, 0), max(walker.grace - 1, 0)
    walker.thrown = False
    if walker.ground == NONE:
        walker.gait = across(walker.gait, walker.level)
        found = _fly(fields, rules, track, walker, planes, start, wall, tick)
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
    point = settled(rules, found.point)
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
    walker.cut_wanted &= walker.jump_wanted > 0


@kernel
def place_walker(
    fields: Fields, rules: Rules, track: Track, walker: WalkerRow, planes: Table[Plane], time: float
) -> None:
    """Stand a walker upright where it was put, at rest on the ground under it."""
    feet, forward = track.position, walker.forward
    for lift in (0.0, walker.radius):
        _right_itself(walker, _felt(fields, rules, feet + walker.up * lift, time).steady, 180.0)
    if length(across(forward, walker.up)) > 1e-6:
        walker.forward = unit(across(forward, walker.up))
    stance = Stance(rules, walker, planes, capsule(walker), time, _steepest(walker))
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
