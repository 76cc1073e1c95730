"""Ticks a world: its fields, its balls and its walkers, on one count of ticks."""

from __future__ import annotations

import functools
import time
import weakref
from typing import Any, NamedTuple, Protocol

import numpy as np

from gravitate.core.arrays import Floats2D
from gravitate.core.handles import Roster
from gravitate.core.interrupts import uninterrupted
from gravitate.fields import Gravity
from gravitate.world.balls.run import run_balls
from gravitate.world.herd import Herd
from gravitate.world.mutual.attraction import Attraction
from gravitate.world.resting import survey
from gravitate.world.runner import Logs, Runner, new_scratch
from gravitate.world.tables import NEVER, BallRow, Rules, WalkerRow
from gravitate.world.walkers.run import run_walkers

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

    def pose(self, tick: int) -> None:
        """Place its fields for a tick, and bring the rules up to date.

        Ticks may be skipped, and the last may be repeated.
        """

    def hear(self, change: str, row: int) -> None:
        """Note a change to the fields, or raise to refuse it."""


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

    def become(self, other: Engine, balls: range | None = None) -> None:
        """Take on a live engine's state, without the cost of naming and checking its parts.

        Given some rows of `balls`, it takes only those, and no walkers.
        """
        other.refresh()
        if self._edition is not other._edition:
            self.gravity._load(other.gravity._state())
            self.rules = np.frombuffer(bytearray(other.rules.tobytes()), Rules.dtype)  # type: ignore[assignment]
            self.tick, self.mutual, self._moving = other.tick, other.mutual, other._moving
            self._edition = other._edition
        self.roster.load(other.roster.state())
        rows = balls or range(other.balls.count)
        self.balls.become(other.balls, rows.start, rows.stop)
        self.walkers.become(other.walkers, 0, 0 if balls else other.walkers.count)
        self.ticks, self.store.time = other.ticks, other.store.time
        self._stale, self._runners = False, None

    def _survey(self) -> None:
        self._moving = survey.ready()(self.store.tables(), self.rules, self.mutual is None)

    def hear(self, change: str, row: int) -> None:
        """Note a change to the fields."""
        if self.driver is not None:
            self.driver.hear(change, row)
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
                herd.wake_all(self.store.jumped)
            self._survey()
            self._stale, self.store.jumped = False, 0.0

    def place_walker(self, row: int) -> None:
        """Stand a walker on the ground where its track says that it is."""
        if self.driver is not None:
            self.driver.pose(self.ticks - 1)
        fields, walkers = self.store.tables(), self.walkers
        tables = (fields, self.rules, walkers.tracks, walkers.rows, walkers.within)
        run_walkers.ready()(*tables, True, *new_scratch(fields), row, row + 1, self.ticks, 0, 0)
        walkers.wake(row)

    def first_busy_tick(self) -> int:
        """The next tick in which anything is awake."""
        self.refresh()
        balls, walkers = self.balls, self.walkers
        due = min(balls.due if balls.count else NEVER, walkers.due if walkers.count else NEVER)
        return max(due, self.ticks)

    def run(self, target: int, stop_kinds: int, logs: Logs) -> bool:
        """Tick until a count, or an event whose bit is set. It tells whether one stopped it."""
        self.refresh()
        balls, walkers = self.balls, self.walkers
        most = max(_FIRST_BURST // (balls.count + 4 * walkers.count + 1), 1)
        singly = self.mutual or self.driver or (stop_kinds and balls.count and walkers.count)
        started = 0.0
        while self.ticks < target:
            due = self.first_busy_tick()
            begin = min(due, target - 1)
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
        if self.driver is not None:
            self.driver.pose(begin)
        fields, balls, walkers = self.store.tables(), self.balls, self.walkers
        if self._runners is None:
            self._runners = (
                Runner(balls, run_balls.ready(), fields, walkers=False),
                Runner(walkers, run_walkers.ready(), fields, walkers=True),
            )
        if balls.count:
            tables = (fields, self.rules, balls.tracks, balls.rows, balls.within, balls.rooms)
            end = self._runners[0].run(
                (*tables, attraction, NO_POINTS), begin, end, stop_kinds, logs
            )
        if walkers.count:
            inputs = (fields, self.rules, walkers.tracks, walkers.rows, walkers.within, False)
            end = self._runners[1].run(inputs, begin, end, stop_kinds, logs)
        self.ticks, self.store.time = end, end * self.tick

    def _attract(self, mutual: Mutual) -> Any:
        """The balls' pull on each other, at the middle of the next tick."""
        balls, count = self.balls, self.balls.count
        middles = balls.column("velocity")[:count] * (0.5 * self.tick)
        middles += balls.column("position")[:count]
        masses, pulls = balls.column("mass")[:count].copy(), np.empty((count, 3))
        self._attraction = self._attraction or Attraction()
        self._attraction.accelerate(middles, masses, *mutual, pulls)
        return pulls

    def shift(self, offsets: Floats2D, velocities: Floats2D) -> None:
        """Move each thing by the row for its ground, or else by the last row, and wake it."""
        self.refresh()
        for herd in (self.balls, self.walkers):
            rows = slice(herd.count)
            grounds = herd.column("ground")[rows]
            offset, velocity = offsets[grounds], velocities[grounds]
            herd.column("position")[rows] += offset
            herd.column("previous")[rows] += offset - velocity * self.tick
            herd.column("velocity")[rows] += velocity
            if herd is self.walkers:
                herd.column("last_drift")[rows] += velocity
            herd.wake(rows)
