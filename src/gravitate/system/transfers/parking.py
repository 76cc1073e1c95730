"""The burn that puts a ship into orbit where it is."""

from __future__ import annotations

import math

from gravitate.core.vectors import cross, dot, length, unit
from gravitate.orbits.routes import half_period
from gravitate.system.burns import Plan, orbital_axes
from gravitate.system.layout import NOBODY
from gravitate.system.sampling import THE_SHIP
from gravitate.system.transfers.aiming import Goal
from gravitate.system.transfers.rehearsal import Rehearsal

_TURNS_CHECKED = 8
_STEADY, _MOST_WANDER = 0.03, 0.35  # Shares of the orbit's radius.


def orbit_burn(now: Rehearsal, body: int, apoapsis: float = 0.0, haste: float = 1.0) -> Plan:
    """The burn onto a circle or up to an apoapsis, in the same plane, with its speed scaled."""
    gm, position, velocity = now.rail(THE_SHIP, body)
    prograde, normal, radial = orbital_axes(position, velocity)
    near = length(position)
    far = max(near, apoapsis)
    speed = haste * math.sqrt(2.0 * gm * far / (near * (near + far)))
    change = unit(cross(normal, position)) * speed - velocity
    serial = now.bodies.get(body, "serial")
    return Plan(now.time, dot(change, prograde), 0.0, dot(change, radial), relative_to=serial)


def capture(now: Rehearsal, goal: Goal) -> Plan | None:
    """The burn into an orbit that lasts, or None.

    Where tides are strong, the speed that keeps the height best is not that of Kepler's circle.
    """
    if goal.apoapsis:
        return orbit_burn(now, goal.body, goal.apoapsis)
    turn = 2.0 * half_period(now.bodies.get(goal.body, "gm"), goal.radius, goal.radius)
    # An orbit that is slow beside the bodies' own steps is checked for less long.
    seconds = min(_TURNS_CHECKED * turn, 500.0 * now.bodies.scale)

    def wander(haste: float) -> float:
        trial = now.trial(now.time + seconds, [orbit_burn(now, goal.body, 0.0, haste)])
        if trial.hit != NOBODY:
            return math.inf
        return float(abs(trial.distances(goal.body, now.time)[1] / goal.radius - 1.0).max())

    least, haste = wander(1.0), 1.0
    if least > _STEADY:
        for step in (0.04, 0.01):
            others = [haste + step * count for count in (-3, -2, -1, 1, 2, 3)]
            least, haste = min((least, haste), *((wander(other), other) for other in others))
    return orbit_burn(now, goal.body, 0.0, haste) if least < _MOST_WANDER else None
