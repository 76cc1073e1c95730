"""Camera: follows a walker or a ball, stays out of the ground, and never flips."""

from __future__ import annotations

import math
from typing import Any

from gravitate.core import checks
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import (
    X_AXIS,
    Y_AXIS,
    ZERO,
    Vec,
    cross,
    dot,
    length,
    rotate,
    turn_about,
    unit,
)
from gravitate.fields.poses import is_zero
from gravitate.fields.tables import NONE
from gravitate.world.balls.ball import Ball
from gravitate.world.casting import cast
from gravitate.world.walkers.sliding import across
from gravitate.world.walkers.upright import (
    angle_of,
    rotation_from,
    swung,
    turned_toward,
    usual_axes,
)
from gravitate.world.walkers.walker import Walker

_STEEPEST = 89.0


def _option(name: str, check: Any, doc: str) -> Any:
    def write(self: Camera, value: Any) -> None:
        self._options[name] = check(name, value)

    return property(lambda self: self._options[name], write, doc=doc)


def _pitch(name: str, value: Any) -> float:
    return min(max(checks.number(name, value), -_STEEPEST), _STEEPEST)


class Camera:
    """A view of a walker or a ball: from `distance` behind it and `height` above its position.

    With `distance=0` it looks out of a walker's eyes. Lengths are in game units, and default to
    6 m behind and 2 m up. It is no part of the world's state, so call `update` once a frame.
    """

    __slots__ = ("_arm", "_forward", "_gaze", "_options", "_position", "_target", "_up")

    distance = _option("distance", checks.non_negative, "How far behind. Zero is first person.")
    height = _option("height", checks.number, "How far above the target's position.")
    radius = _option("radius", checks.non_negative, "How far it keeps from the ground.")
    lag = _option("lag", checks.non_negative, "The seconds in which it closes most of a turn.")
    chase = _option("chase", checks.flag, "Whether it swings behind a walker that turns.")
    yaw = _option("yaw", checks.number, "Degrees to the left of the heading that it follows.")
    pitch = _option("pitch", _pitch, "Degrees that it looks up. It stops at 89 each way.")

    def __init__(
        self,
        target: Walker | Ball,
        distance: float | None = None,
        height: float | None = None,
        *,
        radius: float | None = None,
        lag: float = 0.15,
        chase: bool = True,
        yaw: float = 0.0,
        pitch: float = 0.0,
    ) -> None:
        self._options: dict[str, float] = {}
        self._target = self._checked(target)
        metre = target._owner.units_per_meter
        self.distance = 6.0 * metre if distance is None else distance
        eyes = 0.92 * target.height if isinstance(target, Walker) else 0.0
        self.height = (2.0 * metre if self.distance else eyes) if height is None else height
        self.radius = min(0.2 * metre, 0.9 * target.radius) if radius is None else radius
        self.lag, self.chase, self.yaw, self.pitch = lag, True, yaw, pitch
        self._up, self._forward = usual_axes(target._owner.dimensions, target._owner.y_down)
        self.snap()
        self.chase = chase

    @staticmethod
    def _checked(target: Any) -> Walker | Ball:
        if not isinstance(target, Walker | Ball):
            raise TypeError(f"target must be a Walker or a Ball, not {checks.shown(target)}.")
        target._row()
        return target

    @property
    def target(self) -> Walker | Ball:
        """What it follows."""
        return self._target

    @target.setter
    def target(self, value: Walker | Ball) -> None:
        self._target = self._checked(value)

    def look(self, left: float = 0.0, up: float = 0.0) -> None:
        """Swing round the target by some degrees, as a mouse or a stick would."""
        left, up = checks.number("left", left), checks.number("up", up)
        self.yaw, self.pitch = math.remainder(self.yaw + left, 360.0), self.pitch + up

    def snap(self) -> None:
        """Go straight to where it is heading, as after a teleport."""
        self._arm = 1.0
        self._follow(1.0)

    def update(self, dt: float) -> None:
        """Follow the target through a frame of `dt` seconds. Call it after `advance`."""
        dt = checks.non_negative("dt", dt)
        self._follow(-math.expm1(-dt / self.lag) if self.lag else 1.0)

    def _follow(self, share: float) -> None:
        target, world = self._target, self._target._owner
        place = target._smooth_place()
        if isinstance(target, Walker):
            up, heading = target._smooth_axes()
            centre = place + up * (0.5 * target.height)
            # Eyes must turn with the head.
            turn = share if self.distance or world.dimensions == 2 else 1.0
            self._turn_to(up, heading if self.chase else None, turn)
        else:
            up, centre = Vec(*world.gravity.up(place).tolist()), place
            self._turn_to(self._up if is_zero(up) else up, None, share)
        if world.dimensions == 2:
            self._position, self._gaze = place, (self._up, self._forward)
            return
        up, ahead = self._up, rotate(turn_about(self._up, self.yaw), self._forward)
        tilt = turn_about(cross(ahead, up), self.pitch)
        up, ahead = rotate(tilt, up), rotate(tilt, ahead)
        if not self.distance:
            self._position = (
                centre + self._clear(centre, place + self._up * self.height - centre)[1]
            )
            self._gaze = up, ahead
            return
        arm = up * (self.height - dot(centre - place, self._up)) - ahead * self.distance
        # It comes in at once, so as never to be in the ground, and goes back out gently.
        self._arm = min(self._clear(centre, arm)[0], self._arm + (1.0 - self._arm) * share)
        self._position, gaze = centre + arm * self._arm, unit(-arm)
        self._gaze = unit(across(up, gaze)), gaze

    def _turn_to(self, up: Vec, heading: Vec | None, share: float) -> None:
        old = self._up
        degrees = math.degrees(math.atan2(length(cross(old, up)), dot(old, up)))
        self._up = up if share == 1.0 else turned_toward(old, self._forward, up, degrees * share)
        forward = unit(across(swung(self._forward, old, self._up), self._up))
        if is_zero(forward):
            forward = unit(cross(self._up, X_AXIS if abs(self._up.y) > 0.5 else Y_AXIS))
        if heading is not None:
            wanted = swung(heading, up, self._up)
            left = math.atan2(dot(cross(forward, wanted), self._up), dot(forward, wanted))
            forward = rotate(turn_about(self._up, math.degrees(left) * share), forward)
        self._forward = forward

    def _clear(self, start: Vec, arm: Vec) -> tuple[float, Vec]:
        """The share of an arm that is clear of the ground as it is drawn, and that part of it."""
        world, size = self._target._owner, length(arm)
        if size == 0.0:
            return 1.0, arm
        tables = (world._engine.store.tables(), world._engine.rules)
        row, free, _ = cast.ready()(
            *tables, start, arm / size, size, ZERO, self.radius, world.smooth_time
        )
        share = 1.0 if row == NONE else min(free / size, 1.0)
        return share, arm * share

    @property
    def position(self) -> Vector:
        """Where it is. In 2D, the point to centre the screen on."""
        return self._target._owner._shown(self._position)

    @property
    def rotation(self) -> Vector:
        """The quaternion (x, y, z, w) that takes +y to where it looks and +z to its up."""
        return read_only(rotation_from(*self._gaze))

    @property
    def forward(self) -> Vector:
        """The unit vector that it looks along."""
        return self._target._owner._shown(self._gaze[1])

    @property
    def right(self) -> Vector:
        """The unit vector to the right of its picture."""
        return self._target._owner._shown(cross(self._gaze[1], self._gaze[0]))

    @property
    def up(self) -> Vector:
        """The unit vector to the top of its picture."""
        return self._target._owner._shown(self._gaze[0])

    @property
    def angle(self) -> float:
        """In 2D, how far it leans from upright: degrees, anticlockwise on the screen."""
        return angle_of(self._up, self._target._owner.y_down)
