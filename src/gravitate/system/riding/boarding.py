"""Starts and ends a system's worlds, and keeps them in its state."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from gravitate.core import checks
from gravitate.core.state import State
from gravitate.fields.settings import PLANET
from gravitate.system.bodies.body import Body
from gravitate.system.layout import NOBODY
from gravitate.system.riding.poses import Mount
from gravitate.system.riding.world import RidingWorld
from gravitate.world import World, state
from gravitate.world.tables import MOST_TICKS

if TYPE_CHECKING:
    from gravitate.system.system import System

# Worlds that a restore may bring back. Each keeps its system alive, and so that id in use.
_REMOVED: weakref.WeakValueDictionary[tuple[int, int], RidingWorld] = weakref.WeakValueDictionary()


def world(
    self: System,
    at: Body | str,
    *,
    tick: float = 1 / 120,
    units_per_meter: float = 1.0,
    y_down: bool = False,
    mutual: bool = False,
    softening: float | None = None,
    accuracy: float | None = None,
) -> RidingWorld:
    """Start a World of balls and walkers among the bodies, whose origin follows the body `at`.

    The keywords are those of `World`. `units_per_meter` only sizes its defaults and authored
    fields' `g`, for a system that is not in metres. Nothing in it pulls on bodies or ships.
    """
    origin, made = self._body("at", at)._serial, RidingWorld.__new__(RidingWorld)
    constant = self.G if checks.flag("mutual", mutual) else None
    options = (self._dimensions, y_down, mutual, constant, softening, accuracy)
    World.__init__(made, (), tick, units_per_meter, "sum", *options)
    _require_in_reach(self.time, made.tick)
    with self._editing() as timeline:
        made._board(self, self._roster.issue(), origin, Mount.table(0))
        engine = made._engine
        engine.start(engine.tick, made._rider.ticks_by(self.time), engine.mutual)
        made._rider.follow(None, self._roster.name_of)
        timeline.riders.append(made)
    return made


def _require_in_reach(time: float, tick: float) -> None:
    if time > MOST_TICKS * tick:
        raise ValueError(
            f"A time of {time:g} s is past the last tick of a world with tick={tick:g}, at "
            f"{MOST_TICKS * tick:g} s. Remove the world, or give it a longer tick."
        )


def check_time(system: System, time: float) -> None:
    for each in system._timeline.riders:
        _require_in_reach(time, each.tick)


def remove(system: System, leaver: RidingWorld) -> None:
    if leaver.system is not system:
        raise ValueError("thing is a world of another system, or of a copy.")
    with system._editing():
        _leave(system, leaver, system.time)


def _leave(system: System, leaver: RidingWorld, time: float) -> None:
    leaver._time_left_at = time
    system._timeline.riders.remove(leaver)
    _REMOVED[id(system), leaver._serial] = leaver


def state_of(system: System) -> State:
    """A system with no worlds has no part for them."""
    worlds = {
        str(index): {
            **state.state_of(each),
            "riding": np.array([each._serial, each._rider.origin], np.int64),
            "mounts": each._rider.mounts,
        }
        for index, each in enumerate(system._timeline.riders)
    }
    return {"worlds": worlds} if worlds else {}


def blank() -> State:
    """The parts of one world's state."""
    return {**World()._state(), "riding": np.zeros(2, np.int64), "mounts": Mount.table(0)}


def load(system: System, saved: State) -> None:
    """Take on the worlds of a state, once the bodies have, and keep those that it still has."""
    riders, worlds = system._timeline.riders, saved.get("worlds", {})
    for each in list(riders):
        _leave(system, each, each._engine.store.time)
    for index in range(len(worlds)):
        own = worlds[str(index)]
        serial, origin = own["riding"].tolist()
        if (id(system), serial) in _REMOVED:
            each = _REMOVED.pop((id(system), serial))
        else:
            each = RidingWorld.__new__(RidingWorld)
            each._set_up()
        state.load(each, own)
        mounts = np.frombuffer(bytearray(own["mounts"].tobytes()), Mount.dtype)
        _check(system, each, origin, mounts)
        each._board(system, serial, origin, mounts)
        _require(each._rider.ticks_by(system._bodies.time) == each.ticks, "ticks")
        each._rider.pose(each.ticks - 1)
        riders.append(each)


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"A riding world's {what} make no sense.")


def _check(system: System, each: RidingWorld, origin: int, mounts: Any) -> None:
    """Refuse, from a file, whatever could make a kernel read past a table."""
    store, bodies = each._engine.store, system._bodies
    living = bodies.table["serial"][bodies.living()].tolist()
    ties = mounts[["field", "base", "body"]].tolist()
    fields = [field for field, _, _ in ties]
    bases = {base: body for field, base, body in ties if field == base}
    _require(each.dimensions == system._dimensions, "dimensions")
    _require(fields == sorted(set(fields) & set(range(len(store.rows)))), "mounts")
    _require(all(base <= field and bases.get(base) == body for field, base, body in ties), "mounts")
    _require(list(bases.values()) == living and origin in (NOBODY, *living), "bodies")
    _require(all(store.settings[base].preset == PLANET for base in bases), "planets")
    _require((store.rows["motion"]["epoch"][list(bases)] == store.time).all(), "times")
    _require((abs(mounts["local"].copy().view(np.float64)) <= checks.LARGEST).all(), "mounts")
