"""Builds what a scene describes. Each `add_thing` method of a World or System is a `[[thing]]`."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gravitate import fields, system, world
from gravitate.core import checks, constants
from gravitate.files import quantities
from gravitate.files.reading import located
from gravitate.files.scene import keys
from gravitate.files.scene.calls import (
    FIELD_KINDS,
    SHAPE_KINDS,
    Caller,
    Table,
    as_table,
    of_kind,
    require_known,
)
from gravitate.galaxy import Galaxy, generate_galaxy
from gravitate.scenes import solar_system
from gravitate.system import RidingWorld, System
from gravitate.world import World


class About(NamedTuple):
    """The `[scene]` table."""

    description: str = ""
    duration: float | None = None


def _adders(owner: type) -> dict[str, Any]:
    methods = inspect.getmembers(owner, inspect.isfunction)
    return {name.removeprefix("add_"): each for name, each in methods if name.startswith("add_")}


SYSTEM_ITEMS, WORLD_ITEMS = _adders(System), _adders(RidingWorld)
_SYSTEM_MAKERS: dict[str, Any] = {"system": System, "solar_system": solar_system}
_SYSTEM_TABLES = (*_SYSTEM_MAKERS, *SYSTEM_ITEMS)
_WORLD_TABLES = ("world", *WORLD_ITEMS)
JOINING = tuple(keys.keywords(Galaxy.add))[1:]
"""The keys with which a scene's own system joins its galaxy."""

_FIRST = ("body", "field")  # The rest stand on these, or go around them.


def build(document: Any, folder: Path) -> tuple[System | World | Galaxy, About, list[Path]]:
    """The simulation, what the scene says of itself, and the files in `folder` that it read."""
    known = ("scene", "galaxy", *_SYSTEM_TABLES, *_WORLD_TABLES)
    require_known(as_table(document), known, "table")
    with located("[scene]"):
        about = Caller(folder).call(_about, _single(document, "scene"))
    of_space = [name for name in document if name in (*_SYSTEM_TABLES, "galaxy")]
    of_world = [name for name in document if name in _WORLD_TABLES]
    if of_world and (of_space or "belt" in document):
        with located("[world]"):
            if "at" not in _single(document, "world") or not set(document) & set(_SYSTEM_TABLES):
                raise ValueError(
                    "Beside bodies, a galaxy or a belt, a world must ride a system. Name the "
                    'body that it follows, as in at = "Home".'
                )
    if not of_space and not of_world:
        raise ValueError("It has nothing in it. Add a [[body]] or a [[field]].")
    caller = Caller(folder)
    if "galaxy" in document:
        return _galaxy(caller, document), about, caller.paths
    if of_space:
        return _system(caller, document), about, caller.paths
    return _world(caller, document), about, caller.paths


def _about(description: str = "", duration: float | None = None) -> About:
    if not isinstance(description, str):
        raise TypeError(f"description must be text, not {checks.shown(description)}.")
    return About(description, None if duration is None else checks.positive("duration", duration))


def _single(document: Table, name: str) -> Table:
    if isinstance(document.get(name), list):
        raise ValueError(f"There can be only one. Write [{name}], with single brackets.")
    return as_table(document.get(name, {}))


def _galaxy(caller: Caller, document: Table) -> Galaxy:
    """Generated systems, and after them any one that the scene describes."""
    with located("[galaxy]"):
        table = _single(document, "galaxy")
        galaxy: Galaxy = caller.call(generate_galaxy, table, keys.afterward(Galaxy))
        caller.finish(galaxy, table, keys.keywords(generate_galaxy))
    if any(name in _SYSTEM_TABLES for name in document):
        own, name = _system(caller, document, JOINING), _system_table(document)
        with located(f"[{name}]"):
            given = {key: value for key, value in _single(document, name).items() if key in JOINING}
            galaxy.add(own, **{key: caller.value(key, given[key]) for key in given})
    return galaxy


def _system_table(document: Table) -> str:
    if "solar_system" in document and "system" in document:
        raise ValueError("It has both [system] and [solar_system]. Keep one.")
    return "solar_system" if "solar_system" in document else "system"


def _system(caller: Caller, document: Table, also: Collection[str] = ()) -> System:
    name = _system_table(document)
    with located(f"[{name}]"):
        table = _single(document, name)
        made: System = caller.call(_SYSTEM_MAKERS[name], table, also)
    caller.owner = made
    if made.G != constants.G and not _has_unit(table["G"]):
        caller.units_per_meter = None
    _add_items(caller, made, document, SYSTEM_ITEMS)
    if "world" in document:
        with located("[world]"):
            caller.riding = caller.call(made.world, document["world"])
        _add_items(caller, caller.riding, document, WORLD_ITEMS)
    return made


def _has_unit(value: Any) -> bool:
    return isinstance(value, str) and bool(quantities.split(value)[1])


def _world(caller: Caller, document: Table) -> World:
    with located("[world]"):
        table = _single(document, "world")
        require_known(table, list(keys.keywords(World))[1:])  # Its fields are tables of their own.
        caller.units_per_meter = checks.positive("units_per_meter", table.get("units_per_meter", 1))
        made: World = caller.call(World, table)
    caller.owner = made
    _add_items(caller, made, document, WORLD_ITEMS)
    return made


def _add_items(caller: Caller, owner: Any, document: Table, kinds: Collection[str]) -> None:
    for kind in sorted(filter(kinds.__contains__, document), key=lambda kind: kind not in _FIRST):
        add = getattr(owner, f"add_{kind}")
        for place, table in _items(kind, document[kind]):
            with located(place):
                if kind == "field":
                    _add_field(caller, add, as_table(table))
                else:
                    thing = caller.call(add, as_table(table), keys.afterward(made_by(add)))
                    caller.finish(thing, table, keys.keywords(add.__func__))


def _items(kind: str, tables: Any) -> Iterator[tuple[str, Any]]:
    """Each table, with the way that messages refer to it."""
    for number, table in enumerate(tables if isinstance(tables, list) else [tables], 1):
        name = table.get("name") if isinstance(table, dict) else None
        yield f'{kind} "{name[:80]}"' if isinstance(name, str) else f"{kind} {number}", table


def made_by(adder: Any) -> type:
    """The public class that an `add_` method says it returns."""
    name = adder.__annotations__["return"]
    return getattr(system if name in system.__all__ else world, name)


def _add_field(caller: Caller, add: Any, table: Table) -> None:
    if isinstance(named := table.get("kind"), str) and named in SHAPE_KINDS:
        raise ValueError(f'"{named}" is a shape. Write shape = {{ kind = "{named}", ... }}.')
    kind, rest = of_kind({"kind": "field", **table} if "shape" in table else table, FIELD_KINDS)
    joining = list(keys.keywords(add.__func__))[1:]
    field: fields.Field = caller.call(kind, rest, [*keys.afterward(kind), *joining])
    add(field, **{key: caller.value(key, rest[key]) for key in joining if key in rest})
    caller.finish(field, rest, [*keys.keywords(kind), *joining])
