"""Walker: a character who walks, jumps and stays upright in any gravity."""

from __future__ import annotations

import math
from typing import Any

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import Quat, Vec, cross, inverse, length, rotate, turn_about, unit
from gravitate.fields.poses import is_zero
from gravitate.world.casting import cast
from gravitate.world.herd import Herd
from gravitate.world.thing import Check, Thing, setting, share
from gravitate.world.walkers.sliding import across
from gravitate.world.walkers.upright import angle_of, rotation_from, swung

_MOST_WAIT = 60.0


def _wait(name: str, value: Any) -> float:
    return checks.between(name, value, 0.0, _MOST_WAIT)


SETTINGS: dict[str, Check] = {
    "radius": checks.positive,
    "height": checks.positive,
    "speed": checks.non_negative,
    "acceleration": lambda name, value: 0.0 if value is None else checks.positive(name, value),
    "air_control": share,
    "jump_height": checks.non_negative,
    "jump_cut": share,
    "grace_time": _wait,
    "jump_buffer": _wait,
    "max_slope": lambda name, value: checks.between(name, value, 0.0, 89.0),
    "step_height": checks.non_negative,
    "snap": checks.non_negative,
    "turn_rate": checks.positive,
}


def check_size(radius: float, height: float) -> None:
    if height < 2.0 * radius:
        raise ValueError(
            f"A walker's height ({height:g}) must be at least twice its radius ({radius:g})."
        )


class Walker(Thing):
    """A character in a World, from `world.add_walker`: a capsule, whose position is its feet.

    Lengths are in game units, times in seconds and angles in degrees.
    """

    __slots__ = ()

    radius = setting("radius", SETTINGS, "The radius of its capsule.")
    height = setting("height", SETTINGS, "From feet to crown. To crouch, lower it; see `fits`.")
    speed = setting("speed", SETTINGS, "How fast its feet go along the ground at full input.")
    air_control = setting(
        "air_control", SETTINGS, "From 0, for none, to 1, for full speed in a tenth of a second."
    )
    jump_height = setting("jump_height", SETTINGS, "How high a jump rises in the pull at hand.")
    jump_cut = setting("jump_cut", SETTINGS, "The share of its rise speed that `cut_jump` leaves.")
    grace_time = setting("grace_time", SETTINGS, "How long after losing the ground it can jump.")
    jump_buffer = setting("jump_buffer", SETTINGS, "How long a jump waits for it to land.")
    max_slope = setting("max_slope", SETTINGS, "The steepest ground that it can stand on.")
    step_height = setting("step_height", SETTINGS, "The highest ledge that it walks up.")
    snap = setting("snap", SETTINGS, "The furthest that it follows the ground down in one tick.")
    turn_rate = setting("turn_rate", SETTINGS, "How fast its up can turn, in degrees a second.")

    @property
    def acceleration(self) -> float | None:
        """How fast it gains and loses speed on the ground, or None for at once."""
        return self._herd.column("acceleration").item(self._row()) or None

    @acceleration.setter
    def acceleration(self, value: float | None) -> None:
        self._set("acceleration", SETTINGS["acceleration"]("acceleration", value))

    @property
    def _herd(self) -> Herd:
        return self._owner._engine.walkers

    def _set(self, name: str, value: Any) -> bool:
        if name == "radius":
            check_size(value, self.height)
            if value != self.radius:  # Its feet stay where they are.
                self._resize_foot(value - self.radius)
        elif name == "height":
            check_size(self.radius, value)
        return super()._set(name, value)

    def _resize_foot(self, growth: float) -> None:
        if (ground := self.ground) is not None:
            back = inverse(Quat(*ground.rotation.tolist()))
            self._set("anchor", self._vec("anchor") + rotate(back, self._vec("up")) * growth)

    def _teleport(self, position: Vec) -> None:
        self._owner._engine.place_walker(self._row())

    def _launch(self, velocity: Vec) -> None:
        if self._set("velocity", velocity):
            self._set("thrown", True)
            self._set("jumping", False)

    def _require_3d(self, what: str) -> None:
        if self._owner._dimensions == 2:
            raise ValueError(f"In 2D a walker has no {what}. It walks by move(right=...).")

    def move(self, forward: float = 0.0, right: float = 0.0) -> None:
        """Walk, until the next call. Each is a share of `speed`, and a diagonal is no faster."""
        forward, right = checks.number("forward", forward), checks.number("right", right)
        if forward:
            self._require_3d("forward")
        size = max(math.sqrt(forward * forward + right * right), 1.0)
        self._set("wish_forward", forward / size)
        self._set("wish_right", right / size)

    def turn(self, degrees: float) -> None:
        """Turn to the left about its up, at once."""
        if degrees := checks.number("degrees", degrees):
            self._require_3d("heading to turn")
            self._face(rotate(turn_about(self._vec("up"), degrees), self._vec("forward")))

    def _face(self, forward: Vec) -> None:
        up = self._vec("up")
        forward = unit(across(forward, up))
        self._set("forward", forward)
        self._set("previous_forward", swung(forward, up, self._vec("previous_up")))

    def _face_if_able(self, direction: Vec) -> None:
        """Straight up or down gives no heading, so it keeps the one that it has."""
        if length(across(direction, self._vec("up"))) > 1e-9:
            self._face(direction)

    def jump(self) -> None:
        """Jump at the next tick, or on landing within `jump_buffer`."""
        self._set("jump_wanted", int(self.jump_buffer / self._owner.tick + 0.5) + 1)
        self._set("cut_wanted", False)

    def cut_jump(self) -> None:
        """Cut a rising or waiting jump short. Call it when the jump key is let go."""
        herd, row = self._herd, self._row()
        if herd.column("jumping")[row] or herd.column("jump_wanted")[row]:
            self._set("cut_wanted", True)

    def push(self, velocity: VectorLike) -> None:
        """Add to its velocity, for a spring, a blast or a knock."""
        kick = self._checked("velocity", velocity)
        self._launch(checks.vector("The velocity after it", self._vec("velocity") + kick))

    def fits(self, height: float) -> bool:
        """Whether it has room where it is to be this tall, as when it rises from a crouch."""
        radius, up, engine = self.radius, self._vec("up"), self._owner._engine
        check_size(radius, height := checks.positive("height", height))
        centre, axis = self._vec("position") + up * radius, up * (height - 2.0 * radius)
        tables = (engine.store.tables(), engine.rules)
        gap = cast.ready()(*tables, centre, up, 0.0, axis, radius, engine.store.time)[1]
        return bool(gap > -0.01 * radius)

    @property
    def up(self) -> Vector:
        """The unit vector from its feet to its head. Where nothing pulls, it stays as it is set."""
        return self._read("up")

    @up.setter
    def up(self, value: VectorLike) -> None:
        old = self._vec("up")
        if self._checked("up", value) != old:
            up = checks.direction("up", value, self._owner._dimensions)
            forward = swung(self._vec("forward"), old, up)
            # It turns about the centre of its lower end, as it does in a tick.
            position = self._vec("position") + (old - up) * self.radius
            for name in ("up", "level", "previous_up"):
                self._set(name, up)
            for name in ("position", "previous"):
                self._set(name, position)
            self._face(forward)

    @property
    def forward(self) -> Vector:
        """The unit vector that it faces along. It can be set to any direction, and levels it."""
        return self._read("forward")

    @forward.setter
    def forward(self, value: VectorLike) -> None:
        if self._checked("forward", value) != self._vec("forward"):
            self._require_3d("forward")
            self._face_if_able(checks.direction("forward", value))

    @property
    def right(self) -> Vector:
        """The unit vector along which `move(right=1)` goes."""
        return self._owner._shown(cross(self._vec("forward"), self._vec("up")))

    @property
    def rotation(self) -> Vector:
        """The quaternion (x, y, z, w) that takes +z to its up and +y to its forward."""
        return read_only(rotation_from(self._vec("up"), self._vec("forward")))

    def _smooth_axes(self) -> tuple[Vec, Vec]:
        blend, up, forward = self._owner._blend(), self._vec("up"), self._vec("forward")
        smooth_up = unit(self._vec("previous_up") * (1.0 - blend) + up * blend)
        before = self._vec("previous_forward")
        smooth_forward = unit(across(before + (forward - before) * blend, smooth_up))
        if is_zero(smooth_up) or is_zero(smooth_forward):
            return up, forward
        return smooth_up, smooth_forward

    @property
    def smooth_rotation(self) -> Vector:
        """The rotation to draw it with, which goes with `smooth_position`."""
        return read_only(rotation_from(*self._smooth_axes()))

    @property
    def angle(self) -> float:
        """In 2D, how far it leans from upright: degrees, anticlockwise on the screen."""
        return angle_of(self._vec("up"), self._owner.y_down)

    @property
    def smooth_angle(self) -> float:
        """The `angle` to draw it with."""
        return angle_of(self._smooth_axes()[0], self._owner.y_down)

    @property
    def ground_normal(self) -> Vector:
        """The unit normal of the floor that it stands on, or zero."""
        return self._owner._shown(self._vec("ground_normal") * self.grounded)

    @property
    def ground_velocity(self) -> Vector:
        """How the ground moves under its feet, or did when it left."""
        resting = self._herd.column("alarm").item(self._row())
        return self._read("velocity" if resting else "last_drift")

    @property
    def wall_normal(self) -> Vector:
        """The unit normal of the wall or steep slope that it met in the last tick, or zero."""
        return self._read("wall_normal")

    @property
    def on_wall(self) -> bool:
        """Whether it met a wall, or a slope too steep to stand on, in the last tick."""
        return not is_zero(self._vec("wall_normal"))

    @property
    def on_ceiling(self) -> bool:
        """Whether it hit its head in the last tick."""
        return bool(self._herd.column("on_ceiling")[self._row()])
