"""Belts and rings. `add_belt` is a method of `RidingWorld`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from gravitate.core import checks
from gravitate.core.vectors import (
    IDENTITY,
    Z_AXIS,
    ZERO,
    Quat,
    Vec,
    cross,
    normalized,
    rotate,
    unit,
)
from gravitate.system.bodies.body import Body
from gravitate.system.motions import added, rounded
from gravitate.system.riding.scattering import DRAWS, scatter
from gravitate.world import Balls

if TYPE_CHECKING:
    from gravitate.system.riding.world import RidingWorld

MOST_ROCKS = 10_000_000
_FEWEST_TICKS = 20  # To an orbit. With these, a circle's radius already wavers by 2%.


def add_belt(
    self: RidingWorld,
    around: Body | str,
    inner: float,
    outer: float,
    count: int,
    *,
    seed: int = 0,
    e: float = 0.0,
    inclination: float = 0.0,
    plane: str = "equator",
    radius: Any = None,
    mass: Any = 1.0,
    name: str | None = None,
) -> Balls:
    """Add `count` balls in orbit, spread from `inner` to `outer` metres from a body's centre.

    They go round its "equator" the way that it spins, or with `plane="xy"` anticlockwise about z.
    Each has an eccentricity of up to `e`, and an `inclination` of up to so many degrees. One
    `seed` always gives one belt. `radius` and `mass` are as for `add_balls`.
    """
    body, flat = self.system._body("around", around), self.dimensions == 2
    inner, outer = checks.positive("inner", inner), checks.positive("outer", outer)
    count, seed = checks.integer("count", count, 0, MOST_ROCKS), checks.integer("seed", seed, 0)
    e = checks.between("e", e, 0.0, 0.9)
    inclination = checks.between("inclination", inclination, 0.0, 0.0 if flat else 180.0)
    on_equator = checks.choice("plane", plane, ("equator", "xy")) == "equator"
    _require_room(body, inner, outer, self.tick)
    # NumPy promises this stream of bits in every release, as it does not its distributions.
    draws = (np.random.PCG64(seed).random_raw((count, DRAWS)) >> np.uint64(11)) * 2.0**-53
    positions, velocities = np.empty((2, count, self.dimensions))
    shape = (inner, outer, e, inclination, _equator(body) if on_equator else IDENTITY)
    scatter(draws, body.gm, *shape, positions, velocities)
    with self._system._editing():
        rider = self._rider
        place, speed = rounded(added(rider.motion_of(body._row()), -rider.origin_motion()))
    positions += place[: self.dimensions]
    velocities += speed[: self.dimensions]
    return self.add_balls(positions, velocities, radius, mass, name=name)


def _require_room(body: Body, inner: float, outer: float, tick: float) -> None:
    if body.gm == 0.0:
        raise ValueError(f"{body._label()} has no mass, so nothing can orbit it.")
    if inner <= body.radius:
        raise ValueError(
            f"inner={inner:g} is inside the body, whose radius is {body.radius:g}. "
            "It counts from the centre."
        )
    if outer < inner:
        raise ValueError(f"outer must be at least inner ({inner:g}), not {outer:g}.")
    period = math.tau * inner * math.sqrt(inner / body.gm)
    if period < _FEWEST_TICKS * tick:
        raise ValueError(
            f"An orbit at inner={inner:g} takes {period:g} s, which is too quick for ticks of "
            f"{tick:g} s. Make the world with tick={period / (5 * _FEWEST_TICKS):.3g} or less."
        )


def _equator(body: Body) -> Quat:
    """A rotation that takes z to a body's axis."""
    axis = unit(Vec(*body.spin.tolist()))
    if axis == ZERO:
        axis = rotate(body._rotation(), Z_AXIS)
    if axis.z < -1.0 + 1e-15:
        return Quat(1.0, 0.0, 0.0, 0.0)
    return normalized(Quat(*cross(Z_AXIS, axis), 1.0 + axis.z))
