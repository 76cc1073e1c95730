"""One system's run in a survey, which needs nothing but its `Case` and so runs anywhere."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gravitate.core.state import State
from gravitate.core.vectors import Vec, dot, length
from gravitate.galaxy.stepping import step_seconds
from gravitate.galaxy.surveying.escapes import Tether, watch
from gravitate.system import System
from gravitate.system.bodies import segments
from gravitate.system.bodies.block import Bodies
from gravitate.system.bodies.readout import POSITION, VELOCITY
from gravitate.system.layout import NOBODY
from gravitate.system.taylor.series import scratch_floats

FATES = ("stable", "merged", "escaped", "undecided")
_CHUNK_SECONDS = 0.03
_FAIR_SAMPLE = 20_000  # Steps from which to judge how many the whole run needs.
_SYSTEM_REACH, _MOON_REACH = 3.0, 10.0
_PLANET_SHARE = 0.1  # A body with more of the heaviest one's mass is a partner, not a planet.


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one system in a survey."""

    index: int
    """Its place among the systems or seeds given."""
    seed: int | str | None
    """Its seed, if it was given as one."""
    name: str | None
    """The name of its first body."""
    fate: str
    """ "stable", "merged", "escaped", or "undecided" if it would have taken too many steps."""
    time: float
    """How many seconds it ran until then."""
    body: str | None
    """The body that was absorbed or got away. One with no name is called "body" and its row."""
    other: str | None
    """The body that it merged into, or the planet that a moon left."""
    start: str
    """A hash of its bodies as they began."""
    end: str
    """A hash of them as they ended, which is the same wherever the survey runs."""

    @property
    def stable(self) -> bool:
        """Whether it lasted, with no merge and no escape."""
        return self.fate == "stable"


class Case(NamedTuple):
    """The bodies of a system. Ships have no pull, so they are left out."""

    number: int
    seed: int | str | None
    names: tuple[str | None, ...]
    state: State
    start: str


def case_of(index: int, seed: int | str | None, system: System) -> Case:
    state = {name: part.copy() for name, part in system._now().state().items()}
    names = tuple(map(system._roster.name_of, state["bodies"]["serial"].tolist()))
    return Case(index, seed, names, state, _hash(state, names))


def _hash(state: State, names: tuple[str | None, ...]) -> str:
    data = state["head"].tobytes() + state["bodies"].tobytes() + ascii(names).encode()
    return hashlib.sha256(data).hexdigest()[:32]


def trial(
    case: Case, duration: float, max_steps: int, cancelled: Callable[[], bool] = bool
) -> Outcome | None:
    """Run a system to its first merge or escape. Returns None if it is cancelled."""
    bodies = Bodies()
    bodies.load(case.state)
    bodies.plan()
    began, tethers, taken = bodies.time, _tethers(bodies), 0
    end, steps = began + duration, 1 + int(_CHUNK_SECONDS / step_seconds(bodies.count))
    scratch = scratch_floats(segments.scratch_needed(bodies.count))

    def outcome(fate: str, *rows: int) -> Outcome:
        names = [None if row == NOBODY else case.names[row] or f"body {row}" for row in rows]
        body, other = [*names, None, None][:2]
        time = duration if bodies.time == end else bodies.time - began
        hashes = case.start, _hash(bodies.state(), case.names)
        name = next(iter(case.names), None)
        return Outcome(case.number, case.seed, name, fate, time, body, other, *hashes)

    while not cancelled():
        row = watch.ready()(bodies.block, tethers, scratch, end, min(steps, max_steps))
        taken += min(steps, max_steps)
        if row != NOBODY:
            return outcome("escaped", row, int(tethers["planet"][row]))
        if bodies.due <= bodies.time and (pair := bodies.merging()):
            return outcome("merged", pair[1], pair[0])
        if bodies.time == end < bodies.due:
            return outcome("stable")
        too_slow = taken * duration > max_steps * (bodies.time - began)
        if taken >= max_steps or (taken >= _FAIR_SAMPLE and too_slow):
            return outcome("undecided")
    return None


def _tethers(bodies: Bodies) -> Any:
    """Tell moons from the rest, and give each body a reach, by how things stand at the start."""
    tethers: Any = Tether.table(bodies.count)
    tethers["planet"], tethers["reach"] = NOBODY, math.inf
    living = np.flatnonzero(bodies.living()).tolist()
    if len(living) < 2:
        return tethers
    gms, primaries = bodies.table["gm"].tolist(), bodies.spheres().primaries.tolist()
    places, paces = (
        [Vec(*row) for row in bodies.read(part).tolist()] for part in (POSITION, VELOCITY)
    )
    heaviest = max(living, key=gms.__getitem__)
    extent = max(length(places[row] - places[heaviest]) for row in living)
    for row in set(living) - {heaviest}:
        tethers["reach"][row], planet = _SYSTEM_REACH * extent, primaries[row]
        if planet != NOBODY and gms[planet] < _PLANET_SHARE * gms[heaviest]:
            distance, pace = length(places[row] - places[planet]), paces[row] - paces[planet]
            if 0.5 * dot(pace, pace) * distance < gms[row] + gms[planet]:
                tethers["planet"][row], tethers["reach"][row] = planet, _MOON_REACH * distance
    return tethers
