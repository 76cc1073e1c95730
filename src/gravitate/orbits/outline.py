"""Points along a conic, for drawing. They are never state, so NumPy's own functions will do."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from gravitate.orbits.kepler import Axes, Conic


def outline(
    conic: Conic, axes: Axes, count: int, within: float, dimensions: int
) -> NDArray[np.float64]:
    """Points evenly spaced in anomaly, which crowds them where the curve bends."""
    periapsis, e, inverse_a = conic
    steps = np.linspace(-1.0, 1.0, count)
    root = math.sqrt(abs(inverse_a))
    # The distance is periapsis + 2 e half², where half is U1 of half the anomaly.
    half_limit = math.sqrt(0.5 * (within - periapsis) / e) if e > 0.0 else math.inf
    if inverse_a > 0.0:
        angles = steps * math.asin(min(1.0, root * half_limit))
        half, rate = np.sin(angles) / root, np.cos(angles)
    elif inverse_a < 0.0:
        angles = steps * math.asinh(root * half_limit)
        half, rate = np.sinh(angles) / root, np.cosh(angles)
    else:
        half, rate = steps * half_limit, np.ones(count)
    x = periapsis - 2.0 * half * half
    y = 2.0 * math.sqrt(periapsis * (1.0 + e)) * half * rate
    return np.column_stack([x, y]) @ np.array(axes)[:, :dimensions]
