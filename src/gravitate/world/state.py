"""A World's state, and the checks on one that comes from a file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from gravitate.core import checks
from gravitate.core.state import State
from gravitate.fields.tables import NONE
from gravitate.world.balls import ball
from gravitate.world.departures import forget_empty_groups
from gravitate.world.engine import Mutual
from gravitate.world.tables import AWAKE, MOST_TICKS, NEVER, ticks_in
from gravitate.world.thing import Check
from gravitate.world.walkers import walker

if TYPE_CHECKING:
    from gravitate.world.world import World

_NO_GROUPS = np.zeros((0, 2), np.int64)
_LARGEST_REACHED = 1e140  # Play can take a number past the limit on input.


def state_of(world: World) -> State:
    engine = world._engine
    engine.refresh()
    forget_empty_groups(world)
    attraction = (0.0, 0.0, 0.0, 0.0) if engine.mutual is None else (1.0, *engine.mutual)
    return {
        "options": np.array([world._time, engine.ticks, engine.tick, world._y_down, *attraction]),
        "gravity": engine.gravity._state(),
        "roster": engine.roster.state(),
        "groups": np.array(list(world._groups.items()), np.int64) if world._groups else _NO_GROUPS,
        "balls": engine.balls.state(),
        "walkers": engine.walkers.state(),
    }


def load(world: World, state: State) -> None:
    """Take on a state that may come from a file."""
    _check(state)
    engine = world._engine
    world._time, ticks, tick, y_down, mutual, *attraction = state["options"].tolist()
    engine.gravity._load(state["gravity"])
    engine.roster.load(state["roster"])
    engine.balls.load(state["balls"])
    engine.walkers.load(state["walkers"])
    world._groups = dict(state["groups"].tolist())
    world._dimensions, world._y_down = engine.store.dimensions, bool(y_down)
    engine.start(tick, int(ticks), Mutual(*attraction) if mutual else None)
    world._ready()


def become(world: World, other: World, balls: range | None = None) -> None:
    """`load`, straight from a live world."""
    world._engine.become(other._engine, balls)
    world._time, world._groups = other._time, other._groups.copy()
    world._dimensions, world._y_down = other._dimensions, other._y_down


def _require(holds: Any, what: str) -> None:
    if not np.all(holds):
        raise ValueError(f"The world's {what} make no sense.")


def _check(state: State) -> None:
    """Refuse whatever could make a kernel read past a table, hang or give NaN."""
    _require(state["options"].shape == (8,) and state["groups"].shape[1:] == (2,), "options")
    time, ticks, tick, _, _, constant, softening, accuracy = state["options"].tolist()
    checks.between("tick", tick, 1e-9, 1e18)
    checks.between("time", time, 0.0, MOST_TICKS * tick)
    _require(ticks >= 0 and abs(ticks - ticks_in(time, tick)) <= 1 + 1e-8 * ticks < np.inf, "ticks")
    checks.non_negative("G", constant)
    checks.non_negative("softening", softening)
    checks.between("accuracy", accuracy, 0.0, 1.0)
    fields, issued = len(state["gravity"]["motions"]), state["roster"]["issued"][0]
    _require((state["groups"] >= 0) & (state["groups"] <= issued), "groups")
    _check_herd("balls", state["balls"], ball.SETTINGS, fields, issued)
    _check_herd("walkers", state["walkers"], walker.SETTINGS, fields, issued)
    rows = state["walkers"]["rows"]
    _require(rows["height"] >= 2.0 * rows["radius"], "walkers' sizes")
    _require((rows["last_ground"] >= NONE) & (rows["last_ground"] < fields), "walkers' grounds")
    for name in ("up", "forward", "level"):
        _require(abs(np.linalg.norm(rows[name], axis=1) - 1.0) < 1e-3, "walkers' directions")
    _require(
        abs(np.linalg.norm(state["balls"]["rows"]["rotation"], axis=1) - 1.0) < 1e-3, "rotations"
    )


def _check_herd(
    kind: str, state: State, settings: dict[str, Check], fields: int, issued: int
) -> None:
    serials, tracks, rows, within = (
        state[name] for name in ("serials", "tracks", "rows", "within")
    )
    count, words = len(serials), (fields + 63) // 64
    _require(
        len(tracks) == len(rows) == count and within.shape == (count, words), f"tables of {kind}"
    )
    _require((serials >= 0) & (serials < issued), f"{kind}' numbers")
    _require(np.diff(serials) > 0, f"{kind}' numbers")
    _require((rows["ground"] >= NONE) & (rows["ground"] < fields), f"{kind}' grounds")
    alarms = tracks["alarm"]
    _require(
        (alarms == AWAKE) | ((alarms > 0) & (alarms <= NEVER) & (rows["ground"] != NONE)), "alarms"
    )
    if fields % 64:
        _require(within[:, -1] >> fields % 64 == 0, f"{kind}' fields")
    for table in (tracks, rows):
        for name in table.dtype.names:
            if table.dtype[name].base == np.float64:
                _require(abs(table[name]) <= _LARGEST_REACHED, f"{kind}' values of {name}")
    for name, check in settings.items() if count else ():
        for extreme in (rows[name].min(), rows[name].max()):
            check(name, None if name == "acceleration" and extreme == 0.0 else extreme)
