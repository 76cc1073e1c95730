"""Ball: a solid sphere that falls, bounces, rolls and comes to rest."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.readonly import Vector, read_only, sealed
from gravitate.core.vectors import Quat, Vec
from gravitate.fields.tables import NONE
from gravitate.world.balls.drawing import read_rotations
from gravitate.world.balls.prediction import predict_ball
from gravitate.world.herd import Herd
from gravitate.world.thing import Check, Thing, setting, share

if TYPE_CHECKING:
    from gravitate.world.world import World

USUAL_RADIUS = 0.5
"""In metres."""

SETTINGS: dict[str, Check] = {
    "radius": checks.non_negative,
    "mass": checks.positive,
    "bounce": share,
    "friction": checks.non_negative,
    "rolling_friction": checks.non_negative,
}


def checked_spin(value: Any, dimensions: int) -> Vec:
    spin = checks.spin("spin", value)
    if dimensions == 2 and (spin.x or spin.y):
        raise ValueError(f"In 2D spin must be about z, not {checks.shown(value)}. Pass one number.")
    return spin


def rotations_of(world: World, rows: slice, smooth: bool) -> NDArray[np.float64]:
    engine, out = world._engine, np.empty((rows.stop - rows.start, 4))
    ticks = engine.ticks + (world._blend() - 1.0 if smooth else 0.0)
    read_rotations.ready()(engine.balls.rows, rows.start, ticks, engine.tick, out)
    return out


class Ball(Thing):
    """A ball in a World, from `world.add_ball`. Lengths are in game units."""

    __slots__ = ()

    radius = setting("radius", SETTINGS, "Its radius. One of zero is a point, which slides.")
    mass = setting("mass", SETTINGS, "What forces and impulses divide by. It changes no fall.")
    bounce = setting("bounce", SETTINGS, "The share of its speed into a surface that comes back.")
    friction = setting("friction", SETTINGS, "The coefficient of sliding friction.")
    rolling_friction = setting(
        "rolling_friction", SETTINGS, "The share of the pull on it by which rolling slows."
    )

    @property
    def _herd(self) -> Herd:
        return self._owner._engine.balls

    def _teleport(self, position: Vec) -> None:
        self._set("previous", position)
        self._set("ground", NONE)

    @property
    def force(self) -> Vector:
        """A push that holds until it is changed: mass times game units a second squared."""
        return self._read("force")

    @force.setter
    def force(self, value: VectorLike) -> None:
        force = self._checked("force", value)
        checks.number("force / mass", max(map(abs, force)) / self.mass)
        self._set("force", force)

    def impulse(self, impulse: VectorLike) -> None:
        """Change its velocity at once, by `impulse` / mass."""
        kick = self._checked("impulse", impulse) / self.mass
        self._launch(checks.vector("The velocity after it", self._vec("velocity") + kick))

    def _rotation(self, smooth: bool) -> NDArray[np.float64]:
        row = self._row()
        return rotations_of(self._owner, slice(row, row + 1), smooth)[0]

    def _turn_from_now(self, rotation: Quat) -> None:
        self._set("rotation", rotation)
        self._set("turned_at", self._owner._engine.ticks)

    @property
    def rotation(self) -> Vector:
        """How it has turned by the last tick: a quaternion (x, y, z, w)."""
        return sealed(self._rotation(False))

    @rotation.setter
    def rotation(self, value: Any) -> None:
        rotation = checks.rotation("rotation", value)
        if list(rotation) != self._rotation(False).tolist():
            self._turn_from_now(rotation)

    @property
    def smooth_rotation(self) -> Vector:
        """The rotation to draw it with, which goes with `smooth_position`."""
        return sealed(self._rotation(True))

    @property
    def angle(self) -> float:
        """How far it has turned about z: degrees from -180 to 180, anticlockwise on a 2D screen."""
        return self._angle(False)

    @property
    def smooth_angle(self) -> float:
        """The `angle` to draw it with, in degrees."""
        return self._angle(True)

    def _angle(self, smooth: bool) -> float:
        _, _, z, w = self._rotation(smooth).tolist()
        degrees = math.remainder(math.degrees(2.0 * math.atan2(z, w)), 360.0)
        return 0.0 - degrees if self._owner.y_down else degrees

    @property
    def spin(self) -> Vector:
        """Degrees a second about x, y and z. It can be set to one number, about z."""
        return read_only(self._vec("spin"))

    @spin.setter
    def spin(self, value: Any) -> None:
        spin = checked_spin(value, self._owner._dimensions)
        if spin != self._vec("spin"):
            self._turn_from_now(Quat(*self._rotation(False).tolist()))
            self._set("spin", spin)

    def predict(self, seconds: float) -> NDArray[np.float64]:
        """Its position now and after each tick, for this long or up to its next impact."""
        self._owner._engine.refresh()
        return predict_ball(self._owner, self._row(), seconds)
