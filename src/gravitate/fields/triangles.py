"""The nearest point of a mesh or a wire: four boxes, or four triangles, at a time."""

from __future__ import annotations

import math

from gravitate.core.arrays import Table
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import Lanes, VecLanes, spread, where
from gravitate.core.vectors import X_AXIS, Vec, cross, dot
from gravitate.fields.tables import Block, Form, Node, Surface

# The tree is balanced, and each level leaves three children waiting: this is room for 4**20 faces.
_STACK = 64


@formula
def _box_squares(node: Node, point: Vec) -> Lanes:
    """The squares of the distances to a node's boxes."""
    below, above = node.low - spread(point), spread(point) - node.high
    gap = Vec(
        max(max(below.x, above.x), 0.0),
        max(max(below.y, above.y), 0.0),
        max(max(below.z, above.z), 0.0),
    )
    return dot(gap, gap)


@formula
def _along(offset: VecLanes, edge: VecLanes, inverse_square: Lanes) -> Lanes:
    """How far along an edge its nearest point is, from 0 to 1."""
    return min(max(dot(offset, edge) * inverse_square, 0.0), 1.0)


@formula
def _nearer(a: VecLanes, b: VecLanes) -> VecLanes:
    return where(dot(b, b) < dot(a, a), b, a)


@formula
def _over_face(block: Block, offset: VecLanes) -> Lanes:
    """Whether a point stands squarely over each triangle, which one with no area never has."""
    side_b, side_c, normal = block.side_b, block.side_c, block.normal
    return (
        (dot(cross(side_b, offset), normal) > 0.0)
        & (dot(cross(offset, side_c), normal) > 0.0)
        & (dot(cross(side_c - side_b, offset - side_b), normal) > 0.0)
    )


@kernel
def _gaps(block: Block, point: Vec) -> VecLanes:
    """The way from each triangle's nearest point to this one."""
    offset = spread(point) - block.corner
    ab, ac = block.side_b, block.side_c
    bc, from_b = ac - ab, offset - ab
    from_edge = _nearer(
        _nearer(
            offset - ab * _along(offset, ab, block.inverse_ab),
            offset - ac * _along(offset, ac, block.inverse_ac),
        ),
        from_b - bc * _along(from_b, bc, block.inverse_bc),
    )
    return where(_over_face(block, offset), block.normal * dot(offset, block.normal), from_edge)


@kernel
def mesh_surface(
    nodes: Table[Node], blocks: Table[Block], form: Form, point: Vec, smooth: bool
) -> Surface:
    return Surface(math.inf, X_AXIS)
