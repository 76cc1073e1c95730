"""Keys and the mouse, as a game reads them. Keys have Panda3D's names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

_TURN_RATE = 110.0  # Degrees a second, by keys.
_ZOOM_RATE, _ZOOM_NOTCH = 2.0, 0.25  # Natural logarithms: a second, and a notch of the wheel.


class Binding(NamedTuple):
    """One line of the keys on screen."""

    keys: str
    text: str
    actions: Mapping[str, Callable[[], object]] = {}
    """What a press of each key does. Keys that are held are read from `Controls`."""


LOOK = Binding("← ↑ ↓ →", "look, or drag")
ZOOM = Binding("Z X", "zoom, or scroll")


class Controls:
    """What is held down in this frame."""

    def __init__(self) -> None:
        self._down: set[str] = set()
        self._tapped: list[str] = []  # A tap counts for a frame, even if it is over before it.
        self._dragged = (0.0, 0.0)

    def press(self, key: str) -> bool:
        """Tell whether it went down just now, and is not the keyboard repeating itself."""
        if fresh := key not in self._down:
            self._down.add(key)
            self._tapped.append(key)
        return fresh

    def release(self, key: str) -> None:
        self._down.discard(key)

    def drag(self, left: float, up: float) -> None:
        """Turn the view by some degrees."""
        self._dragged = (self._dragged[0] + left, self._dragged[1] + up)

    def end_frame(self) -> None:
        self._tapped.clear()
        self._dragged = (0.0, 0.0)

    def held(self, key: str) -> bool:
        return key in self._down or key in self._tapped

    def axis(self, less: str, more: str) -> float:
        return float(self.held(more)) - float(self.held(less))

    def look(self, dt: float) -> tuple[float, float]:
        """The degrees to turn the view to the left, and up."""
        return (
            self._dragged[0] + self.axis("arrow_right", "arrow_left") * _TURN_RATE * dt,
            self._dragged[1] + self.axis("arrow_down", "arrow_up") * _TURN_RATE * 0.6 * dt,
        )

    def zoom(self, dt: float) -> float:
        """The logarithm of the factor by which to draw back."""
        notches = self._tapped.count("wheel_down") - self._tapped.count("wheel_up")
        return notches * _ZOOM_NOTCH + self.axis("z", "x") * _ZOOM_RATE * dt
