"""Turns "go there" and "land" into thrust, so that flying takes one key and no mathematics."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from gravitate import Body
from gravitate.view.player.space import NORTH, Array, cross, in_3d, level, size, unit

TOUCHDOWN = 1.5
"""The speed that a landing aims for, in m/s."""

_RESPONSE = 2.5  # The share of an error in velocity to mend in a second.
_BRAKING = 0.3  # The share of the engine that a descent counts on.
_BERTH = 1.45  # How many radii from a body's centre to pass it by.


class Bearing(NamedTuple):
    """A ship as seen from a body."""

    body: Body
    position: Array
    velocity: Array

    @classmethod
    def of(cls, ship: Any, body: Body) -> Bearing:
        return cls(body, in_3d(ship.position_from(body)), in_3d(ship.velocity_from(body)))

    @property
    def up(self) -> Array:
        return unit(self.position)

    @property
    def altitude(self) -> float:
        return max(size(self.position) - self.body.radius, 0.0)

    @property
    def pull(self) -> float:
        return self.body.gm / float(self.position @ self.position)

    @property
    def ground_velocity(self) -> Array:
        """That of the ground below the ship."""
        return cross(np.radians(self.body.spin), self.up * self.body.radius)


def nearest(ship: Any) -> Bearing:
    """From the body whose surface is closest."""
    bodies = ship.system.bodies
    gaps = np.linalg.norm(ship.system.positions(ship), axis=1)
    gaps -= [body.radius if body.alive else -math.inf for body in bodies]
    return Bearing.of(ship, bodies[int(np.argmin(gaps))])


def _toward(change: Array, below: Bearing) -> Array:
    return change * _RESPONSE + below.up * below.pull


def steering(below: Bearing, target: Bearing) -> Array:
    """Head for a target, round the body below if that is in the way, fast enough to coast there."""
    way, distance = -target.up, size(below.position)
    if below.body is target.body:
        return _toward(way * math.sqrt(below.pull * distance) - target.velocity, below)
    escape = math.sqrt(2.0 * below.pull * distance)
    # The angle from straight down within which the body, with a berth, fills the sky.
    berth = _BERTH * below.body.radius / distance
    blocked = math.asin(berth) if berth < 1.0 else math.pi / 2.0 + 2.5 * (berth - 1.0)
    if -(way @ below.up) > math.cos(blocked):
        round_it = level(way, below.up) * math.sin(blocked) - below.up * math.cos(blocked)
        return _toward(round_it * (0.75 * escape) - below.velocity, below)
    cruise = max(escape, math.sqrt(target.pull * size(target.position)), target.altitude / 90.0)
    return _toward(way * cruise - target.velocity, below)


def landing(below: Bearing, engine: float) -> Array:
    """Come straight down, as fast as leaves room to stop."""
    sink = math.sqrt(TOUCHDOWN * TOUCHDOWN + 2.0 * _BRAKING * engine * below.altitude)
    sink = min(sink, TOUCHDOWN + 0.6 * below.altitude)
    return _toward(below.ground_velocity - below.up * sink - below.velocity, below)


def sideways(below: Bearing) -> Array:
    """The level direction of a prograde orbit."""
    return level(cross(NORTH, below.up), below.up)


def braking_height(target: Bearing, engine: float) -> float:
    """From how high to begin a landing, with some seconds to spare for reading the hint."""
    speed = size(target.velocity)
    return speed * speed / engine + 4.0 * speed + 0.5 * target.body.radius
