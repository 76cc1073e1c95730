"""What happens to one ship at one moment: landing, lift-off, a change of thrust, a burn.

These are rare, so they are plain Python, which a flight and its prediction share.
"""

from __future__ import annotations

from collections.abc import Iterator

from gravitate.core.vectors import X_AXIS, ZERO, Vec, dot, inverse, length, rotate, unit
from gravitate.system.bodies.block import Happening
from gravitate.system.layout import FLYING, IMPACT, NOBODY
from gravitate.system.motions import added, motion_of, rounded
from gravitate.system.ships import burns
from gravitate.system.ships.burns import Plan
from gravitate.system.ships.fleet import Fleet
from gravitate.system.ships.surfaces import surface_velocity


def _spin(fleet: Fleet, row: int) -> Vec:
    return Vec(*fleet.bodies.table["spin"][fleet.table["anchor"][row]].tolist())


def land(fleet: Fleet, row: int, time: float) -> None:
    """Seat a ship that has been cut on its anchor's surface, straight below or above it."""
    ship, bodies = fleet.table[row], fleet.bodies
    anchor = int(ship["anchor"])
    offset, _ = rounded(fleet.offset(row))
    height = bodies.get(anchor, "radius") or length(offset) or 1e-60
    seat = (unit(offset) if length(offset) else X_AXIS) * height
    fleet.offset(row)[:] = motion_of(rotate(inverse(bodies.rotation(anchor, time)), seat), ZERO)
    ship["landed"] = 1


def let_go(fleet: Fleet, row: int, time: float) -> None:
    """Set a landed ship that has been cut free, moving as the ground under it does."""
    ship = fleet.table[row]
    seat, _ = rounded(fleet.offset(row))
    offset = rotate(fleet.bodies.rotation(int(ship["anchor"]), time), seat)
    fleet.offset(row)[:] = motion_of(offset, surface_velocity(_spin(fleet, row), offset))
    ship["landed"] = 0


def _report(fleet: Fleet, row: int, time: float, kind: str, body: int, speed: float) -> Happening:
    other = NOBODY if body == NOBODY else fleet.bodies.get(body, "serial")
    position, _ = rounded(fleet.motion(row, time))
    return Happening(time, kind, int(fleet.table["serial"][row]), other, position, speed)


def pass_ending(fleet: Fleet, row: int) -> Happening:
    """Deal with the impact or lift-off at which a ship has halted."""
    ship = fleet.table[row]
    time, anchor, ending = float(ship["halted_at"]), int(ship["anchor"]), ship["ending"]
    ship["start"], ship["start_low"], ship["ending"] = time, 0.0, FLYING
    if ending != IMPACT:
        let_go(fleet, row, time)
        return _report(fleet, row, time, "liftoff", anchor, 0.0)
    offset, velocity = rounded(fleet.offset(row))
    speed = length(velocity - surface_velocity(_spin(fleet, row), offset))
    land(fleet, row, time)
    return _report(fleet, row, time, "impact", anchor, speed)


def settle(fleet: Fleet, row: int) -> None:
    """Cut a ship now and bring its fuel up to date, before a change to its engine."""
    ship, time = fleet.table[row], fleet.bodies.time
    fleet.cut(time, row)
    ship["fuel"], ship["fuel_time"] = burns.fuel_at(ship, time), time


def set_engine(fleet: Fleet, row: int, plans: tuple[Plan, ...]) -> None:
    """Have a settled ship's engine deliver its thrust and these burns, if it has fuel."""
    ship = fleet.table[row]
    push = Vec(*ship["thrust"].tolist())
    for plan in plans:
        push += plan.boost
    if burns.delta_v_left(ship) == 0.0:
        push, plans = ZERO, tuple(plan for plan in plans if not plan.lit)
    ship["push"] = push
    fleet.set_plans(row, plans)


def set_thrust(fleet: Fleet, row: int, thrust: Vec) -> None:
    if thrust != tuple(fleet.table["thrust"][row].tolist()):
        settle(fleet, row)
        fleet.table["thrust"][row] = thrust
        set_engine(fleet, row, fleet.plans_of(row))


def replan(fleet: Fleet, row: int, plans: tuple[Plan, ...]) -> None:
    """Give a ship other burns. Its flight so far is disturbed only if one that is lit changes."""
    plans = burns.in_order(plans)
    if [plan for plan in plans if plan.lit] == [plan for plan in fleet.plans_of(row) if plan.lit]:
        fleet.set_plans(row, plans)
    else:
        settle(fleet, row)
        set_engine(fleet, row, plans)


def primary_of(fleet: Fleet, row: int) -> int:
    """The row of the body that dominates a ship now, or NOBODY."""
    ship = fleet.table[row]
    if ship["landed"]:
        return int(ship["anchor"])
    return fleet.bodies.spheres().ruler_of(rounded(fleet.motion(row, fleet.bodies.time))[0])


def keep_appointment(fleet: Fleet, row: int) -> Iterator[Happening]:
    """Start and end the burns that are due now, and stop the engine if its tank is dry."""
    ship, bodies, time = fleet.table[row], fleet.bodies, fleet.bodies.time
    had_fuel = ship["fuel"] > 0.0
    settle(fleet, row)
    plans = []
    for plan in fleet.plans_of(row):
        if plan.next_time > time:
            plans.append(plan)
        elif not plan.lit:
            body = bodies.row_of(plan.relative_to)
            body = primary_of(fleet, row) if body == NOBODY else bodies.get(body, "host")
            relative = added(fleet.motion(row, time), -bodies.motion(body, time))
            change = plan.change(*rounded(relative))
            speed = min(length(change), burns.delta_v_left(ship))
            yield _report(fleet, row, time, "burn", body, speed)
            if plan.end > time:
                plans.append(plan._replace(lit=1, boost=change / (plan.end - time)))
            elif speed > 0.0:
                yield from _kick(fleet, row, change * (speed / length(change)), speed)
    set_engine(fleet, row, tuple(plans))
    if had_fuel and ship["fuel"] == 0.0:
        yield _report(fleet, row, time, "empty", NOBODY, 0.0)


def _kick(fleet: Fleet, row: int, change: Vec, speed: float) -> Iterator[Happening]:
    ship, time = fleet.table[row], fleet.bodies.time
    ship["fuel"] = burns.fuel_after(ship, speed)
    if ship["landed"]:
        anchor = int(ship["anchor"])
        up = rotate(fleet.bodies.rotation(anchor, time), rounded(fleet.offset(row))[0])
        if dot(change, up) < -1e-12 * speed * length(up):
            return  # The ground takes it.
        let_go(fleet, row, time)
        yield _report(fleet, row, time, "liftoff", anchor, speed)
    fleet.shift([row], motion_of(ZERO, change))
