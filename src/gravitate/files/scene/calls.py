"""Turns one table of a scene into one call, converting units and following names."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gravitate import fields
from gravitate.core import checks
from gravitate.files import quantities, units
from gravitate.files.reading import located
from gravitate.files.scene import keys
from gravitate.files.scene.scattering import MOST_POINTS, scattered
from gravitate.orbits import Orbit

Table = dict[str, Any]

_DEGREES_A_SECOND_PER_RPM = 6.0
_WORDS = {("world", "at")}  # Keys that in other calls are quantities.


def _kinds(base: type) -> dict[str, type]:
    classes = (getattr(fields, name) for name in fields.__all__)
    return {
        each.__name__.lower(): each
        for each in classes
        if isinstance(each, type) and issubclass(each, base) and each is not fields.Shape
    }


FIELD_KINDS, SHAPE_KINDS = _kinds(fields.Field), _kinds(fields.Shape)


def as_table(value: Any) -> Table:
    if not isinstance(value, dict):
        raise TypeError(f"It must be a table of keys and values, not {checks.shown(value)}.")
    return value


def require_known(table: Table, known: Collection[str], noun: str = "key") -> None:
    for key in table:
        if key not in known:
            raise ValueError(f'unknown {noun} "{key[:80]}". {checks.suggestion(key[:80], known)}')


def of_kind(table: Table, kinds: Mapping[str, type]) -> tuple[type, Table]:
    """The class that a table's `kind` names, and the table's other keys."""
    rest = dict(table)
    if "kind" not in rest:
        raise ValueError(f'It needs the key "kind". {checks.suggestion("", kinds)}')
    kind = rest.pop("kind")
    return kinds[checks.choice("kind", kind.lower() if type(kind) is str else kind, kinds)], rest


@dataclass
class Caller:
    """What gives a scene's values their meaning."""

    folder: Path
    owner: Any = None
    """Where names are looked up."""
    riding: Any = None
    """The world that rides the owner, if there is one."""
    units_per_meter: float | None = 1.0
    """None where the scene's own G leaves the size of its units unknown."""
    paths: list[Path] = field(default_factory=list)
    """The other files that the scene has named."""
    _points: int = 0

    def call(self, function: Callable[..., Any], table: Table, also: Collection[str] = ()) -> Any:
        """Call with a table's keys. Those in `also` that are not keywords are left alone."""
        wanted = keys.keywords(getattr(function, "__func__", function))
        require_known(table, [*wanted, *also])
        arguments = {}
        for key, parameter in wanted.items():
            if key in table:
                is_text = parameter.annotation == "str" or (function.__name__, key) in _WORDS
                arguments[key] = table[key] if is_text else self.value(key, table[key])
            elif parameter.default is parameter.empty:
                raise ValueError(f'It needs the key "{key}".')
        return function(**arguments)

    def finish(self, thing: Any, table: Table, done: Collection[str]) -> None:
        """Set the properties and call the actions that a table has, beyond the keys `done`."""
        for key, value in table.items():
            if key in done:
                continue
            if key not in keys.ACTIONS:
                setattr(thing, key, self.value(key, value))
            elif isinstance(value, dict) or _is_tables(value):
                for number, each in enumerate(value if isinstance(value, list) else [value], 1):
                    with located(f"{key} {number}" if isinstance(value, list) else key):
                        self.call(getattr(thing, key), each)
            elif value is not False:
                arguments = [] if value is True else [self.value(key, value)]
                with located(key):
                    getattr(thing, key)(*arguments)

    def value(self, key: str, value: Any) -> Any:
        meaning = keys.MEANINGS.get(key, keys.PLAIN)
        if meaning == keys.PLAIN:
            return value
        with located(f'key "{key}"'):
            if meaning == keys.NAME:
                return self._named(value)
            if meaning == keys.ORBIT:
                return self.call(Orbit, as_table(value))
            if meaning == keys.SHAPE:
                kind, rest = of_kind(as_table(value), SHAPE_KINDS)
                return self.call(getattr(kind, "load", kind) if "path" in rest else kind, rest)
            if meaning == keys.PATH:
                if not isinstance(value, str) or not (self.folder / value).is_file():
                    raise ValueError(f"There is no file {checks.shown(value)} beside the scene.")
                self.paths.append(self.folder / value)
                return self.paths[-1]
            if key in ("positions", "velocities") and isinstance(value, dict):
                return self._scattered(value, meaning)
            if key == "position" and isinstance(value, dict) and self.riding is not None:
                return self.call(self.riding.surface_point, value)
            return self._quantities(value, meaning, 2)

    def _scattered(self, table: Table, meaning: keys.Meaning) -> Any:
        require_known(table, ("count", "within", "center", "seed"))
        count = checks.integer("count", table.get("count"), 0, MOST_POINTS - self._points)
        within = self._quantities(table.get("within"), meaning, 0)
        center = self._quantities(table.get("center", [0, 0, 0]), meaning, 1)
        seed = table.get("seed", self._points)  # So that no two scatters are alike by default.
        self._points += count
        return scattered(count, within, center, seed, self.owner.dimensions)

    def _named(self, name: Any) -> Any:
        if not isinstance(name, str):
            raise TypeError(f"It must be a name in quotes, not {checks.shown(name)}.")
        try:
            return self.owner[name]
        except KeyError as error:
            raise ValueError(f"{error} It must come earlier in the scene.") from None

    def _quantities(self, value: Any, meaning: keys.Meaning, depth: int) -> Any:
        """A number, a vector or a list of vectors, any of which may be text with a unit."""
        if isinstance(value, str):
            return self._quantity(value, meaning)
        if not isinstance(value, list) or not depth:
            return value
        has_text = any(isinstance(item, str) for item in value)
        if has_text and any(item and isinstance(item, int | float) for item in value):
            raise ValueError(f"{checks.shown(value)} has units on only some numbers. Give all one.")
        return [self._quantities(item, meaning, depth - 1) for item in value]

    def _quantity(self, text: str, meaning: keys.Meaning) -> float:
        has_unit = bool(quantities.split(text)[1])
        if meaning == keys.RPM:
            scale = _DEGREES_A_SECOND_PER_RPM if has_unit else 1.0
            return quantities.quantity(text, units.SPIN) / scale
        if self.units_per_meter is None and has_unit and meaning != units.ANGLE:
            raise ValueError(
                f'"{text}" has a unit, but the scene\'s G has none, so its units are unknown. '
                'Write a plain number, or give G a unit, as in "1e-9 m^3/kg/s^2".'
            )
        if isinstance(meaning, units.Dimension):
            return quantities.quantity(text, meaning, self.units_per_meter or 1.0)
        return quantities.quantity(text, units.ACCELERATION)


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)
