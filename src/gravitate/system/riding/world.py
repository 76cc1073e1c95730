"""The `RidingWorld` class."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

from gravitate.core import checks
from gravitate.core.exact import sin_cos_degrees
from gravitate.core.readonly import Vector
from gravitate.core.state import State
from gravitate.core.vectors import Vec, rotate
from gravitate.fields import Field
from gravitate.fields.field import FieldT
from gravitate.system.bodies.body import Body
from gravitate.system.layout import NOBODY
from gravitate.system.member import Member
from gravitate.system.motions import added, rounded
from gravitate.system.riding import belts
from gravitate.system.riding.foresight import Foresight
from gravitate.system.riding.rider import Rider
from gravitate.world import World

if TYPE_CHECKING:
    from gravitate.system.system import System


class RidingWorld(World):
    """A World whose planets are a System's bodies. `System.world` makes one.

    Its origin follows the centre of one body, and its axes are the system's, so they do not turn.
    Lengths are in the system's units. It ticks as the system advances.
    """

    __slots__ = ("_rider", "_serial", "_system", "_thing_seconds", "_time_left_at")
    _rider: Rider
    _serial: int
    _system: System
    _thing_seconds: float  # What a tick last took for each thing, in real time.
    _time_left_at: float | None

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("A RidingWorld is made by its System: call system.world(at=...).")

    def _board(self, system: System, serial: int, origin: int, mounts: Any) -> None:
        self._system, self._serial, self._time_left_at = system, serial, None
        self._rider, self._thing_seconds = Rider(self._engine, system._bodies, origin, mounts), 1.0

    @property
    def _time(self) -> float:
        return self._system.time if self._time_left_at is None else self._time_left_at

    @_time.setter
    def _time(self, value: float) -> None:
        """The clock is the system's."""

    def _require_own_clock(self) -> NoReturn:
        raise ValueError(
            "This world keeps the time of its System. Advance or restore world.system instead."
        )

    def _state(self) -> State:
        raise ValueError("A riding world is part of its System. Save world.system instead.")

    def copy(self) -> RidingWorld:
        """This world, in a copy of its whole system."""
        return self.system.copy().worlds[self._system.worlds.index(self)]

    def restore(self, snapshot: World) -> None:
        """Refuses, since the bodies must go back too: restore `system` instead."""
        self._require_own_clock()

    def checksum(self) -> str:
        """That of its system, on which its future depends."""
        return self.system.checksum()

    def __reduce__(self) -> tuple[Any, ...]:
        return _world_of, (self.system, self._system.worlds.index(self))

    def _understudy(self, balls: range) -> World:
        self.system._now()
        twin = super()._understudy(balls)
        Foresight(twin._engine, self._rider)
        return twin

    @property
    def alive(self) -> bool:
        """Whether it still rides its system."""
        return self._time_left_at is None

    @property
    def system(self) -> System:
        """The system that it rides."""
        if not self.alive:
            raise ValueError("This world has been removed. Check .alive before using it.")
        return self._system

    @property
    def at(self) -> Body | None:
        """The body that its origin follows, or None once all have been removed."""
        system, origin = self.system, self._rider.origin
        return None if origin == NOBODY else system._roster.handle(Body, system, origin)

    def rebase(self, body: Body | str) -> None:
        """Let the origin follow another body. Coordinates change, and nothing moves."""
        system, rider = self.system, self._rider
        serial = system._body("body", body)._serial
        if serial != rider.origin:
            with system._editing():
                before, rider.origin = rider.origin_motion(), serial
                rider.follow(before, system._roster.name_of)

    def add_field(self, field: FieldT, on: Body | str | None = None) -> FieldT:
        """Take in a field that has no owner, and return it.

        `on` fixes it to a body: the pose that it was made with then counts from that body's
        centre, in its turning axes. It leaves the world when the body does.
        """
        if on is None:
            return super().add_field(field)
        serial = self.system._body("on", on)._serial
        with self._system._editing():
            local = field._owner.movement(field._row()) if isinstance(field, Field) else None
            super().add_field(field)
            assert local is not None
            self._rider.attach(serial, local)
        return field

    add_belt = belts.add_belt

    def _require_removable(self, field: Field) -> None:
        self._rider.require_removable(field._row())

    def field_of(self, body: Body | str) -> Field:
        """The planet that stands for a body here. `world[name]` finds that of a named one too."""
        return self.gravity._field(self._rider.field_of(self.system._body("body", body)._serial))

    def body_of(self, field: Field | None) -> Body | None:
        """The body that a field stands for or is fixed to, or None: `body_of(hero.ground)`."""
        system = self.system
        if field is None:
            return None
        if not isinstance(field, Field) or field not in self:
            raise ValueError(
                f"field must be one of this world's fields, not {checks.shown(field)}."
            )
        mount = self._rider.mount_of(field._row())
        return None if mount is None else system._roster.handle(Body, system, int(mount["body"]))

    def surface_point(
        self, on: Body | str, latitude: float = 0.0, longitude: float = 0.0, altitude: float = 0.0
    ) -> Vector:
        """Where a place on a body is at the last tick. Angles are degrees, as for `add_ship`."""
        body = self.system._body("on", on)
        most = 90.0 if self._dimensions == 3 else 0.0
        north, level = sin_cos_degrees(checks.between("latitude", latitude, -most, most))
        east, ahead = sin_cos_degrees(checks.number("longitude", longitude))
        radius = body.radius + checks.number("altitude", altitude)
        pose = self._engine.store.movement(self._rider.field_of(body._serial))
        local = Vec(level * ahead, level * east, north) * radius
        return self._shown(pose.position + rotate(pose.rotation, local))

    def smooth_position_of(self, thing: Member | str) -> Vector:
        """Where to draw a ship or a body of the system, beside smooth positions."""
        member = self.system._member("thing", thing)
        if isinstance(member, Body):
            return self.smooth_pose(self.field_of(member.merged_into or member))[0]
        origin = self._system._origin("at", self.at)
        position, velocity = rounded(added(member._motion(), -origin))
        return self._shown(position - velocity * (self._time - self.smooth_time))


def _world_of(system: System, index: int) -> RidingWorld:
    return system.worlds[index]
