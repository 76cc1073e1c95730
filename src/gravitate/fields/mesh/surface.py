"""A mesh's or a wire's signed distance and normal, and a normal for pulling that has no jumps."""

from __future__ import annotations

from gravitate.core.deferred import Deferred
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import lane
from gravitate.core.vectors import X_AXIS, Y_AXIS, Z_AXIS, ZERO, Vec, cross, dot, length, unit
from gravitate.fields.mesh.searches import Nearest, Tree, blended_normal, encloses, nearest
from gravitate.fields.tables import CONVEX_MESH, MESH, WIRE, Form, Surface

# Shares of a mesh's radius: nearer than the first, rounding hides which side a point is on.
_TOUCHING, _CLEAR = 1e-12, 1e-8
# Where opposite pulls cancel to less than this, the pull passes through zero and does not flip.
_WEAKEST = 0.25
_SLOPE_ERROR = 0.008  # The most by which `_slope` misses the normal of a straight wire.


@kernel
def _on_surface(tree: Tree, form: Form, found: Nearest, point: Vec) -> Vec:
    """The way out, for a point that is too near the surface to show it."""
    block = tree.blocks[found.block]
    a, b, c = lane(block.a, found.lane), lane(block.b, found.lane), lane(block.c, found.lane)
    if form.kind == WIRE:
        across = cross(b - a, Z_AXIS)
        return unit(across) if length(across) > 0.0 else X_AXIS
    normal = lane(block.normal, found.lane)
    if lane(block.closed, found.lane) == 0.0:
        return normal
    off_edges = point + ((a + b + c) / 3.0 - point) * 0.01
    lifted = off_edges + normal * (_CLEAR * form.size.x)
    return -normal if encloses(tree, lifted, form.size.z) else normal


@kernel
def _slope(tree: Tree, point: Vec, step: float, hint: int) -> Vec:
    """The distance's gradient over a finite step. Like the distance itself, it has no jumps."""
    slope = ZERO
    for index in range(6):
        axis = X_AXIS if index < 2 else Y_AXIS if index < 4 else Z_AXIS
        way = -axis if index & 1 else axis
        slope += way * length(nearest(tree, point + way * step, hint).gap)
    return slope / (2.0 * step)


@formula
def _full_strength(direction: Vec) -> Vec:
    return direction / max(length(direction), _WEAKEST)


@kernel
def _smoothed(tree: Tree, form: Form, found: Nearest, point: Vec, away: Vec, inside: bool) -> Vec:
    """The unit vector `away` from the nearest point, turned so that it changes gradually.

    Near the surface it is a blend of the nearby faces' normals. Further off, convex edges are
    round by themselves, and a finite step rounds the valleys. Over a flat face both are exact.
    """
    distance, width = length(found.gap), form.smoothing
    far = away
    if distance > _CLEAR * form.size.x and (form.kind != CONVEX_MESH or inside):
        # Short enough never to cross the surface, and on a wire to keep `_SLOPE_ERROR`.
        step = min((0.25 if form.kind == WIRE else 0.5) * distance, max(width, distance / 64.0))
        far = _full_strength(_slope(tree, point, step, found.block))
    if form.kind == WIRE:
        return away + (far - away) * min(max(length(far - away) / _SLOPE_ERROR - 1.0, 0.0), 1.0)
    if distance >= width:
        return far
    block = tree.blocks[found.block]
    facing = dot(lane(block.normal, found.lane), away)
    side = -1.0 if inside else 1.0
    share = 1.0 - (distance / width) * (distance / width)
    if lane(block.closed, found.lane) == 0.0:
        # An open sheet has two sides, which meet beyond its rim.
        side, share = -1.0 if facing < 0.0 else 1.0, share * min(2.0 * abs(facing), 1.0)
    near = _full_strength(blended_normal(tree, point, distance, width, away * side)) * side
    return _full_strength(far + (near - far) * share)


@Deferred  # Making a mesh or a wire readies it.
def mesh_surface(trees: Tree, form: Form, point: Vec, smooth: bool) -> Surface:
    """The signed distance to the triangles themselves, before any `rounding`."""
    tree = Tree(trees.nodes[form.first_node :], trees.blocks[form.first_block :])
    found = nearest(tree, point, -1)
    distance, inside = length(found.gap), False
    if distance <= _TOUCHING * form.size.x:
        distance, away = 0.0, _on_surface(tree, form, found, point)
    else:
        away, inside = (
            found.gap / distance,
            form.kind >= MESH and encloses(tree, point, form.size.z),
        )
    if smooth and form.smoothing > 0.0:
        away = _smoothed(tree, form, found, point, away, inside)
    return Surface(-distance, -away) if inside else Surface(distance, away)
