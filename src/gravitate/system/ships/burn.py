"""The `Burn` handle, and the checks on what a burn may be."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from gravitate.core import checks
from gravitate.core.clock import ROUNDING
from gravitate.core.handles import GONE, Handle
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import ZERO, length
from gravitate.system.layout import NOBODY
from gravitate.system.ships import piloting
from gravitate.system.ships.burns import Plan

if TYPE_CHECKING:
    from gravitate.system.bodies.body import Body
    from gravitate.system.ships.ship import Ship
    from gravitate.system.system import System


def revised(system: System, plan: Plan, **given: Any) -> Plan:
    """A plan with some of a user's values in it, checked."""
    values: dict[str, Any] = {}
    for name, value in given.items():
        if name == "delta_v":
            values[name] = ZERO if value is None else checks.vector(name, value, system.dimensions)
        elif name == "relative_to":
            values[name] = NOBODY if value is None else system._body(name, value)._serial
        elif name == "duration":
            values[name] = checks.non_negative(name, value)
        else:
            values[name] = checks.number(name, value)
    plan, now = plan._replace(**values), system.time
    if plan.at < now - ROUNDING * now:
        raise ValueError(
            f"at={plan.at!r} is in the past: the time is {now!r}. "
            "Times are absolute, so pass at=system.time + delay."
        )
    if any(plan.delta_v) and (plan.prograde or plan.normal or plan.radial):
        raise ValueError(
            "A burn cannot have both delta_v and prograde, normal or radial. Make one of them zero."
        )
    if plan.normal and system.dimensions == 2:
        raise ValueError(f"normal={plan.normal:g} would leave the plane of a 2D system. Drop it.")
    if plan.duration:
        checks.positive("duration", plan.duration)
    return plan._replace(at=max(plan.at, now))


def _editable(name: str, doc: str) -> Any:
    def read(burn: Burn) -> float:
        return getattr(burn._plan(), name)

    return property(read, lambda burn, value: burn._edit(**{name: value}), doc=doc)


class Burn(Handle):
    """A planned change of a ship's velocity. `Ship.burn` makes one.

    It can be edited until it starts, and cancelled until it ends. After that it is no longer
    `alive`, but can still be read.
    """

    __slots__ = ("_last", "_ship")
    _last: Plan
    _owner: System
    _ship: Ship

    @classmethod
    def _of(cls, ship: Ship, plan: Plan) -> Burn:
        burn = ship._roster.handle(cls, ship._owner, plan.serial)
        burn._ship, burn._last = ship, plan
        return burn

    def _row_or_gone(self) -> int:
        """Its place among its ship's burns, which changes as they are flown."""
        if self._ship._owner is not self._owner:  # It has moved to another system.
            return GONE
        self._owner._now()
        for index, plan in enumerate(self._owner._timeline.fleet.plans.get(self._ship._serial, ())):
            if plan.serial == self._serial:
                self._last = plan
                return index
        return GONE

    def _plan(self) -> Plan:
        self._row_or_gone()
        return self._last

    def _replace_with(self, *plans: Plan) -> None:
        row = self._ship._row()
        with self._owner._editing() as timeline:
            others = [plan for plan in timeline.fleet.plans_of(row) if plan.serial != self._serial]
            piloting.replan(timeline.fleet, row, (*others, *plans))

    def _edit(self, **given: Any) -> None:
        if not self.alive or self._last.lit:
            raise ValueError(
                "This burn has started, or has been cancelled, so it cannot change. Plan another."
            )
        plan = revised(self._owner, self._last, **given)
        self._replace_with(plan)
        self._last = plan

    def cancel(self) -> None:
        """Drop it, or stop it if it is under way. One that is over is left as it is."""
        if self.alive:
            self._replace_with()

    at = _editable("at", "When it starts, in seconds on the system's clock.")
    duration = _editable("duration", "Seconds that it lasts; 0 if it is instant.")
    prograde = _editable("prograde", "Metres a second along the ship's motion.")
    normal = _editable("normal", "Metres a second out of the orbit's plane, anticlockwise north.")
    radial = _editable("radial", "Metres a second outward, at right angles to the other two.")

    @property
    def delta_v(self) -> Vector:
        """Metres a second in the system's axes, if it was given so; otherwise zero."""
        return read_only(self._plan().delta_v[: self._owner.dimensions])

    @delta_v.setter
    def delta_v(self, value: checks.VectorLike) -> None:
        self._edit(delta_v=value)

    @property
    def relative_to(self) -> Body | None:
        """The body that prograde refers to, or None for whichever dominates when it starts."""
        row = self._owner._now().row_of(self._plan().relative_to)
        return None if row == NOBODY else self._owner._body_at(row)

    @relative_to.setter
    def relative_to(self, value: Body | str | None) -> None:
        self._edit(relative_to=value)

    @property
    def magnitude(self) -> float:
        """The whole change of velocity that it asks for, in metres a second."""
        plan = self._plan()
        return math.hypot(plan.prograde, plan.normal, plan.radial, length(plan.delta_v))

    @property
    def ship(self) -> Ship:
        """The ship that it belongs to."""
        return self._ship

    @property
    def burning(self) -> bool:
        """Whether it is under way."""
        return self.alive and bool(self._last.lit)

    def __repr__(self) -> str:
        return f"<Burn of {self.magnitude:g} at {self.at:g}{'' if self.alive else ', gone'}>"
