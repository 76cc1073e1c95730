"""Playing in a World, as a walker or a ball."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gravitate import Event, Habitat, RidingWorld, Walker, World
from gravitate.view.player.logic import wording
from gravitate.view.player.logic.avatars import Avatar, Rolling, Walking, leaps_between, stride_of
from gravitate.view.player.logic.controls import Binding, Controls
from gravitate.view.player.logic.mode import Course, Mode
from gravitate.view.player.logic.warp import Warp
from gravitate.view.player.space import in_3d, size

PLAYER = "Player"
"""The name of what a swap makes. A save keeps it, and so tells which thing was being played."""

_HINT_SECONDS = 10.0


class Exploring(Mode):
    """The first walker, or else the first ball, is under the keys."""

    world: World
    avatar: Avatar
    on_foot = True

    def __init__(self, simulation: Any, warp: Warp, world: World) -> None:
        super().__init__(simulation, warp)
        self.world = world
        if isinstance(world, RidingWorld):
            self.system, self.origin = simulation, world.at
        self._stride: dict[str, Any] = {}
        self._age = 0.0
        things: Any = world.walkers or world.balls
        named = [thing for thing in (*world.walkers, *world.balls[-100:]) if thing.name == PLAYER]
        self._become(named[0] if named else things[0])
        if isinstance(self.avatar, Walking) and world.time == 0.0:
            self.avatar.open_wide()
            self.eye = self.avatar.eye

    def _become(self, thing: Any) -> None:
        kind = Walking if isinstance(thing, Walker) else Rolling
        self.subject, self.avatar = thing, kind(self.world, thing)
        self.eye = self.avatar.eye

    def _swap(self) -> None:
        world, old, camera = self.world, self.subject, self.avatar.camera
        place, velocity, radius = old.position, old.velocity, old.radius
        up = world.gravity.up(place) if world.gravity.up(place).any() else camera.up
        if isinstance(old, Walker):
            self._stride = stride_of(old)
        world.remove(old)
        name = None if PLAYER in world else PLAYER
        if isinstance(old, Walker):
            radius = 0.5 * world.units_per_meter
            self._become(world.add_ball(place + up * radius, velocity, radius, name=name))
        else:
            feet = place - up * radius
            self._become(
                world.add_walker(feet, velocity=velocity, up=up, name=name, **self._stride)
            )
        self.avatar.face(in_3d(camera.forward))

    def bindings(self) -> list[Binding]:
        other = "ball" if isinstance(self.subject, Walker) else "walker"
        return [*self.avatar.bindings(), Binding("Tab", f"become a {other}", {"tab": self._swap})]

    def act(self, controls: Controls, dt: float) -> None:
        self.avatar.act(controls, dt)

    def follow(self, controls: Controls, dt: float, events: Sequence[Event]) -> None:
        self._age += dt
        self.avatar.follow(controls, dt)
        self.eye, aim = self.avatar.eye, self.avatar.aim()
        self.course = None if aim is None else Course(aim)

    def hint(self) -> str:
        """One thing to try, for the first few seconds."""
        world = self.world
        if self._age > _HINT_SECONDS:
            return ""
        if not isinstance(self.subject, Walker):
            return "Hold [W] to push the ball, and press [Space] to jump."
        if any(isinstance(field, Habitat) for field in world.fields):
            return "Hold [F] to aim, and see how a throw curves."
        if leaps_between(world):
            return "Walk over any edge. Under another shape, press [Space] to leap across."
        return "Hold [F] to wind up a throw, and let go."

    def readings(self) -> list[tuple[str, str]]:
        thing, metre = self.subject, self.world.units_per_meter
        velocity = thing.velocity - (thing.ground_velocity if isinstance(thing, Walker) else 0.0)
        return [
            ("On", "nothing" if thing.ground is None else wording.name(thing.ground)),
            ("Gravity", f"{size(self.world.gravity.at(thing.position)) / metre:.1f} m/s²"),
            ("Speed", wording.speed(size(velocity) / metre, 1.0)),
        ]
