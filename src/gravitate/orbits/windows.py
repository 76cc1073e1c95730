"""Finds the cheapest route that leaves within some span of time: a grid, then Nelder and Mead."""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.kernel import kernel
from gravitate.core.vectors import length
from gravitate.orbits.routes import APSIS, BENT, LEVEL, LEVEL_BEND, Route, Trip, route_of

_NUMBERS = 6
_SCORE = _NUMBERS  # The column after a route's numbers.
_MIDDLE, _TRIED, _OTHER = range(_NUMBERS + 1, _NUMBERS + 4)  # The rows after the corners.
SCRATCH_SHAPE = (_OTHER + 1, _SCORE + 1)
_PHASES, _FLIGHTS = 16, 5


@kernel
def _score(trip: Trip, kind: int, row: Floats) -> float:
    route = route_of(trip, kind, row)
    row[_SCORE] = route.cost * (1.0 + trip.impatience * abs(row[0]))
    return row[_SCORE]


@kernel
def _blend(rows: Floats2D, into: int, start: int, toward: int, share: float) -> None:
    for column in range(_NUMBERS):
        origin = rows[start, column]
        rows[into, column] = origin + (rows[toward, column] - origin) * share


@kernel
def _copy(rows: Floats2D, into: int, source: int) -> None:
    for column in range(_SCORE + 1):
        rows[into, column] = rows[source, column]


@kernel
def _descend(trip: Trip, kind: int, rows: Floats2D, count: int, rounds: int) -> None:
    """Improve the first `count` numbers of row 0, by first steps that are in row `_MIDDLE`."""
    for corner in range(count, -1, -1):
        _copy(rows, corner, 0)
        if corner > 0:
            rows[corner, corner - 1] += rows[_MIDDLE, corner - 1]
        _score(trip, kind, rows[corner])
    for done in range(rounds + 1):
        for corner in range(1, count + 1):
            while corner > 0 and rows[corner, _SCORE] < rows[corner - 1, _SCORE]:
                _copy(rows, _OTHER, corner)
                _copy(rows, corner, corner - 1)
                _copy(rows, corner - 1, _OTHER)
                corner -= 1
        best, worst = rows[0, _SCORE], rows[count, _SCORE]
        if done == rounds or worst - best < 1e-6 * best:
            return
        _copy(rows, _MIDDLE, 0)
        for corner in range(1, count):
            _blend(rows, _MIDDLE, _MIDDLE, corner, 1.0 / (corner + 1))
        _blend(rows, _TRIED, _MIDDLE, count, -1.0)
        tried, kept = _score(trip, kind, rows[_TRIED]), _TRIED
        if tried < best or tried >= rows[count - 1, _SCORE]:
            share = -2.0 if tried < best else -0.5 if tried < worst else 0.5
            _blend(rows, _OTHER, _MIDDLE, count, share)
            kept = _OTHER if _score(trip, kind, rows[_OTHER]) < tried else _TRIED
        if rows[kept, _SCORE] < worst:
            _copy(rows, count, kept)
        else:
            for corner in range(1, count + 1):
                _blend(rows, corner, 0, corner, 0.5)
                _score(trip, kind, rows[corner])


@kernel
def best_route(
    trip: Trip, kind: int, earliest: float, span: float, rounds: int, rows: Floats2D
) -> Route:
    """The best DIRECT, BENT or APSIS route near a span of at most one of the ship's orbits."""
    seed = LEVEL if kind == BENT else kind
    tried, steps = rows[_TRIED], rows[_MIDDLE]
    for column in range(_SCORE + 1):
        tried[column] = rows[0, column] = 0.0
    rows[0, _SCORE] = math.inf
    for phase in range(_PHASES):
        for flight in range(_FLIGHTS):
            tried[0] = earliest + span * phase / _PHASES
            tried[1] = 0.3 * (flight - 2) if kind == APSIS else 0.55 + 0.2 * flight
            if _score(trip, seed, tried) < rows[0, _SCORE]:
                _copy(rows, 0, _TRIED)
    if rows[0, _SCORE] < math.inf:
        steps[0], steps[1], steps[2] = 0.5 * span / _PHASES, 0.05, 0.1 * trip.sideways
        _descend(trip, seed, rows, 3 if kind == APSIS else 2, rounds)
        if kind == BENT:
            first = route_of(trip, seed, rows[0]).first
            rows[0, 2], rows[0, 3], rows[0, 4], rows[0, 5] = LEVEL_BEND, first.x, first.y, first.z
            step = 0.02 * length(first)
            steps[0], steps[1], steps[2] = 0.1 * span / _PHASES, 0.02, 0.1
            steps[3], steps[4], steps[5] = 0.1 * step, step * trip.sideways, step
            _descend(trip, kind, rows, _NUMBERS, 3 * rounds)
    return route_of(trip, kind, rows[0])
