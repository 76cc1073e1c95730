"""What every shape can do."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.arrays import Table
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import IDENTITY, ZERO, Vec
from gravitate.fields import calls
from gravitate.fields.calls import Array
from gravitate.fields.tables import Block, FieldRow, Fields, Node

Triangles = tuple[Array, NDArray[np.int64]]


class Shape(ABC):
    """Geometry in a frame of its own, in game units. It never changes, so fields may share it."""

    __slots__ = ("_core", "_depth", "_half", "_kind", "_radius", "_rounding", "_tables")
    _kind: int
    _core: Vec  # With `_rounding`, what kernels see.
    _rounding: float
    _half: Vec
    _depth: float | None
    _radius: float  # Of a ball about the origin that holds the shape.
    _tables: Fields | None

    def _set(
        self, kind: int, core: Vec, rounding: float, half: Vec, depth: float | None, radius: float
    ) -> None:
        self._kind, self._core, self._rounding = kind, core, rounding
        self._half, self._depth, self._radius, self._tables = half, depth, radius, None

    @abstractmethod
    def _arguments(self) -> dict[str, Any]:
        """What makes this shape again, in the order of its constructor."""

    @abstractmethod
    def _given(self) -> tuple[Vec, float]:
        """Its numbers, as a `GivenShape` holds them."""

    @abstractmethod
    def _triangles(self, detail: int) -> Triangles: ...

    def _form(self) -> tuple[Any, ...]:
        """A `Form` row."""
        return self._kind, self._core, self._rounding, 0.0, 0, 0

    def _tree(self) -> tuple[Table[Node], Table[Block]]:
        return calls.NO_NODES, calls.NO_BLOCKS

    def _alone(self) -> Fields:
        self._tables = self._tables or self._tables_for(self._form())
        return self._tables

    def _tables_for(self, form: tuple[Any, ...]) -> Fields:
        row = FieldRow.table(1)
        row["motion"], row["shape"] = (ZERO, ZERO, IDENTITY, ZERO, 0.0), form
        row["round"] = True  # It is never turned.
        return calls.alone(row, *self._tree(), False)

    @property
    def depth(self) -> float | None:
        """How far its deepest point lies below the surface, or None if it is flat or open."""
        return self._depth

    @property
    def closed(self) -> bool:
        """Whether it encloses a finite volume, and so can pull from inside."""
        return self._depth is not None

    @property
    def bounds(self) -> Vector:
        """The low and the high corner of a box that holds it, as two rows. A plane's is endless."""
        return read_only((-self._half, self._half))

    def distance(self, point: Any) -> Any:
        """How far a point, or each of an array of them, is from the surface: negative inside."""
        return calls.measure(self._alone(), 0.0, point)[0]

    def normal(self, point: Any) -> Array:
        """The unit vector along which the distance grows, at a point or at each of an array."""
        return calls.measure(self._alone(), 0.0, point)[1]

    def nearest(self, point: Any) -> Array:
        """The nearest point of the surface, to a point or to each of an array."""
        return calls.nearest(self._alone(), 0.0, point)

    def triangles(self, detail: int = 64) -> Triangles:
        """Vertices (n, 3) and faces (m, 3) to draw it by, anticlockwise as seen from outside.

        A full circle takes `detail` segments. Vertices are repeated along sharp edges, so that
        averaging the normals of each vertex's faces shades it well.
        """
        return self._triangles(checks.integer("detail", detail, 4, 2048))

    def _key(self) -> Any:
        return self._kind, self._given()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Shape) and self._key() == other._key())

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self._arguments().values())

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self._arguments().items())
        return f"{type(self).__name__}({listed})"


def hypotenuse(*sides: float) -> float:
    """`math.hypot`, with the same bits on every platform."""
    return math.sqrt(math.fsum(side * side for side in sides))
