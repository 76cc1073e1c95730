"""Gravity for the bodies of a pymunk space."""

from __future__ import annotations

import math
import threading
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.engines.loading import engine
from gravitate.engines.pulling import held_pull, require_source
from gravitate.engines.pymunk_bodies import Bodies
from gravitate.fields import Field, Gravity

__all__ = ["step"]


class _Batch(threading.local):
    """Reads and writes all bodies at once. pymunk never frees a Buffer, so these are kept."""

    pair: tuple[Any, Any] | None = None

    def buffers(self) -> tuple[Any, Any]:
        if self.pair is None:
            self.pair = (engine("pymunk.batch").Buffer(), engine("pymunk.batch").Buffer())
        return self.pair

    def read(self, space: Any, fields: Any) -> tuple[bytes, Any]:
        """The ids, and a view of the numbers that lasts until the next read."""
        buffer = self.buffers()[0]
        buffer.clear()
        engine("pymunk.batch").get_space_bodies(space, fields, buffer)
        return buffer.int_buf()[:], np.frombuffer(buffer.float_buf())

    def write(self, space: Any, fields: Any, numbers: Any) -> None:
        buffer = self.buffers()[1]
        buffer.set_float_buf(numbers)
        engine("pymunk.batch").set_space_bodies(space, fields, buffer)


_batch = _Batch()


def step(space: Any, gravity: Gravity | Field, dt: float) -> None:
    """Step a `pymunk.Space` by `dt` seconds under `gravity`, in place of `space.step(dt)`.

    The pull adds to the forces that dynamic bodies already have, and keeps them awake. Lengths are
    game units, so give the Gravity its `units_per_meter`. It leaves `gravity.time` alone.
    """
    if not isinstance(space, engine("pymunk").Space):
        raise TypeError(f"space must be a pymunk.Space, not {checks.shown(space)}.")
    require_source(gravity)
    if checks.non_negative("dt", dt):  # A step of no time would leave the force for the next one.
        _add_forces(space, gravity, float(dt))
    space.step(float(dt))


def _add_forces(space: Any, gravity: Gravity | Field, dt: float) -> None:
    fields = engine("pymunk.batch").BodyFields
    if space.sleep_time_threshold < math.inf:
        # Setting a force wakes a body, which would reorder the bodies halfway through the write.
        for body in space.bodies:
            body.activate()
    ids, numbers = _batch.read(space, fields.BODY_ID | fields.VELOCITY | fields.FORCE)
    if not ids:
        return
    if not hasattr(space, "_gravitate"):
        space._gravitate = Bodies()  # The underscore keeps it out of the space's copies.
    masses, x, y = space._gravitate.read(space, ids)
    masses[masses == math.inf] = 0.0
    # NumPy is slow along an axis of two, so this goes a column at a time.
    rows = numbers.reshape(-1, 4)
    points, forces = np.empty((2, len(rows), 2))
    for axis, center in enumerate((x, y)):
        # pymunk moves bodies first and applies forces afterwards, so the pull is that on arrival.
        np.add(center, rows[:, axis] * dt, out=points[:, axis])
    pulls = held_pull(gravity, points, rows[:, :2], dt, ahead=dt)
    for axis in range(2):
        np.add(rows[:, 2 + axis], pulls[:, axis] * masses, out=forces[:, axis])
    _batch.write(space, fields.FORCE, forces.ravel())
