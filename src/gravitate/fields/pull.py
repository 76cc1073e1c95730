"""The pull of one field, and of many together: for one point, or four with the same bits."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from gravitate.core.deferred import Deferred
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import Real, VecLanes, all_lanes, any_lane, lane, lanes_of, where
from gravitate.core.vectors import IDENTITY, Z_AXIS, ZERO, Vec, cross, dot, inverse, rotate
from gravitate.fields.distances import (
    TINY,
    from_centre,
    from_shape,
    other_shapes,
    other_shapes_lanes,
)
from gravitate.fields.index import Search, all_pulls, next_field, pulls_near
from gravitate.fields.poses import (
    is_turned,
    pose_at,
    position_at,
    rotation_at,
    surface_velocity,
    to_local,
    widened,
)
from gravitate.fields.tables import (
    CONSTANT,
    LINEAR,
    NO_SHAPE,
    NONE,
    SPHERE,
    TORUS,
    FieldRow,
    Fields,
)

STEADY, TWIST, DRIFT = range(3)
_FAR = 1e300  # The height over a field with no surface, so that any real surface is nearer.


class Pull(NamedTuple):
    """The pull at a place, of vectors or of lanes. See `acceleration` and `kicked`."""

    steady: Vec
    """On a thing at rest, or at rest in a habitat. Up is against this."""
    twist: Vec
    """Twice a habitat's turn: the Coriolis pull is velocity x twist + drift."""
    drift: Vec
    """What a habitat's own motion takes off that."""


@formula
def _strength(field: FieldRow, distance: Real) -> Real:
    """The share of g at a signed distance from the shape."""
    full = widened(1.0, distance)
    if field.falloff == CONSTANT:
        return full
    if field.inside:
        if field.falloff == LINEAR:
            return min(max(1.0 + distance / field.scale, 0.0), 1.0)
        metres = max(-distance / field.metre, 1.0)
        return 1.0 / (metres * metres)
    if field.falloff == LINEAR:
        above = 1.0 - distance / field.reach
    else:
        ratio = field.scale / (field.scale + distance)
        above = ratio * ratio
    if all_lanes(distance > 0.0):
        return above
    below = full if field.uniform else max(1.0 + distance / field.scale, 0.0)
    return where(distance > 0.0, above, below)


@formula
def _faded(room: Real, fade: float) -> Real:
    """How far a field has faded in, this far inside its edge."""
    if fade > 0.0:
        return min(max(room / fade, 0.0), 1.0)
    return where(room < 0.0, 0.0, 1.0)


@formula
def _depth_in_zone(fields: Fields, field: FieldRow, local: Vec, others: Any) -> Real:
    point = rotate(inverse(field.given.zone_rotation), local - field.given.zone_position)
    return field.zone.rounding - others(fields, field.zone, point, False).distance


@formula
def _share(
    fields: Fields, field: FieldRow, point: Vec, time: float, part: int, others: Any
) -> tuple[Vec, Real, Real]:
    """One part of a field's pull at full weight, that weight, and the height over its surface."""
    local = point - position_at(field.motion, time)
    radius = field.pull_radius
    if radius < math.inf and not any_lane(dot(local, local) <= radius * radius):
        return widened(ZERO, local.x), widened(0.0, local.x), widened(_FAR, local.x)
    rotation = IDENTITY if field.round else rotation_at(field.motion, time)
    turned = is_turned(rotation)
    if turned:
        local = rotate(inverse(rotation), local)
    distance, normal = from_shape(fields, field.shape, local, True, others)
    height = -distance if field.inside else distance
    weight = _faded(field.reach - height, min(field.fade, field.reach))
    if field.inside:
        weight = where(distance > field.wall, 0.0, weight)
    if field.zone.kind != NO_SHAPE:
        weight = min(weight, _faded(_depth_in_zone(fields, field, local, others), field.fade))
    if field.habitat:
        pull = Vec(local.x, local.y, 0.0) * (field.turn_rate * field.turn_rate)
    else:
        pull = normal * (_strength(field, distance) * (field.g if field.inside else -field.g))
        if SPHERE <= field.shape.kind <= TORUS:
            pull = where(dot(local, local) > TINY * TINY, pull, ZERO)
    if turned:
        pull = rotate(rotation, pull)
    if part != STEADY:
        pull = widened(rotate(rotation, Z_AXIS) * (2.0 * field.turn_rate), height)
        if part == DRIFT:
            pull = cross(pull, surface_velocity(field, point, time))
    return pull, weight, widened(_FAR, height) if field.uniform else height


@formula
def _combined(
    fields: Fields, search: Search, point: Vec, time: float, part: int, others: Any
) -> Vec:
    """One part of the pull of all fields, taken a priority at a time from the highest."""
    nothing = widened(ZERO, point.x)
    zero = nothing.x
    result, showing = nothing, zero + 1.0
    framed = part == STEADY and len(fields.rows) > 1  # One may be a slice of a riding world's.
    if framed:
        result += widened(fields.rows[0].frame_pull, point.x)
    row = next_field(fields, search, NONE)
    while row != NONE:
        priority = fields.rows[row].priority
        summed, carried, cover = nothing, nothing, zero
        # The nearest surface wins, and the next nearest shows through as that one fades.
        first, first_height, first_weight = nothing, zero + math.inf, zero
        second, second_height = nothing, zero + math.inf
        while row != NONE and fields.rows[row].priority == priority:
            field = fields.rows[row]
            pull, weight, height = _share(fields, field, point, time, part, others)
            acts = weight > 0.0
            pull = where(acts, pull * weight, nothing)
            if not field.adds:
                if priority > 0.0 and framed:
                    carried = where(weight > cover, field.carried * weight, carried)
                cover = max(cover, weight)
            if fields.nearest and not field.adds and field.g != 0.0:
                wins, follows = acts & (height < first_height), acts & (height < second_height)
                second = where(wins, first, where(follows, pull, second))
                second_height = where(wins, first_height, where(follows, height, second_height))
                first, first_weight = where(wins, pull, first), where(wins, weight, first_weight)
                first_height = where(wins, height, first_height)
            else:
                summed += pull
            row = next_field(fields, search, row)
        if fields.nearest:
            summed += first + second * (1.0 - first_weight)
        result += (summed + carried) * showing
        showing *= 1.0 - cover
        if not any_lane(showing > 0.0):
            break
    return result


@Deferred  # Six kernels call it. `calls.ready` readies it.
def part_at(fields: Fields, point: Vec, time: float, part: int) -> Vec:
    search = pulls_near(fields, point, point, time, time)
    return _combined(fields, search, point, time, part, other_shapes)


@kernel
def part_at_lanes(fields: Fields, points: VecLanes, time: float, part: int) -> VecLanes:
    if fields.sparse:
        return lanes_of(
            part_at(fields, lane(points, 0), time, part),
            part_at(fields, lane(points, 1), time, part),
            part_at(fields, lane(points, 2), time, part),
            part_at(fields, lane(points, 3), time, part),
        )
    return _combined(fields, all_pulls(time), points, time, part, other_shapes_lanes)


@formula
def only_spheres_pull(fields: Fields) -> bool:
    """Whether all that pulls is a sphere with no edge to its pull, and they simply add."""
    for row in range(len(fields.rows)):
        field = fields.rows[row]
        if field.pulls and not (field.round and not field.bounded and field.priority == 0.0):
            return False
    return not fields.nearest


@formula
def pull_of_spheres(fields: Fields, points: VecLanes, time: float) -> VecLanes:
    """The steady pull if `only_spheres_pull`, with the same bits and far fewer steps."""
    nothing = summed = widened(ZERO, points.x)
    for row in range(len(fields.rows)):
        field = fields.rows[row]
        if field.pulls:
            local = points - position_at(field.motion, time)
            distance, normal = from_centre(local)
            pull = normal * (_strength(field, distance - field.shape.rounding) * -field.g)
            summed += where(dot(local, local) > TINY * TINY, pull, nothing)
    if len(fields.rows) > 1:
        summed += widened(fields.rows[0].frame_pull, points.x)
    return summed


@formula
def _parts(fields: Fields, point: Vec, time: float, part_of: Any) -> Pull:
    steady = part_of(fields, point, time, STEADY)
    if fields.turning:
        return Pull(
            steady, part_of(fields, point, time, TWIST), part_of(fields, point, time, DRIFT)
        )
    return Pull(steady, widened(ZERO, point.x), widened(ZERO, point.x))


@formula
def pull_at(fields: Fields, point: Vec, time: float) -> Pull:
    return _parts(fields, point, time, part_at)


@formula
def pull_at_lanes(fields: Fields, points: VecLanes, time: float) -> Pull:
    return _parts(fields, points, time, part_at_lanes)


@formula
def acceleration(pull: Pull, velocity: Vec) -> Vec:
    """The whole pull on something that moves."""
    return pull.steady + (cross(velocity, pull.twist) + pull.drift)


@formula
def kicked_by_halves(fields: Fields, pull: Pull, velocity: Vec, seconds: float, halves: int) -> Vec:
    """A velocity after a pull has acted for one or both halves of a step of `seconds`.

    Coriolis is a Boris rotation for each half. Only with exactly two a step does it balance the
    centrifugal pull, so that what hangs still outside a habitat keeps its distance from the axis.
    """
    if not fields.turning:
        return velocity + pull.steady * (0.5 * halves * seconds)
    push, turn = (pull.steady + pull.drift) * (0.25 * seconds), pull.twist * (0.25 * seconds)
    scale = 2.0 / (1.0 + dot(turn, turn))
    for _ in range(halves):
        before = velocity + push
        velocity = before + cross(before + cross(before, turn), turn) * scale + push
    return velocity


@formula
def kicked(fields: Fields, pull: Pull, velocity: Vec, seconds: float) -> Vec:
    """A velocity after a pull has acted for a whole step."""
    return kicked_by_halves(fields, pull, velocity, seconds, 2)


@kernel
def depth_within(fields: Fields, field: FieldRow, point: Vec, time: float) -> float:
    """How far a point is inside a field's reach and zone: negative outside, and never overstated.

    It is infinite unless the field is `bounded`. Whether another field hides this one is no matter.
    """
    local = to_local(pose_at(field, time), point)
    distance = other_shapes(fields, field.shape, local, False).distance - field.shape.rounding
    depth = (
        min(field.reach + distance, field.wall - distance)
        if field.inside
        else field.reach - distance
    )
    if field.zone.kind != NO_SHAPE:
        return min(depth, _depth_in_zone(fields, field, local, other_shapes))
    return depth
