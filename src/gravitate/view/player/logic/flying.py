"""A ship under the keys, and the camera that goes with it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gravitate import Body, Orbit
from gravitate.view.player.logic import guidance
from gravitate.view.player.logic.controls import Controls
from gravitate.view.player.logic.guidance import Bearing
from gravitate.view.player.logic.mode import Course
from gravitate.view.player.logic.watching import SHIP_LENGTH
from gravitate.view.player.space import (
    NORTH,
    ORIGIN,
    Array,
    Eye,
    eased,
    in_3d,
    level,
    looking,
    ramp,
    size,
    swung,
    turned,
)

_ENGINE = 2.4  # Times the strongest surface gravity that it has to work against.
_MOST_LAPS = 300  # A far target must not make a prediction endless.
_REFRESH = 0.5  # Real seconds between predictions, while it coasts.


class Flight:
    """Thrust from the keys, and where it leads."""

    def __init__(self, ship: Any, target: Body) -> None:
        self.ship, self.target = ship, target
        self.below = guidance.nearest(ship)
        self.arriving = False
        self._path: Any = None
        self._age = 0.0

    @property
    def engine(self) -> float:
        """The most acceleration that it has."""
        bodies = (self.below.body, self.target)
        return _ENGINE * max(9.8, *(body.g for body in bodies if body.radius))

    @property
    def impact(self) -> Any:
        """Where and when it comes down if it coasts, or None."""
        return None if self._path is None else self._path.impact

    @property
    def on_course(self) -> bool:
        return self.impact is not None and self.impact.other is self.target

    def aim_at(self, target: Body) -> None:
        self.target, self.arriving = target, False

    def steer(self, controls: Controls) -> bool:
        """Set the thrust, and tell whether any key asks for some."""
        below, engine, thrust = self.below, self.engine, ORIGIN
        if controls.held("s"):
            thrust = ORIGIN if self.ship.landed else guidance.landing(below, engine)
        elif controls.held("w"):
            if self.ship.landed is not self.target:
                thrust = guidance.steering(below, Bearing.of(self.ship, self.target))
        elif controls.held("space"):
            thrust = below.up * min(engine, below.pull + 0.3 * engine)
        thrust = thrust + guidance.sideways(below) * (0.5 * engine * controls.axis("d", "a"))
        thrust = thrust * (engine / max(size(thrust), engine))
        if thrust.any() or self.ship.thrust.any():
            self.ship.thrust, self._age = thrust, math.inf
        return bool(thrust.any())

    def look_ahead(self, dt: float) -> None:
        ship = self.ship
        self.below, target = guidance.nearest(ship), Bearing.of(ship, self.target)
        self._age += dt
        if ship.landed:
            self._path, self.arriving = None, False
            return
        if self._path is None or self._age > _REFRESH or ship.system.time > self._path.end:
            self._path, self._age = ship.predict(self._horizon(target), thrust=0), 0.0
        height = guidance.braking_height(target, self.engine)
        if self.below.body is not self.target:
            self.arriving = False
        elif target.altitude < height and target.velocity @ target.up < 0.0:
            self.arriving = True

    def _horizon(self, target: Bearing) -> float:
        """Once round a close orbit, or else time for any sensible way to the target."""
        ship, below, primary = self.ship, self.below.body, self.ship.primary
        if primary is None or not below.gm:
            return 60.0
        reach, orbit = max(size(target.position), size(self.below.position)), ship.orbit()
        room = primary.sphere_of_influence if primary is self.target else reach
        if orbit.bound and orbit.apoapsis < 0.5 * room:
            return orbit.period
        far = Orbit(max(below.gm, self.target.gm), a=reach).period
        return min(far, _MOST_LAPS * Orbit(below, a=size(self.below.position)).period)

    def seconds_to_spare(self) -> float:
        """How long it can coast before the pilot is needed."""
        if self.impact is None:
            return math.inf
        left = self.impact.time - self.ship.system.time
        return max(0.15 * (left - 4.0), 0.0)

    def course(self, origin: Body) -> Course | None:
        """The coast, as seen from the body that it ends on, so that it is drawn ending there."""
        if self._path is None:
            return None
        impact, now = self.impact, self.ship.system.time
        frame = (self.ship.primary or origin) if impact is None else impact.other
        times = self._path.times(160, frame)
        times = np.concatenate([[min(now, self._path.end)], times[times > now]])
        points = self._path.position(times, frame) + frame.position_from(origin)
        return Course(in_3d(points), self.on_course)


class Chase:
    """Keeps the ground at the bottom of the picture, and draws back as the ship climbs.

    In flight it comes round to look along the axis of orbits, so that paths are seen from the side.
    """

    def __init__(self, up: Array, heading: Array) -> None:
        self._up, self.heading = up, level(heading, up)
        self._pitch, self._zoom, self._height, self._turned = -10.0, 0.0, 0.0, False

    def update(self, controls: Controls, dt: float, flight: Flight) -> None:
        below, (left, up) = flight.below, controls.look(dt)
        self._turned = self._turned or bool(left)
        self._pitch = min(max(self._pitch + up, -85.0), 10.0)
        self._zoom = min(max(self._zoom + controls.zoom(dt), -6.0), 3.0)
        self._height += (below.altitude - self._height) * eased(dt, 0.4)
        # Between two bodies it rolls, to lay the way along the width of the picture.
        roll = 70.0 * ramp(below.altitude / (below.body.radius or 1.0), 0.9, 3.0)
        wanted = turned(below.up, NORTH, -roll if below.body is flight.target else roll)
        self._up = swung(self._up, wanted, eased(dt, 0.2 + ramp(below.altitude, 0, 60)), NORTH)
        self.heading = turned(level(self.heading, self._up), self._up, left)
        if not self._turned and abs(self._up[2]) < 0.9:
            share = eased(dt, 1.2) * ramp(below.altitude, 0.0, 15.0)
            self.heading = swung(self.heading, level(-NORTH, self._up), share, self._up)

    def eye(self, ship: Array) -> Eye:
        distance = max((3.2 * SHIP_LENGTH + 2.5 * self._height) * math.exp(self._zoom), 9.0)
        pitch = math.radians(self._pitch)
        forward = self.heading * math.cos(pitch) + self._up * math.sin(pitch)
        lowered = 0.06 * distance * ramp(self._height, 0.0, 40.0)
        centre = ship + self._up * (0.6 * SHIP_LENGTH - lowered)
        return Eye(centre - forward * distance, looking(forward, self._up), distance)
