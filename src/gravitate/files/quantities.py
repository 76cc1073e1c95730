"""Numbers with units, such as "1 AU" or "10y"."""

from __future__ import annotations

import re
from fractions import Fraction

from gravitate.core import checks
from gravitate.files.units import TIME, Dimension, unit

# The bounds on digits keep exact arithmetic quick.
DECIMAL = r"[-+]?(?:[0-9]{1,80}(?:\.[0-9]{0,80})?|\.[0-9]{1,80})(?:[eE][-+]?[0-9]{1,3})?"
_QUANTITY = re.compile(rf"({DECIMAL})(?: ?/ ?([1-9][0-9]{{0,20}}))?(?![0-9.,])(.*)", re.S)


def split(text: str) -> tuple[Fraction, str]:
    """The number and the unit, which may be empty. The number may be a ratio, as in "1/120 s"."""
    parts = _QUANTITY.fullmatch(text.strip().replace("−", "-"))
    if not parts:
        raise ValueError(f'{checks.shown(text)} is not a number and a unit, such as "1.5 km".')
    return Fraction(parts[1]) / int(parts[2] or 1), parts[3].strip()


def rounded(exact: Fraction) -> float:
    """The nearest float. Rounding only once makes "0.3 km" the same bits as 300."""
    if abs(exact) > checks.LARGEST:
        raise ValueError(f"The number is too large. The limit is {checks.LARGEST:g}.")
    return float(exact)


def quantity(text: str, dimension: Dimension, units_per_meter: float = 1.0) -> float:
    """A number with a unit, in game units, kilograms, seconds and degrees. A bare one is kept."""
    number, name = split(text)
    if name:
        number *= unit(name, dimension) * Fraction(units_per_meter) ** dimension.length
    return rounded(number)


def duration(name: str, text: str) -> float:
    """Seconds, from text such as "10y", "90 min" or "60". Errors name the argument `name`."""
    try:
        seconds = quantity(text, TIME)
    except ValueError as error:
        raise ValueError(
            f'{name} must be a time such as "60s" or "10y", ' f"not {checks.shown(text)}. {error}"
        ) from None
    return checks.non_negative(name, seconds)
