"""Watching a swarm of balls from outside."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from gravitate import Event, World
from gravitate.view.player.logic.controls import LOOK, ZOOM, Binding, Controls
from gravitate.view.player.logic.mode import Mode
from gravitate.view.player.logic.orbiter import Orbiter
from gravitate.view.player.logic.warp import Warp
from gravitate.view.player.space import ORIGIN, eased, in_3d, sizes


class Surveying(Mode):
    """Circles a World that has nobody in it to play."""

    world: World

    def __init__(self, simulation: World, warp: Warp) -> None:
        super().__init__(simulation, warp)
        self.world, self._centre = simulation, ORIGIN
        bounds = [field.bounds for field in simulation.fields]
        corners = in_3d(np.concatenate([simulation.balls.positions, *bounds]))
        corners = corners[np.isfinite(corners).all(axis=1)]
        if len(corners):
            self._centre = np.median(corners, axis=0)
        reach = float(np.percentile(sizes(corners - self._centre), 98)) if len(corners) else 0.0
        self._span = 3.0 * reach or 30.0 * simulation.units_per_meter
        pitch = 24.0 if simulation.dimensions == 3 else -89.0 if simulation.y_down else 89.0
        self.orbiter = Orbiter(self._span, -90.0, pitch)
        self.follow(Controls(), 0.0, ())

    def bindings(self) -> list[Binding]:
        return [LOOK, ZOOM]

    def follow(self, controls: Controls, dt: float, events: Sequence[Event]) -> None:
        orbiter, balls = self.orbiter, self.world.balls
        if self.world.mutual and len(balls):  # A cluster drifts.
            middle = np.median(in_3d(balls.positions[:: 1 + len(balls) // 500]), axis=0)
            self._centre = self._centre + (middle - self._centre) * eased(dt, 2.0)
        orbiter.look(*controls.look(dt))
        wanted = orbiter.distance * math.exp(controls.zoom(dt))
        orbiter.distance = min(max(wanted, 1e-3 * self._span), 100.0 * self._span)
        orbiter.update(dt)
        self.eye = orbiter.eye._replace(position=orbiter.eye.position + self._centre)

    def readings(self) -> list[tuple[str, str]]:
        return [("Balls", f"{len(self.world.balls):,}")]
