"""Holds the tables of all a world's balls, or of all its walkers."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core.arrays import Row, with_room
from gravitate.core.handles import GONE, row_of
from gravitate.core.state import State
from gravitate.fields.tables import NONE
from gravitate.world.tables import AWAKE, Track

Rows = Any
"""One row, a slice of them or an array of them."""

_FEW_HOLES = 32


def _words(table: NDArray[Any]) -> NDArray[np.int64]:
    """A table as plain rows of integers, which NumPy copies far faster than named columns."""
    return table.view(np.int64).reshape(len(table), table.itemsize // 8)


class Herd:
    """Parallel tables with a row a thing, in the order of adding, and with room to grow.

    A removal only marks its row. `compact` closes all the gaps at once, before a tick or a read.
    """

    __slots__ = (
        *("_columns", "_kind", "_removed", "_row_words", "_track_words", "count", "due", "rooms"),
        *("rows", "serials", "tracks", "within"),
    )

    def __init__(self, kind: type[Row]) -> None:
        self._kind = kind
        self._removed: set[int] = set()
        self.count, self.due = 0, AWAKE

    def clear(self, field_count: int) -> None:
        within = np.zeros((0, (field_count + 63) // 64), np.int64)
        tracks, rows = _words(Track.table(0)), _words(self._kind.table(0))
        self._use(np.zeros(0, np.int64), np.zeros(0), within, tracks, rows)

    def _use(self, serials: Any, rooms: Any, within: Any, tracks: Any, rows: Any) -> None:
        self.serials, self._track_words, self._row_words = serials, tracks, rows
        self.tracks: Any = np.frombuffer(tracks, Track.dtype)
        self.rows: Any = np.frombuffer(rows, self._kind.dtype)
        self.within = within
        """A bit for each field that a thing is in."""
        self.rooms = rooms
        """A cache: how far each can fly unchecked."""
        self._columns: dict[str, NDArray[Any]] = {}

    def _arrays(self) -> list[NDArray[Any]]:
        return [self.serials, self.rooms, self.within, self._track_words, self._row_words]

    def become(self, other: Herd, start: int, stop: int) -> None:
        """Hold a copy of some rows of another herd, which has no gaps."""
        if len(other.serials):
            self._use(*[array[start:stop].copy() for array in other._arrays()])
        else:  # Tables with no room are never written, so they can be shared.
            self.serials, self.rooms, self.within = other.serials, other.rooms, other.within
            self._track_words, self._row_words = other._track_words, other._row_words
            self.tracks, self.rows, self._columns = other.tracks, other.rows, {}
        self.count, self.due = stop - start, AWAKE
        self._removed.clear()

    def column(self, name: str) -> NDArray[Any]:
        """A live column of either table, spare rows included."""
        if name not in self._columns:
            table = self.tracks if name in Track.__annotations__ else self.rows
            self._columns[name] = table[name]
        return self._columns[name]

    def prepare(self, count: int, values: dict[str, Any]) -> None:
        """Fill in the rows after the last. Nothing has changed until they are admitted."""
        first, stop = self.count, self.count + count
        if stop > len(self.serials):
            self._use(*[with_room(array, stop) for array in self._arrays()])
        rows = first if count == 1 else slice(first, stop)
        for array in self._arrays():
            array[rows] = 0
        for name, value in values.items():
            self.column(name)[first:stop] = value

    def admit(self, serial: int, count: int) -> None:
        """Take in prepared rows, whose serial numbers start from this one."""
        self.serials[self.count : self.count + count] = np.arange(serial, serial + count)
        self.due = AWAKE
        self.count += count

    def wake(self, rows: Rows) -> None:
        self.column("alarm")[rows] = self.due = AWAKE
        self.rooms[rows] = 0.0

    def wake_all(self, jumped: float) -> None:
        """After a change to fields, which moved no surface and no edge further than `jumped`."""
        self.column("alarm")[: self.count] = self.due = AWAKE
        self.rooms[: self.count] -= jumped

    def find(self, serial: int) -> int:
        row = row_of(self.serials[: self.count], serial)
        return GONE if row in self._removed else row

    def remove(self, rows: list[int]) -> None:
        self._removed.update(rows)

    @property
    def has_gaps(self) -> bool:
        return bool(self._removed)

    def compact(self) -> None:
        holes = sorted(self._removed)
        if len(holes) <= _FEW_HOLES:
            runs = list(enumerate(zip(holes, [*holes[1:], self.count], strict=True)))
            for array in self._arrays():
                flat = array.reshape(-1)  # Flat, NumPy moves overlapping memory without a copy.
                width = flat.size // len(array)
                for closed, (hole, stop) in runs:
                    run = flat[(hole + 1) * width : stop * width]
                    start = (hole - closed) * width
                    flat[start : start + len(run)] = run
        else:
            kept = np.delete(np.arange(holes[0], self.count), np.array(holes) - holes[0])
            for array in self._arrays():
                array[holes[0] : holes[0] + len(kept)] = array.take(kept, axis=0)
        self.count -= len(holes)
        self._removed.clear()

    def field_added(self, row: int) -> None:
        if row % 64 == 0:
            self.within = np.pad(self.within, ((0, 0), (0, 1)))

    def field_removed(self, row: int, field_count: int) -> None:
        """Forget a field, after which there are this many, and shift the later ones down."""
        for name in {"ground", "last_ground"} & self._kind.__annotations__.keys():
            column = self.column(name)[: self.count]
            column[column == row] = NONE
            column[column > row] -= 1
        bits, word = self.within.view(np.uint64), row // 64
        below = np.uint64((1 << row % 64) - 1)
        shifted = bits[:, word:] >> np.uint64(1)
        shifted[:, :-1] |= bits[:, word + 1 :] << np.uint64(63)
        shifted[:, 0] = (bits[:, word] & below) | (shifted[:, 0] & ~below)
        bits[:, word:] = shifted
        self.within = np.ascontiguousarray(self.within[:, : (field_count + 63) // 64])

    def state(self) -> State:
        count = self.count
        return {
            "serials": self.serials[:count],
            "tracks": self.tracks[:count],
            "rows": self.rows[:count],
            "within": self.within[:count],
        }

    def load(self, state: State) -> None:
        serials, within = state["serials"].copy(), state["within"].copy()
        tracks, rows = _words(state["tracks"]).copy(), _words(state["rows"]).copy()
        self._use(serials, np.zeros(len(serials)), within, tracks, rows)
        self.count, self.due = len(serials), AWAKE
        self._removed.clear()
