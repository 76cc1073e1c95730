"""Puts the targets of Horizons tables into the solar system."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gravitate.core.constants import DAY
from gravitate.files.horizons.ephemeris import Ephemeris, Row
from gravitate.files.reading import located
from gravitate.scenes import solar_system
from gravitate.system import System

_PLANETS = ("Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune")
# The bodies whose barycentre each of Horizons' codes stands for. With none, it is the origin.
_BODIES: dict[str, tuple[str, ...]] = {
    **{f"{number}{own}": (name,) for number, name in enumerate(_PLANETS, 1) for own in ("", "99")},
    "0": (),
    "3": ("Earth", "Moon"),
    "10": ("Sun",),
    "301": ("Moon",),
}
_MOONS = {"Earth": ("Moon",)}


def read_horizons(files: Sequence[tuple[str, str]]) -> tuple[System, list[str]]:
    """One system from several files' names and texts, and notes on it."""
    tables: dict[str, tuple[str, Ephemeris, Row]] = {}
    for name, text in files:
        with located(name):
            table = Ephemeris(text)
            if table.target.name in tables:
                raise ValueError(
                    f'"{table.target.name}" is also in {tables[table.target.name][0]}.'
                )
            tables[table.target.name] = (name, table, next(table.rows()))
    ordered = sorted(tables.values(), key=lambda each: (each[2].julian_day, _rank(each[1])))
    first_day = ordered[0][2].julian_day
    with located(ordered[0][0]):
        system = solar_system(date=first_day)
    for name, table, row in ordered:
        with located(name):
            system.advance_to((row.julian_day - first_day) * DAY)
            _place(system, table, row)
    if not system.time:
        return system, []
    return system, [
        f"The files start on different dates, so the system has run {system.time / DAY:g} days, "
        f"to the start of {ordered[-1][0]}."
    ]


def _rank(table: Ephemeris) -> int:
    """Whatever a state is measured from must be in place first."""
    first = {"10": 0, "3": 1, "399": 2}
    return first.get(table.target.code, 3) if table.target.code in _BODIES else 4


def _place(system: System, table: Ephemeris, row: Row) -> None:
    target, centre = _BODIES.get(table.target.code), _BODIES.get(table.centre.code)
    if centre is not None:
        origin = _barycentre(system, centre)
    elif table.centre.name in system:
        origin = _state(system[table.centre.name])
    else:
        raise ValueError(
            f'It is measured from "{table.centre.name}", which is not in the solar system. Load '
            "a file for that with it, or ask Horizons for CENTER=500@10, the Sun."
        )
    state = origin + np.array([row.position, row.velocity])
    if target is None:
        system.add_ship(table.target.name, position=state[0], velocity=state[1])
    elif not target or centre and set(centre) <= set(target):
        raise ValueError(
            f'"{table.target.name}" cannot be placed from "{table.centre.name}". Ask Horizons '
            "for a body, measured from another."
        )
    else:
        _shift(system, target, centre or (), state - _barycentre(system, target))


def _shift(system: System, target: Sequence[str], centre: Sequence[str], change: Any) -> None:
    """Move the target and its moons, and leave the centre where it is."""
    moons = [moon for moon in _MOONS.get(target[0], ()) if moon not in centre]
    changes = dict.fromkeys([*target, *moons], change)
    if target[0] in centre:  # Earth or the Moon, from their barycentre: the other recoils.
        (other,) = set(centre) - set(target)
        changes[other] = change * -(system[target[0]].gm / system[other].gm)
    for name, each in changes.items():
        system[name].position, system[name].velocity = _state(system[name]) + each


def _state(thing: Any) -> Any:
    """Its position and velocity, as two rows."""
    return np.array([thing.position, thing.velocity])


def _barycentre(system: System, names: Sequence[str]) -> Any:
    bodies = [system[name] for name in names]
    total = math.fsum(body.gm for body in bodies)
    return sum((_state(body) * (body.gm / total) for body in bodies), np.zeros((2, 3)))
