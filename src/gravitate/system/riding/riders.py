"""The worlds that ride one system, as its timeline sees them."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from gravitate.core.clock import Event
from gravitate.world.engine import Engine
from gravitate.world.events import Events
from gravitate.world.runner import Logs
from gravitate.world.tables import EVENT_KINDS

if TYPE_CHECKING:
    from gravitate.system.riding.world import RidingWorld

_TICK_SECONDS = 1e-5  # The least that a tick takes.


def _things_in(engine: Engine) -> int:
    return engine.balls.count + engine.walkers.count + 1


class Riders(list["RidingWorld"]):
    """A tick runs once the clock reaches its end, so that it needs nothing of the future."""

    __slots__ = ()

    @property
    def due(self) -> float:
        """When the next tick ends."""
        due = math.inf
        for world in self:
            due = min(due, world._rider.time_of(world._engine.ticks + 1))
        return due

    def horizon(self, stops: frozenset[str], effort: float) -> float:
        """How far they can go in `effort` seconds of real time, and pass no event in `stops`."""
        horizon = math.inf
        for world in self:
            engine = world._engine
            cost = max(world._thing_seconds * _things_in(engine), _TICK_SECONDS)
            ticks = 1 + int(effort / cost) if stops.isdisjoint(EVENT_KINDS) else 1
            horizon = min(horizon, (engine.first_busy_tick() + ticks) * engine.tick)
        return horizon

    def run(self, time: float) -> list[Event]:
        """Run the ticks that end by a time, which is within the bodies' segment."""
        events: list[Event] = []
        for world in self:
            engine, target = world._engine, world._rider.ticks_by(time)
            if target > engine.ticks:
                logs: Logs = []
                busy, started = target - engine.first_busy_tick(), perf_counter()
                engine.run(target, 0, logs)
                if busy > 0:
                    world._thing_seconds = (perf_counter() - started) / (busy * _things_in(engine))
                if logs:
                    events += Events(world, logs, world._dimensions)
        return events

    @contextlib.contextmanager
    def following(self, carried: bool = False) -> Iterator[None]:
        """Change the bodies. What flies in a world stays put, unless `carried` with its origin."""
        before = [None if carried else world._rider.origin_motion() for world in self]
        yield
        for world, motion in zip(self, before, strict=True):
            world._rider.follow(motion, world._system._roster.name_of)

    def check_name(self, name: str | None) -> None:
        """Refuse a name that a new body's field could not take."""
        for world in self:
            world._engine.roster.check_name(name)
            world._engine.store.roster.check_name(name)
