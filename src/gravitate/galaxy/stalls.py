"""Finds the systems whose steps are so short that they would hold up the rest."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gravitate.system import System
from gravitate.system.advancing import refuse_endless

ENDLESS_STEPS = 1e11
"""A call that needs more than this may be refused."""

_SLOWER = 100.0  # A system stalls only if it needs this many times the steps of some other.
_PROBES, _PROBE_STEPS = 100, 16


def too_slow(
    table: Any, systems: list[System], target: float, max_steps: float, refusing: bool
) -> list[int]:
    """The rows to stall. When `refusing`, raises if one of the others could never arrive."""
    running = (table["stalled"] == 0) & (table["due"] > -np.inf)
    spans = table["joined_own"] + (target - table["joined"])
    spans -= np.maximum(table["due"], table["reached"])
    steps = np.where(running, spans * table["pace"], 0.0)
    fastest = _SLOWER * table["pace"][running].min(initial=np.inf)
    suspects = (steps > max_steps) & (table["pace"] > fastest)
    for row in np.flatnonzero(refusing & ~suspects & (steps > ENDLESS_STEPS)).tolist():
        refuse_endless(systems[row], spans[row])
    return [
        row
        for row in np.flatnonzero(suspects).tolist()
        if _keeps_pace_above(systems[row], float(max(max_steps / spans[row], fastest)))
    ]


def _keeps_pace_above(system: System, pace: float) -> bool:
    """Whether a copy's steps stay short for long. In a flyby or a fall they are short briefly."""
    twin = system.copy()
    enough = twin.time + _PROBES * _PROBE_STEPS / pace
    for _ in range(_PROBES):
        twin.advance(0.0)
        length, ships = float(twin._bodies.head["length"]), twin._timeline.fleet.outlook.rate
        stride = _PROBE_STEPS * length / (1.0 + ships * length)
        if twin.time + stride >= enough:
            return False
        twin.advance(max(stride, math.ulp(twin.time)))
    return True
