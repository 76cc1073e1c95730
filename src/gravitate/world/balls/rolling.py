"""One tick of a ball that may touch something: bouncing, sliding, rolling and coming to rest."""

from __future__ import annotations

from typing import NamedTuple

from gravitate.core.arrays import Table
from gravitate.core.exact import DEGREES_PER_RADIAN, RADIANS_PER_DEGREE
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import ZERO, Quat, Vec, cross, dot, length, normalized, spun, unit
from gravitate.fields.poses import is_moving, is_zero, pose_at, surface_velocity, to_local
from gravitate.fields.pull import Pull, kicked
from gravitate.fields.tables import NONE, FieldRow, Fields
from gravitate.world.balls.flight import flown, tamed
from gravitate.world.contact import (
    Probe,
    add_plane,
    confined,
    gap_to,
    nearest_solid,
    sweep,
    tolerance,
)
from gravitate.world.resting import alarm_for
from gravitate.world.tables import AWAKE, IMPACT, LIFTOFF, BallRow, Plane, Rules, Track
from gravitate.world.watching import MOST_HITS, Log, note

_SMOOTH = 0.99  # Normals that agree this well belong to one curved surface.
_LEAST_BOUNCE = 4.0  # In ticks' worth of falling. A slower rebound is none.
_CALM_TICKS = 3
_POINT = 1e-30  # The spin of a smaller ball could overflow.


class Roll(NamedTuple):
    velocity: Vec
    spin: Vec


class Course(NamedTuple):
    """A ball's motion as a tick is worked out."""

    position: Vec
    velocity: Vec
    spin: Vec
    ground: int
    normal: Vec  # Its ground's, when last touched.
    load: float  # The speed that its ground has taken from it.


@kernel
def rotation_of(ball: BallRow, ticks: float, tick: float) -> Quat:
    """A ball's rotation after a number of ticks."""
    if is_zero(ball.spin) or ticks <= ball.turned_at:
        return ball.rotation
    return spun(ball.rotation, ball.spin, (ticks - ball.turned_at) * tick)


@kernel
def _rubbed(
    ball: BallRow, roll: Roll, field: FieldRow, drift: Vec, normal: Vec, load: float
) -> Roll:
    """Friction on a solid sphere, under an impulse of `load` per unit mass."""
    grip = ball.friction * load
    if grip <= 0.0:
        return roll
    relative = roll.velocity - drift
    along = relative - normal * dot(relative, normal)
    across = relative - along
    if ball.radius < _POINT:  # A point slides.
        speed = length(along)
        along = along * (1.0 - grip / speed) if speed > grip else ZERO
        return Roll(drift + across + along, roll.spin)
    rim = (roll.spin - field.motion.spin) * (RADIANS_PER_DEGREE * ball.radius)
    push = (cross(rim, normal) - along) * (2.0 / 7.0)
    needed = length(push)
    if needed > grip:
        push *= grip / needed
    along += push
    rim += cross(push, normal) * 2.5
    drag = min(ball.rolling_friction, ball.friction) * load
    twist = dot(rim, normal)
    rim -= normal * twist
    if needed <= grip:
        speed = length(along)
        kept = 1.0 - drag / speed if speed > drag else 0.0
        along, rim = along * kept, rim * kept
    rim += normal * (twist - min(max(twist, -2.5 * drag), 2.5 * drag))
    return Roll(
        drift + across + along, field.motion.spin + rim * (DEGREES_PER_RADIAN / ball.radius)
    )


@formula
def _bent(velocity: Vec, drift: Vec, before: Vec, after: Vec) -> Vec:
    """A velocity kept along a surface whose normal has turned. This loses no speed."""
    between = before + after
    return velocity + between * (dot(drift - velocity, after) / dot(between, after))


@kernel
def _travel(
    fields: Fields,
    rules: Rules,
    track: Track,
    ball: BallRow,
    pull: Pull,
    planes: Table[Plane],
    log: Log,
    tick: int,
) -> Course:
    """Move from one hit to the next until the tick is spent."""
    position, velocity, spin = track.position, track.velocity, ball.spin
    probe, left, finish = Probe(ZERO, ball.radius), rules.tick, (tick + 1) * rules.tick
    now, near = tick * rules.tick, tolerance(rules, position)
    fall = length(pull.steady) * rules.tick + near / rules.tick
    ground, normal, load, count = NONE, ZERO, 0.0, 0
    if ball.ground != NONE and fields.rows[ball.ground].solid:
        touch = gap_to(fields, rules, ball.ground, position, probe, now)
        drift = surface_velocity(fields.rows[ball.ground], position, now)
        if touch.amount <= 2.0 * near and abs(dot(velocity - drift, touch.normal)) <= fall:
            ground, normal = ball.ground, touch.normal
            count = add_plane(planes, 0, ground, normal, drift)
    for _ in range(MOST_HITS):
        roll = Roll(kicked(fields, pull, velocity, left), spin)
        end = flown(position, velocity, roll.velocity, left)
        if count:
            held = confined(roll.velocity, planes, count)
            support, load = held - roll.velocity, 0.0
            for index in range(count):
                if planes[index].push > load:
                    plane = planes[index]
                    ground, normal, load = plane.field, plane.normal, plane.push
            # In a groove it rolls as if on one plane that gave all the support.
            across = unit(support) if count > 1 and load > 0.0 else normal
            drift = surface_velocity(fields.rows[ground], end, finish)
            weight = length(support) + ball.squeeze * (left / rules.tick)
            roll = _rubbed(ball, Roll(held, spin), fields.rows[ground], drift, across, weight)
            roll = Roll(confined(roll.velocity, planes, count), roll.spin)
            end = position + confined((velocity + roll.velocity) * 0.5, planes, count) * left
        hit = sweep(fields, rules, position, end, probe, now, finish)
        if hit.field == NONE:
            return Course(end, roll.velocity, roll.spin, ground, normal, load)
        field, share, gain = fields.rows[hit.field], hit.amount, roll.velocity - velocity
        position += (end - position) * share
        drift = surface_velocity(field, position, now + left * share)
        approach = dot(drift - velocity - gain * share, hit.normal)
        if approach > fall:  # The sweep took a chord, which the true arc reaches a little later.
            share -= 0.5 * share * (1.0 - share) * dot(gain, hit.normal) / approach
            share = min(max(share, 0.0), 1.0)
            position += drift * ((share - hit.amount) * left)
        velocity, spin = velocity + gain * share, spin + (roll.spin - spin) * share
        now, left = now + left * share, left * (1.0 - share)
        if hit.field == ground and dot(hit.normal, normal) > _SMOOTH:
            velocity, normal = _bent(velocity, drift, normal, hit.normal), hit.normal
            count = add_plane(planes, 0, ground, normal, drift)
            continue
        approach, speed = max(dot(drift - velocity, hit.normal), 0.0), length(velocity - drift)
        if approach > 2.0 * fall or (ball.ground == NONE and count == 0 and speed > fall):
            note(log, IMPACT, hit.field, now, position, speed)
        rebound = approach * ball.bounce
        if rebound > _LEAST_BOUNCE * fall:
            ground, count = NONE, 0
        else:
            rebound, ground, normal = 0.0, hit.field, hit.normal
            count = add_plane(planes, count, ground, normal, drift)
        struck = Roll(velocity + hit.normal * (approach + rebound), spin)
        velocity, spin = _rubbed(ball, struck, field, drift, hit.normal, approach + rebound)
    return Course(position + drift * left, velocity, spin, ground, normal, load)


@kernel
def _seated(
    fields: Fields,
    rules: Rules,
    ball: BallRow,
    course: Course,
    planes: Table[Plane],
    fall: float,
    time: float,
) -> Course:
    """Keep a ball on a ground that curves away, unless it is too fast, and out of all else."""
    position, velocity, spin, ground, normal, load = course
    probe, near, count = Probe(ZERO, ball.radius), tolerance(rules, position), 0
    ball.squeeze = 0.0
    if ground != NONE:
        touch = gap_to(fields, rules, ground, position, probe, time)
        drift = surface_velocity(fields.rows[ground], position, time)
        slack = near * (0.05 if ground == ball.ground else 2.0)  # A landing stops a little short.
        if touch.amount > 0.5 * load * rules.tick + slack:
            ground = NONE
        elif dot(touch.normal, normal) > _SMOOTH:
            position -= touch.normal * touch.amount
            drift = surface_velocity(fields.rows[ground], position, time)
            if dot(velocity - drift, touch.normal) < fall + load:
                if length(velocity - drift) > fall:  # Its support was along the mean normal.
                    velocity += (touch.normal - normal) * (0.5 * load)
                velocity = _bent(velocity, drift, normal, touch.normal)
                ball.squeeze = dot(tamed(rules, velocity - course.velocity), touch.normal)
            normal = touch.normal
        if ground != NONE:
            count = add_plane(planes, 0, ground, normal, drift)
    for _ in range(MOST_HITS):
        touch = nearest_solid(fields, rules, position, probe, time, 0.0)
        if touch.amount >= -near:
            break
        position -= touch.normal * touch.amount
        drift = surface_velocity(fields.rows[touch.field], position, time)
        # A faster ball keeps its speed, to bounce at the start of the next tick.
        approach = dot(drift - velocity, touch.normal)
        if approach <= _LEAST_BOUNCE * fall:
            if ground == NONE and approach >= 0.0:
                ground = touch.field
            count = add_plane(planes, count, touch.field, touch.normal, drift)
            velocity = confined(velocity, planes, count)
    return Course(position, velocity, spin, ground, normal, load)


@kernel
def tick_ball(
    fields: Fields,
    rules: Rules,
    track: Track,
    ball: BallRow,
    pull: Pull,
    planes: Table[Plane],
    log: Log,
    tick: int,
) -> None:
    """Take a ball through a tick, given the pull at the middle of its free flight."""
    time, start = (tick + 1) * rules.tick, track.position
    fall = length(pull.steady) * rules.tick + tolerance(rules, start) / rules.tick
    course = _travel(fields, rules, track, ball, pull, planes, log, tick)
    position, velocity, spin, ground, _, _ = _seated(
        fields, rules, ball, course, planes, fall, time
    )
    position, velocity = tamed(rules, position), tamed(rules, velocity)
    napped, calm = track.alarm != AWAKE, 0
    track.previous, track.position, track.velocity, track.alarm = start, position, velocity, AWAKE
    if ground != NONE:
        field = fields.rows[ground]
        drift = surface_velocity(field, position, time)
        rim = length(spin - field.motion.spin) * (RADIANS_PER_DEGREE * ball.radius)
        if length(velocity - drift) <= 0.002 * fall and rim <= 2.0 * fall:
            calm = min(ball.calm + 1, _CALM_TICKS)
        if calm == _CALM_TICKS:
            if napped:  # It is still at rest, so its old anchor stands and it cannot creep.
                ground, field = ball.ground, fields.rows[ball.ground]
                position = position if is_moving(field) else start
            else:
                ball.anchor = to_local(pose_at(field, time), position)
            spin, probe, pushed = (
                field.motion.spin,
                Probe(ZERO, ball.radius),
                not is_zero(ball.force),
            )
            track.previous, track.position, track.velocity = position, position, drift
            track.alarm = alarm_for(fields, rules, ground, position, probe, tick + 1, pushed)
    elif ball.ground != NONE:
        drift = surface_velocity(fields.rows[ball.ground], position, time)
        note(log, LIFTOFF, ball.ground, time, position, length(velocity - drift))
    ball.ground, ball.calm = ground, calm
    if not is_zero(spin - ball.spin):
        ball.rotation = normalized(rotation_of(ball, tick, rules.tick))
        ball.spin, ball.turned_at = spin, tick
