"""A galaxy's clock and table, and the seats that tie systems to them.

Systems refer to these and never to the `Galaxy`, so a galaxy that is dropped is freed at once.
"""

from __future__ import annotations

import bisect
from typing import Any, NamedTuple

import numpy as np

from gravitate.core.arrays import Ints, with_room
from gravitate.core.overlay import floats_in
from gravitate.galaxy import locks, stepping
from gravitate.galaxy.table import SeatRow, SeatState
from gravitate.system import System
from gravitate.system.layout import block_floats

_FLOATS, _STATE = floats_in(SeatRow), floats_in(SeatState)


class Sizes(NamedTuple):
    """What follows from the systems' sizes."""

    offsets: Ints
    largest: int
    dimensions: int


class Schedule:
    """A row for each system, in the order added."""

    __slots__ = ("_floats", "_sizes", "layout", "lock", "table", "time", "version", "woken")

    def __init__(self) -> None:
        self.lock = locks.new_lock()
        self.time = 0.0
        self.version = 0  # Rises whenever systems may have to catch up.
        self.layout = 0  # Rises whenever rows move.
        self._floats = np.zeros((0, _FLOATS))
        self.woken: Ints = np.zeros(0, np.int64)
        self.resize(0)

    def resize(self, count: int) -> None:
        self._floats, self.woken = with_room(self._floats, count), with_room(self.woken, count)
        self.table: Any = np.ndarray(count, SeatRow.dtype, self._floats)
        self._sizes: Sizes | None = None

    def append(self, state: Any) -> int:
        """Add a row that starts with one `SeatState`, seen as floats."""
        row = len(self.table)
        self.resize(row + 1)
        self._floats[row, :_STATE], self._floats[row, _STATE:] = state, 0.0
        return row

    def delete(self, row: int) -> None:
        count = len(self.table)
        flat = self._floats.reshape(-1).data  # NumPy would copy overlapping rows twice.
        flat[row * _FLOATS : (count - 1) * _FLOATS] = flat[(row + 1) * _FLOATS : count * _FLOATS]
        self.resize(count - 1)
        self.layout += 1

    def state(self) -> Any:
        return self._floats[: len(self.table), :_STATE].flatten().view(SeatState.dtype)

    def row_of(self, serial: int) -> int:
        return bisect.bisect_left(self.table["serial"], serial)

    def set_time(self, time: float) -> None:
        self.version += 1
        self.time = time

    def own_time(self, row: int, time: float) -> float:
        seat = self.table[row]
        return float(seat["joined_own"] + (time - seat["joined"]))

    def join(self, row: int, own: float) -> None:
        """Have a system's clock run on from this time."""
        seat = self.table[row]
        seat["joined"], seat["joined_own"] = (0.0, 0.0) if own == self.time else (self.time, own)
        seat["stalled"] = 0

    @property
    def sizes(self) -> Sizes:
        if self._sizes is None:
            counts = self.table["count"]
            offsets = np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)
            dimensions = int(self.table["dimensions"].max(initial=0)) or 3
            self._sizes = Sizes(offsets, int(counts.max(initial=0)), dimensions)
        return self._sizes

    def resized(self) -> None:
        self._sizes = None


class Seat:
    """One system's `Owner`. It holds the system's block, and a spare to plan ahead in."""

    __slots__ = (
        "_first",
        "_halves",
        "_layout",
        "_row",
        "_version",
        "lock",
        "schedule",
        "serial",
    )

    def __init__(self, schedule: Schedule, row: int, system: System) -> None:
        self.schedule, self.lock = schedule, schedule.lock
        self.serial = int(schedule.table["serial"][row])
        self._row, self._layout, self._version = row, schedule.layout, schedule.version
        system._changed()
        system._bodies.plan()  # Or the first frame would plan every system.
        self._move_in(system)
        self.note(system)
        system._owner = self

    @property
    def row(self) -> int:
        if self._layout != self.schedule.layout:
            self._row, self._layout = self.schedule.row_of(self.serial), self.schedule.layout
        return self._row

    def _move_in(self, system: System) -> None:
        bodies = system._bodies
        self._halves = halves = np.empty((2, block_floats(bodies.count)))
        halves[0] = bodies.used
        bodies.live_in(halves[0])
        self._first: int = halves.ctypes.data
        seat = self.schedule.table[self.row]
        seat["block"], seat["spare"] = self._first, self._first + halves.strides[0]
        seat["size"], seat["count"] = halves.shape[1], bodies.count
        seat["dimensions"] = system._dimensions
        self.schedule.resized()

    def note(self, system: System) -> None:
        """Tell the schedule how the system now stands."""
        table, row = self.schedule.table, self.row
        timeline = system._timeline
        table["tended"][row] = bool(timeline.fleet.count or timeline.riders)
        pace = timeline.fleet.outlook.rate
        load = pace * timeline.fleet.step_seconds
        if timeline.riders:  # Ticks add work, but are not steps that could make a system stall.
            reach = timeline.riders.horizon(frozenset(), 1.0) - system._bodies.time
            load += 1.0 / reach if reach > 0.0 else 0.0
        stepping.note.ready()(table, row, timeline.due, pace, load)

    def catch_up(self, system: System) -> None:
        schedule = self.schedule
        if self._version == schedule.version:
            return
        with self.lock:
            if system._owner is self:
                address = stepping.catch_up.ready()(schedule.table, self.row, schedule.time)
                system._bodies.live_in(self._halves[int(address != self._first)])
                self._version = schedule.version

    def edited(self, system: System) -> None:
        schedule, bodies = self.schedule, system._bodies
        with self.lock:
            row = self.row
            seat, own = schedule.table[row], schedule.own_time(row, schedule.time)
            if bodies.block.base is not self._halves or bodies.count != seat["count"]:
                self._move_in(system)
            # An edit ends a stall, and a restore may have set the system's clock.
            lagging = seat["due"] <= own and bodies.time == seat["reached"]
            if seat["stalled"] or not (lagging or bodies.time == own):
                schedule.join(row, bodies.time)
            self.note(system)
            self._version = schedule.version

    def release(self, system: System) -> None:
        """Give the system back its clock, and memory of its own."""
        self.catch_up(system)
        system._bodies.live_in(system._bodies.used.copy())
        system._owner = None
        system._changed()
