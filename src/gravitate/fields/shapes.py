"""The shapes that have a formula. Each is centred on its origin, and round ones stand along z."""

from __future__ import annotations

import math
from typing import Any

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import ZERO, Vec, dot
from gravitate.fields import drawing
from gravitate.fields.shape import Shape, Triangles, hypotenuse
from gravitate.fields.tables import BOX, CAPSULE, CYLINDER, DISK, PLANE, SPHERE, TORUS


def unit_vector(name: str, value: VectorLike) -> Vec:
    """A direction. One of unit length keeps its bits, so that it survives being read and set."""
    given = checks.vector(name, value)
    return given if abs(dot(given, given) - 1.0) < 1e-14 else checks.direction(name, value)


class Sphere(Shape):
    """A ball of this radius, or in 2D a circle."""

    __slots__ = ()

    def __init__(self, radius: float) -> None:
        radius = checks.positive("radius", radius)
        self._set(SPHERE, ZERO, radius, Vec(radius, radius, radius), radius, radius)

    @property
    def radius(self) -> float:
        """In game units."""
        return self._rounding

    def _arguments(self) -> dict[str, Any]:
        return {"radius": self.radius}

    def _given(self) -> tuple[Vec, float]:
        return ZERO, self.radius

    def _triangles(self, detail: int) -> Triangles:
        return drawing.rounded_cylinder(0.0, 0.0, self.radius, detail)


class Box(Shape):
    """A box of this full `size`, whose edges are rounded off to a radius of `rounding`.

    Two numbers give a rectangle for 2D, which is as deep as its longer side.
    """

    __slots__ = ()

    def __init__(self, size: VectorLike, rounding: float = 0.0) -> None:
        x, y, z = checks.vector("size", size)
        sides = (x, y, z if len(size) == 3 else max(x, y))
        half = Vec(*(checks.positive("Each number in size", side) for side in sides)) * 0.5
        rounding = checks.between("rounding", rounding, 0.0, min(half))
        core = half - Vec(rounding, rounding, rounding)
        self._set(BOX, core, rounding, half, min(half), hypotenuse(*core) + rounding)

    @property
    def size(self) -> Vector:
        """Its full extent along x, y and z, in game units."""
        return read_only(self._half * 2.0)

    @property
    def rounding(self) -> float:
        """The radius of its edges, in game units."""
        return self._rounding

    def _arguments(self) -> dict[str, Any]:
        return {"size": tuple(self._half * 2.0), "rounding": self.rounding}

    def _given(self) -> tuple[Vec, float]:
        return self._half * 2.0, self.rounding

    def _triangles(self, detail: int) -> Triangles:
        return drawing.rounded_box(self._core, self.rounding, detail)


class Plane(Shape):
    """Endless ground through the origin, solid on the side away from `up`. For 2D pass (0, 1)."""

    __slots__ = ()

    def __init__(self, up: VectorLike = (0.0, 0.0, 1.0)) -> None:
        endless = Vec(math.inf, math.inf, math.inf)
        self._set(PLANE, unit_vector("up", up), 0.0, endless, None, math.inf)

    @property
    def up(self) -> Vector:
        """The unit vector that points out of the ground."""
        return read_only(self._core)

    def triangles(self, detail: int = 64, size: float = 100.0) -> Triangles:
        """Vertices and faces of a square of it, `size` game units and `detail` cells across."""
        vertices, faces = super().triangles(detail)
        return vertices * checks.positive("size", size), faces

    def _arguments(self) -> dict[str, Any]:
        return {"up": tuple(self._core)}

    def _given(self) -> tuple[Vec, float]:
        return self._core, 0.0

    def _triangles(self, detail: int) -> Triangles:
        return drawing.square(self._core, detail)


class Disk(Shape):
    """A flat circle in the xy plane, with no thickness. It pulls from both sides."""

    __slots__ = ()

    def __init__(self, radius: float) -> None:
        radius = checks.positive("radius", radius)
        self._set(DISK, Vec(radius, 0.0, 0.0), 0.0, Vec(radius, radius, 0.0), None, radius)

    @property
    def radius(self) -> float:
        """In game units."""
        return self._core.x

    def _arguments(self) -> dict[str, Any]:
        return {"radius": self.radius}

    def _given(self) -> tuple[Vec, float]:
        return self._core, 0.0

    def _triangles(self, detail: int) -> Triangles:
        return drawing.rounded_cylinder(self.radius, 0.0, 0.0, detail)


class Capsule(Shape):
    """Two half spheres joined along z, with their centres `height` apart."""

    __slots__ = ()

    def __init__(self, radius: float, height: float) -> None:
        radius, end = checks.positive("radius", radius), 0.5 * checks.non_negative("height", height)
        half = Vec(radius, radius, end + radius)
        self._set(CAPSULE, Vec(0.0, 0.0, end), radius, half, radius, half.z)

    @property
    def radius(self) -> float:
        """In game units."""
        return self._rounding

    @property
    def height(self) -> float:
        """The length of the straight part, in game units."""
        return 2.0 * self._core.z

    def _arguments(self) -> dict[str, Any]:
        return {"radius": self.radius, "height": self.height}

    def _given(self) -> tuple[Vec, float]:
        return Vec(self.radius, self.height, 0.0), 0.0

    def _triangles(self, detail: int) -> Triangles:
        return drawing.rounded_cylinder(0.0, self._core.z, self.radius, detail)


class Cylinder(Shape):
    """A cylinder along z of this full `height`, whose rims are rounded off to `rounding`."""

    __slots__ = ()

    def __init__(self, radius: float, height: float, rounding: float = 0.0) -> None:
        radius, end = checks.positive("radius", radius), 0.5 * checks.positive("height", height)
        rounding = checks.between("rounding", rounding, 0.0, min(radius, end))
        core, half = Vec(radius - rounding, 0.0, end - rounding), Vec(radius, radius, end)
        self._set(CYLINDER, core, rounding, half, min(half), hypotenuse(*core) + rounding)

    @property
    def radius(self) -> float:
        """In game units."""
        return self._half.x

    @property
    def height(self) -> float:
        """From end to end, in game units."""
        return 2.0 * self._half.z

    @property
    def rounding(self) -> float:
        """The radius of its rims, in game units."""
        return self._rounding

    def _arguments(self) -> dict[str, Any]:
        return {"radius": self.radius, "height": self.height, "rounding": self.rounding}

    def _given(self) -> tuple[Vec, float]:
        return Vec(self.radius, self.height, 0.0), self.rounding

    def _triangles(self, detail: int) -> Triangles:
        return drawing.rounded_cylinder(self._core.x, self._core.z, self.rounding, detail)


class Torus(Shape):
    """A tube of `minor_radius`, bent around z into a circle of `major_radius`."""

    __slots__ = ()

    def __init__(self, major_radius: float, minor_radius: float) -> None:
        major = checks.positive("major_radius", major_radius)
        minor = checks.positive("minor_radius", minor_radius)
        if minor > major:
            raise ValueError(
                f"minor_radius={minor:g} is more than major_radius={major:g}, so the tube would "
                "pass through itself. Give the ring's radius first."
            )
        half = Vec(major + minor, major + minor, minor)
        self._set(TORUS, Vec(major, 0.0, 0.0), minor, half, minor, half.x)

    @property
    def major_radius(self) -> float:
        """From the centre to the middle of the tube, in game units."""
        return self._core.x

    @property
    def minor_radius(self) -> float:
        """The tube's own radius, in game units."""
        return self._rounding

    def _arguments(self) -> dict[str, Any]:
        return {"major_radius": self.major_radius, "minor_radius": self.minor_radius}

    def _given(self) -> tuple[Vec, float]:
        return self._core, self.minor_radius

    def _triangles(self, detail: int) -> Triangles:
        return drawing.torus(self.major_radius, self.minor_radius, detail)


def from_given(kind: int, size: Vec, extra: float) -> Shape:
    """The shape whose `_given` this is."""
    makers: dict[int, tuple[Any, ...]] = {
        SPHERE: (Sphere, extra),
        BOX: (Box, size, extra),
        PLANE: (Plane, size),
        DISK: (Disk, size.x),
        CAPSULE: (Capsule, size.x, size.y),
        CYLINDER: (Cylinder, size.x, size.y, extra),
        TORUS: (Torus, size.x, extra),
    }
    if kind not in makers:
        raise ValueError(f"There is no kind of shape with the number {kind}.")
    maker, *arguments = makers[kind]
    return maker(*arguments)
