"""Numbers as they are shown: few digits, and a unit that fits."""

from __future__ import annotations

from typing import Any

from gravitate import YEAR
from gravitate.view.measures import Unit, length_unit, speed_unit, time_unit

_LIGHT_YEAR = Unit(299_792_458.0 * YEAR, "ly")


def _shown(value: float, unit: Unit) -> str:
    """A steady count of decimals keeps a changing number from flickering."""
    number = value / unit.size
    if unit.name[:1].isdigit():  # "1,000 km" suits an axis, and not a sentence.
        return f"{float(f'{value / 1e3:.3g}'):,.0f} km"
    digits = f"{number:,.1f}" if abs(number) < 100.0 else f"{number:,.0f}"
    plain = abs(number) >= 1e7 or (0.0 < abs(number) < 0.5 and unit.name in ("", "AU"))
    return f"{f'{number:.2g}' if plain else digits} {unit.name}".rstrip()


def length(value: float, metre: float | None) -> str:
    stellar = metre == 1.0 and value > 0.5 * _LIGHT_YEAR.size
    return _shown(value, _LIGHT_YEAR if stellar else length_unit(value, metre))


def speed(value: float, metre: float | None) -> str:
    return _shown(value, speed_unit(value, metre))


def duration(seconds: float, metre: float | None) -> str:
    return _shown(seconds, time_unit(seconds, metre))


def name(thing: Any) -> str:
    return thing.name or type(thing).__name__
