"""Prices one way from an orbit to another, in patched conics with spheres of influence of no size.

A route is a few numbers, the first of which is always the wait before leaving:

- `DIRECT`: the flight time, as a share of Hohmann's. One burn leads to the target.
- `LEVEL`: the same, but it leaves in its own plane, and a second burn bends it to the target.
- `BENT`: that share, the share of the flight before the second burn, and the first burn.
- `APSIS`: the climb and the sideways slope with which it leaves for an orbit about the centre.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from gravitate.core.arrays import Floats
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Z_AXIS, ZERO, Vec, cross, dot, length, unit
from gravitate.orbits.arcs import FOUND, solve_lambert
from gravitate.orbits.kepler import conic_through, propagate, scaled_time

DIRECT, LEVEL, BENT, APSIS = range(4)
LEVEL_BEND = 0.4
"""The share of a LEVEL flight that comes before its second burn."""


class Rail(NamedTuple):
    """A motion about something, which is taken to stay on its conic."""

    gm: float
    position: Vec
    velocity: Vec


class Trip(NamedTuple):
    """A ship goes about `home`, and that about the centre. Times count from the rails' own."""

    ship: Rail
    home: Rail  # With no GM if the ship goes about the centre itself.
    target: Rail  # With no GM if the centre is the target.
    centre_gm: float
    target_gm: float
    home_floor: float  # The least safe distance from what the ship goes about.
    centre_floor: float
    radius: float  # Of the orbit to end in.
    latest: float  # The longest wait.
    impatience: float  # The share of the cost that a second of waiting is worth.
    sideways: float  # 1, or 0 in two dimensions.


class Route(NamedTuple):
    """Burns are (prograde, normal, radial). The cost counts the last one, into orbit, too."""

    cost: float
    start: float
    first: Vec
    bend: float  # When the second burn is, or 0 if there is none.
    second: Vec
    end: float


@formula
def _no_route() -> Route:
    return Route(math.inf, 0.0, ZERO, 0.0, ZERO, 0.0)


@formula
def north_of(position: Vec, velocity: Vec) -> Vec:
    """The normal of an orbit's plane. A straight line is taken to lie in xy."""
    normal = cross(position, velocity)
    return unit(normal) if length(normal) > 0.0 else Z_AXIS


@formula
def _eccentricity(gm: float, position: Vec, velocity: Vec) -> Vec:
    return cross(velocity, cross(position, velocity)) / gm - unit(position)


@formula
def periapsis_of(gm: float, position: Vec, velocity: Vec) -> float:
    sweep = cross(position, velocity)
    return dot(sweep, sweep) / (gm * (1.0 + length(_eccentricity(gm, position, velocity))))


@formula
def far_velocity(gm: float, position: Vec, velocity: Vec, way: float) -> tuple[Vec, float]:
    """The heading and speed long after (`way` 1) or before (-1). An ellipse's speed is 0."""
    speed = math.sqrt(max(0.0, dot(velocity, velocity) - 2.0 * gm / length(position)))
    toward = _eccentricity(gm, position, velocity)
    return unit(cross(cross(position, velocity), toward) * (speed / gm) - toward * way), speed


@formula
def half_period(gm: float, near: float, far: float) -> float:
    """How long Hohmann's transfer between two distances takes."""
    a = 0.5 * (near + far)
    return math.pi * a * math.sqrt(a / gm)


@kernel
def _escape_velocity(gm: float, position: Vec, excess: Vec) -> Vec:
    """The velocity at a place that leaves the body with `excess`."""
    up, heading, half = unit(position), unit(excess), 0.5 * length(excess)
    mean = math.sqrt(gm / (length(position) * (1.0 + dot(up, heading))) + half * half)
    return heading * (mean + half) + up * (mean - half)


@kernel
def _dips(gm: float, floor: float, start: Vec, leaving: Vec, end: Vec, arriving: Vec) -> bool:
    """Whether an arc of less than one turn passes a periapsis that is too low."""
    falling, rising = dot(start, leaving) < 0.0, dot(end, arriving) > 0.0
    passes = falling if falling == rising else (length(end) > length(start)) == falling
    return passes and periapsis_of(gm, start, leaving) < floor


@kernel
def _in_axes(change: Vec, position: Vec, velocity: Vec) -> Vec:
    normal = north_of(position, velocity)
    ahead = unit(velocity) if length(velocity) > 0.0 else unit(cross(normal, position))
    return Vec(dot(change, ahead), dot(change, normal), dot(change, cross(ahead, normal)))


@kernel
def _from_axes(burn: Vec, position: Vec, velocity: Vec) -> Vec:
    normal = north_of(position, velocity)
    ahead = unit(velocity) if length(velocity) > 0.0 else unit(cross(normal, position))
    return ahead * burn.x + normal * burn.y + cross(ahead, normal) * burn.z


@kernel
def _apsis_arc(trip: Trip, place: Vec, pace: Vec, climb: float, slope: float) -> tuple[Vec, float]:
    """A velocity that has an apsis at the trip's radius, and the time to it; infinite for none."""
    gm, goal, distance = trip.centre_gm, trip.radius, length(place)
    usual, north = half_period(gm, distance, goal), north_of(place, pace)
    climb *= math.sqrt(gm / distance)
    square = 2.0 * gm * goal / (distance * (distance + goal))
    if climb != 0.0:
        square += climb * climb * goal * goal / (distance * distance - goal * goal)
    if not 0.0 < square < math.inf:
        return ZERO, math.inf
    heading = unit(cross(north, unit(place)) + north * slope)
    velocity = heading * math.sqrt(square) + unit(place) * climb
    if climb == 0.0:
        return velocity, usual
    conic, _, anomaly = conic_through(gm, place, velocity)
    seconds = -scaled_time(conic, anomaly) / math.sqrt(gm)
    if goal > distance or seconds < 0.0:
        if conic.inverse_a <= 0.0 or conic.periapsis < trip.centre_floor:
            return ZERO, math.inf
        half = half_period(gm, 0.0, 2.0 / conic.inverse_a)
        seconds += half if goal > distance else 2.0 * half
    return velocity, seconds if seconds < 1.5 * usual else math.inf


@kernel
def route_of(trip: Trip, kind: int, numbers: Floats) -> Route:
    """The route that some numbers stand for. One that cannot be flown costs infinitely much."""
    ship, home, target, gm = trip.ship, trip.home, trip.target, trip.centre_gm
    start = min(max(numbers[0], 0.0), trip.latest)
    position, velocity = propagate(ship.gm, ship.position, ship.velocity, start)
    place, pace, escapes = position, velocity, home.gm > 0.0
    if escapes:
        place, pace = propagate(home.gm, home.position, home.velocity, start)
    north, goal, goal_pace = north_of(place, pace), ZERO, ZERO

    if kind == APSIS:
        leaving, seconds = _apsis_arc(trip, place, pace, numbers[1], numbers[2])
        if seconds == math.inf:
            return _no_route()
    else:
        if not 0.2 < numbers[1] < 1.9:
            return _no_route()
        seconds = numbers[1] * half_period(gm, length(place), length(target.position))
        goal, goal_pace = propagate(target.gm, target.position, target.velocity, start + seconds)
        leaving = ZERO
        if kind != BENT:
            aim = unit(goal - north * dot(goal, north)) * length(goal) if kind == LEVEL else goal
            arc = solve_lambert(gm, place, aim, seconds, north, True, 0, False)
            if arc.outcome != FOUND:
                return _no_route()
            leaving = arc.departure
            if kind == DIRECT:
                goal_pace -= arc.arrival
            if _dips(gm, trip.centre_floor, place, leaving, aim, arc.arrival):
                return _no_route()

    if kind == BENT:
        first = Vec(numbers[3], numbers[4], numbers[5])
    else:
        excess = leaving - pace
        if kind == LEVEL:
            own_north = north_of(position, velocity)
            excess = unit(excess - own_north * dot(excess, own_north)) * length(excess)
        change = _escape_velocity(ship.gm, position, excess) - velocity if escapes else excess
        first = _in_axes(change, position, velocity)
    velocity += _from_axes(first, position, velocity)
    falling = escapes and dot(position, velocity) < 0.0
    lowest = periapsis_of(ship.gm, position, velocity) if falling else length(position)
    if lowest < trip.home_floor:
        return _no_route()

    bend, second = 0.0, ZERO
    if kind in (LEVEL, BENT):
        share = LEVEL_BEND if kind == LEVEL else numbers[2]
        leaving = velocity
        if escapes:
            heading, speed = far_velocity(ship.gm, position, velocity, 1.0)
            leaving = pace + heading * speed
            if speed == 0.0:
                return _no_route()
        if not 0.1 < share < 0.8:
            return _no_route()
        middle, before = propagate(gm, place, leaving, share * seconds)
        rest = seconds - share * seconds
        arc = solve_lambert(gm, middle, goal, rest, north_of(middle, before), True, 0, False)
        if (
            arc.outcome != FOUND
            or _dips(gm, trip.centre_floor, place, leaving, middle, before)
            or _dips(gm, trip.centre_floor, middle, arc.departure, goal, arc.arrival)
        ):
            return _no_route()
        bend, second = start + share * seconds, _in_axes(arc.departure - before, middle, before)
        goal_pace -= arc.arrival

    circular = trip.target_gm / trip.radius
    if kind == APSIS:
        arrival = length(cross(place, leaving)) / trip.radius
    else:
        arrival = math.sqrt(dot(goal_pace, goal_pace) + 2.0 * circular)
    cost = length(first) + length(second) + abs(arrival - math.sqrt(circular))
    if not cost < math.inf:
        return _no_route()
    return Route(cost, start, first, bend, second, start + seconds)
