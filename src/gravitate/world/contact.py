"""Sweeps a sphere or a capsule against the solid fields, each in its own frame."""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import Table
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import IDENTITY, ZERO, Vec, dot, inverse, length, rotate, unit
from gravitate.fields.distances import local_surface
from gravitate.fields.index import next_field, solids_near
from gravitate.fields.poses import is_turned, is_zero, position_at, rotation_at
from gravitate.fields.tables import (
    DISK,
    NONE,
    OPEN_MESH,
    WIRE,
    FieldRow,
    Fields,
    Surface,
)
from gravitate.world.tables import MOST_PLANES, Plane, Rules

SKIN = 1e-3
"""In metres. A sheet has no inside to tell its sides apart by, so nothing comes closer to one."""

_GRAZE = 0.02  # A path that dips into a touched surface by a lesser slope is sliding along it.
_MOST_STRIDES = 4096


class Probe(NamedTuple):
    """A capsule, by the way from one end's centre to the other's. For a sphere that is zero."""

    axis: Vec
    radius: float


class Touch(NamedTuple):
    """Where a probe meets a field. `amount` is a share of a sweep, or a gap."""

    field: int
    amount: float
    normal: Vec


@formula
def tolerance(rules: Rules, point: Vec) -> float:
    """A gap that counts as none: a micrometre, or more where coordinates round more coarsely."""
    return 1e-6 * rules.metre + 1e-14 * (abs(point.x) + abs(point.y) + abs(point.z))


@kernel
def _nearest_along(fields: Fields, field: FieldRow, start: Vec, probe: Probe) -> Surface:
    """The surface as seen from the point of a capsule's axis that is nearest to it."""
    best = local_surface(fields, field, start)
    axis = probe.axis
    if is_zero(axis):
        return best
    convex = field.convex
    if convex and dot(best.normal, axis) >= 0.0:
        return best
    size = length(axis)
    level = 1e-9 * size
    # Find the nearest of some points, then the least distance between it and its neighbours.
    at, share, distance, stride = 0.0, 0.0, best.distance, max(probe.radius / size, 1.0 / 64.0)
    while share < 1.0:
        share = 1.0 if convex else min(share + max(stride, (distance - best.distance) / size), 1.0)
        found = local_surface(fields, field, start + axis * share)
        distance = found.distance
        if convex or distance < best.distance:
            at, best = share, found
    slope = dot(best.normal, axis)
    if abs(slope) <= level or (at == 0.0 and slope > 0.0) or (at == 1.0 and slope < 0.0):
        return best
    span = 1.0 if convex else stride
    low, high = (at, min(at + span, 1.0)) if slope < 0.0 else (max(at - span, 0.0), at)
    for _ in range(16):
        middle = 0.5 * (low + high)
        found = local_surface(fields, field, start + axis * middle)
        if found.distance < best.distance:
            best = found
        if dot(found.normal, axis) < 0.0:
            low = middle
        else:
            high = middle
    sideways = unit(best.normal - axis * (dot(best.normal, axis) / (size * size)))
    return Surface(best.distance, best.normal if is_zero(sideways) else sideways)


@formula
def _thickness(field: FieldRow, rules: Rules, radius: float) -> float:
    kind = field.shape.kind
    is_sheet = (kind == DISK) | (kind == WIRE) | (kind == OPEN_MESH)
    return max(radius, SKIN * rules.metre) if is_sheet else radius


@formula
def _is_askew(field: FieldRow) -> bool:
    """Whether a field's solid needs a frame whose axes are not the world's."""
    return not field.round and (is_turned(field.motion.rotation) or not is_zero(field.motion.spin))


@kernel
def gap_to(fields: Fields, rules: Rules, row: int, point: Vec, probe: Probe, time: float) -> Touch:
    """The gap between a probe and one field, negative if they overlap."""
    field = fields.rows[row]
    offset, axis = point - position_at(field.motion, time), probe.axis
    rotation = rotation_at(field.motion, time) if _is_askew(field) else IDENTITY
    if is_turned(rotation):
        offset, axis = rotate(inverse(rotation), offset), rotate(inverse(rotation), axis)
    distance, normal = _nearest_along(fields, field, offset, Probe(axis, probe.radius))
    if is_turned(rotation):
        normal = rotate(rotation, normal)
    return Touch(row, distance - _thickness(field, rules, probe.radius), normal)


@kernel
def nearest_solid(
    fields: Fields, rules: Rules, point: Vec, probe: Probe, time: float, horizon: float
) -> Touch:
    """The field with the least gap, if that is below `horizon`."""
    best = Touch(NONE, horizon, ZERO)
    search = solids_near(fields, point, point + probe.axis, probe.radius + horizon, time, time)
    row = next_field(fields, search, NONE)
    while row != NONE:
        touch = gap_to(fields, rules, row, point, probe, time)
        if touch.amount < best.amount:
            best = touch
        row = next_field(fields, search, row)
    return best


@kernel
def _march(
    fields: Fields,
    rules: Rules,
    field: FieldRow,
    start: Vec,
    travel: Vec,
    probe: Probe,
    near: float,
) -> Surface:
    """What share of a straight path is clear of a field that stands still, or else infinity.

    No stride is longer than the gap plus half the radius, so nothing is too thin to be met.
    """
    whole = length(travel)
    if whole <= near:
        return Surface(math.inf, ZERO)
    way, convex = travel / whole, field.convex
    radius = _thickness(field, rules, probe.radius)
    stride = 0.5 * max(radius, SKIN * rules.metre)
    end = min(whole, length(start) + field.solid_radius + radius + length(probe.axis))
    along, clear, blocked = 0.0, 0.0, math.inf
    touching, floor, normal = True, 0.0, ZERO
    for count in range(4 * _MOST_STRIDES):
        distance, normal = _nearest_along(fields, field, start + way * along, probe)
        gap, closing, slack = distance - radius, -dot(normal, way), near + 1e-14 * along
        if count == 0:
            floor = min(gap, 0.0) - 0.5 * stride
        touching &= gap <= slack
        if touching:
            # Sliding dips a little into a hollow. That is put right afterwards, and is no hit.
            dip = closing * end
            if dip > slack and (closing > _GRAZE or gap < floor or (convex and dip > stride)):
                return Surface(max(along + min(gap, 0.0) / closing, 0.0) / whole, normal)
            if convex:
                return Surface(math.inf, ZERO)
        elif abs(gap) <= slack or blocked - clear <= slack:
            return Surface(along / whole, normal)
        elif gap < 0.0:
            blocked = along
        if gap > 0.0 or touching:
            clear = along
        to_tangent = gap / closing if closing > 0.0 else math.inf
        if blocked < math.inf:
            along += to_tangent
            if not clear < along < blocked:
                along = 0.5 * (clear + blocked)
        elif along >= end or (to_tangent if convex else gap) >= end - along:
            return Surface(math.inf, ZERO)
        elif convex:  # All of it lies behind its tangent plane.
            along += to_tangent
        else:
            hurried = min(end / _MOST_STRIDES, max(to_tangent, 0.0))
            along = min(along + max(gap, hurried, 0.0) + stride, end)
    return Surface(clear / whole, normal)


@kernel
def sweep(
    fields: Fields, rules: Rules, start: Vec, end: Vec, probe: Probe, begin: float, finish: float
) -> Touch:
    """The first field that a probe meets, going from `start` to `end` between two times."""
    first, near = Touch(NONE, math.inf, ZERO), tolerance(rules, start)
    axis = probe.axis
    reach = probe.radius + abs(axis.x) + abs(axis.y) + abs(axis.z) + SKIN * rules.metre
    search = solids_near(fields, start, end, reach, begin, finish)
    row = next_field(fields, search, NONE)
    while row != NONE:
        field = fields.rows[row]
        a, b = start - position_at(field.motion, begin), end - position_at(field.motion, finish)
        turned, askew = probe, _is_askew(field)
        if askew:
            a = rotate(inverse(rotation_at(field.motion, begin)), a)
            back = inverse(rotation_at(field.motion, finish))
            b, turned = rotate(back, b), Probe(rotate(back, probe.axis), probe.radius)
        share, normal = _march(fields, rules, field, a, b - a, turned, near + 1e-14 * length(a))
        if share < first.amount:
            if askew:
                normal = rotate(rotation_at(field.motion, begin + (finish - begin) * share), normal)
            first = Touch(row, share, normal)
        row = next_field(fields, search, row)
    return first


@kernel
def add_plane(planes: Table[Plane], count: int, field: int, normal: Vec, drift: Vec) -> int:
    """Note a surface that moves at `drift`, and return the new count."""
    plane = planes[min(count, MOST_PLANES - 1)]
    plane.normal, plane.speed, plane.push, plane.field = normal, dot(drift, normal), 0.0, field
    return min(count + 1, MOST_PLANES)


@kernel
def confined(motion: Vec, planes: Table[Plane], count: int) -> Vec:
    """The nearest motion that goes into none of the planes: along one, along a crease, or none."""
    for index in range(count):
        planes[index].push = 0.0
    first = 0.0
    for _ in range(1 if count == 1 else 100):
        change = 0.0
        for index in range(count):
            plane = planes[index]
            push = max(plane.speed - dot(motion, plane.normal), -plane.push)
            motion += plane.normal * push
            plane.push += push
            change += abs(push)
        first = max(first, change)
        if change <= 1e-9 * first:
            break
    return motion
