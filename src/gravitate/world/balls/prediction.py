"""Looks ahead along a ball's path, with the real ticks on a copy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.world.balls.run import run_balls
from gravitate.world.engine import NO_POINTS
from gravitate.world.herd import Herd
from gravitate.world.runner import Logs, new_scratch
from gravitate.world.tables import IMPACT, BallRow, ticks_in

if TYPE_CHECKING:
    from gravitate.world.world import World

_MOST_TICKS = 10_000_000
_BURST = 4096


def _blank_path(world: World, seconds: Any, start: Any) -> NDArray[np.float64]:
    seconds = checks.non_negative("seconds", seconds)
    if seconds > _MOST_TICKS * world.tick:
        most = _MOST_TICKS * world.tick
        raise ValueError(
            f"seconds must be at most {most:g} ({_MOST_TICKS:,} ticks), not {seconds:g}."
        )
    path = np.empty((ticks_in(seconds, world.tick) + 1, world.dimensions))
    path[0] = start[: world.dimensions]
    return path


def _cut(path: NDArray[np.float64], last: int, impact: Any) -> NDArray[np.float64]:
    path[last] = impact["position"][: path.shape[1]]
    return path[: last + 1].copy()


def _alone(world: World, herd: Herd, seconds: Any) -> NDArray[np.float64]:
    """The path of the one ball of a herd, among the world's fields."""
    engine, path = world._engine, _blank_path(world, seconds, herd.column("position")[0])
    fields, first = engine.store.tables(), engine.ticks
    tables = (fields, engine.rules, herd.tracks, herd.rows, herd.within, herd.rooms, NO_POINTS)
    scratch, tick, last = new_scratch(fields), first, first + len(path) - 1
    while tick < last:
        trace, end = path[1 + tick - first :], min(tick + _BURST, last)
        tick, _, _, logged = run_balls.ready()(
            *tables, trace, *scratch, 0, 1, tick, end, 1 << IMPACT
        )
        log = scratch[1][:logged]
        for impact in log[log["kind"] == IMPACT] if logged else ():
            return _cut(path, tick - first, impact)
    return path


def _in_company(twin: World, row: int, seconds: Any) -> NDArray[np.float64]:
    """The path of a ball whose pull depends on the rest of a world. It uses the world up."""
    engine = twin._engine
    positions, serial = engine.balls.column("position"), engine.balls.serials[row]
    path = _blank_path(twin, seconds, positions[row])
    for point in range(1, len(path)):
        logs: Logs = []
        engine.run(engine.ticks + 1, 0, logs)
        path[point] = positions[row, : path.shape[1]]
        for log in logs:
            for impact in log[(log["kind"] == IMPACT) & (log["subject"] == serial)]:
                return _cut(path, point, impact)
    return path


def predict_ball(world: World, row: int, seconds: Any) -> NDArray[np.float64]:
    """The path of the ball in a row, which may be a prepared one after the last."""
    engine, herd = world._engine, Herd(BallRow)
    if engine.mutual is None and engine.driver is None:
        herd.become(engine.balls, row, row + 1)
        return _alone(world, herd, seconds)
    rows = range(max(engine.balls.count, row + 1)) if engine.mutual else range(row, row + 1)
    twin, own = world._understudy(rows), row - rows.start
    if row == engine.balls.count:
        twin._engine.balls.serials[own] = twin._engine.roster.issue()
    return _in_company(twin, own, seconds)
