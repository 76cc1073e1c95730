"""One leg of a transfer: to the ship's primary, or to a moon, the parent or a sibling of that."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gravitate.core.vectors import ZERO, length
from gravitate.orbits import windows
from gravitate.orbits.kepler import conic_through, scaled_time
from gravitate.orbits.routes import APSIS, BENT, DIRECT, Rail, Route, Trip, half_period
from gravitate.system.paths.sampling import THE_SHIP
from gravitate.system.ships.burns import Plan
from gravitate.system.transfers.aiming import Aim, Goal, cost_of
from gravitate.system.transfers.parking import capture
from gravitate.system.transfers.rehearsal import Rehearsal, TooLong, period_of

_NO_RAIL = Rail(0.0, ZERO, ZERO)
_SLOTS, _ATTEMPTS = 32, 24
_MOST_ORBITS = 60_000  # That a ship waits for its window.
_IMPATIENCE = 0.05  # The share of the cost that it is worth to leave at once, not last.
_THIRD_BURN = 1.01  # A route with one must be this much cheaper.
_NEAR_ENOUGH = 1.1  # A flight that costs this much of the best estimate ends the search.
_FAIR, _HASTE = 1.4, 6  # After one that costs this much, each attempt counts as so many.


class Leg(NamedTuple):
    cost: float
    plans: list[Plan]
    arrived: Rehearsal  # Before the last burn.


class Window(NamedTuple):
    score: float
    time: float
    kind: int
    cost: float


def _turn_time(rail: Rail) -> float:
    """Its period, or if that is long or infinite, a few of a circle's at its distance."""
    distance = length(rail.position)
    return min(period_of(rail), 2e4 * half_period(rail.gm, distance, distance))


def _time_left(rail: Rail, floor: float, sphere: float) -> float:
    """About how long a ship can wait, if it is bound for the ground or out of the sphere."""
    conic, _, anomaly = conic_through(*rail)
    to_periapsis = -scaled_time(conic, anomaly) / math.sqrt(rail.gm)
    stays = conic.inverse_a * (sphere + conic.periapsis) > 2.0
    if stays and conic.periapsis >= floor:
        return math.inf
    if stays:
        return to_periapsis if to_periapsis > 0.0 else to_periapsis + period_of(rail)
    distance = length(rail.position)
    onward = half_period(rail.gm, distance, distance) if conic.periapsis >= floor else 0.0
    return max(0.0, to_periapsis) + 0.1 * onward


class Search:
    """Tries the windows that patched conics promise, best first, until one can be flown."""

    __slots__ = ("_centre", "_flat", "_goal", "_home", "_longest", "_moments", "_scratch", "_start")

    def __init__(
        self, start: Rehearsal, centre: int, goal: Goal, longest: float, *, flat: bool
    ) -> None:
        self._start, self._centre, self._goal, self._flat = start, centre, goal, flat
        self._home, self._moments, self._longest = start.primary, [start], longest
        self._scratch = np.zeros(windows.SCRATCH_SHAPE)

    def _trip(self, now: Rehearsal) -> Trip:
        """The rails at a moment, with a wait that is long enough for every kind of window."""
        bodies, home, centre, target = now.bodies, self._home, self._centre, self._goal.body
        ship = now.rail(THE_SHIP, home)
        carrier = _NO_RAIL if home == centre else now.rail(home, centre)
        goal = _NO_RAIL if target == centre else now.rail(target, centre)
        own = _turn_time(ship)
        turns = [_turn_time(rail) for rail in (carrier if carrier.gm else ship, goal) if rail.gm]
        wait = max(turns)
        if len(turns) == 2:
            synodic = min(turns) / max(1.0 - min(turns) / wait, 0.1)
            # Windows differ with the season, so see a few if they come often.
            wait = max(synodic, min(turns[0], 3.0 * synodic) if carrier.gm else wait)
        floors = [1.02 * bodies.get(body, "radius") for body in (home, centre)]
        ground, sphere = bodies.get(home, "radius"), float(bodies.spheres().radii[home])
        wait = min(max(1.1 * wait, 2.0 * own), _MOST_ORBITS * own, _time_left(ship, ground, sphere))
        wait = min(wait, self._longest)
        lowest = max(ground, 0.999 * conic_through(*ship)[0].periapsis)
        return Trip(
            ship,
            carrier,
            goal,
            bodies.get(centre, "gm"),
            bodies.get(target, "gm"),
            min(floors[0], lowest),
            min(floors[1], self._goal.radius, lowest if home == centre else math.inf),
            self._goal.radius,
            wait,
            _IMPATIENCE / wait if wait else 0.0,
            0.0 if self._flat else 1.0,
        )

    def _best(self, trip: Trip, kind: int, earliest: float, span: float, rounds: int) -> Route:
        return windows.best_route.ready()(trip, kind, earliest, span, rounds, self._scratch)

    def _windows(self, trip: Trip, first: float, width: float, count: int) -> Iterator[Window]:
        """The best route of each kind in each of some slots of time."""
        span = min(width, _turn_time(trip.ship))
        for slot in range(count):
            for kind in (DIRECT, BENT) if trip.target.gm else (APSIS,):
                route = self._best(trip, kind, max(0.0, first + slot * width), span, 40)
                score = route.cost * (1.0 + trip.impatience * route.start)
                if score < math.inf:
                    score *= _THIRD_BURN if kind == BENT else 1.0
                    yield Window(score, route.start, kind, route.cost)

    def _moment(self, time: float) -> Rehearsal:
        """The coasting ship at a time, flown on from the latest moment that is known."""
        known = max((m for m in self._moments if m.time <= time), key=lambda moment: moment.time)
        self._moments.append(known.at(time))
        return self._moments[-1]

    def _fly(self, window: Window, lead: float) -> Leg | None:
        """Find a window again from the real orbits just before it, and correct its burns."""
        time = self._start.time + window.time
        now = self._moment(max(self._start.time, time - lead))
        if now.landed or now.primary != self._home or not now.bodies.get(self._goal.body, "gm"):
            return None
        trip = self._trip(now)
        trip = trip._replace(impatience=min(trip.impatience, 1e-3 / (lead or 1.0)))
        route = self._best(trip, window.kind, 0.0, min(2.0 * lead, trip.latest), 150)
        if route.cost == math.inf:
            return None
        burns = [(route.start, route.first, self._home), (route.bend, route.second, self._centre)]
        plans = [
            Plan(now.time + at, *burn, relative_to=now.bodies.get(body, "serial"))
            for at, burn, body in burns[: 2 if route.bend else 1]
        ]
        way = 0
        if window.kind == APSIS:
            subject = self._home if trip.home.gm else THE_SHIP
            carrier = now.at(plans[0].at).rail(subject, self._centre)
            way = 1 if self._goal.radius > length(carrier.position) else -1
        return self._completed(now, plans, now.time + route.end, way)

    def _completed(self, now: Rehearsal, plans: list[Plan], end: float, way: int) -> Leg | None:
        """Correct some burns, and add the one into orbit."""
        if (corrected := Aim(now, plans, end, self._goal, way, self._flat).corrected()) is None:
            return None
        plans, arrival = corrected
        arrived = now.at(arrival, plans)
        if arrived.primary != self._goal.body or (last := capture(arrived, self._goal)) is None:
            return None
        return Leg(cost_of([*plans, last]), [*plans, last], arrived)

    def _on_course(self, trip: Trip) -> Leg | None:
        """The leg for a ship that will meet its target within an orbit as it is."""
        now, target = self._start, self._goal.body
        distance = length(trip.target.position)
        seconds = 2.0 * half_period(trip.centre_gm, length(trip.ship.position), distance)
        trial = now.trial(now.time + min(seconds, period_of(trip.ship)), ())
        times, distances = trial.distances(target, now.time)
        nearest = int(distances.argmin())
        if nearest == 0 or distances[nearest] > 2.0 * now.bodies.spheres().radii[target]:
            return None
        nudge = Plan(now.time, relative_to=now.bodies.get(self._home, "serial"))
        return self._completed(now, [nudge], float(times[nearest]), 0)

    def run(self) -> Leg | None:
        """The leg, or None if no window could be flown."""
        trip = self._trip(self._start)
        width, turn = trip.latest / _SLOTS, _turn_time(trip.ship)
        found = sorted(self._windows(trip, 0.0, width, _SLOTS if width else 1))
        if found and width > 2.0 * turn:  # A slot was sampled for one orbit, so look between.
            found = sorted([*found, *self._windows(trip, found[0].time - width, width / 4.0, 8)])
        best = self._on_course(trip) if trip.target.gm and not trip.home.gm else None
        lead, tried, patience = min(0.5 * turn, 2.0 * width), list[Window](), _ATTEMPTS
        for window in found:
            if patience <= 0 or (best and best.cost < _NEAR_ENOUGH * window.cost):
                break
            if any(w.kind == window.kind and abs(w.time - window.time) <= lead for w in tried):
                continue
            tried.append(window)
            try:
                leg = self._fly(window, lead)
            except TooLong:
                if best is None:
                    raise
                break
            if leg and (best is None or leg.cost < best.cost):
                best = leg
            patience -= _HASTE if best and best.cost < _FAIR * window.cost else 1
        return best
