"""Searches of a mesh's tree: four boxes, or four triangles, at a time.

A wire is a mesh whose triangles have no width.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import Table
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, Lanes, VecLanes, any_lane, lane, spread, total, where
from gravitate.core.scratch import stack_floats, stack_ints
from gravitate.core.vectors import ZERO, Vec, cross, dot
from gravitate.fields.tables import Block, Node

# Each level of a tree leaves three children waiting, so this is room for 4**20 faces.
_STACK = 64


class Tree(NamedTuple):
    """One mesh's nodes and blocks, from its first of each."""

    nodes: Table[Node]
    blocks: Table[Block]


class Nearest(NamedTuple):
    """The way from a mesh's nearest point to a given one, and the triangle that it lies on."""

    gap: Vec
    block: int
    lane: int


@formula
def _box_squares(node: Node, point: Vec) -> Lanes:
    """The squares of the distances to a node's boxes."""
    below, above = node.low - point, point - node.high
    gap = Vec(
        max(max(below.x, above.x), 0.0),
        max(max(below.y, above.y), 0.0),
        max(max(below.z, above.z), 0.0),
    )
    return dot(gap, gap)


@formula
def _from_edge(offset: VecLanes, edge: VecLanes, inverse_square: Lanes) -> VecLanes:
    return offset - edge * min(max(dot(offset, edge) * inverse_square, 0.0), 1.0)


@formula
def _shorter(a: VecLanes, b: VecLanes) -> VecLanes:
    return where(dot(b, b) < dot(a, a), b, a)


@kernel
def _gaps(block: Block, point: Vec) -> VecLanes:
    """The way from each triangle's nearest point to this one."""
    from_a, from_b, from_c = point - block.a, point - block.b, point - block.c
    ab, bc, ca, normal = block.b - block.a, block.c - block.b, block.a - block.c, block.normal
    from_rim = _shorter(
        _shorter(
            _from_edge(from_a, ab, block.inverse_ab), _from_edge(from_b, bc, block.inverse_bc)
        ),
        _from_edge(from_c, ca, block.inverse_ca),
    )
    over_face = (
        (dot(cross(ab, from_a), normal) > 0.0)
        & (dot(cross(bc, from_b), normal) > 0.0)
        & (dot(cross(ca, from_c), normal) > 0.0)
    )
    return where(over_face, normal * dot(from_a, normal), from_rim)


@kernel
def nearest(tree: Tree, point: Vec, hint: int) -> Nearest:
    """Search a tree, starting with the block `hint` if that is not negative."""
    waiting, squares = stack_ints(_STACK), stack_floats(_STACK)
    waiting[0], waiting[1], squares[0], squares[1] = 0, ~hint, 0.0, 0.0
    count, least, found = 1 if hint < 0 else 2, math.inf, Nearest(ZERO, 0, 0)
    while count:
        count -= 1
        item = waiting[count]
        if squares[count] >= least:
            continue
        if item < 0:
            block = tree.blocks[~item]
            # Inside a round mesh every box is near, but the faces' planes are not.
            to_planes = dot(point - block.a, block.normal)
            if not any_lane(to_planes * to_planes < least):
                continue
            gaps = _gaps(block, point)
            to_faces = dot(gaps, gaps)
            if any_lane(to_faces < least):
                for index in range(WIDTH):
                    if lane(to_faces, index) < least:
                        least, found = (
                            lane(to_faces, index),
                            Nearest(lane(gaps, index), ~item, index),
                        )
            continue
        node, first = tree.nodes[item], count
        to_boxes = _box_squares(node, point)
        for index in range(WIDTH):
            square = lane(to_boxes, index)
            if square < least:
                slot = count  # Keep the nearest child on top.
                while slot > first and squares[slot - 1] <= square:
                    waiting[slot], squares[slot] = waiting[slot - 1], squares[slot - 1]
                    slot -= 1
                waiting[slot], squares[slot] = _child(node, index), square
                count += 1
    return found


@formula
def _child(node: Node, index: int) -> int:
    """A node's number, or a block's with its bits inverted."""
    return node.child + index if node.child >= 0 else node.child - index


@kernel
def blended_normal(tree: Tree, point: Vec, distance: float, width: float, facing: Vec) -> Vec:
    """The sum of the normals of faces that are nearly as near as the nearest, the nearer the more.

    A face that looks away from `facing` is the far side of a thin wall, and does not count.
    """
    waiting, summed, limit = stack_ints(_STACK), spread(ZERO), distance + width
    waiting[0], count = 0, 1
    while count:
        count -= 1
        item = waiting[count]
        if item < 0:
            block = tree.blocks[~item]
            gaps = _gaps(block, point)
            nearness = max(0.0, limit - math.sqrt(dot(gaps, gaps))) / width
            front = min(2.0 + 2.0 * dot(block.normal, facing), 1.0)
            summed += block.normal * (nearness * nearness * front)
            continue
        to_boxes = _box_squares(tree.nodes[item], point)
        for index in range(WIDTH):
            waiting[count] = _child(tree.nodes[item], index)
            count += lane(to_boxes, index) < limit * limit
    return total(summed)


@formula
def _side(u: VecLanes, v: VecLanes) -> tuple[Lanes, Lanes]:
    """Twice the area that an edge sweeps about the z axis, and a side for that which is never zero.

    Two faces that share the edge get exactly opposite answers, so no ray slips between them.
    """
    area = u.x * v.y - u.y * v.x
    return area, where(area != 0.0, area, where(u.y != v.y, u.y - v.y, v.x - u.x))


@kernel
def encloses(tree: Tree, point: Vec, middle: float) -> bool:
    """Whether the closed parts wind around a point, by the faces that a ray along z crosses.

    The ray leads away from the height `middle`, which is the shorter way out.
    """
    way = 1.0 if point.z >= middle else -1.0
    waiting, winding = stack_ints(_STACK), spread(0.0)
    waiting[0], count = 0, 1
    while count:
        count -= 1
        item = waiting[count]
        if item < 0:
            block = tree.blocks[~item]
            a, b, c = block.a - point, block.b - point, block.c - point
            (share_c, ab), (share_a, bc), (share_b, ca) = _side(a, b), _side(b, c), _side(c, a)
            height = (a.z * share_a + b.z * share_b + c.z * share_c) * way
            leaves = (ab > 0.0) & (bc > 0.0) & (ca > 0.0) & (height > 0.0)
            enters = (ab < 0.0) & (bc < 0.0) & (ca < 0.0) & (height < 0.0)
            winding += where(leaves, block.closed, where(enters, -block.closed, 0.0))
            continue
        node = tree.nodes[item]
        low, high = node.low, node.high
        across = (low.x <= point.x) & (point.x <= high.x) & (low.y <= point.y) & (point.y <= high.y)
        crossed = across & (point.z <= high.z if way > 0.0 else low.z <= point.z)
        for index in range(WIDTH):
            waiting[count] = _child(node, index)
            count += lane(crossed, index)
    return total(winding) != 0.0
