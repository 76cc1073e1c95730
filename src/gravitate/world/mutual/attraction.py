"""Chooses between the direct sum and the tree, and keeps their scratch space between ticks."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from gravitate.core.arrays import Floats2D, InputFloats, InputFloats2D, with_room
from gravitate.core.checks import LARGEST
from gravitate.core.lanes import WIDTH
from gravitate.core.threads import get_threads, parallel
from gravitate.world.mutual import direct, tree, walk

DEFAULT_ACCURACY = 5e-3

# The tree is quicker from about half this many, but the direct sum keeps momentum exactly.
_FEW = 2048
# The tree must open nearly every cell to be this fine, until there are more balls than this.
_FINE, _FEW_IF_FINE = 1e-5, 10_000

_MOST_SHARES = 32
_PAIRS_A_SHARE = 60_000
_PAIRS_A_BATCH = 15_000_000  # For each thread: some tens of milliseconds, after which Ctrl-C acts.


def _opening_for(accuracy: float) -> float:
    """The radius over distance below which a cell is far. Errors grow as its fourth power."""
    return min(0.9, math.sqrt(math.sqrt(accuracy / 0.0108)))


class Attraction:
    """Works out the pull of balls on each other. It holds only scratch space, and no state."""

    __slots__ = ("_balls", "_cells", "_fours", "_order", "_spare", "_sums")

    def __init__(self) -> None:
        direct.fill_fours.ready()
        direct.sum_shares.ready()
        direct.add_shares.ready()
        tree.plant.ready()
        walk.pull_on_balls.ready()
        self._fours, self._sums = direct.Four.table(0), direct.Pulls.table(0)
        self._balls, self._order = np.zeros((0, WIDTH)), np.zeros(0, np.int64)
        self._spare, self._cells = np.zeros(0, np.int64), tree.Cell.table(0)

    def accelerate(
        self,
        positions: InputFloats2D,
        masses: InputFloats,
        G: float,
        softening: float,
        accuracy: float,
        out: Floats2D,
    ) -> None:
        """Set each row of `out` to the pull of all the other balls, with Plummer softening.

        The arrays are contiguous float64: `positions` and `out` (n, 3), and `masses` (n,).
        `accuracy` is the usual RMS relative error of the tree, and 0 sums every pair. Ctrl-C may
        leave `out` half written.
        """
        count = len(masses)
        if count == 0:
            return
        # With this floor a ball pulls on itself, or on one at the same place, with exactly zero.
        floor = max(softening * softening, 1.0 / (LARGEST * LARGEST))
        if count <= (_FEW_IF_FINE if accuracy < _FINE else _FEW):
            self._sum_directly(positions, masses, G, floor, out)
        else:
            self._sum_by_tree(positions, masses, G, floor, _opening_for(accuracy), out)

    def _sum_directly(
        self, positions: InputFloats2D, masses: InputFloats, G: float, floor: float, out: Floats2D
    ) -> None:
        count = len(masses)
        rows = math.ceil(count / WIDTH)
        shares = min(1 + count * count // (2 * _PAIRS_A_SHARE), _MOST_SHARES)
        if len(self._fours) != rows or len(self._sums) != rows * shares:
            self._fours, self._sums = direct.Four.table(rows), direct.Pulls.table(rows * shares)
        direct.fill_fours.ready()(positions, masses, self._fours)
        parallel(partial(direct.sum_shares.ready(), self._fours, floor, self._sums), shares, 1)
        direct.add_shares.ready()(self._sums, rows, G, out)

    def _sum_by_tree(
        self,
        positions: InputFloats2D,
        masses: InputFloats,
        G: float,
        floor: float,
        opening: float,
        out: Floats2D,
    ) -> None:
        count = len(masses)
        self._balls, self._order = with_room(self._balls, count), with_room(self._order, count)
        self._spare, self._cells = with_room(self._spare, count), with_room(self._cells, count // 3)
        while not tree.plant.ready()(
            positions, masses, self._balls, self._order, self._spare, self._cells
        ):
            self._cells = with_room(self._cells, len(self._cells) + 1)
        tree_parts = self._balls, self._order, self._cells
        pull = partial(walk.pull_on_balls.ready(), *tree_parts, opening, floor, G, out)

        def pull_from(first: int, start: int, stop: int) -> None:
            pull(first + start, first + stop)

        pairs_a_ball = min(count, 1000.0 + 50.0 / max(opening * opening * opening, 1e-9))
        batch = get_threads() * math.ceil(_PAIRS_A_BATCH / pairs_a_ball)
        for first in range(0, count, batch):
            parallel(partial(pull_from, first), min(batch, count - first), 32)
