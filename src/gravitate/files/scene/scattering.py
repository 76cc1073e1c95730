"""Random points, for the swarms that a scene could not list one by one."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.core import checks

MOST_POINTS = 4_000_000
"""In one scene, positions and velocities together."""


def scattered(count: int, within: float, center: Any, seed: int, dimensions: int) -> Any:
    """Rows of three numbers, spread evenly through a ball, or in 2D a disc."""
    within = checks.non_negative("within", within)
    center = checks.vector("center", center, dimensions)
    chance = np.random.default_rng(checks.integer("seed", seed, 0))
    points = np.empty((0, 3))
    while len(points) < count:  # Rejection needs no sine or root, so each platform agrees.
        batch = 2.0 * chance.random((count, 3)) - 1.0
        batch[:, dimensions:] = 0.0
        x, y, z = batch.T
        points = np.concatenate([points, batch[x * x + y * y + z * z <= 1.0]])
    return points[:count] * within + center
