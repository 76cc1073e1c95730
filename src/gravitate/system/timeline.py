"""Moves a system's bodies and ships through time, and keeps them consistent through edits."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.interrupts import uninterrupted
from gravitate.core.vectors import Quat, Vec
from gravitate.system.bodies import families
from gravitate.system.bodies.block import TIME, Bodies
from gravitate.system.layout import FLYING, NOBODY, UNPLANNED
from gravitate.system.motions import added
from gravitate.system.riding.riders import Riders
from gravitate.system.ships import piloting
from gravitate.system.ships.fleet import Fleet

EditT = TypeVar("EditT")

_PAIR_STEPS_A_SECOND = 8e6
_SURPRISES = frozenset({"impact", "liftoff"})


def _with_riders(carried: bool = False) -> Callable[[EditT], EditT]:
    """Marks an edit of the bodies, which the worlds that ride them must follow."""

    def mark(edit: Any) -> Any:
        @functools.wraps(edit)
        def followed(timeline: Timeline, *args: Any, **keywords: Any) -> None:
            with timeline.riders.following(carried):
                edit(timeline, *args, **keywords)

        return followed

    return mark


class Timeline:
    """The contents of one system, by row and without handles. A prediction is another of these."""

    __slots__ = ("bodies", "fleet", "happenings", "history", "riders")

    def __init__(self, bodies: Bodies) -> None:
        self.bodies = bodies
        self.fleet = Fleet(bodies)
        self.riders = Riders()
        self.happenings: list[Any] = []  # Each a `Happening`, or an `Event` of a world.
        self.history: list[Floats] | None = None  # A prediction keeps each of the bodies' segments.

    @property
    def due(self) -> float:
        """The first time at which a ship or a world needs more than a moving clock."""
        outlook = self.fleet.outlook
        due = min(outlook.due, outlook.appointment)
        return min(due, self.riders.due) if self.riders else due

    def pace(self) -> float:
        """Plan whatever is unplanned, and tell about how many segments a second takes."""
        self.bodies.plan()
        self.fleet.plan()
        return self.fleet.outlook.rate + 1.0 / self.bodies.scale

    def work_toward(self, target: float, stops: frozenset[str], effort: float) -> float | None:
        """Advance for about `effort` seconds of real time, and leave a valid state.

        Returns the time still to be reached, which an event in `stops` brings forward, or None.
        """
        bodies = self.bodies
        if not (self.fleet.count or self.riders) and self.history is None:
            pairs = bodies.count * bodies.count // 2 + 12
            if bodies.run(target, 1 + int(effort * _PAIR_STEPS_A_SECOND / pairs)):
                return None
            if not bodies.merging():
                return target
        deadline = perf_counter() + effort
        with uninterrupted():
            while True:
                known = len(self.happenings)
                self._pass_window(target, stops, effort)
                if stops and any(event.kind in stops for event in self.happenings[known:]):
                    target = bodies.time
                if bodies.time == target and min(bodies.due, self.due) > target:
                    return None
                if perf_counter() > deadline:
                    return target

    def _pass_window(self, target: float, stops: frozenset[str], effort: float) -> None:
        """Take everything to one time: the target, or sooner the first thing that concerns all."""
        bodies, fleet = self.bodies, self.fleet
        self.pace()
        due, appointment, rate, _, _ = fleet.outlook
        affordable = bodies.time + effort / fleet.step_seconds / rate if rate else math.inf
        horizon = min(target, bodies.due, appointment, max(due, affordable))
        if self.riders:
            horizon = min(horizon, self.riders.horizon(stops, effort))
        if due <= horizon:
            horizon = self._fly(horizon, stops, rate * (horizon - bodies.time))
        if self.riders:
            self.happenings += self.riders.run(horizon)
        bodies.floats[TIME] = horizon
        if appointment <= horizon:
            for row in np.flatnonzero(fleet.table["appointment"] <= horizon).tolist():
                self.happenings += piloting.keep_appointment(fleet, row)
            self._fly(horizon, frozenset(), 0.0)
        if bodies.due <= horizon:
            self.next_segment()
            if fleet.count:
                fleet.fly(UNPLANNED, fleet.count)

    def _fly(self, horizon: float, stops: frozenset[str], steps: float) -> float:
        """Fly the ships to a time, or to the first of their events in `stops`. Returns which."""
        fleet = self.fleet
        # Each ship flies on its own, so some may pass another's event, and have to fly again.
        if may_stop := bool(stops & _SURPRISES):
            moving = np.flatnonzero(fleet.table["due"] <= horizon)
            before = fleet.rows()[moving]
        happenings = []
        fleet.fly(horizon, steps)
        while fleet.outlook.halted:
            halted = (fleet.table["due"] == UNPLANNED) & (fleet.table["ending"] != FLYING)
            happenings += [
                piloting.pass_ending(fleet, row) for row in np.flatnonzero(halted).tolist()
            ]
            fleet.fly(horizon)
        if may_stop:
            first = min(
                (event.time for event in happenings if event.kind in stops), default=horizon
            )
            if first < horizon:
                fleet.rows()[moving] = before
                return self._fly(first, frozenset(), steps)
        self.happenings += sorted(happenings, key=lambda event: (event.time, event.subject))
        return horizon

    def next_segment(self) -> None:
        """Move the bodies on from a segment whose end all else has reached."""
        bodies = self.bodies
        pair = bodies.merging()
        if pair:
            with self.riders.following():
                bodies.finish()
                with self._ships_staying_put(pair, reseat=True):
                    self.happenings.append(bodies.merge(*pair))
        else:
            bodies.finish()
        bodies.plan()
        if self.history is not None:
            self.history.append(bodies.used.copy())

    @contextlib.contextmanager
    def _ships_staying_put(self, rows: tuple[int, ...], *, reseat: bool) -> Iterator[None]:
        """Change some bodies that have been cut, without moving the ships that fly from them.

        Landed ships go with their ground, or are set down afresh on what has become of it.
        """
        bodies, fleet, time = self.bodies, self.fleet, self.bodies.time
        before = [(body, bodies.motion(body, time)) for body in rows]
        grounded = [row for body in rows if reseat for row in fleet.anchored_to(body, landed=True)]
        for row in grounded:
            fleet.cut(time, row)
            piloting.let_go(fleet, row, time)
        yield
        flying = [fleet.anchored_to(body, landed=False) for body in rows]
        for (body, motion), ships in zip(before, flying, strict=True):
            fleet.shift(ships, added(motion, -bodies.motion(body, time)))
            fleet.table["anchor"][ships] = bodies.get(body, "host")
        for row in grounded:
            piloting.land(fleet, row, time)

    def _cut(self) -> None:
        self.fleet.cut(self.bodies.time)
        self.bodies.cut()

    @_with_riders(carried=True)
    def add_body(self, motion: Floats2D, parent: int, **columns: Any) -> None:
        self._cut()
        self.bodies.append(motion, parent=parent, **columns)
        if parent != NOBODY and self.bodies.time == 0.0:
            families.keep_barycentres.ready()(self.bodies.block)

    def add_ship(self, offset: Floats2D, thrust: Vec, **columns: Any) -> None:
        fleet = self.fleet
        row = fleet.append()
        ship = fleet.table[row]
        ship["start"] = ship["fuel_time"] = self.bodies.time
        for name, value in columns.items():
            ship[name] = value
        fleet.offset(row)[:] = offset
        piloting.set_thrust(fleet, row, thrust)

    @_with_riders()
    def remove_bodies(self, gone: Any) -> None:
        bodies, fleet, time = self.bodies, self.fleet, self.bodies.time
        self._cut()
        for body in np.flatnonzero(gone).tolist():
            for row in fleet.anchored_to(body, landed=True):
                piloting.let_go(fleet, row, time)
            fleet.shift(fleet.anchored_to(body, landed=False), bodies.motion(body, time))
        new_rows = bodies.remove(gone)
        if fleet.count:
            fleet.table["anchor"] = new_rows[fleet.table["anchor"]]

    @_with_riders()
    def move_body(self, row: int, motion: Floats2D) -> None:
        self._cut()
        with self._ships_staying_put((row,), reseat=False):
            self.bodies.set_motion(row, motion)

    @_with_riders()
    def change_body(self, row: int, columns: dict[str, float]) -> None:
        self._cut()
        with self._ships_staying_put((row,) if "radius" in columns else (), reseat=True):
            for name, value in columns.items():
                self.bodies.table[name][row] = value

    @_with_riders()
    def turn_body(self, row: int, rotation: Quat, spin: Vec) -> None:
        for ship in self.fleet.anchored_to(row, landed=True):
            self.fleet.cut(self.bodies.time, ship)
        body = self.bodies.table[row]
        body["rotation"], body["spin"], body["rotation_time"] = rotation, spin, self.bodies.time
