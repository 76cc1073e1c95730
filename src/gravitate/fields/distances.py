"""The one geometry behind gravity, contact and rays: signed distances and normals.

Each shape is written once, for floats and for lanes. Ties go to x, then y, then z, and to the
positive side.
"""

from __future__ import annotations

import math
from typing import Any

from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import Real, VecLanes, fma, lane, lanes_of, where
from gravitate.core.vectors import X_AXIS, Y_AXIS, Z_AXIS, Vec, dot, inverse, length, rotate
from gravitate.fields.mesh.searches import Tree
from gravitate.fields.mesh.surface import mesh_surface
from gravitate.fields.poses import is_turned, position_at, rotation_at, widened
from gravitate.fields.tables import (
    BOX,
    CAPSULE,
    PLANE,
    SPHERE,
    TORUS,
    WIRE,
    FieldRow,
    Fields,
    Form,
    Surface,
    SurfaceLanes,
)

TINY = 1e-150
"""A shorter vector has no direction, as its square underflows."""


@formula
def _divided(a: Vec, divisor: Real) -> Vec:
    """One division in place of three. The correction keeps a normal along an axis exact."""
    reciprocal = 1.0 / divisor
    rough = a * reciprocal
    return fma(fma(rough, -divisor, a), reciprocal, rough)


@formula
def from_centre(point: Vec) -> tuple[Real, Vec]:
    distance = length(point)
    return distance, where(distance > TINY, _divided(point, distance), X_AXIS)


@formula
def _from_box(point: Vec, half: Vec) -> tuple[Real, Vec]:
    x, y, z = abs(point.x) - half.x, abs(point.y) - half.y, abs(point.z) - half.z
    beyond = Vec(max(x, 0.0), max(y, 0.0), max(z, 0.0))
    distance, deepest = length(beyond), max(x, max(y, z))
    face = where(x == deepest, X_AXIS, where(y == deepest, Y_AXIS, Z_AXIS))
    out = where(distance > TINY, _divided(beyond, distance), face)
    normal = Vec(
        where(point.x < 0.0, 0.0 - out.x, out.x),
        where(point.y < 0.0, 0.0 - out.y, out.y),
        where(point.z < 0.0, 0.0 - out.z, out.z),
    )
    return where(distance > TINY, distance, deepest), normal


@formula
def _from_core(form: Form, point: Vec) -> tuple[Real, Vec]:
    """The distance to the core of any shape that has a formula."""
    size = form.size
    if form.kind == PLANE:
        height = dot(point, size)
        return height, widened(size, height)
    if form.kind == BOX:
        return _from_box(point, size)
    if form.kind == CAPSULE:
        return from_centre(Vec(point.x, point.y, point.z - min(max(point.z, -size.z), size.z)))
    if form.kind == SPHERE:
        return from_centre(point)
    # The rest are a circle or a rectangle, swept about z.
    radius, outward = from_centre(Vec(point.x, point.y, 0.0))
    if form.kind == TORUS:
        distance, normal = from_centre(Vec(radius - size.x, 0.0, point.z))
    else:
        distance, normal = _from_box(Vec(radius, 0.0, point.z), Vec(size.x, math.inf, size.z))
    return distance, Vec(outward.x * normal.x, outward.y * normal.x, normal.z)


@kernel
def other_shapes(fields: Fields, form: Form, point: Vec, smooth: bool) -> Surface:
    if form.kind >= WIRE:
        return mesh_surface(Tree(fields.nodes, fields.blocks), form, point, smooth)
    distance, normal = _from_core(form, point)
    return Surface(distance, normal)


@kernel
def other_shapes_lanes(fields: Fields, form: Form, points: VecLanes, smooth: bool) -> SurfaceLanes:
    if form.kind >= WIRE:  # A mesh spends its lanes on triangles.
        trees = Tree(fields.nodes, fields.blocks)
        a = mesh_surface(trees, form, lane(points, 0), smooth)
        b = mesh_surface(trees, form, lane(points, 1), smooth)
        c = mesh_surface(trees, form, lane(points, 2), smooth)
        d = mesh_surface(trees, form, lane(points, 3), smooth)
        return SurfaceLanes(
            lanes_of(a.distance, b.distance, c.distance, d.distance),
            lanes_of(a.normal, b.normal, c.normal, d.normal),
        )
    distance, normal = _from_core(form, points)
    return SurfaceLanes(distance, normal)


@formula
def from_shape(
    fields: Fields, form: Form, point: Vec, smooth: bool, others: Any
) -> tuple[Real, Vec]:
    """The signed distance and normal in a shape's frame. `smooth` gives the normal for pulling.

    `others` is `other_shapes` or `other_shapes_lanes`, to suit the point. Only the sphere, which
    most games ask about most, is inlined.
    """
    if form.kind == SPHERE:
        distance, normal = from_centre(point)
    else:
        distance, normal = others(fields, form, point, smooth)
    return distance - form.rounding, normal


@kernel
def local_surface(fields: Fields, field: FieldRow, local: Vec) -> Surface:
    """`surface`, with the point and the normal in the field's own frame."""
    distance, normal = from_shape(fields, field.shape, local, False, other_shapes)
    if not field.inside:
        return Surface(distance, normal)
    if distance < 0.5 * field.wall:
        return Surface(-distance, -normal)
    return Surface(distance - field.wall, normal)


@kernel
def surface(fields: Fields, field: FieldRow, point: Vec, time: float) -> Surface:
    """The distance to a field's solid, negative in it, and the way out. It never overstates.

    The solid of an inside field is its wall.
    """
    offset = point - position_at(field.motion, time)
    if not field.round:
        rotation = rotation_at(field.motion, time)
        if is_turned(rotation):
            distance, normal = local_surface(fields, field, rotate(inverse(rotation), offset))
            return Surface(distance, rotate(rotation, normal))
    return local_surface(fields, field, offset)
