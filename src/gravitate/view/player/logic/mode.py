"""What every way of playing gives to the game and to the drawing."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from gravitate import Event, G, System
from gravitate.view.player.logic.controls import Binding, Controls
from gravitate.view.player.logic.warp import Warp
from gravitate.view.player.space import Array, Eye


class Course(NamedTuple):
    """A predicted path, from the mode's origin."""

    points: Array
    welcome: bool = True
    """Whether it ends where the player wants it to."""


class Goal(NamedTuple):
    """Something to head for, from the mode's origin."""

    thing: Any
    text: str
    position: Array
    radius: float


class Mode(ABC):
    """A way of playing one simulation."""

    eye: Eye
    system: System | None = None
    world: Any = None
    """The simulation if it is a World, or the world that rides the system, or None."""
    on_foot = False
    """Whether the player can walk on what is shown."""
    origin: Any = None
    """The body or ship that positions count from. With None they are the simulation's own."""
    subject: Any = None
    """What the player is, or follows."""
    pace = 1.0
    """Simulated seconds to a real one, with no warp."""
    longest_frame = math.inf
    """How many simulated seconds can be warped past before the player is needed."""
    course: Course | None = None
    goal: Goal | None = None

    def __init__(self, simulation: Any, warp: Warp) -> None:
        self.simulation, self.warp = simulation, warp

    @abstractmethod
    def bindings(self) -> list[Binding]:
        """The keys that work just now."""

    def act(self, controls: Controls, dt: float) -> None:  # noqa: B027
        """Apply the held keys, before time moves on. It is not called in a pause."""

    @abstractmethod
    def follow(self, controls: Controls, dt: float, events: Sequence[Event]) -> None:
        """Move the eye, after time has moved on."""

    @abstractmethod
    def readings(self) -> list[tuple[str, str]]:
        """Names and values to show."""

    def hint(self) -> str:
        """What to do next. Keys are written as [W]."""
        return ""

    def pick(self, direction: Array) -> None:  # noqa: B027
        """Take a click on what lies this way from the eye."""

    @property
    def metre(self) -> float | None:
        """A metre in the simulation's units, or None if they are its own."""
        if self.system is not None:
            return 1.0 if self.system.G == G else None
        return None if self.world is None else self.world.units_per_meter
