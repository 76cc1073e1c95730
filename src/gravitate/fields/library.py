"""The meshes and wires that one owner's fields use, packed for kernels and for saving."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gravitate.core.arrays import Table
from gravitate.fields import calls
from gravitate.fields.settings import Settings
from gravitate.fields.tables import FieldRow


class Library:
    def __init__(self) -> None:
        self.nodes, self.blocks = calls.NO_NODES, calls.NO_BLOCKS
        self.state = {
            "sizes": np.zeros((0, 2), np.int64),
            "vertices": np.zeros((0, 3)),
            "faces": np.zeros((0, 3), np.int64),
        }

    def linked(self, settings: Sequence[Settings], rows: Table[FieldRow]) -> Library:
        return self


EMPTY_LIBRARY = Library()
