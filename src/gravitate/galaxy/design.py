"""The kernel that turns a list of random numbers into a star, its planets and their moons."""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import InputFloats, Row, Table
from gravitate.core.exact import cbrt, exp, log, sin_cos_degrees
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Vec, turn_about
from gravitate.orbits.kepler import axes_from
from gravitate.system.layout import NOBODY, BodyState
from gravitate.system.taylor.curves import as_lanes, as_vec

MOST_PLANETS, MOST_MOONS = 12, 3
DRAWS_A_BODY = 12
_COUNT, _SIZE, _HEFT, _GAP, _SHAPE, _TILT, _NODE, _ARGUMENT, _PHASE, _DAY, _LEAN, _SIDE = range(12)

# Neighbours' orbits stay this many mutual Hill radii apart. Two alone need 3.5, and more need more.
_HILL_SPACING = 8.0
_MOON_ZONE = 0.28  # Moons keep within this share of the Hill radius. Past 0.4 or so they are lost.
_MONTHS_A_YEAR = 6.0  # The quickest moon sets the cost, so none is much quicker than any planet.


class Span(Row):
    """A range, drawn from evenly in its logarithm."""

    low: float
    high: float


class Kind(Row):
    radius: Span
    g: Span


class Scale(Row):
    """The sizes of one scale, in SI."""

    star: Kind
    rocky: Kind
    giant: Kind
    innermost: Span  # In radii of the star.
    snow_line: float  # Likewise. Past it most planets are giants.
    moon_size: Span  # As a share of its planet's radius, or of the largest rocky one's.
    moon_density: Span  # Likewise.
    day: Span
    planets: Span


class Motion(NamedTuple):
    position: Vec
    velocity: Vec


@kernel
def _between(low: float, high: float, draw: float) -> float:
    return low * exp(draw * log(high / low))


@formula
def _from(span: Span, draw: float) -> float:
    return _between(span.low, span.high, draw)


@kernel
def _make(body: BodyState, row: int, parent: int, radius: float, g: float) -> None:
    body.serial, body.host, body.parent = row, row, parent
    body.radius, body.gm = radius, g * radius * radius


@kernel
def _turn(body: BodyState, day: float, lean: float, side: float) -> None:
    """Spin a body about its own north, which leans from z by some degrees."""
    sine, cosine = sin_cos_degrees(360.0 * side)
    outward, upward = sin_cos_degrees(lean)
    body.rotation = turn_about(Vec(cosine, sine, 0.0), lean)
    body.spin = Vec(sine * outward, -cosine * outward, upward) * (360.0 / day)


@kernel
def _on_orbit(gm: float, periapsis: float, e: float, tilt: float, draws: InputFloats) -> Motion:
    axes = axes_from(tilt * draws[_TILT], 360.0 * draws[_NODE], 360.0 * draws[_ARGUMENT])
    sine, cosine = sin_cos_degrees(360.0 * draws[_PHASE])
    width = periapsis * (1.0 + e)
    return Motion(
        (axes.major * cosine + axes.minor * sine) * (width / (1.0 + e * cosine)),
        (axes.minor * (e + cosine) - axes.major * sine) * math.sqrt(gm / width),
    )


@kernel
def _join(
    bodies: Table[BodyState], first: int, split: int, stop: int, share: float, orbit: Motion
) -> None:
    """Set two families, each centred on the origin, in orbit about their barycentre there.

    The second starts at the row `split`, and has this share of their mass.
    """
    for row in range(first, stop):
        body, part = bodies[row], -share if row < split else 1.0 - share
        body.position = as_lanes(as_vec(body.position) + orbit.position * part)
        body.velocity = as_lanes(as_vec(body.velocity) + orbit.velocity * part)


@kernel
def _next_periapsis(apoapsis: float, pair_share: float, draw: float) -> float:
    """How near an orbit may come to the one inside it, given the pair's share of the mass."""
    return (
        apoapsis * max(1.3, exp(_HILL_SPACING * cbrt(pair_share / 3.0))) * _between(1.0, 1.4, draw)
    )


@kernel
def _add_moons(
    bodies: Table[BodyState],
    planet: int,
    scale: Scale,
    nearest: float,
    farthest: float,
    wanted: int,
    tilt: float,
    all_draws: InputFloats,
) -> tuple[int, float]:
    """Add as many of the moons wanted as fit in a range. Returns how many, and the family's GM."""
    host = bodies[planet]
    gm, inner_gm, apoapsis = host.gm, 0.0, 0.0
    size = min(host.radius, scale.rocky.radius.high)
    for index in range(wanted):
        row, draws = planet + 1 + index, all_draws[(index + 1) * DRAWS_A_BODY :]
        radius = size * _from(scale.moon_size, draws[_SIZE])
        density = _from(scale.moon_density, draws[_HEFT])
        g = host.gm / (host.radius * host.radius * host.radius) * radius * density
        own_gm, e = g * radius * radius, 0.04 * draws[_SHAPE]
        periapsis = _between(nearest, farthest, draws[_GAP] / wanted)
        if index:
            periapsis = _next_periapsis(apoapsis, (inner_gm + own_gm) / gm, draws[_GAP])
        if nearest > farthest or periapsis > farthest:
            return index, gm
        _make(bodies[row], row, planet, radius, g)
        a, gm = periapsis / (1.0 - e), gm + own_gm
        _turn(bodies[row], math.tau * math.sqrt(a * a * a / gm), 0.0, 0.0)  # One face inward.
        _join(bodies, planet, row, row + 1, own_gm / gm, _on_orbit(gm, periapsis, e, tilt, draws))
        inner_gm, apoapsis = own_gm, a * (1.0 + e)
    return wanted, gm


@kernel
def design(
    bodies: Table[BodyState],
    scales: Table[Scale],
    all_draws: InputFloats,
    planets: int,
    most_moons: int,
    flat: bool,
) -> int:
    """Fill zeroed rows from draws between 0 and 1, and return how many. 0 planets means any."""
    scale, star, draws, tilt = scales[0], bodies[0], all_draws, 0.0 if flat else 1.0
    # As on the main sequence, a larger star has less gravity at its surface.
    g = _from(scale.star.g, 0.8 * (1.0 - draws[_SIZE]) + 0.2 * draws[_HEFT])
    _make(star, 0, NOBODY, _from(scale.star.radius, draws[_SIZE]), g)
    _turn(star, 20.0 * _from(scale.day, draws[_DAY]), 0.0, 0.0)
    fewest, most = scale.planets.low, scale.planets.high
    planets = planets or int(fewest + (most + 1.0 - fewest) * draws[_COUNT])
    innermost = star.radius * _from(scale.innermost, draws[_GAP])
    count, gm, inner_gm, apoapsis = 1, star.gm, 0.0, 0.0
    for index in range(planets):
        draws = all_draws[(1 + index * (1 + MOST_MOONS)) * DRAWS_A_BODY :]
        is_giant = apoapsis > scale.snow_line * star.radius * (0.3 + 1.4 * draws[_SIDE])
        kind, planet = scale.giant if is_giant else scale.rocky, bodies[count]
        g = _from(kind.g, 0.7 * draws[_SIZE] + 0.3 * draws[_HEFT])
        _make(planet, count, 0, _from(kind.radius, draws[_SIZE]), g)
        _turn(planet, _from(scale.day, draws[_DAY]), 35.0 * tilt * draws[_LEAN], draws[_NODE])
        periapsis, e = innermost, 0.1 * draws[_SHAPE] * draws[_SHAPE]
        if index:
            periapsis = _next_periapsis(apoapsis, (inner_gm + planet.gm) / gm, draws[_GAP])

        # Orbits about the planet and the star take equally long if their sizes have this ratio.
        ratio = cbrt(planet.gm / gm)
        quickest = innermost * ratio / cbrt(_MONTHS_A_YEAR * _MONTHS_A_YEAR)
        farthest = _MOON_ZONE * periapsis * ratio / cbrt(3.0)
        wanted = int((most_moons + 1) * draws[_COUNT])
        if index == planets - 1:  # So that every system has a moon.
            wanted, quickest = max(wanted, min(most_moons, 1)), min(quickest, 0.8 * farthest)
        nearest = max(quickest, 2.5 * planet.radius)
        moons, own_gm = _add_moons(
            bodies, count, scale, nearest, farthest, wanted, 5.0 * tilt, draws
        )

        gm += own_gm
        orbit = _on_orbit(gm, periapsis, e, 3.0 * tilt, draws)
        _join(bodies, 0, count, count + 1 + moons, own_gm / gm, orbit)
        count, inner_gm, apoapsis = count + 1 + moons, own_gm, periapsis * (1.0 + e) / (1.0 - e)
    return count
