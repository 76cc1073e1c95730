"""What `Ship.transfer` and `Ship.circularize` do: the checks, and the stops on the way."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gravitate.core import checks
from gravitate.core.vectors import Z_AXIS, length
from gravitate.orbits import Orbit
from gravitate.orbits.routes import half_period, north_of
from gravitate.system.layout import NOBODY
from gravitate.system.paths.sampling import THE_SHIP
from gravitate.system.ships import burns
from gravitate.system.ships.burn import revised
from gravitate.system.ships.burns import Plan
from gravitate.system.transfers.aiming import Goal, cost_of
from gravitate.system.transfers.itinerary import lineage, onward
from gravitate.system.transfers.parking import orbit_burn
from gravitate.system.transfers.rehearsal import Allowance, Rehearsal, TooLong, period_of

if TYPE_CHECKING:
    from gravitate.system.bodies.body import Body
    from gravitate.system.ships.ship import Ship

_USUAL_ALTITUDE = 0.2  # Of the radius.
_STRONG_TIDE = 0.3  # Past this share of a sphere of influence, only backward orbits last.


@contextlib.contextmanager
def _in_reason(ship: Ship, task: str) -> Iterator[None]:
    try:
        yield
    except TooLong:
        raise ValueError(
            f"{ship._label()} cannot {task}: that lies too many orbits ahead to plan, its own or "
            "the bodies'. Plan it nearer the time, or go by shorter stages."
        ) from None


def _flying_at(ship: Ship, time: float, task: str) -> Rehearsal:
    """The ship at a time, or an error if it is in no state to plan from."""
    if any(ship.thrust) and time > ship.system.time:
        raise ValueError(f"{ship._label()} cannot {task} under thrust. Set thrust = 0 first.")
    now = Rehearsal(ship._fleet(), ship._row(), Allowance()).at(time)
    if now.landed:
        ground = ship.system._body_at(now.primary)._label()
        if ship.landed:
            raise ValueError(f"{ship._label()} cannot {task} from the ground. Lift off first.")
        raise ValueError(
            f"{ship._label()} cannot {task}: it will have hit {ground} by time {time:g}. "
            "Change its burns first."
        )
    if now.primary == NOBODY:
        raise ValueError(f"{ship._label()} cannot {task}: no body has any mass to orbit.")
    return now


def _last_burn_ends(ship: Ship) -> float:
    return max([ship.system.time, *(plan.end for plan in ship._fleet().plans_of(ship._row()))])


def _delta_v_left(now: Rehearsal) -> float:
    ship = now.fleet.table[0]
    fuel = burns.fuel_at(ship, now.time)
    return burns.delta_v_left({"isp": ship["isp"], "dry_mass": ship["dry_mass"], "fuel": fuel})


def _require_fuel(ship: Ship, task: str, plans: list[Plan], left: float) -> None:
    if (needed := cost_of(plans)) > left:
        raise ValueError(
            f"{ship._label()} needs a delta-v of {needed:.6g} to {task}, and will have fuel for "
            f"{left:.6g}. Give it more fuel."
        )


def _next_apsis(ship: Ship, now: Rehearsal, body: int, kind: str, task: str) -> float:
    rail = now.rail(THE_SHIP, body)
    orbit = Orbit.from_state(*rail)
    wait = orbit.time_to_periapsis if kind == "periapsis" else orbit.time_to_apoapsis
    if not 0.0 <= wait < math.inf:
        raise ValueError(
            f"{ship._label()} is leaving {ship.system._body_at(body)._label()}, and has no {kind} "
            "ahead. Pass a time as at=, or leave it out to burn now."
        )
    distance = length(rail.position)
    turn = min(period_of(rail), 4.0 * wait + 2.0 * half_period(rail.gm, distance, distance))
    if wait < 1e-9 * turn or period_of(rail) - wait < 1e-9 * turn:
        return now.time
    trial = now.trial(now.time + wait + 0.6 * turn, ())
    times = trial.apsides(body, now.time, least=kind == "periapsis")
    return times[0] if times else now.time + wait


def circularizing(ship: Ship, at: Any, around: Body | str | None) -> Plan:
    """The burn for `Ship.circularize`."""
    system, task = ship.system, "circularize"
    named = None if around is None else system._body("around", around)
    with _in_reason(ship, task):
        if isinstance(at, str):
            checks.choice("at", at, ("apoapsis", "periapsis"))
            now = _flying_at(ship, _last_burn_ends(ship), task)
            body = now.primary if named is None else named._row()
            _require_mass(ship, now, body)
            time = _next_apsis(ship, now, body, at, task)
            now = _flying_at(ship, time, task)
        else:
            time = system.time if at is None else revised(system, Plan(0.0), at=at).at
            now = _flying_at(ship, time, task)
            body = now.primary if named is None else named._row()
    _require_mass(ship, now, body)
    if any(plan.lit for plan in now.fleet.plans_of(0)):
        raise ValueError(
            f"{ship._label()} cannot {task} at time {time:g}, in the middle of another burn. "
            "Pass a later time as at=."
        )
    plan = orbit_burn(now, body)
    _require_fuel(ship, task, [plan], _delta_v_left(now))
    return plan


def _require_mass(ship: Ship, now: Rehearsal, body: int) -> None:
    if not now.bodies.get(body, "gm"):
        raise ValueError(
            f"{ship.system._body_at(body)._label()} has no mass by time {now.time:g}, so nothing "
            "can orbit it. Choose another body."
        )


def _final_goal(now: Rehearsal, target: Body, altitude: float | None) -> Goal:
    body = target._row()
    ground, sphere = now.bodies.get(body, "radius"), float(now.bodies.spheres().radii[body])
    if sphere <= ground:
        raise ValueError(
            f"Nothing can orbit {target._label()}: its sphere of influence, {sphere:.6g}, is "
            f"within its radius, {ground:.6g}. Choose another body."
        )
    if altitude is None:
        altitude = min(_USUAL_ALTITUDE * ground, 0.25 * (sphere - ground)) or 0.05 * sphere
        if altitude == math.inf:
            raise ValueError(f"{target._label()} has no radius to go by. Pass altitude=.")
    if ground + altitude >= sphere:
        raise ValueError(
            f"altitude={altitude:g} is outside the sphere of influence of {target._label()}, which "
            f"ends at an altitude of {sphere - ground:.6g}. Pass a lower one."
        )
    line = lineage(now, body)
    north = north_of(*now.rail(body, line[1])[1:]) if len(line) > 1 else Z_AXIS
    if ground + altitude > _STRONG_TIDE * sphere:
        return Goal(body, ground + altitude, -north, 1.0)
    return Goal(body, ground + altitude, north, 0.01)


def transferring(ship: Ship, to: Body | str, altitude: float | None) -> list[Plan]:
    """The burns for `Ship.transfer`."""
    target = ship.system._body("to", to)
    task = f"transfer to {target._label()}"
    if altitude is not None:
        altitude = checks.positive("altitude", altitude)
    if any(ship.thrust):
        raise ValueError(f"{ship._label()} cannot {task} under thrust. Set thrust = 0 first.")
    start = _last_burn_ends(ship)
    with _in_reason(ship, task):
        # Two burns at one instant would not round as they do in a trial, which flies them apart.
        now = _flying_at(ship, start + 1e-12 * max(start, 1.0) if ship.burns else start, task)
        _require_mass(ship, now, target._row())
        goal, left = _final_goal(now, target, altitude), _delta_v_left(now)
        now.fleet.table["isp"] = 0.0  # Trials need no fuel, so that the error can tell how much.
        legs = len(lineage(now, now.primary)) + len(lineage(now, goal.body))
        plans = onward(now, goal, legs, flat=ship.system.dimensions == 2)
    if plans is None:
        raise ValueError(
            f"{ship._label()} found no way into a lasting orbit about {target._label()} at "
            f"altitude={goal.radius - target.radius:g}. Try another altitude, or start from "
            "a steadier orbit: circularize() makes one."
        )
    _require_fuel(ship, task, plans, left)
    return plans
