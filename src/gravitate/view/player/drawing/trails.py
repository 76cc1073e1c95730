"""Where things have lately been."""

from __future__ import annotations

import numpy as np

from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.space import Array, ramp, sizes


class Trails:
    """The last `length` places of some things, noted every `gap` seconds of play."""

    def __init__(self, length: int, gap: float) -> None:
        self._places = np.zeros((0, length, 3))
        self._keys: list[object] = []
        self._gap, self._since = gap, 0.0

    def note(self, keys: list[object], places: Array, dt: float) -> None:
        if keys != self._keys:
            old = dict(zip(self._keys, self._places, strict=True))
            self._places = np.repeat(places[:, None], self._places.shape[1], axis=1)
            for row, key in enumerate(keys):
                self._places[row] = old.get(key, self._places[row])
            self._keys = keys
        self._since += dt
        if self._since >= self._gap:
            self._since = 0.0
            self._places[:, :-1] = self._places[:, 1:]
        self._places[:, -1] = places

    def draw(self, canvas: Canvas, eye: Array, colours: Array, width: float) -> None:
        """`eye` is in the frame that the places were noted in."""
        moving = (self._places[:, 0] != self._places[:, -1]).any(axis=1)
        points = self._places[moving] - eye
        alpha = np.linspace(0.0, 0.9, points.shape[1]) ** 1.5
        alpha = alpha * ramp(sizes(points) / canvas.eye.distance, 0.1, 0.5)
        canvas.ink.lines(points, tinted(colours[moving, None], alpha), width * canvas.pixel)
