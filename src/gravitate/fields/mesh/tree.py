"""Builds the bounding-volume tree of a mesh: four children a node, four triangles a leaf."""

from __future__ import annotations

import numpy as np

from gravitate.core.lanes import WIDTH
from gravitate.fields.calls import Array
from gravitate.fields.mesh.repair import Indices, dots
from gravitate.fields.mesh.searches import Tree
from gravitate.fields.tables import Block, Node


def _in_fours(values: Array, filler: float) -> Array:
    """Rows in groups of four, with the four along the last axis."""
    spare = np.full((-len(values) % WIDTH, *values.shape[1:]), filler)
    return np.moveaxis(np.concatenate([values, spare]).reshape(-1, WIDTH, *values.shape[1:]), 1, -1)


def _order(centres: Array) -> Indices:
    """An order in which each run of 2**k is split in half across its longest side."""
    count = len(centres)
    order, run = np.arange(count), 1 << (count - 1).bit_length()
    while run > WIDTH:
        starts, placed = np.arange(0, count, run), centres[order]
        extents = np.maximum.reduceat(placed, starts) - np.minimum.reduceat(placed, starts)
        keys = np.full(len(starts) * run, np.inf)
        keys[:count] = placed[np.arange(count), extents.argmax(axis=1).repeat(run)[:count]]
        within = keys.reshape(-1, run).argsort(axis=1, kind="stable")
        order, run = order[(within + starts[:, None]).ravel()[:count]], run // 2
    return order


def built(corners: Array, normals: Array, closed: Array) -> Tree:
    """The tree of (n, 3, 3) corners. `closed` is 1 for each face of a closed part, or else 0."""
    order = _order(corners.min(axis=1) + corners.max(axis=1))
    corners = corners[order]
    fours = _in_fours(corners, np.nan)  # A spare lane then fails every comparison.
    blocks = Block.table(len(fours))
    blocks["a"], blocks["b"], blocks["c"] = fours[:, 0], fours[:, 1], fours[:, 2]
    blocks["normal"], blocks["closed"] = (
        _in_fours(normals[order], 0.0),
        _in_fours(closed[order], 0.0),
    )
    sides = np.roll(corners, -1, axis=1) - corners
    squares = _in_fours(dots(sides, sides), 0.0)
    inverses = 1.0 / np.where(squares > 1e-300, squares, np.inf)
    for side, name in enumerate(("inverse_ab", "inverse_bc", "inverse_ca")):
        blocks[name] = inverses[:, side]

    levels: list[tuple[Array, Array]] = []
    low, high = np.nanmin(fours, axis=(1, 3)), np.nanmax(fours, axis=(1, 3))
    while not levels or len(low) > 1:
        levels.insert(0, (_in_fours(low, np.inf), _in_fours(high, -np.inf)))
        low, high = levels[0][0].min(axis=2), levels[0][1].max(axis=2)
    nodes = Node.table(sum(len(low) for low, _ in levels))
    first = 0
    for low, high in levels:
        level, first = nodes[first : first + len(low)], first + len(low)
        level["low"], level["high"] = low, high
        children = WIDTH * np.arange(len(low))
        level["child"] = first + children if first < len(nodes) else ~children
    return Tree(nodes, blocks)
