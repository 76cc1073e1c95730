"""Pause and time warp."""

from __future__ import annotations

import math
from collections.abc import Sequence
from time import perf_counter
from typing import Any

from gravitate import Event, World

_SLOWEST, _FASTEST = -10, 16


class Warp:
    """How fast time passes: a scene's own pace, doubled `steps` times.

    With a `budget`, in real seconds a frame, a warp too fast for the processor is held back, so
    that the keys keep working.
    """

    def __init__(self, budget: float = math.inf) -> None:
        self.paused = False
        self.steps = 0
        self.held_back = False
        self._budget = budget
        self._affordable = 1.0 if budget < math.inf else math.inf  # As a factor.

    @property
    def factor(self) -> float:
        return 2.0**self.steps

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def change(self, steps: int) -> None:
        self.steps = min(max(self.steps + steps, _SLOWEST), _FASTEST)

    def cancel(self) -> None:
        """Come back to the scene's own pace, unless in slow motion."""
        self.steps = min(self.steps, 0)

    def advance(self, simulation: Any, seconds: float, most: float) -> Sequence[Event]:
        """Run a frame that would take these seconds unwarped. Warp stretches it to `most`."""
        factor, start = min(self.factor, self._affordable), perf_counter()
        self.held_back = factor < 0.4 * self.factor
        step = min(seconds * factor, max(most, seconds))
        if self._budget < math.inf and not isinstance(simulation, World):
            # A change of pace can make a frame dearer by far than the last, so this bounds it.
            events = simulation.advance(step, budget=4.0 * self._budget)
        else:
            events = simulation.advance(step)
        if self._budget < math.inf:
            # A frame in which little fell due says little about the next, so it grows gently.
            room = self._budget / max(perf_counter() - start, 1e-9)
            self._affordable = max(factor * min(max(room, 0.7), 1.5), 2.0**_SLOWEST)
        return events
