"""The fields that games use most. Each takes every keyword of `Field` too."""

from __future__ import annotations

import math
from typing import Any

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.constants import STANDARD_GRAVITY
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import ZERO
from gravitate.fields import settings
from gravitate.fields.field import Field
from gravitate.fields.shapes import Cylinder, Plane, Sphere, unit_vector


class _Round(Field):
    __slots__ = ()

    @property
    def radius(self) -> float:
        """In game units."""
        return self._settings().shape._half.x

    @radius.setter
    def radius(self, value: float) -> None:
        self._edit("shape", self._with_radius(value))

    def _with_radius(self, radius: float) -> Any:
        return Sphere(radius)

    def _headline(self) -> dict[str, Any]:
        return {"radius": self.radius}


class Planet(_Round):
    """A ball of `radius` game units that pulls toward its centre, with `g` m/s² at its surface."""

    __slots__ = ()
    _preset = settings.PLANET
    _usual = {"falloff": "inverse_square"}

    def __init__(self, radius: float, g: float = STANDARD_GRAVITY, **options: Any) -> None:
        super().__init__(Sphere(radius), g, **{**self._usual, **options})


class Hollow(_Round):
    """The inside of a sphere of `radius` game units: 0 at the centre, `g` m/s² at the wall."""

    __slots__ = ()
    _preset = settings.HOLLOW
    _usual = {"falloff": "linear", "inside": True}

    def __init__(self, radius: float, g: float = STANDARD_GRAVITY, **options: Any) -> None:
        super().__init__(Sphere(radius), g, **{**self._usual, **options})


class Uniform(Field):
    """A pull of `g` m/s² along one direction, with nothing to touch.

    A `reach` or a falloff counts upward from the level of its `position`.
    """

    __slots__ = ()
    _preset = settings.UNIFORM
    _usual = {"solid": False}

    def __init__(
        self, g: float = STANDARD_GRAVITY, direction: VectorLike = (0, 0, -1), **options: Any
    ) -> None:
        super().__init__(_across(direction), g, **{**self._usual, **options})

    @property
    def direction(self) -> Vector:
        """The unit vector that it pulls along, before its `rotation`."""
        return read_only((ZERO - self._settings().shape._core)[: self._owner.dimensions])

    @direction.setter
    def direction(self, value: VectorLike) -> None:
        self._edit("shape", _across(value))

    def _headline(self) -> dict[str, Any]:
        return {"direction": tuple(self.direction.tolist())}


def _across(direction: VectorLike) -> Plane:
    return Plane(ZERO - unit_vector("direction", direction))


class Habitat(_Round):
    """A drum that turns anticlockwise about its z, as its people see it: the floor is at rest.

    `radius` and `length` are in game units, and the length is by default the diameter. `g` is the
    pull at the floor in m/s², and sets how fast it turns. Moving things feel the Coriolis pull.
    """

    __slots__ = ()
    _preset = settings.HABITAT
    _usual = {"falloff": "linear", "inside": True}

    def __init__(
        self,
        radius: float,
        length: float | None = None,
        g: float = STANDARD_GRAVITY,
        **options: Any,
    ) -> None:
        length = 2.0 * checks.positive("radius", radius) if length is None else length
        drum = Cylinder(radius, checks.positive("length", length))
        super().__init__(drum, g, **{**self._usual, **options})

    @property
    def length(self) -> float:
        """From one end wall to the other, in game units."""
        return 2.0 * self._settings().shape._half.z

    @length.setter
    def length(self, value: float) -> None:
        self._edit("shape", Cylinder(self.radius, checks.positive("length", value)))

    @property
    def rpm(self) -> float:
        """Turns a minute. Setting it sets `g`."""
        return settings.turn_rate_of(self._settings(), self._owner.metre) * (60.0 / math.tau)

    @rpm.setter
    def rpm(self, value: float) -> None:
        if checks.non_negative("rpm", value) != self.rpm:
            rate = value * (math.tau / 60.0)
            self.g = rate * rate * self.radius / self._owner.metre

    def _with_radius(self, radius: float) -> Any:
        return Cylinder(radius, self.length)

    def _headline(self) -> dict[str, Any]:
        return {"radius": self.radius, "length": self.length}


PRESETS = (Field, Planet, Hollow, Uniform, Habitat)
"""The classes, by their `_preset`."""
