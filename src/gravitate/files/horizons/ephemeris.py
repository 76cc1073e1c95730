"""Reads the text that Horizons gives: who, about what, and the state in each row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from gravitate.core import checks
from gravitate.core.constants import AU, DAY
from gravitate.core.exact import sin_cos_degrees
from gravitate.core.vectors import Vec
from gravitate.files.quantities import DECIMAL
from gravitate.files.reading import located
from gravitate.orbits import Orbit
from gravitate.scenes.solar import OBLIQUITY

_UNITS = {"KM-S": (1000.0, 1.0), "KM-D": (1000.0, DAY), "AU-D": (AU, DAY)}
_VECTORS = ("X", "Y", "Z", "VX", "VY", "VZ")
_ELEMENTS = ("QR", "EC", "IN", "OM", "W", "TA")

_ASK = "Ask Horizons for"
_ASK_FOR_VECTORS = f"{_ASK} a Vector Table with state vectors (EPHEM_TYPE=VECTORS, VEC_TABLE=2)."
_START, _END = (re.compile(rf"^[ \t]*\$\${mark}", re.M) for mark in ("SOE", "EOE"))
_DATE_LINE = re.compile(r"^[ \t]*(\S+) *= *(?:A\.D\.|B\.C\.).*", re.M)


class Named(NamedTuple):
    name: str
    code: str
    """What Horizons puts in brackets: "399" for Earth, or a designation."""


class Row(NamedTuple):
    """A state relative to the centre, in SI units and the J2000 ecliptic."""

    julian_day: float
    position: Vec
    velocity: Vec


class Ephemeris:
    """One table of vectors or elements, labelled or CSV."""

    def __init__(self, text: str) -> None:
        start = _START.search(text)
        if not start:
            raise ValueError(f"It has no table: no line says $$SOE. {_ASK_FOR_VECTORS}")
        end = _END.search(text, start.end())
        if not end:
            raise ValueError("It is cut off: no line says $$EOE. Download it again.")
        if _START.search(text, end.end()):
            raise ValueError("It holds several tables. Put each in a file, and load them together.")
        self._header, self._table = text[: start.start()], text[start.end() : end.start()]
        self.target = self._named("Target body name")
        self.centre = self._named("Center body name")
        self._kind = self._setting("Output type", "observer table")
        self._require_states()
        self._equatorial = self._is_equatorial()
        unit_names = self._setting("Output units").partition(",")[0].strip()
        self._length, self._time = _UNITS[checks.choice("Output units", unit_names, _UNITS)]
        # The names of the columns stand between the header's last two rules.
        blocks = re.split(r"\*{20,}", self._header)
        self._legend = blocks[max(0, len(blocks) - 2)].strip().upper()
        if not self._legend.startswith(("JDTDB", "JDCT")):
            raise ValueError(f"Its times are not Julian days in TDB. {_ASK} TIME_TYPE=TDB.")

    def _setting(self, name: str, default: str | None = None) -> str:
        line = re.search(rf"^[ \t]*{name} *:([^{{\n]*)", self._header, re.M)
        if line:
            return line[1].strip()
        if default is None:
            raise ValueError(f'Its header has no "{name}" line. Save all that Horizons gives.')
        return default

    def _named(self, setting: str) -> Named:
        whole = self._setting(setting)
        code = whole.rpartition("(")[2].rstrip(")")
        return Named(whole.partition("(")[0].strip() or code, code)

    def _require_states(self) -> None:
        if "cartesian" not in self._kind and "elements" not in self._kind:
            raise ValueError(f"This is an observer table, with no velocities. {_ASK_FOR_VECTORS}")
        if not self._kind.startswith("GEOMETRIC"):
            raise ValueError(
                f'"{self._kind}" are where the target seems to be, not where it is. '
                f"{_ASK} geometric states (VEC_CORR=NONE)."
            )
        site = self._setting("Center-site name", "BODY CENTER")
        if site not in ("BODY CENTER", "BODYCENTRIC", "GEOCENTRIC", "HELIOCENTRIC"):
            raise ValueError(
                f'It is measured from the site "{site}". {_ASK} the centre of a body, such as '
                "CENTER=500@399 for Earth's."
            )

    def _is_equatorial(self) -> bool:
        frame = self._setting("Reference frame")
        # Older files say ICRF for the frame, and give the plane on a line of its own.
        plane = self._setting("Coordinate syste?m", frame)
        if frame.startswith(("ICRF", "Ecliptic of J2000")):
            if plane.startswith(("Ecliptic of J2000", "Ecliptic and Mean Equinox of Reference")):
                return False
            if plane.startswith(("ICRF", "Earth Mean Equator and Equinox of Reference")):
                return True
            frame = plane
        raise ValueError(
            f'Its axes are "{frame}". {_ASK} the ICRF, with the ecliptic or the x-y axes as the '
            "plane (REF_SYSTEM=ICRF, REF_PLANE=ECLIPTIC)."
        )

    def rows(self) -> Iterator[Row]:
        """Each row in turn. There is at least one."""
        count = 0
        for count, (day, cells) in enumerate(self._cells(), 1):
            with located(f"row {count}"):
                row = Row(_number("The Julian day", day), *self._state(cells))
            yield row
        if not count:
            raise ValueError(f"It has no rows between $$SOE and $$EOE. {_ASK} other dates.")

    def _cells(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Each row's Julian day, and its values by label."""
        if "," in self._legend:
            labels = [label.strip() for label in self._legend.rstrip(",").split(",")]
            for line in filter(str.strip, self._table.splitlines()):
                cells = [cell.strip() for cell in line.strip().rstrip(",").split(",")]
                if len(cells) != len(labels):
                    raise ValueError(
                        f"The row {checks.shown(line)} has {len(cells)} cells, not {len(labels)}."
                    )
                yield cells[0], dict(zip(labels, cells, strict=True))
            return
        labels = self._legend.partition("\n")[2].split()
        parts = _DATE_LINE.split(self._table)
        for day, values in zip(parts[1::2], parts[2::2], strict=True):
            labelled = re.findall(r"\b(\w{1,8}) ?= *(\S+)", values.upper())
            yield day, dict(labelled or zip(labels, values.split(), strict=False))

    def _state(self, cells: dict[str, str]) -> tuple[Vec, Vec]:
        labels = _ELEMENTS if "elements" in self._kind else _VECTORS
        if missing := [label for label in labels if label not in cells]:
            raise ValueError(f"It has no {', '.join(missing)}. {_ASK_FOR_VECTORS}")
        values = [_number(label, cells[label]) for label in labels]
        if labels is _ELEMENTS:
            values = self._vectors_from(*values)
        position = Vec(*values[:3]) * self._length
        velocity = Vec(*values[3:]) * (self._length / self._time)
        if self._equatorial:
            return _to_ecliptic(position), _to_ecliptic(velocity)
        return position, velocity

    def _vectors_from(self, periapsis: float, e: float, *angles: float) -> list[float]:
        """Elements give a velocity only with the GM that Horizons made them from."""
        gm_text = self._setting("(?:Keplerian|System) GM", "").partition(" ")[0]
        angle_names = ("inclination", "node", "argument", "true_anomaly")
        orbit = Orbit(
            _number("Keplerian GM", gm_text),
            e=e,
            periapsis=periapsis,
            **dict(zip(angle_names, angles, strict=True)),
        )
        return [*orbit.position.tolist(), *orbit.velocity.tolist()]


def _number(label: str, text: str) -> float:
    if not re.fullmatch(DECIMAL, text):
        raise ValueError(f"{label} must be a number, not {checks.shown(text)}.")
    return checks.number(label, float(text))


def _to_ecliptic(vector: Vec) -> Vec:
    sine, cosine = sin_cos_degrees(OBLIQUITY)
    return Vec(vector.x, cosine * vector.y + sine * vector.z, cosine * vector.z - sine * vector.y)
