"""Any simulation as one list of named objects, which is all that writers and plots see."""

from __future__ import annotations

import bisect
import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gravitate.core import constants
from gravitate.core.arrays import Floats2D
from gravitate.core.clock import Event
from gravitate.fields import Field
from gravitate.files.export import looks, scenery
from gravitate.files.export.parts import Part, in_frame_of_system, parts_of
from gravitate.galaxy import Galaxy
from gravitate.orbits import Orbit
from gravitate.system import RidingWorld, System
from gravitate.world import World
from gravitate.world.tables import EVENT_KINDS as WORLD_EVENTS


class Frame(NamedTuple):
    """Objects at one time, in three numbers even in 2D."""

    time: float
    positions: Floats2D
    velocities: Floats2D


class Bond(NamedTuple):
    """The rows of an object and of the body that dominates it."""

    row: int
    primary: int
    sphere: float
    """How far the primary's sway reaches."""
    orbit: Orbit | None


class Stage:
    """Objects keep their rows through a run. One that merges into another stops being `alive`."""

    def __init__(self, simulation: World | System | Galaxy) -> None:
        self.simulation: Any = simulation
        self.is_galaxy = isinstance(simulation, Galaxy)
        owners: list[Any] = list(self.simulation) if self.is_galaxy else [simulation]
        world = simulation if isinstance(simulation, World) else None
        self.dimensions: int = max((owner.dimensions for owner in owners), default=3)
        self.gravity = world.gravity if world else None
        self.y_down = world.y_down if world else False
        self.tick = world.tick if world else 0.0
        """Seconds between the times at which objects move, or 0 if they move smoothly."""
        self.units_per_meter = world.units_per_meter if world else _metre_of(owners)
        """None if not even its times are known to be in SI."""

        self.groups: list[slice] = []
        """The rows of each system of a galaxy, or else all of them."""
        self.names: list[str] = []
        """One that has none is called as in "ball #17". In a galaxy they are as in "7/Home"."""
        self.kinds: list[str] = []
        self._parts: list[tuple[Part, slice]] = []
        named: list[bool] = []
        for index, owner in enumerate(owners):
            first, prefix = len(self), f"{index}/" if self.is_galaxy else ""
            counts: Counter[str] = Counter()  # Several worlds may ride one system.
            for part in parts_of(owner):
                given = part.names()
                numbered = enumerate(given, counts[part.kind])
                counts[part.kind] += len(given)
                self._parts.append((part, slice(len(self), len(self) + len(given))))
                self.names += [prefix + (name or f"{part.kind} #{n}") for n, name in numbered]
                self.kinds += [part.kind] * len(given)
                named += map(bool, given)
            self.groups.append(slice(first, len(self)))
        self._starts = {(id(part.owner), part.kind): rows.start for part, rows in self._parts}
        self._grounds = {
            world.field_of(body): self._row_of(body)
            for owner in owners
            for world in getattr(owner, "worlds", ())
            for body in owner.bodies
            if body.alive
        }
        """The rows of the bodies that the planets of riding worlds stand for."""
        self.named = np.array(named, bool)
        self.heights = self._column(lambda part: part.heights())
        self.radii = self._column(lambda part: part.radii())
        self.alive = self._column(lambda part: part.alive(), bool)

    def __len__(self) -> int:
        return len(self.names)

    def color(self, row: int) -> str:
        """An object's sRGB colour. Each system's start from the same one."""
        group = self.groups[bisect.bisect(self.groups, row, key=lambda rows: rows.stop)]
        return looks.color(row - group.start)

    def own_name(self, row: int) -> str:
        """Its name without its system's number."""
        return self.names[row].partition("/")[2] if self.is_galaxy else self.names[row]

    def _column(self, read: Callable[[Part], Any], dtype: Any = float) -> Any:
        column = np.empty(len(self), dtype)
        for part, rows in self._parts:
            column[rows] = read(part)
        return column

    @property
    def time(self) -> float:
        return float(self.simulation.time)

    def advance_to(self, time: float) -> Sequence[Event]:
        events = self._advance_with_riders(time) if self._grounds else self._advance(time)
        merges = [] if self.tick else [event for event in events if event.kind == "merge"]
        if merges:
            self.radii, self.alive = self.radii.copy(), self.alive.copy()  # Readers may keep them.
            for body in (body for event in merges for body in (event.subject, event.other)):
                self.radii[self._row_of(body)] = body.radius
                self.alive[self._row_of(body)] = body.alive
        return events

    def _advance(self, time: float, stop_on: Any = None) -> Sequence[Event]:
        simulation = self.simulation
        if not self.is_galaxy:
            return simulation.advance_to(time, stop_on=stop_on)
        # Let none stall: that hangs on the length of each call, and so on how the run is sampled.
        limit, simulation.max_steps = simulation.max_steps, None
        try:
            return simulation.advance_to(time, stop_on=stop_on)
        finally:
            simulation.max_steps = limit

    def _advance_with_riders(self, time: float) -> Sequence[Event]:
        """Stops at each event of a riding world, to see where that world's origin is."""
        events: list[Event] = []
        while True:
            batch = self._advance(time, WORLD_EVENTS)
            events += (in_frame_of_system(event, self.time) for event in batch)
            if not any(event.kind in WORLD_EVENTS for event in batch):
                return events

    def read(self, count: int | None = None) -> Frame:
        """All objects, or only the first groups, which hold `count` of them.

        A world's are as of its last tick, and so is the time given with them.
        """
        count = len(self) if count is None else count
        both = np.zeros((2, count, 3))
        for part, rows in self._parts:
            if rows.stop > count:
                break
            positions, velocities = part.motion()
            both[0, rows, : positions.shape[1]] = positions
            both[1, rows, : positions.shape[1]] = velocities
        time = self.time
        if self.tick and not math.isclose(self.simulation.ticks * self.tick, time, rel_tol=1e-14):
            time = self.simulation.ticks * self.tick
        return Frame(time, both[0], both[1])

    def rotations(self) -> Floats2D:
        """A quaternion (x, y, z, w) for each object."""
        return self._column(lambda part: part.rotations(), (float, 4))

    def bond(self, row: int) -> Bond | None:
        """What dominates an object now, if anything does."""
        part, rows = next((part, rows) for part, rows in self._parts if row < rows.stop)
        if isinstance(part.owner, RidingWorld) and (origin := part.owner.at) is not None:
            return Bond(row, self._row_of(origin), origin.sphere_of_influence, None)
        member = part.member(row - rows.start)
        primary = member and member.primary
        if primary is None:
            return None
        # Only a light thing in free flight keeps to one orbit about its primary.
        free = getattr(member, "gm", 0.0) < 0.02 * primary.gm and not getattr(
            member, "landed", None
        )
        orbit = member.orbit(primary) if free else None
        return Bond(row, self._row_of(primary), primary.sphere_of_influence, orbit)

    def name_of(self, handle: Any) -> str | None:
        """What the subject or the other of an event is called."""
        if isinstance(handle, Field):
            row = self._grounds.get(handle)
            return scenery.name(handle) if row is None else self.names[row]
        return None if handle is None else self.names[self._row_of(handle)]

    def _row_of(self, handle: Any) -> int:
        return self._starts[id(handle._owner), type(handle).__name__.lower()] + handle._row()


def _metre_of(systems: list[Any]) -> float | None:
    in_si = all(math.isclose(system.G, constants.G, rel_tol=0.01) for system in systems)
    return 1.0 if in_si else None
