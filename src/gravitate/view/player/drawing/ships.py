"""A ship: its model, the way that it points, and its flame."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gravitate.view.player.drawing import models
from gravitate.view.player.drawing.canvas import Canvas, Lamp
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.logic.mode import Mode
from gravitate.view.player.logic.watching import ship_length
from gravitate.view.player.space import (
    NORTH,
    Array,
    axes_of,
    eased,
    in_3d,
    ramp,
    size,
    standing,
    swung,
    unit,
)

_STEPS = np.linspace(0.0, 1.0, 14)
_FLAME = tinted(
    np.outer(1.0 - _STEPS, colour("ffd27a")) + np.outer(_STEPS, colour("ff3c14")),
    0.7 - 0.4 * _STEPS,
)


class ShipView:
    def __init__(self, parent: Any, mode: Mode, ship: Any) -> None:
        self._mode, self._ship, self._length = mode, ship, ship_length(ship, mode.metre)
        self.node = parent.attach_new_node("ship")
        models.rocket().instance_to(self.node)
        self._lamp = Lamp(self.node, 1.5)
        self._nose, self._clock = self._attitude(), 0.0

    def _attitude(self) -> Array:
        """Along its thrust, or else its path, and upright near the ground."""
        ship = self._ship
        if (body := ship.landed or ship.primary) is None:
            return NORTH
        up, push = unit(in_3d(ship.position_from(body))), in_3d(ship.thrust)
        way = unit(push if push.any() else in_3d(ship.velocity_from(body)) + 1e-9 * up)
        return swung(way, up, ramp(ship.altitude / self._length, 8.0, 0.5), NORTH)

    def note(self, dt: float) -> None:
        self._clock += dt
        self._nose = swung(self._nose, self._attitude(), eased(dt, 0.3), NORTH)

    def draw(self, canvas: Canvas, place: Array, to_sun: Array) -> float:
        """Tell how many pixels long it looks."""
        ship, nose, length = self._ship, self._nose, self._length
        pixel = canvas.pixel * size(place)
        if self._mode.on_foot and ship is self._mode.subject:
            length = max(length, 52.0 * pixel)  # It stays large enough to steer by.
        base = place if self._mode.on_foot or ship.landed else place - nose * (length / 2.0)
        north = axes_of(ship.landed.rotation)[2] if ship.landed else NORTH
        self._lamp.aim(to_sun, canvas.eye)
        canvas.put(self.node, base, standing(nose, north) * length, length)
        if push := size(ship.thrust):
            flicker = 1.0 + 0.1 * math.sin(47.0 * self._clock) + 0.06 * math.sin(83.0 * self._clock)
            reach = flicker * (0.25 + 0.75 * min(push / 20.0, 1.0))
            places = base + np.outer(0.05 - _STEPS * reach, nose * length)
            canvas.glow.spots(places, _FLAME, length * (0.15 - 0.09 * _STEPS) / size(base))
        return length / pixel
