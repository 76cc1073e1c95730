"""Runs a copy of a system's bodies, and of one ship, into the future, and keeps every segment."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from gravitate.core import checks
from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.vectors import Vec
from gravitate.system.bodies.block import TIME, Bodies, Happening, column
from gravitate.system.layout import UNPLANNED, Head, ShipRow
from gravitate.system.ships import piloting
from gravitate.system.ships.burns import Plan
from gravitate.system.ships.fleet import Fleet
from gravitate.system.timeline import Timeline

MOST_BYTES = 256 * 2**20
_START = column(Head, "start")


class Forecast(NamedTuple):
    start: float
    end: float
    blocks: Floats2D  # One for each of the bodies' segments,
    block_starts: Floats  # with the first clock reading that falls in it.
    segments: Any  # The same for the ship, if there is one.
    segment_starts: Floats
    happenings: list[Happening]

    def bodies_at(self, time: float) -> Bodies:
        """A copy of the bodies, with its clock at a time."""
        index = int(self.block_starts.searchsorted(time, "right")) - 1
        bodies = Bodies(self.blocks[max(index, 0)])
        bodies.floats[TIME] = time
        return bodies


def _first_readings(start: Floats, start_low: Floats) -> Floats:
    return np.where(start_low > 0.0, np.nextafter(start, np.inf), start)


def forecast(
    fleet: Fleet,
    duration: float,
    row: int | None = None,
    thrust: Vec | None = None,
    plans: tuple[Plan, ...] | None = None,
) -> Forecast:
    """The future of a fleet's bodies and of one of its rows, with any other thrust or burns."""
    start = fleet.bodies.time
    end = checks.number("time + duration", start + checks.non_negative("duration", duration))
    fleet.bodies.plan()
    timeline = Timeline(Bodies(fleet.bodies.used))
    history = timeline.history = [fleet.bodies.used.copy()]
    copy = timeline.fleet
    if row is not None:
        copy.append(fleet.table[row : row + 1])
        copy.set_plans(0, fleet.plans_of(row))
        if plans is not None:
            piloting.replan(copy, 0, plans)
        if thrust is not None:
            piloting.set_thrust(copy, 0, thrust)
        copy.log = ShipRow.table(32)
        if copy.table["due"][0] != UNPLANNED:
            copy.log[0], copy.logged = copy.table[0], 1
    while timeline.work_toward(end, frozenset(), 0.01) is not None:
        if len(history) * history[0].nbytes + copy.logged * copy.log.itemsize > MOST_BYTES:
            raise ValueError(
                f"duration={duration:g} is too long to predict: the path would pass "
                f"{MOST_BYTES >> 20} MB after {timeline.bodies.time - start:.3g} s. "
                "Ask for less, or advance a copy() of the system."
            )
    blocks, segments = np.array(history), copy.log[: copy.logged]
    block_starts = _first_readings(blocks[:, _START], blocks[:, _START + 1])
    segment_starts = _first_readings(segments["start"], segments["start_low"])
    return Forecast(start, end, blocks, block_starts, segments, segment_starts, timeline.happenings)
