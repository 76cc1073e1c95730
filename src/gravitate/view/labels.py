"""Finds room for each name, beside its object and clear of the other names."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.core.arrays import Floats, Floats2D

_TURNS = np.radians([30, 150, -30, -150, 0, 180, 90, -90, 60, 120, -60, -120])
_GAPS = (0.25, 0.6, 1.3, 2.6, 4.5)  # In heights of a label.
_DIRECTIONS = np.tile(np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]), (len(_GAPS), 1))
_SIDES = _DIRECTIONS / np.abs(_DIRECTIONS).max(axis=1, keepdims=True)
_AWAY = np.repeat(_GAPS, len(_TURNS))


class Room:
    """The free space of one panel, in pixels. Boxes are a middle and a half size."""

    def __init__(self, corners: Floats2D, discs: Floats2D, ink: Floats2D) -> None:
        """`discs` are rows of x, y and radius, never to be covered, and `ink` is best not."""
        self._corners, self._discs, self._ink = corners, discs, ink
        self._taken = np.empty((0, 4))

    def reserve(self, middle: Floats, half: Floats) -> None:
        self._taken = np.vstack([self._taken, [*middle, *half]])

    def _is_free(self, middles: Floats2D, half: Floats) -> Any:
        low, high = self._corners
        inside = ((middles - half >= low) & (middles + half <= high)).all(axis=1)
        apart = np.abs(middles[:, None] - self._taken[:, :2]) - self._taken[:, 2:] - half
        clear = (self._gaps(middles, half) >= 0.0).all(axis=1)
        return inside & clear & (apart.max(axis=2) >= 0.0).all(axis=1)

    def _gaps(self, middles: Floats2D, half: Floats) -> Floats2D:
        """From each of some boxes to each disc."""
        outside = np.maximum(np.abs(middles[:, None] - self._discs[:, :2]) - half, 0.0)
        return np.linalg.norm(outside, axis=2) - self._discs[:, 2]

    def claim(self, middle: Floats, half: Floats) -> bool:
        """Reserve one box, if it is free."""
        free = bool(self._is_free(middle[None], half)[0])
        if free:
            self.reserve(middle, half)
        return free

    def place(self, disc: Floats, half: Floats, habit: int | None = None) -> tuple[Any, int] | None:
        """Reserve a box by a disc. Returns its middle and a `habit` for next time, or None."""
        reach = (disc[2] + _AWAY * 2.0 * half[1])[:, None]
        middles = disc[:2] + _DIRECTIONS * reach + _SIDES * half
        if habit is not None and not is_far(habit) and self.claim(middles[habit], half):
            return middles[habit], habit  # In an animation, a label moves only when it must.
        free = self._is_free(middles, half)
        # The line to it must not cross another name.
        lines = disc[:2] + _DIRECTIONS * reach * np.linspace(0.4, 1.0, 6)[:, None, None]
        names = self._taken[(np.abs(disc[:2] - self._taken[:, :2]) > self._taken[:, 2:]).any(1)]
        free &= ~(np.abs(lines[:, :, None] - names[:, :2]) < names[:, 2:]).all(3).any(axis=(0, 2))
        if not free.any():
            return None
        x, y = self._ink[(np.abs(self._ink - disc[:2]) < reach.max() + 2.0 * half).all(axis=1)].T
        covered = ((abs(middles[:, :1] - x) < half[0]) & (abs(middles[:, 1:] - y) < half[1])).sum(1)
        cost = _AWAY + 1.6 * covered / (covered + 4.0) + 0.01 * np.arange(len(_AWAY))
        others = np.abs(self._discs[:, :2] - disc[:2]).max(axis=1) > half[1]
        seems_theirs = (self._gaps(middles, half)[:, others] < 1.5 * half[1]).any(axis=1)
        cost += 1.5 * seems_theirs
        if habit is not None:
            cost[habit] -= 1.0
        best = int(np.where(free, cost, np.inf).argmin())
        self.reserve(middles[best], half)
        return middles[best], best


def is_far(habit: int) -> bool:
    """Whether a label so placed needs a line to its object."""
    return bool(_AWAY[habit] > _GAPS[1])
