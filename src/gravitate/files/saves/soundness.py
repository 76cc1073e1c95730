"""Checks that a state from a file is one that a simulation could have had.

A checksum only shows that a file is as it was written. Kernels check no indices, so every number
that one uses as an index, a count or a step is checked here first.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gravitate.core import checks
from gravitate.core.clock import ROUNDING
from gravitate.core.state import State, Stateful
from gravitate.fields import Gravity
from gravitate.files.saves.conforming import conformed, floats_of
from gravitate.galaxy import Galaxy
from gravitate.system import System
from gravitate.system.layout import NOBODY, UNPLANNED
from gravitate.system.riding import boarding
from gravitate.system.system import MOST_BODIES
from gravitate.world import World

_LARGEST = checks.LARGEST * checks.LARGEST  # The greatest speed, kept up for the longest time.
_MOTION = ("position", "position_low", "velocity", "velocity_low")


class Kind(NamedTuple):
    """Something that can be saved."""

    maker: type[Stateful]
    restore: Callable[[State], Any]
    """Checks a state, and makes the thing."""


def restored(kind: str, state: State) -> Any:
    if kind not in KINDS:
        raise ValueError(f"The save holds a {checks.shown(kind)}, which this release cannot make.")
    try:
        return KINDS[kind].restore(state)
    except (ValueError, TypeError, AttributeError, LookupError) as error:
        raise ValueError(f"The save is corrupt. {error}") from None


@functools.cache
def _blank(kind: str) -> State:
    return boarding.blank() if kind == "RidingWorld" else KINDS[kind].maker()._state()


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"It has impossible {what}.")


def _require_moderate(array: Any, what: str) -> None:
    _require(not np.count_nonzero(np.abs(floats_of(array)) > _LARGEST), what)


def _require_roster(roster: State, *tables: list[int]) -> None:
    """Each table's serial numbers rise, no two things share one, and each name has a thing."""
    serials = {serial for table in tables for serial in table}
    issued, named, names = roster["issued"].item(), roster["named"].tolist(), roster["names"]
    _require(len(serials) == sum(map(len, tables)), "serial numbers")
    _require(all(table == sorted(table) for table in tables), "serial numbers")
    _require(min(serials, default=0) >= 0, "serial numbers")
    _require(max(serials, default=-1) < issued < 2**62, "serial numbers")
    _require(len(named) == len(set(named)) == len(names) == len(set(names)), "names")
    _require(serials.issuperset(named), "names")


def _gravity(state: State) -> Gravity:
    """Fields are made again from their settings, with the checks that they had at first."""
    conformed(state, _blank("Gravity"))
    _require_roster(state["roster"], state["settings"]["serial"].tolist())
    return Gravity._from_state(state)


def _world(state: State) -> World:
    _require_world(conformed(state, _blank("World")))
    return World._from_state(state)


def _require_world(state: State) -> None:
    """A world checks its own tables."""
    fields = state["gravity"]
    _require_roster(fields["roster"], fields["settings"]["serial"].tolist())
    herds = [state[name]["serials"].tolist() for name in ("balls", "walkers")]
    _require_roster(state["roster"], *herds, state["groups"][:, 0].tolist())


def _system(state: State) -> System:
    blank, worlds = _blank("System"), state.get("worlds", {})
    if "worlds" in state:
        blank = blank | {"worlds": {str(n): _blank("RidingWorld") for n in range(len(worlds))}}
    conformed(state, blank)
    for world in worlds.values():
        _require_world(world)
    constant, dimensions = state["settings"].tolist()
    checks.positive("G", constant)
    _require(dimensions in (2, 3), "dimensions")
    bodies, ships, burns = state["bodies"], state["ships"], state["burns"]
    time, start, start_low, longest, count = state["head"].item()
    slack = ROUNDING * abs(time)
    _require(count == len(bodies) and longest >= 0.0, "counts")
    _require(max(map(abs, (time, start, start_low, longest))) <= _LARGEST, "times")
    _require(start + start_low <= time + slack, "times")
    serials = bodies["serial"].tolist(), ships["serial"].tolist(), sorted(burns["serial"].tolist())
    _require_roster(state, *serials, [int(world["riding"][0]) for world in worlds.values()])
    _require_bodies(bodies)
    if len(ships) or len(burns):
        _require_ships(ships, count, start + start_low - slack, time + slack)
        _require_burns(burns, ships, time - slack)
    system = System._from_state(state)
    # A clock outside its segment would read the polynomials where they mean nothing, and a step
    # far too long for the bodies overflows them.
    dues, tables = [system._bodies.due], [system._bodies.table]
    if len(ships):
        tables.append(system._timeline.fleet.table)
        dues += tables[-1]["due"].tolist()
    _require(all(due == UNPLANNED or time <= due + slack for due in dues), "times")
    _require(all(np.isfinite(table["terms"]).all() for table in tables), "steps")
    return system


def _require_members(table: Any, what: str, *sizes: str) -> None:
    """What bodies and ships share: moderate numbers, no negative size, and a zero spare lane."""
    _require_moderate(table, what)
    _require(all(min(table[name].tolist(), default=0.0) >= 0.0 for name in sizes), what)
    _require(not any(any(table[name][:, 3].tolist()) for name in _MOTION), what)


def _require_bodies(bodies: Any) -> None:
    _require_members(bodies, "bodies", "mass", "gm", "radius", "core")
    _require(
        not any(0.0 < size < 1.0 / checks.LARGEST for size in bodies["radius"].tolist()), "radii"
    )
    hosts, parents = bodies["host"].tolist(), bodies["parent"].tolist()
    _require(all(0 <= host < len(hosts) and hosts[host] == host for host in hosts), "merges")
    _require(len(set(hosts)) <= MOST_BODIES, "counts")
    _require(all(NOBODY <= parent < row for row, parent in enumerate(parents)), "families")


def _require_ships(ships: Any, body_count: int, earliest: float, latest: float) -> None:
    _require_members(ships, "ships", "core", "dry_mass", "isp", "fuel")
    anchors, landed, starts = ships["anchor"], ships["landed"], ships["start"] + ships["start_low"]
    _require(((anchors >= NOBODY) & (anchors < body_count)).all(), "ships")
    _require(((landed == 0) | (landed == 1) & (anchors != NOBODY)).all(), "landings")
    _require(((ships["isp"] == 0.0) | (ships["dry_mass"] > 0.0)).all(), "tanks")
    parked = (landed == 1) & ~ships["push"].any(axis=1)  # It needs no segments, so keeps its start.
    _require((((starts >= earliest) | parked) & (starts <= latest)).all(), "times")
    _require((ships["fuel_time"] <= latest).all(), "times")


def _require_burns(burns: Any, ships: Any, earliest: float) -> None:
    _require_moderate(burns, "burns")
    _require(np.isin(burns["ship"], ships["serial"]).all(), "burns")
    _require((burns["duration"] >= 0.0).all(), "burns")
    _require((burns["at"] + burns["duration"] * (burns["lit"] != 0) >= earliest).all(), "burns")


def _galaxy(state: State) -> Galaxy:
    # Which parts the systems have varies, so each is checked once it has been split from the rest.
    systems = state.pop("systems", None)
    state = conformed(state, {k: v for k, v in _blank("Galaxy").items() if k != "systems"})
    time, max_steps = state["settings"].tolist()
    seats = state["seats"]
    checks.non_negative("time", time)
    _require(max_steps == 0 or 100 <= max_steps <= 2**53, "limit on steps")
    _require_moderate(seats, "places")
    _require_roster(state["roster"], seats["serial"].tolist())
    clocks = iter(seats[["stalled", "joined", "joined_own"]].tolist())

    def checked_system(own: State) -> System:
        system = _system(own)
        stalled, joined, joined_own = next(clocks)
        lag = joined_own + (time - joined) - system.time
        slack = ROUNDING * max(time, abs(joined), abs(joined_own))
        _require(stalled == 1 or stalled == 0 and abs(lag) <= slack, "times")
        return system

    galaxy = Galaxy.__new__(Galaxy)
    galaxy._set_up()
    galaxy._load(state | {"systems": systems}, checked_system)
    return galaxy


KINDS = {
    "World": Kind(World, _world),
    "System": Kind(System, _system),
    "Galaxy": Kind(Galaxy, _galaxy),
    "Gravity": Kind(Gravity, _gravity),
}
