"""Watching from outside: the bodies and ships of a system."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gravitate import Body, Event, Orbit, System
from gravitate.view.player.logic import wording
from gravitate.view.player.logic.controls import LOOK, ZOOM, Binding, Controls
from gravitate.view.player.logic.mode import Mode
from gravitate.view.player.logic.orbiter import Orbiter
from gravitate.view.player.logic.warp import Warp
from gravitate.view.player.space import Array, in_3d, size, sizes, units

SHIP_LENGTH = 6.0
"""In metres. A ship is a point, so this is only how it is drawn."""

_PICK_DEGREES = 2.5
_SECONDS_AN_ORBIT = 15.0  # The quickest planet takes at least about this long to watch.


def nearest_in_view(places: Array, direction: Array) -> int | None:
    """Which of some places, from the eye, a click was meant for."""
    cosines = units(places) @ direction
    best = int(np.argmax(cosines))
    return best if cosines[best] > math.cos(math.radians(_PICK_DEGREES)) else None


def ship_length(ship: Any, metre: float | None) -> float:
    return SHIP_LENGTH if metre else 1e-3 * (ship.primary and ship.primary.radius or 1.0)


def _bearing(vector: Any) -> float:
    return math.degrees(math.atan2(vector[1], vector[0]))


class Watching(Mode):
    """Follows one body or ship of a system."""

    system: System

    def __init__(self, simulation: Any, warp: Warp) -> None:
        super().__init__(simulation, warp)
        self._enter(self._first_system())
        self.orbiter = Orbiter(self._span, -65.0, 24.0)
        self._open()
        self.orbiter = Orbiter(self.orbiter.distance, self.orbiter.yaw, self.orbiter.pitch)
        self.eye = self.orbiter.eye

    def _first_system(self) -> System:
        return self.simulation

    def _open(self) -> None:
        """Choose the first view."""
        self._arrive()

    def _arrive(self) -> None:
        self._stand_back()
        self.orbiter.distance = self._inner or self._span
        if self.world is not None:
            self._visit(self.world.at)

    def _enter(self, system: System) -> None:
        self.system, self.origin, self.subject = system, None, None
        self.world = next((world for world in system.worlds if world.at is not None), None)
        self._bearing: float | None = None
        living = [body for body in system.bodies if body.alive]
        self._hub = max(living, key=lambda body: body.gm, default=None)
        if self._hub is not None and sum(body.gm for body in living) > 1.5 * self._hub.gm:
            self._hub = None  # None of them is still enough to be the middle.
        reaches = sizes(system.positions(self._hub)) if living else np.zeros(1)
        widest = max((body.radius for body in living), default=0.0)
        self._span = max(float(reaches.max()) * (2.6 if self._hub else 3.2), 8.0 * widest) or 1.0
        self._tilt = 26.0 if self._hub else 55.0
        # Where orbits differ greatly in size, the inner ones are the sight to begin with.
        self._inner = min(max(4.0 * float(np.percentile(reaches, 60)), 8.0 * widest), self._span)
        planets = [body for body in living if self._hub and body.primary is self._hub]
        year = min((planet.orbit().period for planet in planets), default=math.inf)
        self._usual_pace = _pace(year / _SECONDS_AN_ORBIT)

    def _members(self) -> list[Any]:
        """Each body after the one that it goes round, and then the ships."""

        def lineage(body: Any) -> list[int]:
            return [] if body is None else [*lineage(body.primary), body.index]

        living = [body for body in self.system.bodies if body.alive]
        return [*sorted(living, key=lineage), *self.system.ships]

    def _centre_on(self, member: Any) -> None:
        if member is not None and self.origin is not None:
            self.orbiter.recentre(in_3d(self.origin.position_from(member)))
        elif member is not self.origin:
            self.orbiter.recentre(in_3d(-member.position if member else self.origin.position))
        self.origin = self.subject = member
        self._bearing = None

    def _stand_back(self) -> None:
        self._centre_on(self._hub)
        self.orbiter.distance, self.pace = self._span, self._usual_pace
        self.orbiter.turn_to(self.orbiter.yaw, self._tilt)

    def _visit(self, member: Any) -> None:
        """Go close to it, on its sunny side, and at a pace at which it can be seen to turn."""
        self._centre_on(member)
        orbiter, primary = self.orbiter, member.primary
        if isinstance(member, Body):
            orbiter.distance = 4.6 * member.radius or 0.2 * self._span
            turn = 360.0 / size(member.spin) if member.spin.any() else math.inf
            if self.world is not None and member is self.world.at and len(self.world.balls):
                reach = float(np.percentile(sizes(self.world.balls.positions), 90))
                orbiter.distance = max(orbiter.distance, 2.3 * reach)
                turn = min(turn, Orbit(member, a=reach).period if reach and member.gm else turn)
            if primary is not None:
                sun = self._hub if self._hub not in (None, member) else primary
                orbiter.turn_to(_bearing(sun.position_from(member)) + 48.0, 14.0)
        else:
            orbiter.distance = 5.0 * ship_length(member, self.metre)
            turn = 0.5 * member.orbit().period if primary else math.inf
            if primary is not None:
                orbiter.turn_to(_bearing(member.position_from(primary)) + 24.0, 9.0)
        self.pace = _pace(turn / 40.0) if turn < math.inf else self._usual_pace

    def _step(self, by: int) -> None:
        if members := self._members():
            start = members.index(self.subject) if self.subject in members else min(-by, 0)
            self._visit(members[(start + by) % len(members)])

    def _launch(self) -> None:
        """Put a ship in orbit round what is followed, over its morning."""
        body = self.subject if isinstance(self.subject, Body | None) else self.subject.primary
        if body is None or not body.radius or not body.gm:
            raise ValueError("A ship needs a body with a size to orbit. Choose one with Tab.")
        sun = self._hub if self._hub not in (None, body) else None
        noon = _bearing(sun.position_from(body)) if sun else 0.0
        names = (f"Ship {number}" for number in range(1, len(self.system.ships) + 10_000))
        name = next(name for name in names if name not in self.system)
        orbit = Orbit(body, a=2.4 * body.radius, true_anomaly=noon - 60.0)
        self._visit(self.system.add_ship(name, orbit=orbit))
        self.warp.cancel()

    def bindings(self) -> list[Binding]:
        steps = {"tab": lambda: self._step(1), "q": lambda: self._step(-1)}
        return [
            Binding("Tab Q", "next, previous body, or click", steps),
            Binding("Space", "the whole system", {"space": self._stand_back}),
            Binding("L", "launch a ship here", {"l": self._launch}),
            LOOK,
            ZOOM,
        ]

    def pick(self, direction: Array) -> None:
        # Of a planet and its moon in one spot, the planet comes first and is chosen.
        members = [self._seen_as(member) for member in self._members()]
        places = [in_3d(self._place(member)) - self.eye.position for member in members]
        if members and (chosen := nearest_in_view(np.array(places), direction)) is not None:
            self._visit(members[chosen])

    def _place(self, member: Any) -> Array:
        return member.position if self.origin is None else member.position_from(self.origin)

    def _seen_as(self, member: Any) -> Any:
        """Itself, or its primary if the two are too close together to tell apart."""
        primary = member.primary
        away = size(in_3d(self._place(member)) - self.eye.position)
        if primary is not None and size(member.position_from(primary)) < 0.005 * away:
            return self._seen_as(primary)
        return member

    def follow(self, controls: Controls, dt: float, events: Sequence[Event]) -> None:
        subject, orbiter = self.subject, self.orbiter
        if isinstance(subject, Body) and not subject.alive:
            self._centre_on(subject.merged_into)
        elif not isinstance(subject, Body | None) and subject.primary is not None:
            # Going round with a ship keeps its planet in the picture.
            bearing = _bearing(subject.position_from(subject.primary))
            if self._bearing is not None and orbiter.distance < 0.1 * subject.primary.radius:
                orbiter.carry(math.remainder(bearing - self._bearing, 360.0))
            self._bearing = bearing
        orbiter.look(*controls.look(dt))
        wanted = orbiter.distance * math.exp(2.0 * controls.zoom(dt))
        orbiter.distance = min(max(wanted, self._closest()), self._furthest())
        orbiter.update(dt)
        self.eye = orbiter.eye

    def _closest(self) -> float:
        if isinstance(self.subject, Body | None):
            return (self.subject and 1.15 * self.subject.radius) or 1e-4 * self._span
        return 1.5 * ship_length(self.subject, self.metre)

    def _furthest(self) -> float:
        return 100.0 * self._span

    def readings(self) -> list[tuple[str, str]]:
        subject, metre = self.subject, self.metre
        rows = [("View from", wording.length(self.eye.distance, metre))]
        if subject is None:
            return rows
        rows.insert(0, ("Following", wording.name(subject)))
        if (primary := subject.primary) is not None:
            away = wording.length(size(subject.position_from(primary)), metre)
            rows.append((f"From {wording.name(primary)}", away))
            rows.append(("Speed", wording.speed(size(subject.velocity_from(primary)), metre)))
        return rows


def _pace(wanted: float) -> float:
    """Real time, unless that would be far too slow or too quick to watch."""
    return 1.0 if wanted == math.inf or 0.05 < wanted < 3.0 else wanted
