"""A world's fields as things to draw."""

from __future__ import annotations

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.vectors import Quat, Vec, rotate
from gravitate.fields import Field, Plane, Shape
from gravitate.fields.shape import Triangles


def is_drawn(field: Field) -> bool:
    return field.enabled and field.shape is not None


def moves(field: Field) -> bool:
    return bool(field.velocity.any() or field.spin.any())


def name(field: Field) -> str:
    """Its own name, or else its kind, such as "planet" or "torus"."""
    return field.name or type(field.shape if type(field) is Field else field).__name__.lower()


def pose(field: Field) -> tuple[Floats, Floats]:
    """Its position, in three numbers even in 2D, and its quaternion."""
    return np.append(field.position, 0.0)[:3], np.asarray(field.rotation)


def frame(field: Field) -> tuple[Floats, Floats2D]:
    """Its position, and its own three axes as rows."""
    position, turn = pose(field)
    return position, np.array([rotate(Quat(*turn), Vec(*axis)) for axis in np.eye(3)])


def bounds(field: Field) -> Floats2D:
    """The corners of a box that holds it, in three numbers even in 2D."""
    corners = np.zeros((2, 3))
    given = field.bounds
    corners[:, : given.shape[1]] = given
    return corners


def triangles(shape: Shape | None, detail: int, plane_size: float) -> Triangles:
    """A drawn field's surface in its own frame. An endless plane is cut to a square."""
    assert shape is not None
    return shape.triangles(4, plane_size) if isinstance(shape, Plane) else shape.triangles(detail)
