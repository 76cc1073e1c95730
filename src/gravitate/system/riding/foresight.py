"""Poses the ticks to come, for a prediction."""

from __future__ import annotations

from gravitate.system.bodies.block import TIME, Bodies
from gravitate.system.riding.rider import Rider
from gravitate.system.timeline import Timeline
from gravitate.world.engine import Engine


class Foresight(Rider):
    """Drives a copy of a world, and takes a copy of the bodies as far as each tick needs."""

    __slots__ = ("_timeline",)

    def __init__(self, engine: Engine, rider: Rider) -> None:
        bodies = Bodies(rider.bodies.used)
        super().__init__(engine, bodies, rider.origin, rider.mounts.copy())
        self._timeline = Timeline(bodies)
        bodies.plan()

    def pose(self, tick: int, afresh: bool = False) -> None:
        bodies = self.bodies
        while not afresh and bodies.due < self.time_of(tick + 1):
            bodies.floats[TIME] = bodies.due
            before = self.origin_motion() if bodies.merging() else None
            self._timeline.next_segment()
            if before is not None:
                self.follow(before, lambda serial: None)
        super().pose(tick, afresh)
