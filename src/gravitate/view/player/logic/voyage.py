"""On foot and by ship, from one body to another, with no cut."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from gravitate import Body, Event, RidingWorld, System
from gravitate.view.player.logic import wording
from gravitate.view.player.logic.avatars import Walking, stride_of
from gravitate.view.player.logic.controls import LOOK, ZOOM, Binding, Controls
from gravitate.view.player.logic.flying import Chase, Flight
from gravitate.view.player.logic.guidance import Bearing, nearest
from gravitate.view.player.logic.mode import Course, Goal, Mode
from gravitate.view.player.logic.warp import Warp
from gravitate.view.player.logic.watching import SHIP_LENGTH
from gravitate.view.player.space import Eye, in_3d, looking, ramp, size, standing, swung, unit

_HATCH, _WITHIN_REACH = 3.0, 7.0  # Metres from the ship.
_HARD_LANDING = 8.0  # In m/s.
_CLEAR_OF_THE_GROUND = 0.25  # In radii.
_GLIDE = 0.9  # Seconds for the eye to move between walker and ship.


class Voyage(Mode):
    """The player is the riding world's first walker, or else is aboard the first ship."""

    system: System
    world: RidingWorld
    on_foot = True

    def __init__(self, simulation: System, warp: Warp, world: RidingWorld) -> None:
        super().__init__(simulation, warp)
        self.system, self.world, self.origin = simulation, world, world.at
        self.ship: Any = simulation.ships[0]
        self.flight = Flight(self.ship, self._destinations()[0])
        self._touchdown = 0.0
        self._stride: dict[str, Any] = {}
        self._name: str | None = None
        self._glide: tuple[Eye, float] | None = None  # The last eye, from the ship, and its age.
        self.walking = Walking(world, world.walkers[0]) if world.walkers else None
        self._chase = Chase(self.flight.below.up, self.flight.below.velocity)
        self.follow(Controls(), 0.0, ())

    def _destinations(self) -> list[Body]:
        """Nearest first, and last the body that it set out from. A sun is no place to land."""
        bodies = [body for body in self.system.bodies if body.alive and body.radius and body.gm]
        places = [body for body in bodies if body.primary is not None or body is self.origin]
        return sorted(
            places or [self.origin],
            key=lambda body: size(body.position_from(self.origin)) or math.inf,
        )

    def _next_target(self) -> None:
        places, target = self._destinations(), self.flight.target
        after = places.index(target) + 1 if target in places else 0
        self.flight.aim_at(places[after % len(places)])

    def _ship_place(self) -> Any:
        return in_3d(self.ship.position_from(self.origin))

    def _from_ship(self) -> float:
        return size(in_3d(self.subject.position) - self._ship_place())

    def _start_glide(self) -> None:
        self._glide = self.eye._replace(position=self.eye.position - self._ship_place()), 0.0

    def _board(self) -> None:
        if self._from_ship() > _WITHIN_REACH:
            raise ValueError(f"{wording.name(self.ship)} is too far away to board.")
        self._start_glide()
        self._stride, self._name = stride_of(self.subject), self.subject.name
        self.world.remove(self.subject)
        self.walking, self.subject = None, self.ship
        self._chase = Chase(nearest(self.ship).up, self.eye.axes[1])
        if self.flight.target is self.ship.landed:
            self.flight.aim_at(self._destinations()[0])

    def _step_out(self) -> None:
        if (body := self.ship.landed) is None:
            raise ValueError("Land first: hold S.")
        self._start_glide()
        self.ship.thrust = (0.0, 0.0)
        self.world.rebase(body)
        self.origin, here = body, Bearing.of(self.ship, body)
        right, forward, _ = standing(here.up, self.eye.axes[1])
        feet = here.position + right * 3.2 - forward * 1.5
        feet *= body.radius / size(feet)
        # The same legs jump higher in less gravity.
        leap = min(1.2 * 9.8 / body.g, 0.2 * body.radius) if body.g else 1.2
        walker = self.world.add_walker(
            feet[: self.world.dimensions],
            forward if self.world.dimensions == 3 else None,
            name=self._name,
            **{**self._stride, "jump_height": leap},
        )
        self.walking, self.subject = Walking(self.world, walker), walker

    def bindings(self) -> list[Binding]:
        if self.walking is not None:
            return [*self.walking.bindings(), Binding("E", "board the ship", {"e": self._board})]
        return [
            Binding("Space", "climb"),
            Binding("W", f"steer for {wording.name(self.flight.target)}"),
            Binding("S", "brake and land"),
            Binding("A D", "thrust sideways"),
            Binding("Tab", "another target", {"tab": self._next_target}),
            Binding("E", "step out", {"e": self._step_out}),
            LOOK,
            ZOOM,
        ]

    def act(self, controls: Controls, dt: float) -> None:
        flight = self.flight
        if self.walking is not None:
            self.walking.act(controls, dt)
            self._stop_at_the_hatch(controls)
        elif flight.steer(controls) or flight.arriving or flight.seconds_to_spare() < 0.02:
            self.warp.cancel()
        self.longest_frame = math.inf if self.walking else flight.seconds_to_spare()

    def _stop_at_the_hatch(self, controls: Controls) -> None:
        """A ship is a point, which nothing touches, but nobody should walk through one."""
        walker, to_ship = self.subject, self._ship_place() - in_3d(self.subject.position)
        wish = in_3d(
            walker.forward * controls.axis("s", "w") + walker.right * controls.axis("a", "d")
        )
        if size(to_ship) < _HATCH and wish @ to_ship > 0.0:
            walker.move()

    def follow(self, controls: Controls, dt: float, events: Sequence[Event]) -> None:
        if self.flight.below.altitude > SHIP_LENGTH:
            self._touchdown = 0.0
        for (
            event
        ) in events:  # A braking engine hops it once, so the first bump is the one to judge.
            if event.kind == "impact" and event.subject is self.ship:
                self._touchdown = max(self._touchdown, event.speed)
        flight, ship = self.flight, self._ship_place()
        flight.look_ahead(dt)
        if self.walking is None:
            self._chase.update(controls, dt, flight)
            self.subject, self.eye = self.ship, self._chase.eye(ship)
            self.course, target = flight.course(self.origin), flight.target
            place = in_3d(target.position_from(self.origin))
            away = Bearing.of(self.ship, target).altitude
            self.goal = None if flight.below.body is target else self._goal(target, place, away)
        else:
            self.walking.follow(controls, dt)
            self.subject, self.eye, aim = self.walking.thing, self.walking.eye, self.walking.aim()
            self.course = None if aim is None else Course(aim)
            nose, away = ship + flight.below.up * (SHIP_LENGTH), self._from_ship()
            self.goal = None if away <= _WITHIN_REACH else self._goal(self.ship, nose, away)
        if self._glide is not None:
            self._blend_eye(*self._glide, dt)

    def _goal(self, thing: Any, place: Any, away: float) -> Goal:
        text = f"{wording.name(thing)}  {wording.length(away, self.metre)}"
        return Goal(thing, text, place, thing.radius if isinstance(thing, Body) else 0.0)

    def _blend_eye(self, old: Eye, age: float, dt: float) -> None:
        new, share = self.eye, float(ramp(age, 0.0, _GLIDE))
        self._glide = (old, age + dt) if age < _GLIDE else None
        start = old.position + self._ship_place()
        forward = swung(old.axes[1], new.axes[1], share, new.axes[2])
        self.eye = Eye(
            start + (new.position - start) * share,
            looking(forward, swung(old.axes[2], new.axes[2], share, forward)),
            old.distance + (new.distance - old.distance) * share,
        )

    def hint(self) -> str:
        flight, landed = self.flight, self.ship.landed
        ship, target = wording.name(self.ship), wording.name(flight.target)
        if self.walking is not None:
            if self.origin is flight.target:
                return f"You made it to {target}! Use [W] to walk round it, and try a jump."
            if self._from_ship() <= _WITHIN_REACH:
                return f"Press [E] to board {ship}."
            return self._directions(ship)
        if landed is flight.target:
            how = "A hard landing" if self._touchdown > _HARD_LANDING else "Landed"
            return f"{how} on {target}. Press [E] to step out."
        if flight.arriving:
            return f"Hold [S] to brake, until you are down on {target}."
        if flight.on_course:
            if self.warp.steps < 3:
                return f"On course for {target}. Let go, and press [.] a few times to warp."
            return f"Coasting to {target}. The warp ends in time to land."
        if flight.below.altitude < _CLEAR_OF_THE_GROUND * flight.below.body.radius:
            return "Hold [Space] to lift off and climb."
        return f"Hold [W] to steer for {target}, until your path turns green."

    def _directions(self, ship: str) -> str:
        way = unit(self._ship_place() - in_3d(self.subject.position))
        right, ahead = way @ in_3d(self.subject.right), way @ in_3d(self.subject.forward)
        if self.world.dimensions == 2:
            return f"Hold [{'D' if right > 0.0 else 'A'}] to walk to {ship}."
        if ahead < 1.5 * abs(right):
            return f"Hold [{'→' if right > 0.0 else '←'}] to turn toward {ship}."
        return f"Hold [W] to walk to {ship}."

    def readings(self) -> list[tuple[str, str]]:
        below, metre = self.flight.below, self.metre
        if self.walking is not None:
            pull = size(self.world.gravity.at(self.subject.position))
            return [("On", wording.name(self.origin)), ("Gravity", f"{pull:.1f} m/s²")]
        rows = [
            (f"Above {wording.name(below.body)}", wording.length(below.altitude, metre)),
            ("Speed", wording.speed(size(below.velocity - below.ground_velocity), metre)),
        ]
        if (impact := self.flight.impact) is not None:
            left = wording.duration(max(impact.time - self.system.time, 0.0), metre)
            rows.append((f"Meets {wording.name(impact.other)} in", left))
        return rows
