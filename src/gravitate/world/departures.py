"""Takes things out of a world. `remove` is a method of `World`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from gravitate.core import checks
from gravitate.core.handles import Handle
from gravitate.core.interrupts import uninterrupted
from gravitate.fields import Field
from gravitate.world.balls.ball import Ball
from gravitate.world.balls.group import AllBalls, Balls
from gravitate.world.walkers.walker import Walker

if TYPE_CHECKING:
    from gravitate.world.world import World


def remove(self: World, thing: Any) -> None:
    """Take out a ball, a group, a walker or a field, or a name, or a list of these."""
    single = isinstance(thing, str | Handle) or not isinstance(thing, Iterable)
    given = [
        self[item] if isinstance(item, str) else item for item in ([thing] if single else thing)
    ]
    for item in given:
        if not isinstance(item, Ball | Balls | Walker | Field):
            raise TypeError(f"remove takes a ball, a walker or a field, not {checks.shown(item)}.")
        if item not in self:
            item._row()
            raise ValueError(f"{item._label()} is not in this world, so it cannot leave.")
        if isinstance(item, Field):
            self._require_removable(item)
    with uninterrupted():
        for item in given:
            if item.alive:
                _take_out(self, item)


def forget_empty_groups(world: World) -> None:
    """Drop the groups that have no name and no ball left, which would otherwise pile up."""
    engine, groups = world._engine, world._groups
    if groups:
        engine.refresh()
        serials, counts = np.array(list(groups.items())).T
        limits = engine.balls.serials[: engine.balls.count].searchsorted(
            (serials + 1, serials + 1 + counts)
        )
        for serial in serials[limits[0] == limits[1]].tolist():
            if engine.roster.name_of(serial) is None:
                del groups[serial]


def _take_out(self: World, item: Ball | Balls | Walker | Field) -> None:
    engine = self._engine
    if isinstance(item, Field):
        engine.gravity.remove(item)
    elif isinstance(item, Balls):
        rows = item._rows()
        engine.balls.remove(list(range(rows.start, rows.stop)))
        if isinstance(item, AllBalls):
            engine.roster.retire([*self._groups, *engine.balls.serials[rows].tolist()])
            self._groups.clear()
            for handle in engine.roster._handles.values():
                if isinstance(handle, Balls):
                    handle._removed = True
        else:
            engine.roster.retire([item._serial])
            self._groups.pop(item._serial, None)
            item._removed = True
    else:
        item._herd.remove([item._row()])
        engine.roster.retire([item._serial])
