"""All that is drawn of one instant."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.fields import Gravity
from gravitate.files.export.stage import Stage


class Moment(NamedTuple):
    time: float
    positions: Floats2D
    speeds: Floats
    radii: Floats
    alive: Any
    gravity: Gravity | None


def now(stage: Stage, count: int) -> Moment:
    """The stage's first `count` objects, and its fields, kept as they are."""
    time, positions, velocities = stage.read(count)
    speeds = np.linalg.norm(velocities, axis=1)
    gravity = stage.gravity.copy() if stage.gravity else None
    return Moment(time, positions, speeds, stage.radii[:count], stage.alive[:count], gravity)
