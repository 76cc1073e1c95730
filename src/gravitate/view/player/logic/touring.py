"""Watching a galaxy: one system at a time, among the others as stars."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gravitate import Event, System
from gravitate.view.player.logic.controls import Binding, Controls
from gravitate.view.player.logic.warp import Warp
from gravitate.view.player.logic.watching import Watching, nearest_in_view
from gravitate.view.player.space import ORIGIN, Array, in_3d, ramp, sizes


class Touring(Watching):
    """`index` is the system that is being watched."""

    def __init__(self, simulation: Any, warp: Warp) -> None:
        if not len(simulation):
            raise ValueError("This galaxy has no systems, so there is nothing to see.")
        self.index, self.places = 0, in_3d(simulation.places)
        self._middle = self.places.mean(axis=0)
        self._width = float(sizes(self.places - self._middle).max())
        super().__init__(simulation, warp)
        self.follow(Controls(), 0.0, ())

    def _open(self) -> None:
        self._see_all()

    def follow(self, controls: Controls, dt: float, events: Sequence[Event]) -> None:
        super().follow(controls, dt, events)
        if self._width:  # From far out, the middle of the galaxy is the middle of the picture.
            share = ramp(self.eye.distance / self._width, 0.3, 2.0)
            aside = (self._middle - self.places[self.index]) * share
            self.eye = self.eye._replace(position=self.eye.position + aside)

    def hint(self) -> str:
        outside = self.orbiter.distance > max(self._width, 20.0 * self._span)
        return "Press [N] or click any star, to visit its planets." if outside else ""

    def _first_system(self) -> System:
        return self.simulation[0]

    def name_of(self, index: int) -> str:
        return self.simulation.name_of(index) or f"System {index}"

    def stars(self) -> Array:
        """Every system's place, from the origin."""
        return self.places - self.places[self.index] - self._origin_place()

    def _origin_place(self) -> Array:
        return ORIGIN if self.origin is None else in_3d(self.origin.position)

    def _travel(self, index: int) -> None:
        index %= len(self.places)
        self.orbiter.recentre(-self.stars()[index])
        self.index = index
        self._enter(self.simulation[index])
        self._arrive()

    def _see_all(self) -> None:
        self._stand_back()
        self.orbiter.distance = max(2.3 * self._width, self._span)
        self.orbiter.turn_to(self.orbiter.yaw, 42.0)

    def _furthest(self) -> float:
        return max(super()._furthest(), 8.0 * self._width)

    def bindings(self) -> list[Binding]:
        trips = {
            "n": lambda: self._travel(self.index + 1),
            "b": lambda: self._travel(self.index - 1),
        }
        return [
            Binding("N B", "next, previous system", trips),
            Binding("M", "the whole galaxy", {"m": self._see_all}),
            *super().bindings(),
        ]

    def pick(self, direction: Array) -> None:
        if self.eye.distance < 20.0 * self._span:
            super().pick(direction)
        elif (index := nearest_in_view(self.stars() - self.eye.position, direction)) is not None:
            self._travel(index)

    def readings(self) -> list[tuple[str, str]]:
        return [("System", f"{self.index + 1:,} of {len(self.places):,}"), *super().readings()]
