"""Makes a System from a table's rows."""

from __future__ import annotations

import graphlib
import math
from typing import Any

from gravitate.core import checks
from gravitate.core.constants import G as SI_G
from gravitate.files.reading import located
from gravitate.files.tables.grid import Record, find_grid
from gravitate.files.tables.sheet import Sheet, Units
from gravitate.orbits import Orbit
from gravitate.scenes import solar_system
from gravitate.system import System

_POSITION, _VELOCITY = ("x", "y", "z"), ("vx", "vy", "vz")
_MASSES = ("gm", "mass", "g")
# Within a group the keys say the same thing, and the first is preferred.
_SIZES = (("a",), ("periapsis", "altitude"), ("apoapsis",))
_PERIOD_TOLERANCE = 0.1
_BESIDE = 0.05  # A share of the distance from the origin.
_SUMMARIES = ("total", "totals", "grand total", "sum", "average", "mean")


def read_table(
    text: str,
    around: str | None,
    units: Units,
    G: float | None,
) -> tuple[System, list[str]]:
    """The system, and notes on what was left out."""
    if not isinstance(around, str | None):
        raise TypeError(f'around must be a name, such as "Sun", not {checks.shown(around)}.')
    sheet = Sheet(find_grid(text), "SI" if units is None and G is not None else units)
    system = System(G=SI_G if G is None else G)
    has_masses = any(map(sheet.has_column, _MASSES))
    if not has_masses and around is None:
        raise ValueError(
            'It has no column "mass", "gm" or "g", so nothing would pull. Add one, or for '
            'asteroids pass around="Sun".'
        )
    table = _Table(sheet, system, around)
    for row in table.parents_first():
        record = sheet.records[row]
        name = sheet.text(record, "name")
        with located(record.place + (f' ("{name}")' if name else "")):
            table.add(record)
    notes = [] if has_masses else ["It gives no masses, so they are 0."]
    if table.has_states and not any(map(sheet.has_column, _VELOCITY)):
        notes.append("It gives no velocities, so they are 0.")
    if unused := sheet.unused():
        notes.append(f"These columns were not used: {', '.join(unused)}.")
    return system, notes


def _add_known_body(system: System, name: str) -> str:
    with located(f'around="{name}" is neither in the table nor in the solar system'):
        known = solar_system()[name.title()]
    if system.G != SI_G:
        raise ValueError(f'around="{name}" adds a body in SI units, which G= rules out. Add a row.')
    system.add_body(known.name, gm=known.gm, radius=known.radius, spin=known.spin)
    return known.name


def _is_beside(point: Any, place: Any) -> bool:
    """As seen from the origin."""
    return math.dist(point, place) < _BESIDE * math.hypot(*place)


class _Table:
    def __init__(self, sheet: Sheet, system: System, around: str | None) -> None:
        self._sheet, self._system = sheet, system
        names = [sheet.text(record, "name") for record in sheet.records]
        self._rows = {name: row for row, name in enumerate(names) if name}
        self._by_lower_case = {name.lower(): name for name in self._rows}
        if around is not None and self._spelt(around) not in self._rows:
            self._by_lower_case[around.lower()] = _add_known_body(system, around)
        self._around = around and self._spelt(around)
        self._placeless = [
            record
            for record in sheet.records
            if not self._has_state(record) and self._rests(record)
        ]

    @property
    def has_states(self) -> bool:
        return any(map(self._has_state, self._sheet.records))

    def _spelt(self, name: str) -> str:
        """A name as its own row has it, in whatever case it is given."""
        return name if name in self._rows else self._by_lower_case.get(name.lower(), name)

    def _given(self, record: Record, *keys: str) -> list[str]:
        return [key for key in keys if self._sheet.has(record, key)]

    def _size_keys(self, record: Record) -> list[str]:
        """The keys that fix an orbit's size and shape, and no more."""
        keys = [key for group in _SIZES for key in self._given(record, *group)[:1]]
        return (keys or self._given(record, "period"))[: 1 if self._given(record, "e") else 2]

    def _rests(self, record: Record) -> bool:
        """Whether it has no orbit. Tables give their central body blanks or zeros."""
        cells = [self._sheet.text(record, key) or "" for key in self._size_keys(record)]
        return not any(cell.split()[0].strip("0.,") for cell in cells)

    def _has_state(self, record: Record) -> bool:
        """A state is preferred to an orbit, unless it lacks a velocity."""
        placed, moving = self._given(record, *_POSITION), self._given(record, *_VELOCITY)
        return bool(moving or placed and self._rests(record))

    def _parent(self, record: Record) -> str | None:
        name, parent = self._sheet.text(record, "name"), self._sheet.text(record, "around")
        if parent is None and self._around is not None and name != self._around:
            return self._around
        if parent is None and not self._has_state(record) and not self._rests(record):
            return self._sheet.text(self._placeless[0], "name") if self._placeless else None
        return parent and self._spelt(parent)

    def parents_first(self) -> list[int]:
        """The rows in their own order, but for a parent that stands after its child."""
        parents = {}
        for row, record in enumerate(self._sheet.records):
            parent = self._parent(record)
            parents[row] = [self._rows[parent]] if parent in self._rows else []
        try:
            graphlib.TopologicalSorter(parents).prepare()
        except graphlib.CycleError as error:
            names = " → ".join(self._sheet.name(self._sheet.records[row]) for row in error.args[1])
            raise ValueError(
                f"Its bodies go round each other ({names}). One must be the centre."
            ) from None
        order: dict[int, None] = {}
        for row in parents:
            family = [row]
            while parents[family[-1]] and family[-1] not in order:
                family += parents[family[-1]]
            order.update(dict.fromkeys(reversed(family)))
        return list(order)

    def add(self, record: Record) -> None:
        if self._sheet.name(record).lower().rstrip(":") in _SUMMARIES:
            raise ValueError("It looks like a summary of the table, not a body. Remove it.")
        keywords = self._physical(record)
        centre = self._centre(record)
        if self._has_state(record):
            keywords |= self._state(record, centre)
        elif not self._rests(record):
            keywords["orbit"] = self._orbit(record, centre)
        elif centre is not None or record is not self._placeless[0]:
            raise ValueError(
                "It has no place. Give it x, y, vx and vy, or an orbit with a, periapsis or period."
            )
        body = self._system.add_body(self._sheet.text(record, "name"), **keywords)
        if "orbit" in keywords and self._given(record, "period"):
            self._compare_period(record, body.orbit(around=centre))
        if "orbit" in keywords and math.hypot(*body.position_from(centre)) < centre.radius:
            raise ValueError(
                f'Its orbit starts inside "{centre.name}". Check the units, or name what it goes '
                'around in a column "around".'
            )

    def _centre(self, record: Record) -> Any:
        parent = self._parent(record)
        if parent is None:
            return None
        if parent != self._around and parent not in self._rows:
            raise ValueError(
                f'It goes around "{parent}", which is not in the table. '
                f"{checks.suggestion(parent, self._rows)} "
                f'To add a body of the solar system, pass around="{parent}".'
            )
        return self._system[parent]

    def _physical(self, record: Record) -> dict[str, Any]:
        sheet = self._sheet
        masses = self._given(record, *_MASSES) or list(filter(sheet.has_column, _MASSES))
        keywords = {masses[0]: sheet.number(record, masses[0])} if masses else {"mass": 0.0}
        for key in self._given(record, "radius", "diameter")[:1]:
            keywords["radius"] = sheet.number(record, key) / (2.0 if key == "diameter" else 1.0)
        for key in self._given(record, "spin", "rotation_period")[:1]:
            value = sheet.number(record, key)
            keywords["spin"] = value if key == "spin" or not value else 360.0 / value
        return keywords

    def _state(self, record: Record, centre: Any) -> dict[str, Any]:
        axes = 3 if self._given(record, "z", "vz") else 2
        moves = any(map(self._sheet.has_column, _VELOCITY))
        state = {}
        for name, keys in (("position", _POSITION), ("velocity", _VELOCITY))[: 1 + moves]:
            state[name] = [self._sheet.number(record, key) for key in keys[:axes]]
        if centre is not None and _is_beside([*state["position"], 0.0][:3], centre.position):
            raise ValueError(
                f'Its x, y and z should count from "{centre.name}", but seem to count from the '
                'origin. If they do, leave its "around" empty.'
            )
        return {**state, "relative_to": centre}

    def _orbit(self, record: Record, centre: Any) -> Orbit:
        keys = self._size_keys(record) + self._given(record, "e", "inclination", "node", "argument")
        keys += self._given(record, "mean_anomaly", "true_anomaly")[:1]
        elements = {key: self._sheet.number(record, key) for key in keys}
        # Longitudes are sums of angles, counted from the x axis.
        node = elements.get("node", 0.0)
        if "argument" not in keys and self._given(record, "periapsis_longitude"):
            elements["argument"] = self._sheet.number(record, "periapsis_longitude") - node
        if not keys[-1].endswith("anomaly") and self._given(record, "mean_longitude"):
            periapsis = node + elements.get("argument", 0.0)
            elements["mean_anomaly"] = self._sheet.number(record, "mean_longitude") - periapsis
        if centre is None:
            raise ValueError(
                'It has an orbit, but nothing to go around. Add a column "around" and a row for '
                'the central body, or pass around="Sun".'
            )
        return Orbit(centre, **elements)

    def _compare_period(self, record: Record, orbit: Orbit) -> None:
        """A period that the size contradicts betrays a wrong unit or a wrong centre."""
        stated = abs(self._sheet.number(record, "period"))
        if orbit.bound and abs(stated - orbit.period) > _PERIOD_TOLERANCE * orbit.period:
            raise ValueError(
                f"Its period is given as {stated:.4g} s, but an orbit of that size around "
                f'"{orbit.around.name}" takes {orbit.period:.4g} s. Check the units and what it '
                "goes around, or drop the period."
            )
