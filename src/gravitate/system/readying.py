"""Loads a system's kernels when it is built. Any frame may launch a ship, so theirs are too."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from gravitate.core.arrays import Floats, Floats2D
from gravitate.orbits import kepler
from gravitate.system.bodies import families, readout, segments
from gravitate.system.paths import sampling
from gravitate.system.ships import flight


@functools.cache
def ready_kernels() -> Callable[[Floats, Floats2D], None]:
    """Load all that a frame may call, and return the kernel that reads positions."""
    kernels: tuple[Any, ...] = (
        segments.run,
        segments.restart,
        readout.add_motions,
        readout.read_bodies,
        readout.read_motion,
        readout.read_rotations,
        readout.energy,
        families.keep_barycentres,
        families.find_spheres,
        families.ruler_of,
        flight.fly,
        flight.cut,
        flight.read_ships,
        flight.read_motion,
        sampling.sample,
        sampling.spread_by_bend,
        kepler.anomaly_at,
    )
    for kernel in kernels:
        kernel.ready()
    return readout.read_positions.ready()
