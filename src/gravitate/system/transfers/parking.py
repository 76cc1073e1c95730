"""The burn that puts a ship into orbit where it is."""

from __future__ import annotations

import math

from gravitate.core.vectors import Vec, cross, dot, length, unit
from gravitate.orbits.routes import half_period
from gravitate.system.layout import NOBODY
from gravitate.system.paths.sampling import THE_SHIP
from gravitate.system.ships.burns import Plan, orbital_axes
from gravitate.system.transfers.aiming import Goal
from gravitate.system.transfers.rehearsal import Rehearsal

_FEW_TURNS, _MANY_TURNS, _MOST_STEPS = 6, 64, 1000
_STEADY, _MOST_WANDER = 0.03, 0.35  # Shares of the orbit's radius.


def orbit_burn(now: Rehearsal, body: int, apoapsis: float = 0.0, north: Vec | None = None) -> Plan:
    """The burn onto a circle or up to an apoapsis, in its own plane or nearest another."""
    gm, position, velocity = now.rail(THE_SHIP, body)
    prograde, normal, radial = orbital_axes(position, velocity)
    near = length(position)
    far = max(near, apoapsis)
    speed = math.sqrt(2.0 * gm * far / (near * (near + far)))
    change = unit(cross(north or normal, position)) * speed - velocity
    serial = now.bodies.get(body, "serial")
    sideways = dot(change, normal) if north else 0.0
    return Plan(now.time, dot(change, prograde), sideways, dot(change, radial), relative_to=serial)


def capture(now: Rehearsal, goal: Goal) -> Plan | None:
    """The burn into an orbit that lasts, or None.

    Where tides are strong, the velocity that keeps the height best is not that of Kepler's circle.
    """
    if goal.apoapsis:
        return orbit_burn(now, goal.body, goal.apoapsis)
    turn = 2.0 * half_period(now.bodies.get(goal.body, "gm"), goal.radius, goal.radius)

    def wander(plan: Plan, turns: int) -> float:
        # An orbit that is slow beside the bodies' own steps is checked for less long.
        seconds = min(turns * turn, _MOST_STEPS * now.bodies.scale)
        trial = now.trial(now.time + seconds, [plan])
        if trial.hit != NOBODY:
            return math.inf
        return float(abs(trial.distances(goal.body, now.time)[1] / goal.radius - 1.0).max())

    def tuned(plan: Plan) -> Plan | None:
        least = wander(plan, _FEW_TURNS)
        if least < _STEADY:
            return plan
        for share in (0.08, 0.04, 0.04, 0.02, 0.01):
            step, last = share * math.tau * goal.radius / turn, plan
            for ahead, out in ((-step, 0.0), (step, 0.0), (0.0, -step), (0.0, step)):
                other = last._replace(prograde=last.prograde + ahead, radial=last.radial + out)
                if (found := wander(other, _FEW_TURNS)) < least:
                    plan, least = other, found
        return plan if wander(plan, _MANY_TURNS) < _MOST_WANDER else None

    # Tides stretch a tilted orbit, so one that does not last is turned toward the goal's plane.
    return tuned(orbit_burn(now, goal.body)) or tuned(orbit_burn(now, goal.body, 0.0, goal.north))
