"""The pull to hand to an engine that holds it constant through a step."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.fields import Field, Gravity, calls, stepping
from gravitate.fields.calls import Array


def require_source(gravity: Any) -> None:
    if not isinstance(gravity, Gravity | Field):
        raise TypeError(
            f"gravity must be a Gravity or a Field, not {checks.shown(gravity)}. "
            "For a World, pass world.gravity."
        )


def needs_velocities(gravity: Gravity | Field) -> bool:
    return gravity._own_tables().turning


def held_pull(
    gravity: Gravity | Field, points: Array, velocities: Any, seconds: float, ahead: float = 0.0
) -> Array:
    """The accelerations to hold for `seconds`, with the fields posed `ahead` of their clock.

    `velocities` is read only if the gravity `needs_velocities`.
    """
    fields, time = gravity._own_tables(), gravity._owner.time + ahead
    try:
        if not fields.turning:
            return calls.sample(fields, time, points, None, False)
        # Held as it is at the start, a Coriolis pull would add speed in every step. This is the
        # pull that turns the velocity instead.
        turned = np.array(velocities, np.float64)
        stepping.step(fields, time, points.copy(), turned, seconds, True)
    except ValueError:
        checks.floats("The bodies' positions", points)
        raise
    return (turned - velocities) / seconds
