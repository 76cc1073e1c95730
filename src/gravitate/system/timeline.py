"""Moves a system's contents through time, and keeps them consistent through edits."""

from __future__ import annotations

from typing import Any

from gravitate.core.arrays import Floats2D
from gravitate.core.interrupts import uninterrupted
from gravitate.core.vectors import Quat, Vec
from gravitate.system import families
from gravitate.system.bodies import Bodies, Happening
from gravitate.system.layout import NOBODY

_PAIR_STEPS_A_SECOND = 8e6


class Timeline:
    """The bodies of one system, by row and without handles."""

    __slots__ = ("bodies", "happenings")

    def __init__(self, bodies: Bodies) -> None:
        self.bodies = bodies
        self.happenings: list[Happening] = []

    def work_toward(self, target: float, stops: frozenset[str], effort: float) -> float | None:
        """Advance for about `effort` seconds of real time, and leave a valid state.

        Returns the time still to be reached, which an event in `stops` brings forward, or None.
        """
        bodies = self.bodies
        pairs = bodies.count * bodies.count // 2 + 12
        if bodies.run(target, 1 + int(effort * _PAIR_STEPS_A_SECOND / pairs)):
            return None
        if pair := bodies.merging():
            with uninterrupted():
                self.happenings.append(bodies.merge(*pair))
            if "merge" in stops:
                return bodies.time
        return target

    def add_body(self, motion: Floats2D, parent: int, **columns: Any) -> None:
        self.bodies.cut()
        self.bodies.append(motion, parent=parent, **columns)
        if parent != NOBODY and self.bodies.time == 0.0:
            families.keep_barycentres.ready()(self.bodies.block)

    def remove_bodies(self, gone: Any) -> None:
        self.bodies.cut()
        self.bodies.remove(gone)

    def move_body(self, row: int, motion: Floats2D) -> None:
        self.bodies.cut()
        self.bodies.set_motion(row, motion)

    def change_body(self, row: int, columns: dict[str, float]) -> None:
        self.bodies.cut()
        for name, value in columns.items():
            self.bodies.table[name][row] = value

    def turn_body(self, row: int, rotation: Quat, spin: Vec) -> None:
        body = self.bodies.table[row]
        body["rotation"], body["spin"], body["rotation_time"] = rotation, spin, self.bodies.time
