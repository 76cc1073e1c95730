"""How to read each kind of object. This is all that recording knows of worlds and systems."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np

from gravitate.core.arrays import Floats2D
from gravitate.core.clock import Event
from gravitate.core.readonly import read_only
from gravitate.core.vectors import IDENTITY
from gravitate.system import RidingWorld, System
from gravitate.world import World


class Part:
    """A simulation's objects of one kind. None joins or leaves while it only advances."""

    kind: str
    """The name of its handles' class, in lower case."""

    def __init__(self, owner: Any, handles: Any) -> None:
        self.owner, self.handles = owner, handles

    def names(self) -> list[str | None]:
        return [handle.name for handle in self.handles]

    def motion(self) -> tuple[Floats2D, Floats2D]:
        """Positions and velocities."""
        positions = np.array([handle.position for handle in self.handles])
        return positions, np.array([handle.velocity for handle in self.handles])

    def rotations(self) -> Any:
        return IDENTITY

    def radii(self) -> Any:
        return 0.0

    def heights(self) -> Any:
        """Of things that stand on their positions. Zero means a ball about its position."""
        return 0.0

    def alive(self) -> Any:
        return True

    def member(self, index: int) -> Any:
        """An object's handle, if it is a living body or ship. Otherwise None."""
        return None


class Bodies(Part):
    kind = "body"

    def motion(self) -> tuple[Floats2D, Floats2D]:
        return self.owner.positions(), self.owner.velocities()

    def rotations(self) -> Any:
        return self.owner.rotations()

    def radii(self) -> Any:
        return [body.radius for body in self.handles]

    def alive(self) -> Any:
        return [body.alive for body in self.handles]

    def member(self, index: int) -> Any:
        return self.handles[index] if self.handles[index].alive else None


class Ships(Part):
    kind = "ship"

    def motion(self) -> tuple[Floats2D, Floats2D]:
        return self.owner.ship_positions(), self.owner.ship_velocities()

    def member(self, index: int) -> Any:
        return self.handles[index]


class Things(Part):
    """Those of a world. If it rides a system, they are read in that one's frame, at its time."""

    def own_motion(self) -> tuple[Floats2D, Floats2D]:
        return super().motion()

    def motion(self) -> tuple[Floats2D, Floats2D]:
        world, (positions, velocities) = self.owner, self.own_motion()
        if not isinstance(world, RidingWorld):
            return positions, velocities
        positions = positions + velocities * (world.time - world.ticks * world.tick)
        if (origin := world.at) is None:
            return positions, velocities
        return positions + origin.position, velocities + origin.velocity


class Balls(Things):
    kind = "ball"

    def names(self) -> list[str | None]:
        return self.handles.names

    def own_motion(self) -> tuple[Floats2D, Floats2D]:
        return self.handles.positions, self.handles.velocities

    def rotations(self) -> Any:
        return self.handles.rotations

    def radii(self) -> Any:
        return self.handles.radii


class Walkers(Things):
    kind = "walker"

    def rotations(self) -> Any:
        """They take +z to each one's up, which in 2D lies in the xy plane."""
        return [walker.rotation for walker in self.handles]

    def radii(self) -> Any:
        return [walker.radius for walker in self.handles]

    def heights(self) -> Any:
        return [walker.height for walker in self.handles]


def in_frame_of_system(event: Event, now: float) -> Event:
    """An event that has just come out. If it is a riding world's, its position is shifted."""
    world = event.subject._owner
    if not isinstance(world, RidingWorld) or (origin := world.at) is None:
        return event
    place = origin.position - origin.velocity * (now - event.time)
    return dataclasses.replace(event, position=read_only(event.position + place))


def parts_of(owner: World | System) -> list[Part]:
    """Those that have any objects. A system's bodies come first."""
    if isinstance(owner, World):
        parts: list[Part] = [Balls(owner, owner.balls), Walkers(owner, owner.walkers)]
    else:
        parts = [Bodies(owner, owner.bodies), Ships(owner, owner.ships)]
        parts += [part for world in owner.worlds for part in parts_of(world)]
    return [part for part in parts if len(part.handles)]
