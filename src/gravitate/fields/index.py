"""Finds the fields near a box, always in the same order: highest priority first, then as added.

Each axis is cut into slabs that hold equally many fields. For each slab, one mask has a bit for
every field that starts by then, and another for every field that ends from then on. Six masks
ANDed give the fields near a box. So nothing is sorted, no list can overflow, and a field that
moves only flips a few bits.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.bits import trailing_zeros
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Quat, Vec
from gravitate.fields.poses import is_zero, position_at
from gravitate.fields.tables import NONE, FieldRow, Fields

SLABS = 128
PULLS, SOLIDS = range(2)
# For pulls and then for solids: three axes of starts and ends, and a mask of those that travel.
_TRAVELLERS = 6 * SLABS
_LAYER = _TRAVELLERS + 1
MASKS = 2 * _LAYER
WINDOW = 3
"""The row of `cuts`, after the axes', with the two times between which the masks hold."""

_EVERYWHERE = Vec(math.inf, math.inf, math.inf)


class Search(NamedTuple):
    """A box and a span of time, and which masks stand for them."""

    layer: int
    low: Vec
    high: Vec
    start: float
    end: float
    indexed: bool
    masks: tuple[int, int, int, int, int, int]


@formula
def _least(a: Vec, b: Vec) -> Vec:
    return Vec(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z))


@formula
def _most(a: Vec, b: Vec) -> Vec:
    return Vec(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z))


@formula
def _swept(a: Vec, b: Vec, radius: float) -> tuple[Vec, Vec]:
    margin = Vec(radius, radius, radius)
    return _least(a, b) - margin, _most(a, b) + margin


@formula
def _belongs(field: FieldRow, layer: int) -> bool:
    return field.solid if layer == SOLIDS else field.pulls


@formula
def _extent(field: FieldRow, layer: int, start: float, end: float) -> tuple[Vec, Vec]:
    radius = field.solid_radius if layer == SOLIDS else field.pull_radius
    return _swept(position_at(field.motion, start), position_at(field.motion, end), radius)


@kernel
def _slab(fields: Fields, axis: int, value: float) -> int:
    slab, step = 0, SLABS // 2
    while step:
        slab += step * (value >= fields.cuts[axis, slab + step])
        step >>= 1
    return slab


@kernel
def _masks_for(
    fields: Fields, layer: int, low: Vec, high: Vec
) -> tuple[int, int, int, int, int, int]:
    """The masks of what starts before a box ends, and ends after it starts, along each axis."""
    first = layer * _LAYER
    x, y, z = _slab(fields, 0, low.x), _slab(fields, 1, low.y), _slab(fields, 2, low.z)
    ends = (first + SLABS + x, first + 3 * SLABS + y, first + 5 * SLABS + z)
    if not is_zero(high - low):
        x, y, z = _slab(fields, 0, high.x), _slab(fields, 1, high.y), _slab(fields, 2, high.z)
    return first + x, ends[0], first + 2 * SLABS + y, ends[1], first + 4 * SLABS + z, ends[2]


@formula
def _search(fields: Fields, layer: int, low: Vec, high: Vec, start: float, end: float) -> Search:
    indexed = len(fields.masks) > 0
    masks = _masks_for(fields, layer, low, high) if indexed else (0, 0, 0, 0, 0, 0)
    return Search(layer, low, high, start, end, indexed, masks)


@formula
def solids_near(fields: Fields, a: Vec, b: Vec, radius: float, start: float, end: float) -> Search:
    """The solids that may come within `radius` of the segment from a to b, between two times."""
    low, high = _swept(a, b, radius)
    return _search(fields, SOLIDS, low, high, start, end)


@formula
def pulls_near(fields: Fields, a: Vec, b: Vec, start: float, end: float) -> Search:
    """The fields whose pull may reach the segment from a to b, between two times."""
    return _search(fields, PULLS, _least(a, b), _most(a, b), start, end)


@formula
def all_pulls(time: float) -> Search:
    return Search(PULLS, -_EVERYWHERE, _EVERYWHERE, time, time, False, (0, 0, 0, 0, 0, 0))


@kernel
def _next_marked(fields: Fields, search: Search, rank: int) -> int:
    """The first rank from this one on that the masks allow, or one past the last."""
    masks, (a, b, c, d, e, f) = fields.masks, search.masks
    lapsed = search.start < fields.cuts[WINDOW, 0] or search.end > fields.cuts[WINDOW, 1]
    wanted = -1 << (rank & 63)
    for word in range(rank >> 6, masks.shape[1]):
        bits = masks[a, word] & masks[b, word] & masks[c, word]
        bits &= masks[d, word] & masks[e, word] & masks[f, word]
        if lapsed:
            bits |= masks[search.layer * _LAYER + _TRAVELLERS, word]
        if bits & wanted:
            return 64 * word + trailing_zeros(bits & wanted)
        wanted = -1
    return len(fields.rows)


@formula
def next_field(fields: Fields, search: Search, row: int) -> int:
    """The row that a search finds after this one. Start with `NONE`, which also marks the end."""
    rows = fields.rows
    alone = len(rows) == 1  # It may be a slice of a larger table, whose ranks mean nothing here.
    rank = 0 if row == NONE else 1 if alone else rows[row].rank + 1
    while True:
        if search.indexed:
            rank = _next_marked(fields, search, rank)
        if rank >= len(rows):
            return NONE
        row = 0 if alone else rows[rank].ranked
        if _belongs(rows[row], search.layer):
            if search.low.x == -math.inf:
                return row
            # This test alone decides, so that the state of the index can change no result.
            low, high = _extent(rows[row], search.layer, search.start, search.end)
            below, above = low - search.high, search.low - high
            gap = _most(below, above)
            if max(gap.x, max(gap.y, gap.z)) <= 0.0:
                return row
        rank += 1


@kernel
def _mark(fields: Fields, mask: int, stop: int, step: int, rank: int, marked: bool) -> None:
    """Set or clear a field's bit from one mask on, until it is found to be so already."""
    word, bit = rank >> 6, 1 << (rank & 63)
    while mask != stop and ((fields.masks[mask, word] & bit) != 0) != marked:
        fields.masks[mask, word] ^= bit
        mask += step


@kernel
def refile(fields: Fields, first: int, stop: int) -> None:
    """Bring the index up to date for some rows, whose poses or sizes have changed.

    Given all rows it fills empty masks, a quicker way: each field marks only its first and last
    slabs, and then whole words are carried along.
    """
    if len(fields.masks) == 0:
        return
    table, afresh = fields.masks, stop - first == len(fields.rows)
    for row in range(first, stop):
        field = fields.rows[row]
        for layer in range(2):
            if not _belongs(field, layer):
                continue
            low, high = _extent(field, layer, fields.cuts[WINDOW, 0], fields.cuts[WINDOW, 1])
            masks = _masks_for(fields, layer, low, high)
            for axis in range(3):
                starts = layer * _LAYER + 2 * axis * SLABS
                ends = starts + SLABS
                opens, closes = masks[2 * axis + 1] - SLABS, masks[2 * axis] + SLABS
                _mark(fields, opens, opens + 1 if afresh else ends, 1, field.rank, True)
                _mark(fields, opens - 1, starts - 1, -1, field.rank, False)
                _mark(fields, closes, closes - 1 if afresh else ends - 1, -1, field.rank, True)
                _mark(fields, closes + 1, ends + SLABS, 1, field.rank, False)
            mask = layer * _LAYER + _TRAVELLERS
            _mark(fields, mask, mask + 1, 1, field.rank, not is_zero(field.motion.velocity))
    for run in range(6 if afresh else 0):
        starts = run // 3 * _LAYER + run % 3 * 2 * SLABS
        last = starts + 2 * SLABS - 1
        for slab in range(1, SLABS):
            for word in range(table.shape[1]):
                table[starts + slab, word] |= table[starts + slab - 1, word]
                table[last - slab, word] |= table[last - slab + 1, word]


@kernel
def place(
    fields: Fields, row: int, position: Vec, velocity: Vec, rotation: Quat, spin: Vec, time: float
) -> None:
    """Give a field the pose that it has, exactly, at a time. Its owner is not told."""
    motion = fields.rows[row].motion
    motion.position, motion.velocity = position, velocity
    motion.rotation, motion.spin = rotation, spin
    motion.epoch = time
    refile(fields, row, row + 1)
