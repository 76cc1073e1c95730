"""The orbits that bodies and ships are on."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.space import Array, in_3d, ramp, size, sizes

_POINTS = 160
_KEPT_FRAMES = 8  # A conic changes slowly, so each is worked out only so often.
_BRIGHTNESS = 0.22 + 0.65 * np.linspace(0.0, 1.0, _POINTS) ** 3


class Conics:
    """`add` some in each frame, and then `draw` them all at once."""

    def __init__(self, faint: bool) -> None:
        self._faint, self._frame = faint, 0
        self._known: dict[Any, tuple[Any, bool, Array]] = {}
        self._lines: list[tuple[Array, Array]] = []

    def add(self, canvas: Canvas, member: Any, place: Array, tint: Array) -> None:
        """Its conic, brightest just behind it. It fades before its corners would show."""
        primary = member.primary
        out = in_3d(member.position_from(primary))
        centre, zoom = place - out, canvas.eye.distance / size(out)
        strength = 0.6 * ramp(zoom, 0.05, 0.3) if self._faint else ramp(zoom, 0.004, 0.06)
        strength *= ramp(size(out) / (size(centre) * canvas.pixel), 5.0, 16.0)
        if strength < 0.01:
            self._known.pop(member, None)
            return
        stale = (self._frame + member.index) % _KEPT_FRAMES == 0
        if stale or self._known.get(member, (None,))[0] is not primary:
            orbit = member.orbit()
            self._known[member] = primary, orbit.bound, in_3d(orbit.points(_POINTS))
        _, bound, points = self._known[member]
        if bound:
            points = points[(np.arange(_POINTS) + np.argmin(sizes(points - out))) % (_POINTS - 1)]
            points[0] = points[-1] = out
        self._lines.append((points + centre, tinted(tint, strength * _BRIGHTNESS)))

    def draw(self, canvas: Canvas) -> None:
        if self._lines:
            points, colours = map(np.array, zip(*self._lines, strict=True))
            canvas.ink.lines(points, colours, 1.8 * canvas.pixel)
        self._lines, self._frame = [], self._frame + 1
