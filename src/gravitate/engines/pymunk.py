"""Gravity for the bodies of a pymunk space."""

from __future__ import annotations

import math
from typing import Any

from gravitate.core import checks
from gravitate.engines.loading import engine
from gravitate.engines.pulling import held_pull, require_source
from gravitate.engines.pymunk_bodies import Bodies
from gravitate.fields import Field, Gravity

__all__ = ["step"]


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
    if space.sleep_time_threshold < math.inf:
        for body in space.bodies:
            body.activate()
    if not hasattr(space, "_gravitate"):
        space._gravitate = Bodies()  # The underscore keeps it out of the space's copies.
    bodies = space._gravitate
    if bodies.follow(space):
        centers, velocities = bodies.motion()
        # pymunk moves bodies first and applies forces afterwards, so the pull is that on arrival.
        bodies.accelerate(held_pull(gravity, centers + velocities * dt, velocities, dt, ahead=dt))
