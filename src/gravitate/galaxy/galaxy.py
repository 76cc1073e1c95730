"""The `Galaxy` class."""

from __future__ import annotations

import functools
import math
import numbers
import operator
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.core.arrays import Floats2D, Ints
from gravitate.core.clock import stop_kinds, target_time
from gravitate.core.handles import Roster
from gravitate.core.interrupts import uninterrupted
from gravitate.core.readonly import Vector, read_only
from gravitate.core.state import State, Stateful
from gravitate.core.threads import parallel
from gravitate.core.vectors import ZERO
from gravitate.galaxy import packing, reading, stepping
from gravitate.galaxy.advancing import Advance, GalaxyEvent, Pending, seat_of
from gravitate.galaxy.schedule import Schedule, Seat
from gravitate.galaxy.table import SeatState
from gravitate.system import System
from gravitate.system.advancing import EVENT_KINDS
from gravitate.system.bodies.readout import POSITION, VELOCITY

_KINDS = (*EVENT_KINDS, "stall")
_BODIES_A_THREAD = 4000

SystemLike = System | str | int
"""A system of a galaxy, its name or its index."""


@functools.cache
def _ready_kernels() -> None:
    kernels: tuple[Any, ...] = (
        stepping.note,
        stepping.catch_up,
        stepping.gather,
        stepping.step,
        stepping.left_to_python,
        reading.read_systems,
    )
    for kernel in kernels:
        kernel.ready()


class Galaxy(Stateful):
    """Many systems on one clock, each sealed from the others, and stepped on all cores.

        galaxy = Galaxy(generate(seed) for seed in range(1000))
        galaxy.advance(60)
        galaxy[7].positions()

    `places` has a point for each system, in the systems' unit of length. A system that would need
    over `max_steps` steps for one call stalls, so as not to hold up the rest. With None, none does.
    """

    __slots__ = ("_events", "_gone", "_max_steps", "_roster", "_schedule", "_systems")

    def __init__(
        self,
        systems: Iterable[System] = (),
        places: Any = None,
        *,
        max_steps: int | None = 10_000_000,
    ) -> None:
        if not isinstance(systems, Iterable):
            raise TypeError(f"systems must be a list of Systems, not {checks.shown(systems)}.")
        self._set_up()
        self.max_steps = max_steps
        given = [_free(f"systems[{index}]", system) for index, system in enumerate(systems)]
        if len(set(given)) < len(given):
            raise ValueError("systems has one System twice. For a twin, pass its copy().")
        points = _places(places, len(given)).tolist()
        try:
            for system, place in zip(given, points, strict=True):
                self._add(system, place, None)
        except BaseException:  # After Ctrl-C nobody holds this galaxy, to remove them from it.
            for system in self._systems:
                self._release(system)
            raise

    def _set_up(self) -> None:
        _ready_kernels()
        self._schedule, self._roster = Schedule(), Roster()
        self._systems: list[System] = []
        self._events: Pending = []
        # Those removed, by serial number, which a restore may bring back.
        self._gone: weakref.WeakValueDictionary[int, System] = weakref.WeakValueDictionary()

    def _state(self) -> State:
        with self.lock:
            states = [system._state() for system in self._systems]
            return {
                "settings": np.array([self.time, self._max_steps or 0], np.float64),
                "seats": self._schedule.state(),
                "roster": self._roster.state(),
                "systems": packing.packed(states, System()._state()),
            }

    def _load(self, state: State, make: Callable[[State], System] = System._from_state) -> None:
        """`make` builds each system that has no handle here yet."""
        seats, schedule = state["seats"], self._schedule
        states = packing.unpacked(state["systems"], len(seats))
        with self.lock:
            for system in self._systems:
                self._release(system)
            schedule.resize(0)
            self._systems, self._events = [], []
            self._roster.load(state["roster"])
            time, max_steps = state["settings"].tolist()
            self._max_steps = int(max_steps) or None
            schedule.set_time(time)
            rows = np.frombuffer(seats.tobytes()).reshape(len(seats), seats.itemsize // 8)
            for serial, row, own in zip(seats["serial"].tolist(), rows, states, strict=True):
                known = self._gone.pop(serial, None)
                if known is None or known._owner is not None:
                    known = make(own)
                else:
                    known._load(own)
                Seat(schedule, schedule.append(row), known)
                self._systems.append(known)

    def _release(self, system: System) -> None:
        seat = seat_of(system)
        seat.release(system)
        self._gone[seat.serial] = system

    def __repr__(self) -> str:
        return f"<Galaxy of {len(self):,} systems at time {self.time:g}>"

    @property
    def time(self) -> float:
        """Seconds since it began. Each system's own `time` runs with this."""
        return self._schedule.time

    @property
    def lock(self) -> Any:
        """Use `with galaxy.lock:` around reads of a system while another thread advances."""
        return self._schedule.lock

    @property
    def max_steps(self) -> int | None:
        """A system that would need more steps than this for one call stalls."""
        return self._max_steps

    @max_steps.setter
    def max_steps(self, value: int | None) -> None:
        self._max_steps = None if value is None else checks.integer("max_steps", value, 100, 2**53)

    def advance(
        self, dt: float, *, stop_on: Any = None, budget: float | None = None
    ) -> list[GalaxyEvent]:
        """Move every system on by `dt` seconds, and return their events in order of time.

        `stop_on` is a kind of event, or several, at which to stop early: those of a System, or
        "stall". `budget` is the seconds of real time after which to stop early. Either way `time`
        tells how far it got.
        """
        dt = checks.non_negative("dt", dt)
        with self.lock:
            return self._advance(checks.number("time + dt", self.time + dt), stop_on, budget)

    def advance_to(
        self, t: float, *, stop_on: Any = None, budget: float | None = None
    ) -> list[GalaxyEvent]:
        """`advance` until `time` is exactly `t` seconds."""
        with self.lock:
            return self._advance(target_time(t, self.time), stop_on, budget)

    def _advance(self, target: float, stop_on: Any, budget: float | None) -> list[GalaxyEvent]:
        stops = stop_kinds(stop_on, _KINDS)
        seconds = math.inf if budget is None else checks.non_negative("budget", budget)
        # If Ctrl-C ends this call, the next one returns its events.
        call = Advance(self._schedule, self._systems, self._events, target, stops)
        call.run(seconds, self._max_steps or math.inf)
        if not self._events:
            return []
        events = [event for _, _, event in sorted(self._events, key=operator.itemgetter(0, 1))]
        self._events = []
        return events

    @property
    def stalled(self) -> tuple[System, ...]:
        """The systems whose clocks stand still, because they would have held up the rest."""
        with self.lock:
            rows = np.flatnonzero(self._schedule.table["stalled"]).tolist()
            return tuple(self._systems[row] for row in rows)

    def resume(self, system: SystemLike) -> None:
        """Have a stalled system run on from where it stands. Any edit of it does so too."""
        with self.lock, self[self.index(system)]._editing():
            pass

    def add(
        self, system: System, place: checks.VectorLike = ZERO, *, name: str | None = None
    ) -> System:
        """Put a system at a place, and return it. It keeps its `time`, which runs with ours."""
        with self.lock:
            _free("system", system)
            self._roster.check_name(name)
            self._add(system, checks.vector("place", place), name)
        return system

    def _add(self, system: System, place: Any, name: str | None) -> None:
        schedule = self._schedule
        with uninterrupted():
            serial = self._roster.issue(name)
            self._gone.pop(serial, None)  # It was of a future that a restore has abandoned.
            row = schedule.append(np.array([(serial, place, 0, 0, 0)], SeatState.dtype).view(float))
            schedule.join(row, system.time)
            Seat(schedule, row, system)
            self._systems.append(system)

    def remove(self, system: SystemLike) -> System:
        """Take a system out, and return it, free to advance alone. Later systems move up."""
        with self.lock, uninterrupted():
            row = self.index(system)
            leaving = self._systems.pop(row)
            self._roster.retire([seat_of(leaving).serial])
            self._release(leaving)
            self._schedule.delete(row)
        return leaving

    def index(self, system: SystemLike) -> int:
        """Where a system stands in the order of adding. Give it, or its name."""
        with self.lock:
            if isinstance(system, System):
                if system not in self:
                    raise ValueError(f"{system!r} is not in this galaxy. Add it first.")
                return seat_of(system).row
            if isinstance(system, str):
                return self._schedule.row_of(self._roster.find(system))
            if isinstance(system, bool) or not isinstance(system, numbers.Integral):
                raise TypeError(
                    f"system must be a System, a name or an index, not {checks.shown(system)}."
                )
            if not -len(self) <= int(system) < len(self):
                raise IndexError(f"There is no system {system}: the galaxy has {len(self):,}.")
            return int(system) % len(self)

    def name_of(self, system: SystemLike) -> str | None:
        """The name that a system was added under, or None."""
        with self.lock:
            return self._roster.name_of(seat_of(self[system]).serial)

    def __getitem__(self, key: Any) -> Any:
        """The system with this index or name, or a list of them for a slice."""
        with self.lock:
            if type(key) is slice or (type(key) is int and 0 <= key < len(self._systems)):
                return self._systems[key]
            return self._systems[self.index(key)]

    def __len__(self) -> int:
        return len(self._systems)

    def __iter__(self) -> Iterator[System]:
        return iter(tuple(self._systems))

    def __contains__(self, system: object) -> bool:
        if isinstance(system, System):
            return isinstance(system._owner, Seat) and system._owner.schedule is self._schedule
        return isinstance(system, str) and self._roster.has(system)

    @property
    def places(self) -> Vector:
        """Where each system's origin is in the galaxy. No system's motion depends on it."""
        with self.lock:
            return read_only(self._schedule.table["place"][:, : self._schedule.sizes.dimensions])

    @places.setter
    def places(self, value: Any) -> None:
        with self.lock:
            self._schedule.table["place"] = _places(checks.points("places", value), len(self))

    def place_of(self, system: SystemLike) -> Vector:
        """One row of `places`."""
        with self.lock:
            place = self._schedule.table["place"][self.index(system)]
            return read_only(place[: self._schedule.sizes.dimensions])

    def move(self, system: SystemLike, place: checks.VectorLike) -> None:
        """Set one row of `places`."""
        with self.lock:
            self._schedule.table["place"][self.index(system)] = checks.vector("place", place)

    @property
    def offsets(self) -> Ints:
        """System i has the rows of `positions()` from `offsets[i]` up to `offsets[i + 1]`."""
        with self.lock:
            offsets = self._schedule.sizes.offsets.view()
        offsets.setflags(write=False)
        return offsets

    def positions(self, origin: SystemLike | None = None) -> Floats2D:
        """A row for every body of every system, in metres, each in its own system's frame.

        Given a system as the `origin`, all are in that one's frame, by their `places`, and its
        own bodies lose no precision. There are two columns if every system is 2D.
        """
        with self.lock:
            if origin is None:
                return self._read(POSITION)
            shifts = self.places - self.place_of(origin)
            out = self._read(POSITION)
            out += np.repeat(shifts, self._schedule.table["count"], axis=0)
            return out

    def velocities(self) -> Floats2D:
        """A row for every body of every system, in metres a second."""
        with self.lock:
            return self._read(VELOCITY)

    def _read(self, part: int) -> Floats2D:
        table, time, read = self._schedule.table, self.time, reading.read_systems.ready()
        offsets, _, dimensions = self._schedule.sizes
        out = np.empty((offsets[-1], dimensions))
        parallel(
            lambda start, stop: read(table, offsets, start, stop, time, part, out),
            len(table),
            1 + _BODIES_A_THREAD * len(table) // max(len(out), 1),
        )
        return out


def _free(name: str, system: Any) -> System:
    if not isinstance(system, System):
        raise TypeError(
            f"{name} must be a System, not {checks.shown(system)}. For a seed, pass generate(seed)."
        )
    if system._owner is not None:
        raise ValueError(f"{name} is already in a galaxy. Remove it first, or pass its copy().")
    return system


def _places(places: Any, count: int) -> Floats2D:
    result = np.zeros((count, 3))
    if places is not None:
        points = checks.points("places", places)
        if len(points) != count:
            raise ValueError(f"places has {len(points):,} rows. Pass one a system: {count:,}.")
        result[:, : points.shape[1]] = points
    return result
