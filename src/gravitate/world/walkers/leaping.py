"""A walker in the air: its jump, its steering and its fall."""

from __future__ import annotations

import math

from gravitate.core.arrays import Table
from gravitate.core.constants import STANDARD_GRAVITY
from gravitate.core.exact import RADIANS_PER_DEGREE
from gravitate.core.kernel import kernel
from gravitate.core.vectors import ZERO, Vec, cross, dot, length, unit
from gravitate.fields.carrying import fall_near
from gravitate.fields.poses import (
    is_zero,
    position_at,
    surface_velocity,
)
from gravitate.fields.pull import kicked
from gravitate.fields.tables import NONE, Fields
from gravitate.world.contact import Probe, confined, gap_to
from gravitate.world.tables import Plane, Rules, Track, WalkerRow
from gravitate.world.walkers.posture import (
    capsule,
    felt,
    limited,
    right_itself,
    steepest,
    weight,
    wished,
)
from gravitate.world.walkers.sliding import Footing, Stance, across, find_floor, slide
from gravitate.world.walkers.upright import swing

_FULL_CONTROL = 10.0  # At `air_control=1` a walker gains its speed this many times a second.
_JUMP_SAMPLES = 16


@kernel
def jump_speed(fields: Fields, rules: Rules, walker: WalkerRow, centre: Vec, time: float) -> float:
    """The speed that the pull on the way up will just have used by `jump_height`."""
    rise, work, against = walker.jump_height / _JUMP_SAMPLES, 0.0, STANDARD_GRAVITY * rules.metre
    turn = hub = ZERO
    if walker.last_ground != NONE:
        motion = fields.rows[walker.last_ground].motion
        turn, hub = motion.spin * RADIANS_PER_DEGREE, position_at(motion, time)
    falling = fall_near(fields, centre, time) if rules.riding else ZERO
    for sample in range(_JUMP_SAMPLES):
        point = centre + walker.level * (rise * (sample + 0.5))
        pull = (
            felt(fields, rules, point, time).steady
            - falling
            - cross(turn, cross(turn, point - hub))
        )
        # Where the pull ends or another planet's takes over, it jumps as if this one went on.
        if dot(pull, walker.level) < 0.0:
            against = -dot(pull, walker.level)
        work += against * rise
    return math.sqrt(2.0 * work)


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
def leap(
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
    up, forward, level, wish = walker.up, walker.forward, walker.level, wished(walker)
    wish = _not_into(wish, wall, level)
    # Steering changes only its own share of the velocity, so it never brakes a throw or a ride.
    most = walker.air_control * _FULL_CONTROL * max(walker.speed, length(walker.gait)) * seconds
    change = limited(wish - walker.gait, most)
    walker.gait += change
    track.velocity += change
    rising = dot(track.velocity - walker.last_drift, level)
    if walker.jumping and walker.cut_wanted and rising > 0.0:
        track.velocity -= level * (rising * (1.0 - walker.jump_cut))
    walker.jumping &= rising > 0.0 and not walker.cut_wanted
    before = track.velocity
    _round_the_planet(fields, rules, track, walker, start, begin)
    middle, halfway = start + before * (0.5 * seconds), (tick + 0.5) * seconds
    pull = felt(fields, rules, middle, halfway)
    down = weight(fields, rules, middle, halfway) if rules.riding else pull.steady
    right_itself(walker, down, walker.turn_rate * seconds)
    walker.gait = swing(walker.gait, level, walker.level)
    velocity = kicked(fields, pull, track.velocity, seconds)
    stance = Stance(rules, walker, planes, capsule(walker), time, steepest(walker))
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
