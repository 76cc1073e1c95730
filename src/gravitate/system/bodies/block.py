"""The Python side of a block of bodies: growing it, editing it, merging, and its state."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from gravitate.core.arrays import Floats, Floats2D, Ints, Row, with_room
from gravitate.core.clock import Event
from gravitate.core.exact import cbrt
from gravitate.core.handles import GONE, row_of
from gravitate.core.overlay import floats_in
from gravitate.core.readonly import read_only
from gravitate.core.state import State
from gravitate.core.vectors import Quat, Vec, length
from gravitate.system.bodies import families, readout, segments
from gravitate.system.layout import (
    BODY_FLOATS,
    FIRST_BODY,
    HEAD_FLOATS,
    NOBODY,
    UNPLANNED,
    BodyRow,
    BodyState,
    Head,
    HeadState,
    block_floats,
)
from gravitate.system.motions import AT_ORIGIN, added, rounded
from gravitate.system.taylor.series import scratch_floats


def column(row: type[Row], name: str) -> int:
    """Which float of a row a column starts at."""
    fields: Any = row.dtype.fields
    return int(fields[name][1]) // 8


def state_columns(rows: Floats2D, state: type[Row]) -> Any:
    """A copy of the leading columns of a table that is held as plain floats."""
    return np.ndarray(len(rows), state.dtype, rows[:, : floats_in(state)].copy())


TIME, DUE = column(Head, "time"), column(Head, "due")
_COUNT, _SCALE, _FIRST = (column(Head, name) for name in ("count", "scale", "first"))
_MOTION = np.s_[column(BodyRow, "position") : column(BodyRow, "position") + 16]
_COLUMNS = {
    name: (column(BodyRow, name), BodyRow.dtype[name] == np.int64)
    for name in BodyRow.dtype.names or ()
}
_HEAD_STATE, _BODY_STATE = floats_in(HeadState), floats_in(BodyState)

_EMPTY = np.zeros(block_floats(0))
_EMPTY[DUE], _EMPTY[_SCALE] = UNPLANNED, 1.0
_EMPTY[HEAD_FLOATS:].view(BodyRow.dtype)["host"] = NOBODY


class Happening(NamedTuple):
    """An event, before it has handles. `subject` and `other` are serial numbers, or NOBODY."""

    time: float
    kind: str
    subject: int
    other: int
    position: Vec
    speed: float

    def published(self, subject: Any, other: Any, dimensions: int) -> Event:
        position = read_only(self.position[:dimensions])
        return Event(self.time, self.kind, subject, other, position, self.speed)


class Spheres(NamedTuple):
    """The spheres of influence at one time."""

    places: Floats2D
    heaviest: Ints
    primaries: Ints
    radii: Floats

    def ruler_of(self, point: Vec) -> int:
        """The row of the body that dominates a point, or NOBODY if nothing has mass."""
        find = families.ruler_of.ready()
        return find(point, self.places, self.heaviest, len(self.heaviest), self.radii)


class Bodies:
    """A block, and views of it. Rows may be edited only after `cut`."""

    __slots__ = ("block", "count", "floats", "_ints")

    def __init__(self, block: Floats = _EMPTY) -> None:
        self.live_in(block.copy())

    def live_in(self, block: Floats) -> None:
        """Use this array from now on. It must hold a whole block, and may have room to spare."""
        self.block = block
        self.floats: Any = block.data  # Reads single floats several times as fast as NumPy.
        self._ints = self.floats.cast("B").cast("q")
        self.count: int = self._ints[_COUNT]

    @property
    def used(self) -> Floats:
        return self.block[: block_floats(self.count)]

    @property
    def head(self) -> Any:
        return self.block[:HEAD_FLOATS].view(Head.dtype)[0]

    @property
    def table(self) -> Any:
        return np.ndarray(self.count, BodyRow.dtype, self.block, 8 * FIRST_BODY)

    @property
    def time(self) -> float:
        time: float = self.floats[TIME]
        return time

    @property
    def due(self) -> float:
        due: float = self.floats[DUE]
        return due

    @property
    def scale(self) -> float:
        scale: float = self.floats[_SCALE]
        return scale

    def get(self, row: int, name: str) -> Any:
        """One number of a row, quickly."""
        start, is_whole = _COLUMNS[name]
        index = FIRST_BODY + row * BODY_FLOATS + start
        return self._ints[index] if is_whole else self.floats[index]

    def _rows(self) -> Floats2D:
        return self.used[FIRST_BODY:].reshape(self.count, BODY_FLOATS)

    def _resize(self, count: int) -> None:
        block = with_room(self.block, block_floats(count))
        block.view(np.int64)[_COUNT] = count
        self.live_in(block)

    def run(self, target: float, steps: int) -> bool:
        """Move the clock toward a time through at most so many segments, short of any merge."""
        scratch = scratch_floats(segments.scratch_needed(self.count))
        return segments.run.ready()(self.block, scratch, target, steps)

    def plan(self) -> None:
        if self.floats[DUE] == UNPLANNED:
            self.run(self.floats[TIME], 0)

    def cut(self) -> None:
        """Discard the future: make the present the start of a segment that is yet to be planned."""
        segments.restart.ready()(self.block, False)

    def finish(self) -> None:
        """Make the end of the segment the start of one that is yet to be planned."""
        segments.restart.ready()(self.block, True)

    def row_of(self, serial: int) -> int:
        """The row that has a serial number, or NOBODY."""
        row = row_of(self.table["serial"], serial)
        return NOBODY if row == GONE else row

    def motion(self, row: int, time: float) -> Floats2D:
        motion = np.empty((4, 4))
        readout.read_motion.ready()(self.block, row, time, motion)
        return motion

    def set_motion(self, row: int, motion: Floats2D) -> None:
        self._rows()[row, _MOTION] = motion.reshape(16)

    def read(self, part: int, origin: Floats2D = AT_ORIGIN, dimensions: int = 3) -> Floats2D:
        """Every row's POSITION or VELOCITY."""
        out = np.empty((self.count, dimensions))
        readout.read_bodies.ready()(self.block, 0, part, origin, out)
        return out

    def rotation(self, row: int, time: float) -> Quat:
        out = np.empty((1, 4))
        readout.read_rotations.ready()(self.block, row, time, out)
        return Quat(*out[0].tolist())

    def living(self) -> Any:
        """Which rows have not merged into another."""
        return self.table["host"] == np.arange(self.count)

    def spheres(self) -> Spheres:
        heaviest = np.argsort(-self.table["gm"], kind="stable").astype(np.int64)
        spheres = Spheres(
            self.read(readout.POSITION), heaviest, np.empty_like(heaviest), np.empty(self.count)
        )
        families.find_spheres.ready()(self.block, *spheres)
        return spheres

    def append(self, motion: Floats2D, **columns: Any) -> None:
        row = self.count
        self._resize(row + 1)
        self._rows()[row] = 0.0
        body = self.table[row]
        body["host"], body["rotation_time"] = row, self.time
        for name, value in columns.items():
            body[name] = value
        self.set_motion(row, motion)

    def remove(self, gone: Any) -> Ints:
        """Drop the rows of a mask. Returns each old row's new one, and last NOBODY's."""
        table = self.table
        for row in np.flatnonzero(gone):
            table["parent"][table["parent"] == row] = table["parent"][row]
        new_rows = np.append(np.where(gone, NOBODY, np.cumsum(~gone) - 1), NOBODY)
        table["parent"], table["host"] = new_rows[table["parent"]], new_rows[table["host"]]
        kept = self._rows()[~gone]
        self._resize(len(kept))
        self._rows()[:] = kept
        return new_rows

    def merging(self) -> tuple[int, int] | None:
        """The rows of the survivor and the absorbed, if the segment ends in a merge."""
        first, second = self._ints[_FIRST : _FIRST + 2]
        if first == NOBODY:
            return None
        gm = self.table["gm"]
        return (second, first) if gm[second] > gm[first] else (first, second)

    def merge(self, keeper: int, absorbed: int) -> Happening:
        """Give one body the other's mass, momentum and volume, once the segment is finished."""
        table = self.table
        kept, lost = table[keeper], table[absorbed]
        motion, other = (self._rows()[row, _MOTION].reshape(4, 4) for row in (keeper, absorbed))
        apart = added(other, -motion)
        (place, _), (offset, approach) = rounded(motion), rounded(apart)
        radii = float(kept["radius"]), float(lost["radius"])
        touch = place + offset * (radii[0] / (radii[0] + radii[1]) if any(radii) else 0.0)

        gm = kept["gm"] + lost["gm"]
        self.set_motion(keeper, added(motion, apart * (lost["gm"] / gm if gm else 0.5)))
        self.set_motion(absorbed, AT_ORIGIN)
        kept["gm"], kept["mass"] = gm, kept["mass"] + lost["mass"]
        if min(radii) > 0.0:
            kept["radius"] = cbrt(math.fsum(radius * radius * radius for radius in radii))
        else:
            kept["radius"] = max(radii)
        lost["gm"] = lost["mass"] = lost["radius"] = 0.0
        table["host"][table["host"] == absorbed] = keeper
        serials = int(lost["serial"]), int(kept["serial"])
        return Happening(self.time, "merge", *serials, touch, length(approach))

    def state(self) -> State:
        return {
            "head": np.ndarray(1, HeadState.dtype, self.block),
            "bodies": state_columns(self._rows(), BodyState),
        }

    def load(self, state: State) -> None:
        rows = np.frombuffer(state["bodies"].tobytes()).reshape(-1, _BODY_STATE)
        block = np.zeros(block_floats(len(rows)))
        block[:FIRST_BODY] = _EMPTY
        block[:_HEAD_STATE] = np.frombuffer(state["head"].tobytes())
        block.view(np.int64)[_COUNT] = len(rows)
        self.live_in(block)
        self._rows()[:, :_BODY_STATE] = rows
        time, start, start_low, longest, _ = state["head"].item()
        if start != time or start_low or longest:  # Otherwise nothing has moved since an edit.
            self.plan()
