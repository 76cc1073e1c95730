"""The table of a system's ships: growing it, flying it on all cores, reading it, and its state."""

from __future__ import annotations

import bisect
import math
from typing import Any

import numpy as np

from gravitate.core.arrays import Floats2D, with_room
from gravitate.core.handles import GONE
from gravitate.core.overlay import floats_in
from gravitate.core.state import State
from gravitate.core.threads import parallel
from gravitate.system.bodies import readout
from gravitate.system.bodies.block import Bodies, column, state_columns
from gravitate.system.layout import UNPLANNED, ShipRow, ShipState
from gravitate.system.ships import burns, courses, flight
from gravitate.system.ships.flight import Outlook
from gravitate.system.taylor.series import scratch_floats

_FLOATS, _STATE = floats_in(ShipRow), floats_in(ShipState)
_OFFSET = np.s_[column(ShipRow, "position") : column(ShipRow, "position") + 16]
_BLANK: Any = ShipRow.table(1)
_BLANK["due"], _BLANK["scale"], _BLANK["appointment"] = UNPLANNED, 1.0, math.inf
_NO_SHIPS: Any = ShipRow.table(0)
_NO_ROOM = np.zeros((0, _FLOATS))
_IDLE = Outlook(math.inf, math.inf, 0.0, 0, 0)
_EDITED = Outlook(UNPLANNED, math.inf, 0.0, 0, 0)
_THREAD_SECONDS = 1e-4
_READS_A_THREAD = 5000


class Fleet:
    """Ships by row. A row's motion may be edited only after `cut`."""

    __slots__ = (
        "_edits",
        "_floats",
        "bodies",
        "count",
        "log",
        "logged",
        "outlook",
        "plans",
        "table",
    )

    def __init__(self, bodies: Bodies) -> None:
        self.bodies = bodies
        self.plans: burns.Plans = {}
        self.log = _NO_SHIPS  # A prediction gives it rows, to be filled with every segment.
        self.logged = self.count = self._edits = 0
        self.table, self._floats, self.outlook = _NO_SHIPS, _NO_ROOM, _IDLE

    def _resize(self, count: int) -> None:
        self._floats = with_room(self._floats, count)
        self.table = np.ndarray(count, ShipRow.dtype, self._floats)
        self.count = count
        self._edited()

    def _edited(self, ships: int = 1) -> None:
        self._edits += ships
        self.outlook = _EDITED if self.count else _IDLE

    def plan(self) -> None:
        """Plan the segments that edits have discarded."""
        if self.outlook.due == UNPLANNED:
            self.fly(UNPLANNED, min(self._edits, self.count))
            self._edits = 0

    @property
    def step_seconds(self) -> float:
        """About how much real time one ship's segment takes."""
        return 1.5e-6 + 2e-7 * self.bodies.count

    def row_of(self, serial: int) -> int:
        serials = self.table["serial"]
        row = bisect.bisect_left(serials, serial)  # NumPy would first copy the column.
        return row if row < self.count and serials[row] == serial else GONE

    def append(self, like: Any = _BLANK) -> int:
        """Add a copy of a table of one ship, and return its row."""
        self._resize(self.count + 1)
        self._floats[self.count - 1] = like.view(np.float64)
        return self.count - 1

    def remove(self, row: int) -> None:
        self.plans.pop(int(self.table["serial"][row]), None)
        later = self.rows()[row:].reshape(-1)  # Flat, so that NumPy moves it without a copy.
        later[:-_FLOATS] = later[_FLOATS:]
        self._resize(self.count - 1)

    def rows(self) -> Floats2D:
        """The table as plain floats, which NumPy copies much faster."""
        return self._floats[: self.count]

    def offset(self, row: int) -> Floats2D:
        """A live view of a ship's motion at its start, less its anchor's."""
        return self._floats[row, _OFFSET].reshape(4, 4)

    def anchored_to(self, body: int, *, landed: bool) -> list[int]:
        """The ships that count from a body, and rest on it or else fly."""
        table = self.table
        return np.flatnonzero((table["anchor"] == body) & (table["landed"] == landed)).tolist()

    def shift(self, rows: list[int], motion: Floats2D) -> None:
        """Add a motion to some ships that have been cut."""
        add = readout.add_motions.ready()
        for row in rows:
            offset = self.offset(row)
            add(offset, motion, offset)

    def cut(self, time: float, row: int | None = None) -> None:
        """Discard the future of one ship, or of all."""
        if self.count:
            flight.cut.ready()(self.table if row is None else self.table[row : row + 1], time)
            self._edited(self.count if row is None else 1)

    def fly(self, horizon: float, steps: float = 0.0) -> None:
        """Take every ship up to a time, or to a halt. `steps` is a guess at how many that takes."""
        block, fly = self.bodies.block, flight.fly.ready()
        needed = courses.scratch_needed(self.bodies.count)
        if len(self.log):
            while True:
                self.log = with_room(self.log, self.logged + 8)
                room = self.log[self.logged :]
                self.outlook = fly(block, self.table, scratch_floats(needed), horizon, room)
                self.logged += self.outlook.logged
                if self.outlook.logged < len(room):
                    return
        shares = steps * self.step_seconds / _THREAD_SECONDS
        if shares < 2.0 or self.count < 2:
            self.outlook = fly(block, self.table, scratch_floats(needed), horizon, _NO_SHIPS)
            return
        outlooks = []

        def work(start: int, stop: int) -> None:
            ships = self.table[start:stop]
            outlooks.append(fly(block, ships, scratch_floats(needed), horizon, _NO_SHIPS))

        parallel(work, self.count, max(1, int(self.count / shares)))
        due, appointment, rate, halted, _ = zip(*outlooks, strict=True)
        self.outlook = Outlook(min(due), min(appointment), sum(rate), sum(halted), 0)

    def motion(self, row: int, time: float) -> Floats2D:
        motion = np.empty((4, 4))
        flight.read_motion.ready()(self.bodies.block, self.table, row, time, motion)
        return motion

    def read(self, part: int, origin: Floats2D, dimensions: int) -> Floats2D:
        """Every ship's POSITION or VELOCITY."""
        out = np.empty((self.count, dimensions))
        block, table, read = self.bodies.block, self.table, flight.read_ships.ready
        if self.count >= 2 * _READS_A_THREAD:
            parallel(
                lambda start, stop: read()(block, table, start, part, origin, out[start:stop]),
                self.count,
                _READS_A_THREAD,
            )
        elif self.count:
            read()(block, table, 0, part, origin, out)
        return out

    def plans_of(self, row: int) -> tuple[burns.Plan, ...]:
        return self.plans.get(int(self.table["serial"][row]), ())

    def set_plans(self, row: int, plans: tuple[burns.Plan, ...]) -> None:
        """Give a ship its burns, in order, and note when it next needs attention."""
        ship = self.table[row]
        if plans:
            self.plans[int(ship["serial"])] = plans
        else:
            self.plans.pop(int(ship["serial"]), None)
        ship["appointment"] = min([burns.dry_time(ship), *(plan.next_time for plan in plans)])
        self._edited()

    def state(self) -> State:
        return {"ships": state_columns(self.rows(), ShipState), "burns": burns.as_table(self.plans)}

    def load(self, state: State) -> None:
        self.plans = burns.from_table(state["burns"])
        if self.count or len(state["ships"]):
            self._resize(len(state["ships"]))
            self.rows()[:] = _BLANK.view(np.float64)
            self.rows()[:, :_STATE] = np.frombuffer(state["ships"].tobytes()).reshape(-1, _STATE)
            fuelled = np.flatnonzero(self.table["isp"]).tolist()
            for row in {*fuelled, *map(self.row_of, self.plans)}:
                self.set_plans(row, self.plans_of(row))
        if self.count:
            self.bodies.plan()
            self.fly(UNPLANNED, self.count)
