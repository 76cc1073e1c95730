"""Corrects burns against the real path, until that passes the target at the right height."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from gravitate.core.exact import sin_cos_degrees
from gravitate.core.vectors import Vec, cross, dot, length, unit
from gravitate.orbits.routes import far_velocity, periapsis_of
from gravitate.system.layout import NOBODY
from gravitate.system.paths.sampling import THE_SHIP
from gravitate.system.ships.burns import Plan, orbital_axes
from gravitate.system.transfers.rehearsal import Rehearsal

TOLERANCE = 1e-6
"""How far off the arrival may be, as a share of the orbit's radius."""
_ROUNDS = 14
_NUDGE = 1e-7  # Of the burns' size, for slopes.
_CIRCLE = tuple(sin_cos_degrees(5.0 * step) for step in range(72))

Numbers = list[float]


class Goal(NamedTuple):
    """An orbit to end in."""

    body: int
    radius: float
    north: Vec  # The normal that it should have,
    insistence: float  # and the share of the burns that a quarter turn toward that is worth.
    apoapsis: float = 0.0  # 0 for a circle.


class Pass(NamedTuple):
    """How a trial meets its target."""

    time: float
    high: float  # How far above the goal its apsis is, as a share of the goal's radius.
    sweep: Vec  # Its angular momentum, as a share of what would put the periapsis at the goal.
    heading: Vec  # The way that it comes in.
    clear: bool  # Whether it has hit nothing by then.


def cost_of(plans: list[Plan]) -> float:
    return math.fsum(length(Vec(plan.prograde, plan.normal, plan.radial)) for plan in plans)


def _inner(a: Numbers, b: Numbers) -> float:
    return math.fsum(x * y for x, y in zip(a, b, strict=True))


def _moved(numbers: Numbers, step: Numbers, share: float) -> Numbers:
    return [number + share * change for number, change in zip(numbers, step, strict=True)]


class Aim:
    """Newton's method on the parts of some burns, each time by the least change that would do.

    From afar it steers the angular momentum about the target, which unlike the distance changes
    smoothly through a head-on hit. Near the goal it steers the distance alone.
    """

    __slots__ = ("_arrival", "_delay", "_goal", "_parts", "_plans", "_speed", "_start", "_way")

    def __init__(
        self, start: Rehearsal, plans: list[Plan], arrival: float, goal: Goal, way: int, flat: bool
    ) -> None:
        """`way` is 0 to meet the target, or if that is the centre 1 to rise and -1 to sink."""
        self._start, self._plans, self._arrival, self._goal = start, plans, arrival, goal
        self._parts = ("prograde", "radial") if flat else ("prograde", "normal", "radial")
        gm, position, _ = start.rail(THE_SHIP, start.primary)
        pace = math.sqrt(gm / length(position))
        self._way, self._speed = way, max(cost_of(plans), 0.1 * pace)
        # Leaving later is free, so a radian of the orbit counts as a small part of the burns.
        radian = length(position) / pace
        movable = plans[0].at - start.time > 0.3 * radian
        self._delay = 4.0 * radian / self._speed if movable else 0.0

    def _planned(self, numbers: Numbers) -> list[Plan]:
        """The numbers are the parts of each burn, and last the delay of the first."""
        each = iter(numbers)
        parts: Any = ({part: next(each) for part in self._parts} for _ in self._plans)
        first, *rest = (plan._replace(**p) for plan, p in zip(self._plans, parts, strict=True))
        at = max(self._start.time, first.at + numbers[-1] * self._delay)
        return [first._replace(at=at), *rest]

    def _fly(self, numbers: Numbers) -> Pass | None:
        """None if the ship is lost before it comes near."""
        body, radius, bodies = self._goal.body, self._goal.radius, self._start.bodies
        gm, seconds = bodies.get(body, "gm"), self._arrival - self._plans[0].at
        plans = self._planned(numbers)
        trial = self._start.trial(self._arrival + 0.6 * seconds, plans)
        early = max(plans[0].at + 0.15 * seconds, plans[-1].at)
        if trial.end <= early or plans[0].at > plans[-1].at:
            return None
        times = trial.apsides(body, early, least=self._way <= 0)
        if trial.hit == bodies.get(body, "serial") and self._way <= 0:
            times.append(trial.end)
        if not self._way:
            times = times or [min(max(early, self._arrival), trial.end)]
            time = min(times, key=lambda time: length(trial.state(body, time)[0]))
        else:
            times = times or [min(self._arrival, trial.end)]
            time = min(times, key=lambda time: abs(time - self._arrival))
        position, velocity = trial.state(body, time)
        distance, clear = length(position), time < trial.end or trial.hit == NOBODY
        square = dot(velocity, velocity) - 2.0 * gm / distance + 2.0 * gm / radius
        sweep = cross(position, velocity) / (radius * math.sqrt(max(square, gm / radius)))
        apsis = distance if clear else periapsis_of(gm, position, velocity)
        heading = far_velocity(gm, position, velocity, -1.0)[0]
        return Pass(time, apsis / radius - 1.0, sweep, heading, clear)

    def _steer(self, now: Pass, slopes: list[Vec]) -> tuple[Numbers, Vec] | None:
        """The step to the best place on the ring of passes that would do, and that place."""
        _, across, along = orbital_axes(self._goal.north, now.heading)
        first, second = ([dot(slope, axis) for slope in slopes] for axis in (along, across))
        a, b, c = _inner(first, first), _inner(first, second), _inner(second, second)
        a, c = a + 1e-12 * (a + c), c + 1e-12 * (a + c)
        if not (area := a * c - b * b) > 0.0:
            return None
        options = []
        for sine, cosine in _CIRCLE:
            x, y = cosine - dot(now.sweep, along), sine - dot(now.sweep, across)
            u, v = (c * x - b * y) / area, (a * y - b * x) / area
            size = math.sqrt(max(0.0, u * x + v * y)) / self._speed
            options.append((size + self._goal.insistence * (1.0 - cosine), u, v, sine, cosine))
        _, u, v, sine, cosine = min(options)
        return _moved([u * x for x in first], second, v), along * cosine + across * sine

    def _close_in(self, numbers: Numbers, now: Pass, slopes: Numbers) -> tuple[Numbers, Pass]:
        """Follow the slope of the height by the secant rule, for as long as that helps."""
        steepness = _inner(slopes, slopes)
        if not steepness > 0.0:
            return numbers, now
        rate, reach = steepness, 0.3 * self._speed / math.sqrt(steepness)
        for _ in range(8):
            share = max(-reach, min(reach, -now.high / rate))
            tried = self._fly(moved := _moved(numbers, slopes, share))
            if tried is None or not abs(tried.high) < abs(now.high):
                reach = 0.3 * abs(share)
                continue
            numbers, now, rate = moved, tried, (tried.high - now.high) / share
            if abs(now.high) < TOLERANCE:
                break
        return numbers, now

    def corrected(self) -> tuple[list[Plan], float] | None:
        """The burns and the time of arrival, or None."""
        numbers = [getattr(plan, part) for plan in self._plans for part in self._parts] + [0.0]
        now, nudge, near = self._fly(numbers), _NUDGE * self._speed, bool(self._way)
        # Patched conics overdo the escape from a moon whose sphere is wide beside its orbit.
        for _ in range(0 if near else 5):
            tried = self._fly(moved := [0.95 * numbers[0], *numbers[1:]])
            if now is None or tried is None or now.high < max(3.0, tried.high):
                break
            numbers, now = moved, tried
        for _ in range(_ROUNDS):
            if now is None or (near and abs(now.high) < TOLERANCE):
                break
            # The clock's last digit is too coarse for the final approach.
            beside, free = [], len(numbers) - (near or not self._delay)
            for index in range(len(numbers)):
                moved = [x + nudge * (index == i) for i, x in enumerate(numbers)]
                nudged = self._fly(moved) if index < free else now
                if nudged is None:
                    return None
                beside.append(nudged)
            if near:
                before = now
                slopes = [(other.high - now.high) / nudge for other in beside]
                numbers, now = self._close_in(numbers, now, slopes)
                if now is before:
                    return None
                continue
            steered = self._steer(now, [(other.sweep - now.sweep) / nudge for other in beside])
            if steered is None:
                return None
            step, ring = steered
            share = min(1.0, 0.3 * self._speed / (math.sqrt(_inner(step, step)) or 1.0))
            for _ in range(6):
                tried = self._fly(moved := _moved(numbers, step, share))
                if tried is not None and _off(tried, ring) < max(_off(now, ring), 0.1):
                    break
                share *= 0.4
            else:
                return None
            numbers, now, near = moved, tried, _off(tried, ring) < 0.1 and abs(tried.high) < 0.5
        if now is None or not (now.clear and abs(now.high) < TOLERANCE):
            return None
        return self._planned(numbers), now.time


def _off(flown: Pass, ring: Vec) -> float:
    """How far a pass is from a place on the ring, which turns with the way that it comes in."""
    return length(flown.sweep - unit(ring - flown.heading * dot(ring, flown.heading)))
