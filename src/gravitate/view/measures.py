"""Picks units that keep numbers short."""

from __future__ import annotations

from typing import NamedTuple

from gravitate.core.constants import AU, DAY, YEAR


class Unit(NamedTuple):
    size: float
    """In the simulation's own numbers."""
    name: str

    def show(self, value: float, digits: int = 4) -> str:
        number = float(f"{value / self.size:.{digits}g}") + 0.0
        text = f"{number:,.10g}" if 1e-4 <= abs(number) < 1e7 else f"{number:g}"
        return f"{text} {self.name}".rstrip()

    def heading(self, quantity: str) -> str:
        """Such as "x (km)"."""
        return f"{quantity} ({self.name})" if self.name else quantity


PLAIN = Unit(1.0, "")
"""For a system with a G of its own, and for a world whose lengths are game units."""

# Each unit serves from the least value beside it.
_LENGTHS = [
    (0.05 * AU, Unit(AU, "AU")),
    (5e7, Unit(1e6, "1,000 km")),
    (1e4, Unit(1e3, "km")),
    (0.0, Unit(1.0, "m")),
]
_TIMES = [
    (YEAR, Unit(YEAR, "y")),
    (2.0 * DAY, Unit(DAY, "d")),
    (7200.0, Unit(3600.0, "h")),
    (600.0, Unit(60.0, "min")),
    (0.0, Unit(1.0, "s")),
]
_SPEEDS = [(1e3, Unit(1e3, "km/s")), (0.0, Unit(1.0, "m/s"))]


def _fitting(units: list[tuple[float, Unit]], value: float) -> Unit:
    return next(unit for least, unit in units if abs(value) >= least)


def length_unit(value: float, units_per_meter: float | None) -> Unit:
    if units_per_meter != 1.0:
        return Unit(1.0, "units") if units_per_meter else PLAIN
    return _fitting(_LENGTHS, value)


def speed_unit(value: float, units_per_meter: float | None) -> Unit:
    if units_per_meter != 1.0:
        return Unit(1.0, "units/s") if units_per_meter else PLAIN
    return _fitting(_SPEEDS, value)


def time_unit(value: float, units_per_meter: float | None) -> Unit:
    return _fitting(_TIMES, value) if units_per_meter else PLAIN


def counted(count: int, noun: str) -> str:
    """Such as "1 body" or "10,000 balls"."""
    plural = noun[:-1] + "ies" if noun.endswith("y") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"
