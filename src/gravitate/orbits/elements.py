"""Turns the elements that users give into a conic and a place on it, or says why it cannot."""

from __future__ import annotations

import math
from typing import Any

from gravitate.core import checks
from gravitate.core.exact import RADIANS_PER_DEGREE, cbrt
from gravitate.core.vectors import Vec, length
from gravitate.orbits.kepler import Conic, anomaly_at, anomaly_toward

Given = dict[str, float]
"""Checked keywords of `Orbit`, without those that were left out."""

_CHECKS = {
    "period": checks.positive,
    "apoapsis": checks.positive,
    "periapsis": checks.non_negative,
    "altitude": checks.non_negative,
    "e": checks.non_negative,
}


def checked(**keywords: Any) -> Given:
    return {
        name: _CHECKS.get(name, checks.number)(name, value)
        for name, value in keywords.items()
        if value is not None
    }


def listed(given: Given) -> str:
    return " and ".join(f"{name}={value!r}" for name, value in given.items())


def gm_of(name: str, around: Any, orbiter_gm: float = 0.0) -> float:
    """The GM that governs an orbit about a body, or about a plain GM."""
    gm = getattr(around, "gm", around)
    if not hasattr(gm, "__float__"):
        raise TypeError(
            f"{name} must be a body, such as system['Sun'], or its GM, not {checks.shown(around)}."
        )
    label = name if gm is around else f"The gm of {name}"
    return checks.positive(label, checks.non_negative(label, gm) + orbiter_gm)


def off_centre(name: str, value: checks.VectorLike) -> Vec:
    position = checks.vector(name, value)
    if length(position) < 1.0 / checks.LARGEST:
        raise ValueError(f"{name} must be away from the centre, not {checks.shown(value)}.")
    return position


def conic_from(size: Given, gm: float, radius: float | None) -> Conic:
    """The conic that one size, or any two of the sizes and `e`, describe."""
    a, periapsis, apoapsis, e = map(size.get, ("a", "periapsis", "apoapsis", "e"))
    if len(size) == (e is not None):
        raise TypeError("An Orbit needs a size: a=, periapsis=, altitude=, apoapsis= or period=.")
    repeated = "period" in size and a is not None or "altitude" in size and periapsis is not None
    if repeated or len(size) > 2:
        raise TypeError(f"An Orbit cannot take {listed(size)} together. Leave one out.")
    if "period" in size:
        per_radian = size["period"] / math.tau
        a = cbrt(gm * per_radian * per_radian)
    if "altitude" in size:
        if radius is None:
            raise TypeError("altitude= needs a body with a radius. For a GM, pass periapsis=.")
        periapsis = radius + size["altitude"]
    if len(size) == 1:
        e = 0.0

    def impossible(mend: str) -> ValueError:
        return ValueError(f"No orbit has {listed(size)}. {mend}")

    if e is None:
        if a is None:
            a = 0.5 * (periapsis + apoapsis)  # type: ignore[operator]
        elif periapsis is None:
            periapsis = 2.0 * a - apoapsis  # type: ignore[operator]
        assert periapsis is not None
        if periapsis < 0.0 or 0.0 <= a < periapsis:
            raise impossible("Measured from the centre, 0 ≤ periapsis ≤ a ≤ apoapsis.")
    elif periapsis is not None:
        if periapsis < 1.0 / checks.LARGEST:
            raise impossible("For a fall through the centre, pass apoapsis= with e=1.")
        return Conic(periapsis, e, (1.0 - e) / periapsis)
    else:
        if e > 1.0 and "a" not in size:
            raise impossible("With e above 1 it never comes back, so pass periapsis=.")
        if a is None:
            a = size["apoapsis"] / (1.0 + e)
        periapsis = abs(a * (1.0 - e))
        if a * (1.0 - e) < 0.0:
            raise impossible("a is positive for e below 1 and negative above. Or pass periapsis=.")
    if abs(a) < 1.0 / checks.LARGEST:
        raise impossible("a cannot be zero, or so near it.")
    return Conic(periapsis, 1.0 - periapsis / a if e is None else e, 1.0 / a)


def scaled_mean_motion(conic: Conic) -> float:
    """Radians of mean anomaly to a unit of scaled time. A parabola's is that of Barker."""
    if conic.inverse_a != 0.0:
        return abs(conic.inverse_a) * math.sqrt(abs(conic.inverse_a))
    cube = conic.periapsis * conic.periapsis * conic.periapsis
    return math.sqrt(0.5 / cube) if cube > 0.0 else 0.0


def anomaly_from(place: Given, gm: float, conic: Conic) -> float:
    """The universal anomaly that an angle or a time gives, or else that of periapsis."""
    if len(place) > 1:
        raise TypeError(f"An Orbit cannot take {listed(place)} together. Pass only one.")
    if "true_anomaly" in place:
        anomaly = anomaly_toward(conic, place["true_anomaly"])
        if anomaly == math.inf or conic.periapsis == 0.0:
            limit = math.degrees(math.acos(max(-1.0, -1.0 / conic.e)))
            mend = f"Keep it within ±{limit:.6g}" if conic.periapsis else "The orbit is a line"
            raise ValueError(
                f"An orbit with e={conic.e!r} has no one place at {listed(place)}. "
                f"{mend}, or else pass time_since_periapsis=."
            )
        return anomaly
    time = math.sqrt(gm) * place.get("time_since_periapsis", 0.0)
    if degrees := place.get("mean_anomaly"):
        if conic.inverse_a > 0.0:
            degrees = math.remainder(degrees, 360.0)
        time = degrees * RADIANS_PER_DEGREE / scaled_mean_motion(conic)
    return anomaly_at.ready()(*conic, time) if time else 0.0
