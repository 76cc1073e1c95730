"""Strings legs together, for a target that is further than a sibling of the ship's primary."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator

from gravitate.core.exact import atan2
from gravitate.core.vectors import cross, dot, length, unit
from gravitate.orbits.routes import half_period, north_of
from gravitate.system.layout import NOBODY
from gravitate.system.paths.sampling import THE_SHIP
from gravitate.system.ships.burns import Plan
from gravitate.system.transfers.aiming import Goal, cost_of
from gravitate.system.transfers.legs import Search
from gravitate.system.transfers.rehearsal import Rehearsal, TooLong, period_of


def lineage(now: Rehearsal, body: int) -> list[int]:
    """A body, its primary, and so on up to the heaviest."""
    primaries, line = now.bodies.spheres().primaries.tolist(), [body]
    while primaries[line[-1]] != NOBODY:
        line.append(primaries[line[-1]])
    return line


def _low_orbit(now: Rehearsal, body: int, moon: int) -> Goal:
    _, position, velocity = now.rail(moon, body)
    radius = max(1.5 * now.bodies.get(body, "radius"), 0.02 * length(position))
    return Goal(body, radius, north_of(position, velocity), 0.05)


def _stopovers(now: Rehearsal, body: int, moon: int, *, inward: bool) -> Iterator[Goal]:
    """Orbits about a body in which to wait, on the way to or from its moon, cheapest first."""
    low, distance = _low_orbit(now, body, moon), length(now.rail(moon, body).position)
    if inward:  # Braking is cheap low down, and turning toward the moon is cheap far out.
        sphere = float(now.bodies.spheres().radii[body])
        yield low._replace(apoapsis=min(0.4 * sphere, 10.0 * distance))
    yield low._replace(radius=max(low.radius, 0.4 * distance))


def _dive(now: Rehearsal, planet: int, goal: Goal, legs: int, flat: bool) -> list[Plan] | None:
    """Fall from a moon and leave at the lowest point, where a burn gives the most energy.

    A ship in a low orbit shows where and when that point should be. The moon is then opposite.
    """
    moon, gm = now.primary, now.bodies.get(planet, "gm")
    low, rail = _low_orbit(now, planet, moon), now.rail(moon, planet)
    up, month = unit(rail.position), period_of(rail)
    scout = now.moved(planet, up * low.radius, cross(low.north, up) * math.sqrt(gm / low.radius))
    turn = period_of(now.rail(THE_SHIP, moon))
    if not (turn < month < math.inf and (scouted := onward(scout, goal, legs, flat=flat))):
        return None
    leaving, fall = scouted[0].at, half_period(gm, low.radius, length(rail.position))
    opposite = -scout.at(leaving).rail(THE_SHIP, planet).position
    near = max(now.time, leaving - fall - 0.5 * month)
    place = now.at(near).rail(moon, planet).position
    angle = atan2(dot(cross(place, opposite), low.north), dot(place, opposite)) % math.tau
    ready = now.at(max(near, near + month * angle / math.tau - 0.6 * turn))
    if ready.landed or ready.primary != moon:
        return None
    passing = low._replace(apoapsis=length(rail.position))
    if not (leg := Search(ready, planet, passing, 1.2 * turn, flat=flat).run()):
        return None
    start, end = leg.plans[0].at, leg.plans[-1].at
    falling = ready.at(end - 0.1 * (end - start), leg.plans[:-1])
    rest = onward(falling, goal, legs, 0.2 * (end - start), flat=flat)
    return leg.plans[:-1] + rest if rest else None


def _by_stopover(
    now: Rehearsal, centre: int, stop: Goal, goal: Goal, legs: int, longest: float, flat: bool
) -> list[Plan] | None:
    if not (leg := Search(now, centre, stop, longest, flat=flat).run()):
        return None
    parked = leg.arrived.at(math.nextafter(leg.arrived.time, math.inf), leg.plans[-1:])
    rest = onward(parked, goal, legs, flat=flat)
    return leg.plans + rest if rest else None


def onward(
    now: Rehearsal, goal: Goal, legs: int, longest: float = math.inf, *, flat: bool
) -> list[Plan] | None:
    """The burns to the goal, in at most so many legs. The first waits at most `longest`."""
    if not legs or now.landed or not now.bodies.get(goal.body, "gm"):
        return None
    own, theirs = lineage(now, now.primary), lineage(now, goal.body)
    centre = next(body for body in own if body in theirs)
    up, down = own.index(centre), theirs.index(centre)
    if up <= 1 and down <= 1:
        leg = Search(now, centre, goal, longest, flat=flat).run()
        return leg.plans if leg else None
    if up <= 1:
        stops = _stopovers(now, theirs[down - 1], theirs[down - 2], inward=True)
        ways = (_by_stopover(now, centre, stop, goal, legs - 1, longest, flat) for stop in stops)
        return next(filter(None, ways), None)
    (stop,) = _stopovers(now, own[1], own[0], inward=False)
    found = [_by_stopover(now, own[1], stop, goal, legs - 1, longest, flat)]
    with contextlib.suppress(TooLong):
        found.append(_dive(now, own[1], goal, legs - 1, flat))
    flown = [plans for plans in found if plans]
    return min(flown, key=cost_of) if flown else None
