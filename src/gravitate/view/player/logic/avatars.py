"""What the player can be in a World: a walker or a ball."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import deque
from typing import Any

from gravitate import Ball, Camera, Walker, World
from gravitate.view.player.logic.controls import LOOK, ZOOM, Binding, Controls
from gravitate.view.player.space import (
    NORTH,
    Array,
    Eye,
    axes_of,
    cross,
    eased,
    in_3d,
    looking,
    ramp,
    size,
    standing,
    unit,
)

_SOFTEST_THROW, _HARDEST_THROW = 9.0, 24.0  # In m/s.
_WIND_UP = 1.6  # Seconds from the one to the other.
_THROWN_RADIUS = 0.3  # In metres.
_MOST_THROWN = 40
_PUSH, _LEAP = 14.0, 13.0  # A ball's: m/s², and m/s.
_OPENING = 2.8  # Seconds.
_FLAT_VIEW = 20.0  # A long lens keeps a 2D world flat.


def leaps_between(world: World) -> bool:
    return len(world.fields) > 1 and world.gravity.combine == "nearest"


def stride_of(walker: Walker) -> dict[str, Any]:
    """The keywords that make another walker like this one."""
    return {name: getattr(walker, name) for name in ("speed", "jump_height", "height", "radius")}


class Avatar(ABC):
    """A walker or a ball under the keys, and the camera behind it."""

    def __init__(self, world: World, thing: Any, pitch: float) -> None:
        self.world, self.thing = world, thing
        self.flat = world.dimensions == 2
        tall = thing.height if isinstance(thing, Walker) else 3.0 * thing.radius
        self._size = tall or world.units_per_meter
        back = 10.0 if leaps_between(world) else 5.5
        self._distance = back * self._size
        self.camera = Camera(thing, self._distance, 1.1 * self._size, pitch=pitch, lag=0.1)

    @abstractmethod
    def bindings(self) -> list[Binding]: ...

    @abstractmethod
    def act(self, controls: Controls, dt: float) -> None: ...

    def aim(self) -> Array | None:
        """The path of the throw that is being wound up."""
        return None

    def follow(self, controls: Controls, dt: float) -> None:
        camera = self.camera
        wanted = self._distance * math.exp(controls.zoom(dt))
        self._distance = min(max(wanted, 1.5 * self._size), 200.0 * self._size)
        camera.distance = self._distance * self._drawn_back()
        if not self.flat:
            self._look(*controls.look(dt))
        camera.update(dt)

    def _drawn_back(self) -> float:
        return 1.0

    def _look(self, left: float, up: float) -> None:
        self.camera.look(left, up)

    def face(self, direction: Array) -> None:
        """Look this way at once, as nearly as staying upright allows."""
        if not self.flat:
            up = self.world.gravity.up(self.thing.position) + 1e-6 * self.camera.up
            right, ahead, _ = standing(unit(up), in_3d(self.camera.forward))
            self._look(math.degrees(math.atan2(-(direction @ right), direction @ ahead)), 0.0)
            self.camera.snap()

    @property
    def eye(self) -> Eye:
        camera = self.camera
        position, up = in_3d(camera.position), in_3d(camera.up)
        if self.flat:
            forward, distance = NORTH if self.world.y_down else -NORTH, 12.0 * camera.distance
            return Eye(position - forward * distance, looking(forward, up), distance, _FLAT_VIEW)
        # Close by, the sky ahead is the thing to see, and from afar the ground below.
        lift = 0.13 - 0.36 * ramp(camera.distance / self._size, 8.0, 50.0)
        return Eye(position, looking(camera.forward + lift * up, up), camera.distance)


class Walking(Avatar):
    """Walks, jumps and throws."""

    def __init__(self, world: World, walker: Walker) -> None:
        super().__init__(world, walker, pitch=-12.0)
        self._thrown: deque[Ball] = deque()
        self._wound: float | None = None
        self._aside, self._opening, self._far = 0.0, 0.0, 1.0
        self._facing = 1.0  # In 2D: to its right, or -1 for its left.

    def bindings(self) -> list[Binding]:
        return [
            Binding("A D" if self.flat else "W A S D", "walk"),
            Binding("Space", "jump", {"space": self.thing.jump}),
            Binding("F", "hold to aim, let go to throw"),
            *([] if self.flat else [LOOK]),
            ZOOM,
        ]

    def act(self, controls: Controls, dt: float) -> None:
        self.thing.move(0.0 if self.flat else controls.axis("s", "w"), controls.axis("a", "d"))
        self._facing = controls.axis("a", "d") or self._facing
        if controls.held("f"):
            self._wound = (self._wound or 0.0) + dt
        elif self._wound is not None:
            self._throw()

    def follow(self, controls: Controls, dt: float) -> None:
        # From straight behind an arc is a mere line, so the camera steps aside for a throw.
        aside = 0.0 if self._wound is None else 24.0
        self._aside += (aside - self._aside) * eased(dt, 0.5 if aside else 1.0)
        self._opening = max(self._opening - dt / _OPENING, 0.0)
        self.camera.yaw = self._aside + 75.0 * ramp(self._opening, 0.0, 1.0)
        super().follow(controls, dt)

    def _drawn_back(self) -> float:
        return self._far ** float(ramp(self._opening, 0.0, 1.0))

    def open_wide(self) -> None:
        """Begin with a view of the whole place, and glide in."""
        fields = self.world.fields
        if fields and not self.flat and not any(field.inside for field in fields):
            width = size(fields[0].bounds[1] - fields[0].bounds[0])
            self._opening, self._far = 1.0, min(max(width / self._distance, 3.5), 12.0)
            self.follow(Controls(), 0.0)

    def _look(self, left: float, up: float) -> None:
        self.thing.turn(left)
        self.camera.look(up=up)

    def _launch(self) -> tuple[Array, Array]:
        walker, metre = self.thing, self.world.units_per_meter
        up, right = in_3d(walker.up), in_3d(walker.right)
        ahead = right * self._facing if self.flat else cross(up, right)
        climb = math.radians(min(max(52.0 + 1.5 * self.camera.pitch, -10.0), 90.0))
        share = min((self._wound or 0.0) / _WIND_UP, 1.0)
        speed = (_SOFTEST_THROW + (_HARDEST_THROW - _SOFTEST_THROW) * share) * metre
        hand = in_3d(walker.position) + up * (0.9 * walker.height)
        if not self.flat:
            hand = hand + right * (1.6 * walker.radius)
        way = ahead * math.cos(climb) + up * math.sin(climb)
        return hand, in_3d(walker.velocity) + way * speed

    def _throw(self) -> None:
        radius = _THROWN_RADIUS * self.world.units_per_meter
        self._thrown.append(self.world.add_ball(*self._launch(), radius=radius, bounce=0.6))
        self._wound = None
        if len(self._thrown) > _MOST_THROWN:
            self.world.remove(self._thrown.popleft())

    def aim(self) -> Array | None:
        if self._wound is None:
            return None
        radius, seconds = _THROWN_RADIUS * self.world.units_per_meter, 1500 * self.world.tick
        return in_3d(self.world.predict(*self._launch(), seconds, radius=radius))


class Rolling(Avatar):
    """Is pushed along the camera's axes, and leaps against the pull."""

    def __init__(self, world: World, ball: Ball) -> None:
        super().__init__(world, ball, pitch=-5.0)
        self.camera.lag = 0.5  # "Up" swings round quickly near a centre.

    def bindings(self) -> list[Binding]:
        return [
            Binding("W A S D", "push"),
            *([] if self.flat else [Binding("Q E", "push down, up")]),
            Binding("Space", "jump", {"space": self._leap}),
            *([] if self.flat else [LOOK]),
            ZOOM,
        ]

    def _leap(self) -> None:
        ball, world = self.thing, self.world
        ball.impulse(world.gravity.up(ball.position) * (ball.mass * _LEAP * world.units_per_meter))

    def act(self, controls: Controls, dt: float) -> None:
        right, forward, up = self.eye.axes if self.flat else axes_of(self.camera.rotation)
        way = right * controls.axis("a", "d")
        if self.flat:
            way += up * controls.axis("s", "w")
        else:
            way += forward * controls.axis("s", "w") + up * controls.axis("q", "e")
        strength = self.thing.mass * _PUSH * self.world.units_per_meter
        self.thing.force = way * (strength / max(size(way), 1.0))
