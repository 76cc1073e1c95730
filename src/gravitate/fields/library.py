"""The meshes and wires that one owner's fields use, packed for kernels and for saving."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from gravitate.core.arrays import Table
from gravitate.core.state import State
from gravitate.fields.calls import NO_BLOCKS, NO_NODES
from gravitate.fields.mesh.shapes import Pieces
from gravitate.fields.settings import Settings
from gravitate.fields.tables import WIRE, FieldRow


def _packed(arrays: list[Any], empty: Any) -> Any:
    return arrays[0] if len(arrays) == 1 else np.concatenate([empty, *arrays])


class Library:
    """It never changes, so copies of a Gravity share it. Equal shapes are held once."""

    def __init__(self, shapes: Sequence[Pieces]) -> None:
        self.shapes = shapes
        trees = [shape._tree() for shape in shapes]
        self.nodes = _packed([tree.nodes for tree in trees], NO_NODES)
        self.blocks = _packed([tree.blocks for tree in trees], NO_BLOCKS)
        self._starts = np.cumsum([(0, 0), *((len(t.nodes), len(t.blocks)) for t in trees)], axis=0)

    @functools.cached_property
    def state(self) -> State:
        sizes = [(len(shape._vertices), len(shape._faces)) for shape in self.shapes]
        return {
            "sizes": np.array(sizes, np.int64).reshape(-1, 2),
            "vertices": _packed([shape._vertices for shape in self.shapes], np.zeros((0, 3))),
            "faces": _packed([shape._faces for shape in self.shapes], np.zeros((0, 3), np.int64)),
        }

    def linked(self, settings: Sequence[Settings], rows: Table[FieldRow]) -> Library:
        """The library that these fields need, which may be this one. Their rows point into it."""
        numbers: dict[Pieces, int] = {}
        uses = []
        for column in ("shape", "zone"):
            users = np.flatnonzero(rows[column]["kind"] >= WIRE)
            if len(users):
                shapes = [getattr(settings[row], column) for row in users.tolist()]
                uses.append((column, users, [numbers.setdefault(s, len(numbers)) for s in shapes]))
        library = self if list(numbers) == self.shapes else Library(list(numbers))
        for column, users, which in uses:
            rows["given"][column]["mesh"][users] = which
            rows[column]["first_node"][users] = library._starts[which, 0]
            rows[column]["first_block"][users] = library._starts[which, 1]
        return library


EMPTY_LIBRARY = Library([])
