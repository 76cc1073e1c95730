"""A copy of one ship among the bodies, on which burns are tried without touching the real one."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.vectors import Vec, dot, length
from gravitate.orbits.routes import Rail, half_period
from gravitate.system.bodies.block import Bodies
from gravitate.system.bodies.readout import POSITION, VELOCITY
from gravitate.system.layout import NOBODY
from gravitate.system.motions import added, motion_of, rounded
from gravitate.system.paths import landmarks
from gravitate.system.paths.forecast import Forecast, forecast
from gravitate.system.paths.sampling import THE_SHIP
from gravitate.system.ships import piloting
from gravitate.system.ships.burns import Plan
from gravitate.system.ships.fleet import Fleet
from gravitate.system.timeline import Timeline

_MOST_WORK = 3e6  # In segments of a ship's flight, which take a few microseconds each.
_WORK_AN_ORBIT, _WORK_A_TRIAL = 12.0, 150.0


class TooLong(Exception):
    """The planning has used up its work."""


class Allowance:
    """Limits planning by the work done, not by the clock, so that every machine plans alike."""

    __slots__ = ("left",)

    def __init__(self) -> None:
        self.left = _MOST_WORK

    def spend(self, work: float) -> None:
        if not work <= self.left:
            raise TooLong
        self.left -= work


def period_of(rail: Rail) -> float:
    """Infinite if it is not bound."""
    inverse_a = 2.0 / length(rail.position) - dot(rail.velocity, rail.velocity) / rail.gm
    return 2.0 * half_period(rail.gm, 0.0, 2.0 / inverse_a) if inverse_a > 0.0 else math.inf


class Rehearsal:
    """One moment of a ship's future. It never changes: going on makes another."""

    __slots__ = ("allowance", "timeline")

    def __init__(self, fleet: Fleet, row: int, allowance: Allowance) -> None:
        fleet.bodies.plan()
        self.allowance, self.timeline = allowance, Timeline(Bodies(fleet.bodies.used))
        self.fleet.append(fleet.table[row : row + 1])
        self.fleet.set_plans(0, fleet.plans_of(row))
        self.timeline.pace()

    @property
    def fleet(self) -> Fleet:
        return self.timeline.fleet

    @property
    def bodies(self) -> Bodies:
        return self.timeline.bodies

    @property
    def time(self) -> float:
        return self.bodies.time

    @property
    def primary(self) -> int:
        return piloting.primary_of(self.fleet, 0)

    @property
    def landed(self) -> bool:
        return bool(self.fleet.table["landed"][0])

    def rail(self, subject: int, centre: int) -> Rail:
        """The motion of a body or THE_SHIP about a body."""
        bodies, time, gm = self.bodies, self.time, self.bodies.get(centre, "gm")
        if subject == THE_SHIP:
            motion = self.fleet.motion(0, time)
        else:
            motion, gm = bodies.motion(subject, time), gm + bodies.get(subject, "gm")
        return Rail(gm, *rounded(added(motion, -bodies.motion(centre, time))))

    def _bodies_work(self, seconds: float) -> float:
        count = self.bodies.count
        return seconds / self.bodies.scale * (6.0 + count * count / 25.0)

    def at(self, time: float, plans: Iterable[Plan] = ()) -> Rehearsal:
        """A later moment, after any burns that are due by then, and with these added."""
        seconds, primary, plans = time - self.time, self.primary, tuple(plans)
        work = self._bodies_work(seconds)
        if not (plans or self.landed or primary == NOBODY):
            work += _WORK_AN_ORBIT * seconds / period_of(self.rail(THE_SHIP, primary))
        self.allowance.spend(work)
        later = Rehearsal(self.fleet, 0, self.allowance)
        if plans:
            piloting.replan(later.fleet, 0, plans)
        while later.timeline.work_toward(time, frozenset(), 0.01) is not None:
            pass
        return later

    def moved(self, body: int, position: Vec, velocity: Vec) -> Rehearsal:
        """The same moment, with the ship put somewhere else about a body."""
        other = Rehearsal(self.fleet, 0, self.allowance)
        other.fleet.cut(self.time, 0)
        other.fleet.offset(0)[:] = motion_of(position, velocity)
        other.fleet.table["anchor"] = body
        return other

    def trial(self, end: float, plans: Iterable[Plan]) -> Trial:
        """The flight up to a time, with these burns."""
        self.allowance.spend(_WORK_A_TRIAL + self._bodies_work(end - self.time))
        try:
            flown = forecast(self.fleet, end - self.time, 0, None, tuple(plans))
        except ValueError as error:
            raise TooLong from error
        self.allowance.spend(len(flown.segments))
        return Trial(flown)


class Trial:
    """A flight, as far as its first impact."""

    __slots__ = ("end", "flown", "hit")

    def __init__(self, flown: Forecast) -> None:
        self.flown, self.end = flown, flown.end
        self.hit = NOBODY  # A body's serial number.
        for event in flown.happenings:
            if event.kind == "impact":
                # At the impact itself the ship has already stopped.
                self.end = max(flown.start, event.time - 4.0 * math.ulp(event.time))
                self.hit = event.other
                break

    def state(self, body: int, time: float) -> tuple[Vec, Vec]:
        position, velocity = (
            Vec(*landmarks.read(self.flown, THE_SHIP, body, part, np.array([time]))[0].tolist())
            for part in (POSITION, VELOCITY)
        )
        return position, velocity

    def distances(self, body: int, start: float) -> tuple[Floats, Floats]:
        """Times from `start` on that are close enough to miss nothing, and the distance at each."""
        times = landmarks.probes(self.flown, start, self.end, 3)
        return times, landmarks.lengths(landmarks.read(self.flown, THE_SHIP, body, POSITION, times))

    def apsides(self, body: int, start: float, *, least: bool) -> list[float]:
        """When the distance from a body is least, or else greatest, from `start` on."""

        def relative(part: int, times: Floats) -> Floats2D:
            return landmarks.read(self.flown, THE_SHIP, body, part, times)

        if start >= self.end:
            return []
        probes = landmarks.probes(self.flown, start, self.end, 3)
        times, rising = landmarks.turning_points(relative, probes)
        return list(times[rising == least].tolist())
