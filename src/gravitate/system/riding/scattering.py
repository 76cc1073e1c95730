"""The kernel that puts a belt's rocks on their orbits."""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats2D, write_point
from gravitate.core.exact import sin_cos, sin_cos_degrees
from gravitate.core.kernel import kernel
from gravitate.core.vectors import Z_AXIS, Quat, Vec, compose, rotate, turn_about

DRAWS = 6
"""How many random numbers a rock takes."""

_NEWTON_STEPS = 8


@kernel
def scatter(
    draws: Floats2D,
    gm: float,
    inner: float,
    outer: float,
    most_eccentric: float,
    most_inclined: float,
    plane: Quat,
    positions: Floats2D,
    velocities: Floats2D,
) -> None:
    """Spread orbits evenly over a ring's area, each of which stays between its edges."""
    for row in range(len(draws)):
        a = math.sqrt(inner * inner + draws[row, 0] * (outer - inner) * (outer + inner))
        e = draws[row, 1] * max(min(most_eccentric, 1.0 - inner / a, outer / a - 1.0), 0.0)
        mean, anomaly = math.tau * draws[row, 2], math.pi
        for _ in range(_NEWTON_STEPS):
            sine, cosine = sin_cos(anomaly)
            anomaly -= (anomaly - e * sine - mean) / (1.0 - e * cosine)
        sine, cosine = sin_cos(anomaly)
        narrow, speed = math.sqrt(1.0 - e * e), math.sqrt(gm / a) / (1.0 - e * cosine)
        node_sine, node_cosine = sin_cos_degrees(360.0 * draws[row, 3])
        tilt = turn_about(Vec(node_cosine, node_sine, 0.0), most_inclined * draws[row, 4])
        turn = compose(plane, compose(tilt, turn_about(Z_AXIS, 360.0 * draws[row, 5])))
        write_point(positions, row, rotate(turn, Vec(cosine - e, narrow * sine, 0.0) * a))
        write_point(velocities, row, rotate(turn, Vec(-sine, narrow * cosine, 0.0) * speed))
