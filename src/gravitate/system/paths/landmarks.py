"""Finds the landmarks of a predicted path: apsides, spheres of influence and closest approaches."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.system.bodies.families import influence
from gravitate.system.bodies.readout import POSITION, VELOCITY
from gravitate.system.layout import NOBODY
from gravitate.system.paths import sampling
from gravitate.system.paths.forecast import Forecast

Curve = Callable[[Floats], Floats]
Relative = Callable[[int, Floats], Floats2D]
"""Gives the POSITION or VELOCITY of one thing less another's, at some times."""

_NOISE = 1e-11  # A circle's climb is rounding alone, and it has no apsides.


def read(forecast: Forecast, subject: int, origin: int, part: int, times: Floats) -> Floats2D:
    out = np.empty((len(times), 3))
    sampling.sample.ready()(*forecast[2:6], subject, origin, part, times, out)
    return out


def probes(forecast: Forecast, start: float, end: float, each: int) -> Floats:
    """Times that cut each segment into pieces. In one segment, no distance changes very much."""
    knots = np.sort(np.concatenate([forecast.block_starts, forecast.segment_starts]))
    knots = np.concatenate([[start], knots[(knots > start) & (knots < end)], [end]])
    widths = knots[1:] - knots[:-1]
    each = max(each, 64 // len(knots))
    inner = knots[:-1, None] + widths[:, None] * (np.arange(each) / each)
    return np.append(inner[widths > 0.0], end)


def dots(a: Floats2D, b: Floats2D) -> Floats:
    return a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1] + a[:, 2] * b[:, 2]


def lengths(vectors: Floats2D) -> Floats:
    return np.sqrt(dots(vectors, vectors))


def _roots(curve: Curve, a: Floats, b: Floats, at_a: Floats, at_b: Floats) -> Floats:
    """Narrow many brackets at once, by the Illinois rule."""
    fine = np.maximum(1e-12 * np.abs(b - a), np.spacing(b))
    for _ in range(100 if len(a) else 0):
        step = (a - b) * (at_b / np.where(at_a == at_b, 1.0, at_b - at_a))
        guess = b + step
        if (np.abs(step) <= fine).all():
            return guess
        value = curve(guess)
        crossed = (value > 0.0) != (at_b > 0.0)
        a, at_a = np.where(crossed, b, a), np.where(crossed, at_b, 0.5 * at_a)
        b, at_b = guess, value
    return b


def crossings(
    curve: Curve, times: Floats, values: Floats, wanted: Any = True
) -> tuple[Floats, Any]:
    """When a curve changes sign, next to a probe that is wanted, and whether each is a rise."""
    clear = np.flatnonzero(np.abs(values) > _NOISE)
    early, late = clear[:-1], clear[1:]
    wanted = np.broadcast_to(wanted, len(times))
    found = ((values[early] > 0.0) != (values[late] > 0.0)) & (late - early <= 2)
    found &= wanted[early] | wanted[late]
    early, late = early[found], late[found]
    return _roots(curve, times[early], times[late], values[early], values[late]), values[late] > 0.0


def turning_points(relative: Relative, times: Floats, wanted: Any = True) -> tuple[Floats, Any]:
    """When a distance is least or greatest, and whether each is a least."""

    def climb(when: Floats) -> Floats:
        position, velocity = relative(POSITION, when), relative(VELOCITY, when)
        return dots(position, velocity) / np.maximum(lengths(position) * lengths(velocity), 1e-300)

    return crossings(climb, times, climb(times), wanted)


def landmarks(forecast: Forecast, subject: int) -> Iterator[tuple[float, str, int]]:
    """The time, kind and body of each apsis and each crossing of a sphere of influence."""
    bodies = forecast.bodies_at(forecast.start)
    spheres = bodies.spheres()
    merged_at = {
        event.subject: event.time for event in forecast.happenings if event.kind == "merge"
    }

    def lasts_until(row: int) -> float:
        return merged_at.get(bodies.get(row, "serial"), np.inf) if row >= 0 else np.inf

    times = probes(forecast, forecast.start, min(forecast.end, lasts_until(subject)), 6)
    rulers = np.full(len(times), NOBODY)
    for body in spheres.heaviest.tolist():
        if body == subject or not spheres.radii[body]:
            break
        primary, lasting = int(spheres.primaries[body]), times < lasts_until(body)
        if primary == NOBODY:
            rulers[lasting] = body
            continue
        share = influence(bodies.get(body, "gm"), bodies.get(primary, "gm"))
        height = _height_above_sphere(forecast, subject, body, primary, share)
        heights = height(times[lasting])
        rulers[np.flatnonzero(heights < 0.0)] = body
        if heights.min(initial=1.0) < 0.0:
            for time, leaving in zip(*crossings(height, times[lasting], heights), strict=True):
                yield float(time), "exit" if leaving else "enter", body
    for body in set(rulers.tolist()) - {NOBODY}:
        relative = functools.partial(read, forecast, subject, body)
        for time, least in zip(*turning_points(relative, times, rulers == body), strict=True):
            yield float(time), "periapsis" if least else "apoapsis", body


def _height_above_sphere(
    forecast: Forecast, subject: int, body: int, primary: int, share: float
) -> Curve:
    def height(times: Floats) -> Floats:
        distance = lengths(read(forecast, subject, body, POSITION, times))
        radius = share * lengths(read(forecast, body, primary, POSITION, times))
        return (distance - radius) / np.maximum(distance + radius, 1e-300)

    return height
