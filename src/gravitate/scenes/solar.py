"""The real solar system: JPL's positions, and the IAU's sizes and turning."""

from __future__ import annotations

import bisect
import csv
import datetime as dt
import functools
import numbers
from importlib import resources
from typing import NamedTuple

from gravitate.core import checks
from gravitate.core.constants import DAY
from gravitate.core.exact import sin_cos_degrees
from gravitate.core.vectors import X_AXIS, Z_AXIS, Quat, Vec, compose, rotate, turn_about
from gravitate.system import System

J2000 = 2451545.0
"""The Julian date of 2000-01-01 12:00 TDB, at which the table holds."""

OBLIQUITY = 84381.448 / 3600.0
"""Degrees about +x from the ICRF equator to the J2000 ecliptic."""

_EPOCH = dt.datetime(2000, 1, 1, 12)
_FIRST, _LAST = dt.datetime(1000, 1, 1), dt.datetime(3000, 1, 1)

# Each leap second came just before one of these days. Until the first, TDB led UTC by 42.184 s.
_JANUARIES = (*range(1973, 1981), 1988, 1990, 1991, 1996, 1999, 2006, 2009, 2017)
_JULYS = (1972, 1981, 1982, 1983, 1985, 1992, 1993, 1994, 1997, 2012, 2015)
_LEAPS = sorted(
    dt.datetime(year, month, 1, tzinfo=dt.timezone.utc)
    for month, years in ((1, _JANUARIES), (7, _JULYS))
    for year in years
)


class _Globe(NamedTuple):
    """A body's size and turning, in degrees on the ICRF sky."""

    radius: float  # Metres, at the equator.
    ascension: tuple[float, float]  # Of its north pole at J2000, and the change in a century.
    declination: tuple[float, float]
    meridian: tuple[float, float]  # East of where its equator rises, and the change in a day.


# The IAU's values as NAIF gives them in pck00011.tpc.
_GLOBES = {
    "Sun": _Globe(695_700e3, (286.13, 0.0), (63.87, 0.0), (84.176, 14.1844)),
    "Mercury": _Globe(2440.53e3, (281.0103, -0.0328), (61.4155, -0.0049), (329.5988, 6.1385108)),
    "Venus": _Globe(6051.8e3, (272.76, 0.0), (67.16, 0.0), (160.20, -1.4813688)),
    "Earth": _Globe(6378.1366e3, (0.0, -0.641), (90.0, -0.557), (190.147, 360.9856235)),
    "Mars": _Globe(
        3396.19e3,
        (317.269202, -0.10927547),
        (54.432516, -0.05827105),
        (176.049863, 350.891982443297),
    ),
    "Jupiter": _Globe(71_492e3, (268.056595, -0.006499), (64.495303, 0.002413), (284.95, 870.536)),
    "Saturn": _Globe(60_268e3, (40.589, -0.036), (83.537, -0.004), (38.90, 810.7939024)),
    "Uranus": _Globe(25_559e3, (257.311, 0.0), (-15.175, 0.0), (203.81, -501.1600928)),
    "Neptune": _Globe(24_764e3, (299.36, 0.0), (43.46, 0.0), (249.978, 541.1397757)),
    "Moon": _Globe(1737.4e3, (269.9949, 0.0031), (66.5392, 0.0130), (38.3213, 13.17635815)),
}

# Their periodic terms of more than 0.015 degrees: a phase and its change in a century, then
# what its sine adds to the ascension, its cosine to the declination and its sine to the meridian.
_WOBBLES = {
    "Mars": (
        (79.398797, 0.5042615, 0.419057, 0.0, 0.0),
        (166.325722, 0.5042615, 0.0, 1.591274, 0.0),
        (95.391654, 0.5042615, 0.0, 0.0, 0.584542),
    ),
    "Neptune": ((357.85, 52.316, 0.70, -0.51, -0.48),),
    "Moon": (
        (125.045, -1935.5364525, -3.8787, 1.5419, 3.5610),
        (250.089, -3871.072905, -0.1204, 0.0239, 0.1208),
        (260.008, 475263.3328725, 0.0700, -0.0278, -0.0642),
        (176.625, 487269.629985, -0.0172, 0.0068, 0.0158),
        (357.529, 35999.0509575, 0.0, 0.0, 0.0252),
    ),
}


class _Start(NamedTuple):
    name: str
    gm: float
    position: Vec
    velocity: Vec


def solar_system(date: str | dt.date | float = J2000) -> System:
    """The Sun, the eight planets and the Moon, with `time` 0 on `date`.

    Units are SI. The origin is the barycentre, and the xy plane the J2000 ecliptic. Bodies have
    their real radii, poles and spins, so latitude and east longitude mean what they do on a map.

    `date` is ISO text such as "2024-06-01" or "1969-07-20T20:17Z", a `date` or `datetime`, or a
    Julian date, from the year 1000 to 3000. One with a time zone is civil time. Any other is TDB,
    the ephemeris's own time, which has led UTC by 69 s since 2017. The bodies get there under
    Newton's law from JPL's DE421 at the default date, 2000-01-01 12:00 TDB.
    """
    seconds = _seconds_from_j2000(date)
    system = System()
    for name, gm, position, velocity in _carried(seconds) if seconds else _table():
        globe = _GLOBES[name]
        rotation = _rotation(name, seconds / DAY)
        system.add_body(
            name,
            gm=gm,
            radius=globe.radius,
            position=position,
            velocity=velocity,
            rotation=rotation,
            spin=rotate(rotation, Z_AXIS) * (globe.meridian[1] / DAY),
        )
    return system


@functools.cache
def _table() -> tuple[_Start, ...]:
    lines = resources.files(__package__).joinpath("solar.csv").read_text("utf-8").splitlines()
    _, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    return tuple(
        _Start(name, float(gm), Vec(*map(float, state[:3])), Vec(*map(float, state[3:])))
        for name, gm, *state in rows
    )


def _carried(seconds: float) -> tuple[_Start, ...]:
    """The table at another time. To go back, the bodies run with their velocities reversed."""
    way = 1.0 if seconds > 0.0 else -1.0
    system = System()
    for name, gm, position, velocity in _table():
        system.add_body(name, gm=gm, position=position, velocity=velocity * way)
    system.advance(abs(seconds))
    states = zip(_table(), system.positions().tolist(), system.velocities().tolist(), strict=True)
    return tuple(
        _Start(old.name, old.gm, Vec(*at), Vec(*moving) * way) for old, at, moving in states
    )


def _rotation(name: str, days: float) -> Quat:
    """What takes a body's own axes (z north, x through longitude 0) to the ecliptic's."""
    globe, centuries = _GLOBES[name], days / 36525.0
    ascension = globe.ascension[0] + globe.ascension[1] * centuries
    declination = globe.declination[0] + globe.declination[1] * centuries
    meridian = globe.meridian[0] + globe.meridian[1] * days
    for phase, rate, in_ascension, in_declination, in_meridian in _WOBBLES.get(name, ()):
        sine, cosine = sin_cos_degrees(phase + rate * centuries)
        ascension += in_ascension * sine
        declination += in_declination * cosine
        meridian += in_meridian * sine
    turns = (
        turn_about(X_AXIS, -OBLIQUITY),
        turn_about(Z_AXIS, 90.0 + ascension),
        turn_about(X_AXIS, 90.0 - declination),
        turn_about(Z_AXIS, meridian),
    )
    return functools.reduce(compose, turns)


def _seconds_from_j2000(date: object) -> float:
    if isinstance(date, numbers.Real):
        seconds = (checks.number("date", date) - J2000) * DAY
        mend = " A number is a Julian date, such as 2460462.5."
    else:
        moment, mend = _moment(date), ""
        seconds = (moment.replace(tzinfo=None) - _EPOCH).total_seconds()
        if (offset := moment.utcoffset()) is not None:
            seconds += 42.184 + bisect.bisect(_LEAPS, moment) - offset.total_seconds()
    if not (_FIRST - _EPOCH).total_seconds() <= seconds <= (_LAST - _EPOCH).total_seconds():
        shown = date if isinstance(date, dt.date) else checks.shown(date)
        raise ValueError(f"date must be from {_FIRST.date()} to {_LAST.date()}, not {shown}.{mend}")
    return seconds


def _moment(date: object) -> dt.datetime:
    if isinstance(date, dt.datetime):
        return date
    if isinstance(date, dt.date):
        return dt.datetime(date.year, date.month, date.day)
    problem = (
        'date must be a day such as "2024-06-01" or "2024-06-01T18:30Z", a datetime or a Julian '
        f"date, not {checks.shown(date)}."
    )
    if not isinstance(date, str):
        raise TypeError(problem)
    try:
        return dt.datetime.fromisoformat(date.strip().replace("Z", "+00:00"))  # For Python 3.10.
    except ValueError:
        raise ValueError(problem) from None
