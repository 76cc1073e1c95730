"""A camera that circles a point, at any scale."""

from __future__ import annotations

import math

import numpy as np

from gravitate.view.player.space import NORTH, ORIGIN, Array, Eye, eased, looking, size

_STEEPEST = 89.0


class Orbiter:
    """It glides to `yaw`, `pitch` and `distance`, which say where it stands from its centre."""

    def __init__(self, distance: float, yaw: float, pitch: float) -> None:
        self.distance, self.yaw, self.pitch = distance, yaw, pitch
        self._now = np.array([math.log(distance), yaw, pitch])
        self._aside = ORIGIN  # What it looks at, from the centre.

    def recentre(self, old_centre: Array) -> None:
        """Learn that the centre has changed, and where the old one is from the new."""
        self._aside = self._aside + old_centre

    def turn_to(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch = self.yaw + math.remainder(yaw - self.yaw, 360.0), pitch

    def carry(self, degrees: float) -> None:
        """Go round at once, with no glide."""
        self.yaw += degrees
        self._now[1] += degrees

    def look(self, left: float, up: float) -> None:
        self.yaw += left
        self.pitch = min(max(self.pitch - up, -_STEEPEST), _STEEPEST)

    def update(self, dt: float) -> None:
        # It draws back to show a long way, crosses it, and comes in: so no move is a blur.
        way, seen = size(self._aside), math.exp(self._now[0])
        if way:
            crossed = min(way * eased(dt, 0.07), 4.0 * seen * dt)
            self._aside = (
                ORIGIN if way < 1e-4 * self.distance else self._aside * (1 - crossed / way)
            )
        wanted = np.array([math.log(max(self.distance, 2.0 * way)), self.yaw, self.pitch])
        step = (wanted - self._now) * eased(dt, 0.14)
        step[0] = min(max(step[0], -9.0 * dt), 14.0 * dt)
        self._now += step

    @property
    def eye(self) -> Eye:
        distance, (yaw, pitch) = math.exp(self._now[0]), np.radians(self._now[1:])
        out = np.array([math.cos(yaw), math.sin(yaw), math.tan(pitch)]) * math.cos(pitch)
        return Eye(self._aside + out * distance, looking(-out, NORTH), distance, 40.0)
