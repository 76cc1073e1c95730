"""Ticks a world: its fields, its balls and its walkers, on one count of ticks."""

from __future__ import annotations

import functools
import time
import weakref
from typing import Any, NamedTuple, Protocol

import numpy as np

from gravitate.core.handles import Roster
from gravitate.core.interrupts import uninterrupted
from gravitate.core.vectors import ZERO, Vec
from gravitate.fields import Gravity
from gravitate.fields.tables import Fields
from gravitate.world.herd import Herd
from gravitate.world.mutual.attraction import Attraction
from gravitate.world.resting import survey
from gravitate.world.run_balls import run_balls
from gravitate.world.run_walkers import run_walkers
from gravitate.world.runner import Logs, Runner, new_scratch
from gravitate.world.tables import NEVER, BallRow, Rules, WalkerRow

NO_POINTS = np.zeros((0, 3))

_FIRST_BURST = 1024  # Ticks times things, before the first look at the wall clock.
_BURST_SECONDS = 0.02  # Ctrl-C waits for a kernel.


class Mutual(NamedTuple):
    """How balls attract each other."""

    G: float
    softening: float
    accuracy: float


class Driver(Protocol):
    """The owner of a world whose fields follow something else, such as the bodies of a System."""

    refusal: str
    """What a call of `advance` or `restore` on the world is told."""
    steady: bool
    """Whether its fields' motion leaves what rests on them alone, so that ticks may be skipped."""

    def pose(self, fields: Fields, tick: int) -> Vec:
        """Place its fields for a tick, and return the acceleration of the origin at mid-tick.

        It calls `gravitate.fields.index.place` with each one's pose at the start of the tick, and
        the velocity that takes it to its position at the end. Ticks may be skipped or repeated.
        """

    def foresight(self) -> Driver:
        """One that can pose the ticks to come, for a prediction, and changes nothing by it."""


def _tell(listener: weakref.ref[Engine], change: str, row: int) -> None:
    if (engine := listener()) is not None:
        engine.hear(change, row)


class Engine:
    """All of a world but its interface."""

    __slots__ = (
        *("__weakref__", "_attraction", "_edition", "_moving", "_runners", "_stale", "balls"),
        *("driver", "gravity", "mutual", "roster", "rules", "store", "tick", "ticks", "walkers"),
    )

    _moving: bool

    def __init__(self, gravity: Gravity) -> None:
        self.gravity, self.store, self.roster = gravity, gravity._owner, Roster()
        self.balls, self.walkers = Herd(BallRow), Herd(WalkerRow)
        self.driver: Driver | None = None
        self._attraction: Attraction | None = None
        self._runners: tuple[Runner, Runner] | None = None
        self._edition = object()  # Copies share this for as long as their fields are the same.
        # Weak, so that a dropped snapshot is freed at once and not by the cycle collector.
        self.store.listener = functools.partial(_tell, weakref.ref(self))

    def start(self, tick: float, ticks: int, mutual: Mutual | None) -> None:
        """Take up a clock, once the fields and herds are as they should be."""
        self.tick, self.ticks, self.mutual, self._stale = tick, ticks, mutual, False
        self.store.time, self._runners, self._edition = ticks * tick, None, object()
        self.rules = Rules.table(1)
        self.rules["tick"], self.rules["metre"] = tick, self.store.metre
        self.rules["depth"] = self.store.dimensions - 2
        self._survey()
        run_balls.ready()
        run_walkers.ready()
        if mutual is not None:
            self._attraction = Attraction()

    def become(self, other: Engine) -> None:
        """Take on a live engine's state, without the cost of naming and checking its parts."""
        other.refresh()
        if self._edition is not other._edition:
            self.gravity._load(other.gravity._state())
            self.rules = np.frombuffer(bytearray(other.rules.tobytes()), Rules.dtype)  # type: ignore[assignment]
            self.tick, self.mutual, self._moving = other.tick, other.mutual, other._moving
            self._edition = other._edition
        self.roster.load(other.roster.state())
        self.balls.become(other.balls, 0, other.balls.count)
        self.walkers.become(other.walkers, 0, other.walkers.count)
        self.ticks, self.store.time = other.ticks, other.store.time
        self._stale, self._runners = False, None

    def _survey(self) -> None:
        self._moving = survey.ready()(self.store.tables(), self.rules, self.mutual is None)

    def hear(self, change: str, row: int) -> None:
        """Note a change to the fields."""
        self._stale, self._edition = True, object()
        if change in ("add", "remove"):
            self._runners = None
            for herd in (self.balls, self.walkers):
                if change == "add":
                    herd.field_added(row)
                else:
                    herd.field_removed(row, len(self.gravity) - 1)

    def refresh(self) -> None:
        """Catch up with removals and with changes to fields, of which a frame may make many."""
        if self.balls.has_gaps or self.walkers.has_gaps:
            with uninterrupted():
                for herd in (self.balls, self.walkers):
                    if herd.has_gaps:
                        herd.compact()
                self.roster.rows_moved()
        if self._stale:
            for herd in (self.balls, self.walkers):
                herd.wake(slice(herd.count))
            self._survey()
            self._stale = False

    def place_walker(self, row: int) -> None:
        """Stand a walker on the ground where its track says that it is."""
        if self.driver is not None:
            self._pose(self.driver, self.ticks)
        fields, walkers = self.store.tables(), self.walkers
        tables = (fields, self.rules, walkers.tracks, walkers.rows, walkers.within)
        run_walkers.ready()(*tables, True, *new_scratch(fields), row, row + 1, self.ticks, 0, 0)
        walkers.wake(row)

    def run(self, target: int, stop_kinds: int, logs: Logs) -> bool:
        """Tick until a count, or an event whose bit is set. It tells whether one stopped it."""
        self.refresh()
        balls, walkers = self.balls, self.walkers
        most = max(_FIRST_BURST // (balls.count + 4 * walkers.count + 1), 1)
        singly = self.mutual or self.driver or (stop_kinds and balls.count and walkers.count)
        started = 0.0
        while self.ticks < target:
            due = min(balls.due if balls.count else NEVER, walkers.due if walkers.count else NEVER)
            begin = min(max(self.ticks, due), target - 1)
            end, read = min(begin + (1 if singly else most), target), len(logs)
            if due < end or self._moving or self.driver:
                self._run_burst(begin, end, stop_kinds, logs)
            else:
                self.ticks, self.store.time = end, end * self.tick
            if stop_kinds and any((1 << log["kind"] & stop_kinds).any() for log in logs[read:]):
                return True
            if self.ticks < target and not singly:
                now = time.perf_counter()
                quick = now - started < _BURST_SECONDS
                most, started = min(2 * most, 2**30) if quick else max(most // 2, 1), now
        return False

    def _run_burst(self, begin: int, end: int, stop_kinds: int, logs: Logs) -> None:
        attraction = NO_POINTS if self.mutual is None else self._attract(self.mutual)
        try:
            self._tick_herds(attraction, begin, end, stop_kinds, logs)
        except BaseException:
            # Ctrl-C came between kernels. Each knows how far it got, so bring them level.
            with uninterrupted():
                if self.ticks <= begin:
                    self._tick_herds(attraction, begin, end, 0, logs)
            raise

    def _tick_herds(
        self, attraction: Any, begin: int, end: int, stop_kinds: int, logs: Logs
    ) -> None:
        fields, balls, walkers = self.store.tables(), self.balls, self.walkers
        if self._runners is None:
            self._runners = (
                Runner(balls, run_balls.ready(), fields, walkers=False),
                Runner(walkers, run_walkers.ready(), fields, walkers=True),
            )
        if self.driver is not None:
            self._pose(self.driver, begin)
        if balls.count:
            tables = (fields, self.rules, balls.tracks, balls.rows, balls.within, balls.rooms)
            end = self._runners[0].run(
                (*tables, attraction, NO_POINTS), begin, end, stop_kinds, logs
            )
        if walkers.count:
            inputs = (fields, self.rules, walkers.tracks, walkers.rows, walkers.within, False)
            end = self._runners[1].run(inputs, begin, end, stop_kinds, logs)
        self.ticks, self.store.time = end, end * self.tick

    def _pose(self, driver: Driver, tick: int) -> None:
        self._edition = object()
        self.rules["frame_pull"] = ZERO - driver.pose(self.store.tables(), tick)
        self._survey()
        self.rules["steady"] = driver.steady

    def _attract(self, mutual: Mutual) -> Any:
        """The balls' pull on each other, at the middle of the next tick."""
        balls, count = self.balls, self.balls.count
        middles = balls.column("velocity")[:count] * (0.5 * self.tick)
        middles += balls.column("position")[:count]
        masses, pulls = balls.column("mass")[:count].copy(), np.empty((count, 3))
        self._attraction = self._attraction or Attraction()
        self._attraction.accelerate(middles, masses, *mutual, pulls)
        return pulls

    def shift(self, offset: Vec, velocity: Vec) -> None:
        """Move the origin by an offset and a velocity. The driver then places its fields afresh.

        What rests is kept in its ground's frame, and so stays exactly where it is on that.
        """
        self._edition = object()
        for herd in (self.balls, self.walkers):
            for name in ("position", "previous"):
                herd.column(name)[: herd.count] -= offset
            herd.column("velocity")[: herd.count] -= velocity
            herd.column("previous")[: herd.count] += velocity * self.tick
            herd.rooms[:] = 0.0
        self.walkers.column("last_drift")[: self.walkers.count] -= velocity
