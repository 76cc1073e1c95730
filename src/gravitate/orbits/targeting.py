"""`lambert`: the orbit that joins two places in a given time."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.vectors import Z_AXIS, Vec, cross, dot, unit
from gravitate.orbits import arcs, elements


def lambert(
    gm: float,
    r1: checks.VectorLike,
    r2: checks.VectorLike,
    seconds: float,
    *,
    revolutions: int = 0,
    prograde: bool = True,
    normal: checks.VectorLike | None = None,
    branch: str = "small",
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The velocities (m/s) at each end of the orbit that goes from `r1` to `r2` (m) in `seconds`.

    `gm` is the GM at the origin in m³/s², or a body that the positions are relative to.
    Prograde is anticlockwise about `normal`, by default +z. Between opposite points `normal` must
    be given, since it chooses the plane. With whole `revolutions` on the way there are two
    answers: `branch` is "small" or "large", by semi-major axis. 2D positions get 2D answers.
    """
    gm = elements.gm_of("gm", gm)
    start, end = elements.off_centre("r1", r1), elements.off_centre("r2", r2)
    seconds = checks.positive("seconds", seconds)
    revolutions = checks.integer("revolutions", revolutions, 0, 10**9)
    prograde = checks.flag("prograde", prograde)
    large = checks.choice("branch", branch, ("small", "large")) == "large"
    axis = Z_AXIS if normal is None else checks.direction("normal", normal)
    flat = len(r1) == len(r2) == 2 and axis.x == axis.y == 0.0

    if normal is None and not flat and _are_opposite(start, end):
        outcome, departure, arrival, least = arcs.NO_PLANE, start, end, 0.0
    else:
        outcome, departure, arrival, least = arcs.solve_lambert.ready()(
            gm, start, end, seconds, axis, prograde, revolutions, large
        )
    if outcome == arcs.FOUND:
        return np.array(departure[: 3 - flat]), np.array(arrival[: 3 - flat])

    ends = f"r1={checks.shown(r1)} and r2={checks.shown(r2)}"
    if outcome == arcs.NO_PLANE:
        raise ValueError(
            f"{ends} are opposite, so many planes hold both. "
            "Choose one with a normal= that is across them, such as (0, 0, 1) for the xy plane."
        )
    if outcome == arcs.NO_ANGLE:
        raise ValueError(
            f"{ends} lie in one direction from the centre, so no one orbit joins them with "
            f"revolutions={revolutions}. Move one aside."
        )
    if outcome == arcs.TOO_SLOW:
        raise ValueError(f"seconds={seconds!r} is over 1e17 orbits at that size. Check the units.")
    raise ValueError(
        f"seconds={seconds!r} is too short to join {ends} with revolutions={revolutions}. "
        f"Allow more than {least:.9g}{', or make fewer revolutions' if revolutions else ''}."
    )


def _are_opposite(start: Vec, end: Vec) -> bool:
    if dot(start, end) > 0.0:
        return False
    across = cross(unit(start), unit(end))
    return dot(across, across) <= arcs.IN_LINE * arcs.IN_LINE
