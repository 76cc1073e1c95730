"""Planned burns as plain data, their directions, and the rocket equation."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from gravitate.core.arrays import Row
from gravitate.core.constants import STANDARD_GRAVITY
from gravitate.core.exact import exp, log
from gravitate.core.vectors import X_AXIS, Z_AXIS, ZERO, Vec, cross, length, unit
from gravitate.system.layout import NOBODY


class Plan(NamedTuple):
    """One burn of one ship."""

    at: float
    prograde: float = 0.0
    normal: float = 0.0
    radial: float = 0.0
    delta_v: Vec = ZERO  # In the system's axes.
    duration: float = 0.0
    relative_to: int = NOBODY  # A body's serial number, or NOBODY for the one that dominates.
    serial: int = NOBODY
    boost: Vec = ZERO  # The acceleration of a lasting burn, once it is lit.
    lit: int = 0

    @property
    def end(self) -> float:
        return self.at + self.duration

    @property
    def next_time(self) -> float:
        return self.end if self.lit else self.at

    def change(self, position: Vec, velocity: Vec) -> Vec:
        """Its change of velocity, for a ship that moves so about the body that it refers to."""
        prograde, normal, radial = orbital_axes(position, velocity)
        return self.delta_v + prograde * self.prograde + normal * self.normal + radial * self.radial


class PlanRow(Row):
    """A `Plan` in a saved state."""

    ship: int
    at: float
    prograde: float
    normal: float
    radial: float
    delta_v: Vec
    duration: float
    relative_to: int
    serial: int
    boost: Vec
    lit: int


Plans = dict[int, tuple[Plan, ...]]
"""The burns of each ship that has some, by its serial number, in order of time."""


def in_order(plans: Iterable[Plan]) -> tuple[Plan, ...]:
    return tuple(sorted(plans, key=lambda plan: (plan.at, plan.serial)))


def as_table(plans: Plans) -> Any:
    return np.array(
        [(ship, *plan) for ship in sorted(plans) for plan in plans[ship]], PlanRow.dtype
    )


def from_table(table: Any) -> Plans:
    plans: Plans = {}
    for ship, *values in table.tolist():
        fields: Any = [Vec(*v.tolist()) if isinstance(v, np.ndarray) else v for v in values]
        plans[ship] = (*plans.get(ship, ()), Plan(*fields))
    return plans


def orbital_axes(position: Vec, velocity: Vec) -> tuple[Vec, Vec, Vec]:
    """Prograde, normal and radial (outward), at right angles. With no orbit, normal leans to z."""
    up, prograde = unit(position), unit(velocity)
    normal = cross(up, prograde)
    if length(normal) < 1e-12:
        line = prograde if any(prograde) else up if any(up) else X_AXIS
        side = cross(Z_AXIS, line)
        normal = cross(line, side) if any(side) else X_AXIS
        prograde = prograde if any(prograde) else cross(unit(normal), line)
    normal = unit(normal)
    return prograde, normal, cross(prograde, normal)


def delta_v_left(ship: Any) -> float:
    """What a ship's row had in its tank at its `fuel_time`, as a change of speed."""
    isp, dry = float(ship["isp"]), float(ship["dry_mass"])
    return isp * STANDARD_GRAVITY * log((dry + float(ship["fuel"])) / dry) if isp else math.inf


def fuel_after(ship: Any, delta_v: float) -> float:
    """The fuel that a ship's row would have after spending this much more."""
    isp, dry, fuel = float(ship["isp"]), float(ship["dry_mass"]), float(ship["fuel"])
    if not (isp and delta_v > 0.0):
        return fuel
    if delta_v >= delta_v_left(ship):
        return 0.0
    return max(0.0, (dry + fuel) * exp(-delta_v / (isp * STANDARD_GRAVITY)) - dry)


def _push(ship: Any) -> float:
    return length(Vec(*ship["push"].tolist()))


def dry_time(ship: Any) -> float:
    """When a ship's tank runs dry if its engine goes on as it is."""
    push = _push(ship) if ship["isp"] else 0.0
    return float(ship["fuel_time"]) + delta_v_left(ship) / push if push else math.inf


def fuel_at(ship: Any, time: float) -> float:
    if time >= dry_time(ship):
        return 0.0
    return fuel_after(ship, _push(ship) * (time - float(ship["fuel_time"])))
