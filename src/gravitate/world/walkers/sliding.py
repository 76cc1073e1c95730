"""Moves a walker's capsule: along walls, up steps, down to the floor and out of what it overlaps.

Points here are the centre of the capsule's lower end.
"""

from __future__ import annotations

from typing import NamedTuple

from gravitate.core.arrays import Table
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import ZERO, Vec, dot, length, unit
from gravitate.fields.index import next_field, solids_near
from gravitate.fields.poses import is_zero, surface_velocity
from gravitate.fields.tables import NONE, Fields
from gravitate.world.balls.flight import spent_room
from gravitate.world.contact import (
    Probe,
    Touch,
    add_plane,
    confined,
    gap_to,
    nearest_solid,
    sweep,
    tolerance,
)
from gravitate.world.tables import Plane, Rules, WalkerRow

_MOST_SLIDES = 5
_EVEN = 1e-3  # Of the radius for a gap, and of a cosine for a bend.
_JAMMED = 0.05  # Of the radius. An overlap this deep, that pushing cannot mend, is a jam.


class Stance(NamedTuple):
    """A walker as it is at the end of a tick, but for its place."""

    rules: Rules
    walker: WalkerRow
    planes: Table[Plane]
    probe: Probe
    time: float
    steepest: float  # The cosine of its slope limit.


class Footing(NamedTuple):
    point: Vec
    field: int  # What it stands on there, if anything.
    normal: Vec


class Slid(NamedTuple):
    footing: Footing
    planes: int  # How many it met.
    jammed: bool


@formula
def across(a: Vec, normal: Vec) -> Vec:
    """The part of a vector that lies in a plane."""
    return a - normal * dot(a, normal)


@kernel
def _floor_normal(fields: Fields, stance: Stance, touch: Touch, point: Vec) -> Vec:
    """The normal of the floor that a touch gives, or zero if it is too steep to stand on."""
    walker, level = stance.walker, stance.walker.level
    rise, radius = dot(touch.normal, level), walker.radius
    if rise >= stance.steepest:
        return touch.normal
    if rise < 0.02 or radius * (1.0 - rise) > walker.step_height:
        return ZERO
    # The edge of a step is steep to a round foot, so look at what lies just over it.
    over = point + (level * 0.25 - touch.normal - unit(across(touch.normal, level)) * 0.2) * radius
    top = gap_to(fields, stance.rules, touch.field, over, Probe(ZERO, 0.0), stance.time)
    return top.normal if top.amount > 0.0 and dot(top.normal, level) >= stance.steepest else ZERO


@kernel
def _block(stance: Stance, count: int, touch: Touch, walking: bool) -> int:
    """Note a surface in the way. To something that walks, a steep one is an upright wall."""
    walker, planes = stance.walker, stance.planes
    rise = dot(touch.normal, walker.level)
    if rise <= -0.7:
        walker.on_ceiling = True
    elif rise < stance.steepest:
        walker.wall_normal = touch.normal
    if walking and -0.999 < rise < stance.steepest:
        upright = unit(across(touch.normal, walker.level))
        count = add_plane(planes, count, touch.field, upright, ZERO)
        if rise >= 0.0:
            return count
    return add_plane(planes, count, touch.field, touch.normal, ZERO)


@kernel
def stride(fields: Fields, stance: Stance, start: Vec, end: Vec, begin: float) -> Footing:
    """The footing after a step on even, convex ground with nothing else near, or else none.

    Most steps are such, and this spares them the sweeps of `slide` and `find_floor`.
    """
    rules, walker, probe, time = stance.rules, stance.walker, stance.probe, stance.time
    missed = Footing(start, NONE, ZERO)
    if not fields.rows[walker.ground].convex or not fields.rows[walker.ground].solid:
        return missed
    _, gap, normal = gap_to(fields, rules, walker.ground, end, probe, time)
    rise = dot(normal, walker.level)
    even = abs(gap) <= _EVEN * walker.radius and dot(normal, walker.ground_normal) >= 1.0 - _EVEN
    if not (even and rise >= max(stance.steepest, 0.5) and dot(normal, walker.up) > 0.0):
        return missed
    clear = spent_room(start, end, rules.pace * rules.tick) + 0.1 * walker.radius
    search = solids_near(fields, end, end + probe.axis, probe.radius + clear, begin, time)
    row = next_field(fields, search, NONE)
    while row != NONE:
        if row != walker.ground and gap_to(fields, rules, row, end, probe, time).amount < clear:
            return missed
        row = next_field(fields, search, row)
    return Footing(end - walker.level * (gap / rise), walker.ground, normal)


@kernel
def slide(
    fields: Fields, stance: Stance, start: Vec, end: Vec, begin: float, floor: int, velocity: Vec
) -> Slid:
    """Go from `start` at the time `begin` toward `end`, along whatever is in the way.

    It walks if it has a `floor`. Otherwise it stops at one that `velocity` takes it into.
    """
    rules, walker, planes = stance.rules, stance.walker, stance.planes
    point, landed, normal, count, walking = start, NONE, ZERO, 0, floor != NONE
    if walking and dot(walker.ground_normal, walker.level) >= stance.steepest:
        count = add_plane(planes, 0, floor, walker.ground_normal, ZERO)
    for _ in range(_MOST_SLIDES):
        hit = sweep(fields, rules, point, end, stance.probe, begin, stance.time)
        if hit.field == NONE:
            point = end
            break
        point += (end - point) * hit.amount
        # Ride with what was hit to the end of the tick, where all stands still for the rest.
        left = (stance.time - begin) * (1.0 - hit.amount)
        drift = surface_velocity(fields.rows[hit.field], point, stance.time - left)
        point, begin = point + drift * left, stance.time
        if not walking:
            normal = _floor_normal(fields, stance, hit, point)
            if not is_zero(normal) and dot(velocity - drift, normal) <= 0.0:
                landed = hit.field
                break
        count = _block(stance, count, hit, walking)
        end = point + confined(end - point, planes, count)
    near, overlap = tolerance(rules, point), 0.0
    for _ in range(2 * _MOST_SLIDES):
        touch = nearest_solid(fields, rules, point, stance.probe, stance.time, 0.0)
        overlap = -touch.amount
        if overlap <= near:
            break
        # Straight up out of a floor and level out of a slope, so as neither to slip nor to climb.
        rise, way = dot(touch.normal, walker.level), touch.normal
        if rise >= max(stance.steepest, 0.5):
            way = walker.level
        elif walking and 0.0 < rise < min(stance.steepest, 0.95):
            way = unit(across(way, walker.level))
        point += way * (overlap / dot(way, touch.normal))
        if rise < stance.steepest or not walking:
            count = _block(stance, count, touch, walking)
    return Slid(Footing(point, landed, normal), count, overlap > _JAMMED * walker.radius)


@kernel
def find_floor(fields: Fields, stance: Stance, start: Vec, depth: float) -> Footing:
    """Where a walker would come to stand if it sank by up to `depth`."""
    down, planes, count = -stance.walker.level, stance.planes, 0
    point, end = start, start + down * depth
    for _ in range(_MOST_SLIDES):
        hit = sweep(fields, stance.rules, point, end, stance.probe, stance.time, stance.time)
        if hit.field == NONE:
            break
        point += (end - point) * hit.amount
        normal = _floor_normal(fields, stance, hit, point)
        if not is_zero(normal):
            return Footing(point, hit.field, normal)
        count = add_plane(planes, count, hit.field, hit.normal, ZERO)
        sliding = confined(down, planes, count)
        if length(sliding - down) >= stance.steepest:  # Steep sides make a groove to stand in.
            return Footing(point, hit.field, unit(sliding - down))
        end = point + sliding * dot(end - point, down)
    return Footing(start, NONE, ZERO)


@kernel
def climb(fields: Fields, stance: Stance, start: Vec, step: Vec, blocked: Vec) -> Footing:
    """Try a step that was `blocked` again: up, over and down. It may find no better footing."""
    walker, time = stance.walker, stance.time
    level, wall, ceiling = walker.level, walker.wall_normal, walker.on_ceiling
    lift = walker.step_height
    above = sweep(fields, stance.rules, start, start + level * lift, stance.probe, time, time)
    lift *= min(above.amount, 1.0)
    raised, ahead = start + level * lift, across(step, level)
    walker.wall_normal = ZERO
    over = slide(fields, stance, raised, raised + ahead, time, walker.ground, ZERO).footing.point
    if dot(over - blocked, ahead) > 1e-3 * dot(ahead, ahead):
        found = find_floor(fields, stance, over, lift + 0.1 * walker.radius)
        if found.field != NONE and dot(found.point - blocked, ahead) > 1e-3 * dot(ahead, ahead):
            touch = gap_to(fields, stance.rules, found.field, found.point, stance.probe, time)
            height = dot(found.point - start, level) + walker.radius * (
                1.0 - dot(touch.normal, level)
            )
            if height <= walker.step_height + 4.0 * tolerance(stance.rules, start):
                return found
    walker.wall_normal, walker.on_ceiling = wall, ceiling
    return Footing(blocked, NONE, ZERO)
