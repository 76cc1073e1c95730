"""The size and dimension of a unit such as "km/s" or "1e24 kg".

Pint knows the names. Products and powers are worked out here, since Pint's own parser evaluates
whatever arithmetic it is given.
"""

from __future__ import annotations

import functools
import re
from fractions import Fraction
from typing import Any, NamedTuple

from gravitate.core import checks
from gravitate.core.constants import AU, DAY, STANDARD_GRAVITY, YEAR, G


class Dimension(NamedTuple):
    """Powers of the base quantities. An angle is one, so that "1 Hz" cannot pass for a spin."""

    length: int = 0
    mass: int = 0
    time: int = 0
    angle: int = 0


NUMBER = Dimension()
LENGTH = Dimension(length=1)
MASS = Dimension(mass=1)
TIME = Dimension(time=1)
ANGLE = Dimension(angle=1)
SPEED = Dimension(length=1, time=-1)
ACCELERATION = Dimension(length=1, time=-2)
SPIN = Dimension(angle=1, time=-1)
MOMENTUM = Dimension(length=1, mass=1, time=-1)
FORCE = Dimension(length=1, mass=1, time=-2)
GM = Dimension(length=3, time=-2)
NEWTONS_CONSTANT = Dimension(length=3, mass=-1, time=-2)

_DESCRIBED = {
    NUMBER: ("a plain number", ""),
    LENGTH: ("a length", "m, km or AU"),
    MASS: ("a mass", "kg, M_earth or M_sun"),
    TIME: ("a time", "s, min, h, d or y"),
    ANGLE: ("an angle", "deg or rad"),
    SPEED: ("a speed", "m/s or km/s"),
    ACCELERATION: ("an acceleration", "m/s^2 or g"),
    SPIN: ("a spin", "deg/s or rpm"),
    MOMENTUM: ("an impulse", "N s"),
    FORCE: ("a force", "N"),
    GM: ("a GM", "m^3/s^2 or km^3/s^2"),
    NEWTONS_CONSTANT: ("a constant of gravitation", "m^3/kg/s^2"),
}


class Unit(NamedTuple):
    size: Fraction
    """In metres, kilograms, seconds and degrees."""
    dimension: Dimension


def _units(names: str, size: float, dimension: Dimension) -> dict[str, Unit]:
    return dict.fromkeys(names.split(), Unit(Fraction(size), dimension))


# The units that the engine itself works in, and those that Pint lacks. GMs are DE440's, and the
# radii are the IAU's. Names are in lower case.
_OWN = {
    **_units("m", 1.0, LENGTH),
    **_units("au", AU, LENGTH),
    **_units("r_earth rearth earth_radius earth_radii", 6_378_136.6, LENGTH),
    **_units("r_jupiter r_jup rjup jupiter_radius jupiter_radii", 71_492e3, LENGTH),
    **_units("r_sun rsun solar_radius solar_radii", 695_700e3, LENGTH),
    **_units("kg", 1.0, MASS),
    **_units("m_earth mearth earth_mass earth_masses", 3.9860043550702266e14 / G, MASS),
    **_units("m_jupiter m_jup mjup jupiter_mass jupiter_masses", 1.266865319003704e17 / G, MASS),
    **_units("m_sun msun solar_mass solar_masses", 1.3271244004127942e20 / G, MASS),
    **_units("s", 1.0, TIME),
    **_units("d", DAY, TIME),
    **_units("y", YEAR, TIME),
    **_units("deg °", 1.0, ANGLE),
    **_units("rev", 360.0, ANGLE),
}
_USUAL = [
    *("m km cm mm ft mile AU pc ly R_earth R_sun kg tonne M_earth M_jupiter M_sun".split()),
    *("s ms min hour day week year deg rad rev rpm N".split()),
]
_PINT_ROOTS = ("meter", "gram", "second", "radian")
_MEGA = ("myr", "myrs", "ma", "mpc", "mly")  # Pint would take these for thousandths.
_LONGEST = 80

_SYMBOLS = str.maketrans(
    {"−": "-", "×": "x", "·": " ", "⋅": " ", "☉": "_sun", "⊙": "_sun", "⊕": "_earth"}
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SCALE = re.compile(r"(?:[x*] ?)?(?:10\^|1[eE])([-+]?[0-9]{1,2})(?![0-9.])")
_SCALE_WORDS = {"thousand": "1e3", "million": "1e6", "billion": "1e9"}
_FACTOR = re.compile(r" ?([*/]?) ?(?:([^\W\d]+|°)(?:\^?(-?[1-4]))?(?![\d.])|\(([^()]+)\))")


@functools.lru_cache(maxsize=256)
def unit(text: str, wanted: Dimension) -> Fraction:
    """The size of a unit in metres, kilograms, seconds and degrees. It must measure `wanted`."""
    size, dimension = parse(text, gravities=wanted == ACCELERATION)
    if dimension != wanted:
        kind, examples = _DESCRIBED[wanted]
        found = _DESCRIBED.get(dimension, ("something else",))[0]
        mend = f"Use a unit such as {examples}." if examples else "Leave the unit out."
        raise ValueError(f"The unit {text!r} is for {found}, but this is {kind}. {mend}")
    return size


def example(dimension: Dimension) -> str:
    """A usual unit, for messages."""
    return re.split(",| or ", _DESCRIBED[dimension][1])[0]


def parse(text: str, gravities: bool = False) -> Unit:
    """Any unit. With `gravities`, "g" is standard gravity instead of a gram."""
    if len(text) > _LONGEST:
        raise ValueError(f"{checks.shown(text)} is too long to be a unit.")
    plain = _plain(text)
    scale = _SCALE.match(plain)
    size, dimension = _product(plain[scale.end() if scale else 0 :], text, gravities)
    return Unit(size * Fraction(10) ** int(scale[1] if scale else 0), dimension)


def _plain(text: str) -> str:
    """One spelling for powers, products and names of several words."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text)
    text = " ".join(text.translate(_SYMBOLS).split())
    text = re.sub(r" ?(\*\*|\^) ?", "^", text).replace(" per ", "/")
    text = re.sub(r"(?i)\b(earth|solar|jupiter|light|astronomical)[ -](?=\w)", r"\1_", text)
    first, space, rest = text.partition(" ")
    return _SCALE_WORDS.get(first.lower(), first) + space + rest


def _product(factors: str, whole: str, gravities: bool) -> Unit:
    size, dimension, place = Fraction(1), NUMBER, 0
    while place < len(factors):
        factor = _FACTOR.match(factors, place)
        if not factor:
            raise ValueError(f'{whole!r} is not a unit. Write units like "km/s" or "m/s^2".')
        sign, name, exponent, group = factor.groups()
        part = _product(group, whole, gravities) if group else _named(name, gravities)
        power = int(exponent or 1) * (-1 if sign == "/" else 1)
        size *= part.size**power
        dimension = Dimension(
            *(a + power * b for a, b in zip(dimension, part.dimension, strict=True))
        )
        place = factor.end()
    return Unit(size, dimension)


def _named(name: str, gravities: bool) -> Unit:
    folded = name.lower()
    if gravities and folded == "g":
        return Unit(Fraction(STANDARD_GRAVITY), ACCELERATION)
    if name in ("MM", "MG", "MS") or folded in _MEGA and name[:2] != f"M{folded[1]}":
        raise ValueError(f'The unit "{name}" could be milli or mega. Write it in its proper case.')
    found = _OWN.get(folded) or _from_pint(name) or _from_pint(folded)
    if found is None:
        raise ValueError(f'The unit "{name}" is not known. {checks.suggestion(name, _USUAL)}')
    return found


def _from_pint(name: str) -> Unit | None:
    """A mechanical unit. Leaving out the rest lets "H" be an hour, and not a henry."""
    from pint import PintError
    from pint.util import to_units_container

    registry = _registry()
    try:
        size, roots = registry.get_root_units(registry.get_name(name))
    except PintError:
        return None
    powers: dict[str, Any] = dict(to_units_container(roots))
    if not powers or any(root not in _PINT_ROOTS or power % 1 for root, power in powers.items()):
        return None
    dimension = Dimension(*(int(powers.get(root, 0)) for root in _PINT_ROOTS))
    degree = registry.get_root_units("degree")[0]
    return Unit(
        Fraction(size) / Fraction(1000) ** dimension.mass / degree**dimension.angle, dimension
    )


@functools.cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)  # Exact, so that 2 rpm is 12 degrees a second.
