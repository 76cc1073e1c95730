"""What a column's heading means: "Semi-major axis (AU)" is `a`, in astronomical units."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from gravitate.files import units
from gravitate.files.units import Dimension

# Each key, its dimension (None for text), and its other names as `folded` leaves them.
_KEYS: dict[str, tuple[Dimension | None, str]] = {
    "name": (None, "body bodyname planet planetname object objectname targetname fullname"),
    "around": (None, "parent primary orbits center centre centralbody parentbody"),
    "mass": (units.MASS, ""),
    "gm": (units.GM, "mu gravitationalparameter standardgravitationalparameter"),
    "g": (units.ACCELERATION, "gravity surfacegravity"),
    "radius": (units.LENGTH, "meanradius equatorialradius"),
    "diameter": (units.LENGTH, "meandiameter equatorialdiameter"),
    "spin": (units.SPIN, "rotationrate"),
    "rotation_period": (units.TIME, "siderealrotationperiod rotper"),
    **{axis: (units.LENGTH, f"pos{axis} position{axis} {axis}position") for axis in "xyz"},
    **{f"v{axis}": (units.SPEED, f"vel{axis} velocity{axis} {axis}velocity") for axis in "xyz"},
    "a": (units.LENGTH, "semimajoraxis sma distance meandistance distancefromsun orbitalradius"),
    "e": (units.NUMBER, "ec ecc eccentricity orbitaleccentricity"),
    "periapsis": (units.LENGTH, "qr perihelion perigee pericenter pericentre periheliondistance"),
    "apoapsis": (units.LENGTH, "ad aphelion apogee apocenter apocentre apheliondistance"),
    "altitude": (units.LENGTH, ""),
    "period": (units.TIME, "orbitalperiod orbitperiod siderealorbitperiod"),
    "inclination": (units.ANGLE, "i in inc incl orbitalinclination"),
    "node": (units.ANGLE, "om raan lan ascendingnode longitudeascendingnode"),
    "argument": (units.ANGLE, "w argp argumentperiapsis argumentperihelion argumentperigee"),
    "periapsis_longitude": (units.ANGLE, "longitudeperiapsis longitudeperihelion varpi"),
    "mean_anomaly": (units.ANGLE, "ma"),
    "true_anomaly": (units.ANGLE, "ta nu"),
    "mean_longitude": (units.ANGLE, ""),
}
DIMENSIONS = {key: dimension for key, (dimension, _) in _KEYS.items()}
_MEANINGS = {
    name: key
    for key, (_, others) in _KEYS.items()
    for name in (key.replace("_", ""), *others.split())
}
# Symbols that mean one thing in lower case, and another with a capital.
_SYMBOLS: dict[str, tuple[str, ...]] = {
    "m": ("mass", "mean_anomaly"),
    "q": ("periapsis", "apoapsis"),
    "omega": ("argument", "node"),
    "ω": ("argument", "node"),
}
_MOST_WORDS = 5  # As in "longitude of the ascending node".


class Heading(NamedTuple):
    text: str
    name: str
    """The text without its unit."""
    unit: str


def folded(name: str) -> str:
    """Only the letters and digits, in lower case, without "of" and "the"."""
    return "".join(word for word in re.split(r"[\W_]+", name.lower()) if word not in ("of", "the"))


def meanings(name: str) -> tuple[str, ...]:
    """The keys that a name may stand for."""
    plain = folded(name)
    return (_MEANINGS[plain],) if plain in _MEANINGS else _SYMBOLS.get(plain, ())


def heading(text: str) -> Heading:
    """Splits "radius (km)", "radius [km]", "radius in km", "radius/km" or "vx_km_s"."""
    if len(text) > 120 or meanings(text) and "(" not in text:
        return Heading(text, text, "")
    if bracketed := re.fullmatch(r"(.+?) ?[(\[](.*)[)\]]", text):
        return Heading(text, bracketed[1], bracketed[2].strip())
    for gap in itertools.islice(re.finditer(" in |, ?| ?/ ?|[_ ]", text, re.I), _MOST_WORDS):
        name, rest = text[: gap.start()], text[gap.end() :]
        for key in meanings(name):
            for unit in (rest, re.sub("(?i)_per_|_", "/", rest)):
                if _measures(unit, key):
                    return Heading(text, name, unit)
    return Heading(text, text, "")


def _measures(unit: str, key: str) -> bool:
    dimension = DIMENSIONS[key]
    with contextlib.suppress(ValueError):
        return bool(unit and dimension and units.unit(unit, dimension))
    return False


def keys_of(headings: Sequence[Heading]) -> list[str | None]:
    """Each column's key, or None for one that means nothing here."""
    names = [each.name for each in headings if meanings(each.name)]
    found: dict[str, str] = {}
    keys = [_key(each, names) for each in headings]
    for key, each in zip(keys, headings, strict=True):
        if key in found:
            raise ValueError(
                f'The columns "{found[key]}" and "{each.text}" both give {key}. '
                "Rename or remove one."
            )
        if key:
            found[key] = each.text
    return keys


def _key(column: Heading, names: Sequence[str]) -> str | None:
    options = meanings(column.name)
    if len(options) < 2:
        return options[0] if options else None
    taken = {meanings(name) for name in names}
    left = [key for key in options if (key,) not in taken]
    fitting = [key for key in options if _measures(column.unit, key)]
    if len(fitting) == 1 or len(left) == 1:
        return fitting[0] if len(fitting) == 1 else left[0]
    # A capital counts only in a header that has not been put all in one case.
    if column.name.islower() or any(name.islower() for name in names):
        return options[not column.name.islower()]
    raise ValueError(
        f'The column "{column.text}" could be {options[0]} or {options[1]}. Give it that name.'
    )
