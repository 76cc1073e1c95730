"""Poses, vectors and meshes for Ursina, which is y-up and left-handed.

Swapping y and z takes Gravitate's axes to Ursina's and back, and keeps up, forward and right.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.engines.loading import engine
from gravitate.engines.poses import flat_angle, pose_of
from gravitate.fields import Shape

__all__ = ["mesh", "place", "swap"]


def place(entity: Any, thing: Any, origin: Any = None) -> None:
    """Give an `Entity` the position and rotation to draw a thing with, within its parent.

    The thing is a ball, walker, camera, field, body or ship, or a position and a rotation. Its
    position counts from `origin`, a thing or a point in Gravitate's axes. In 2D, x and y are
    the screen's, and the entity keeps its z.
    """
    if not isinstance(entity, engine("ursina").Entity) or entity.is_empty():
        raise TypeError(f"entity must be a living ursina.Entity, not {checks.shown(entity)}.")
    (x, y, z), turn, flat = pose_of(thing, origin)
    if flat:
        entity.position = (x, y, entity.z)
        entity.rotation = (0.0, 0.0, -flat_angle(thing, turn))  # Ursina turns clockwise.
    else:
        # A mirror image turns the other way about the mirrored axis.
        rotation = engine("panda3d.core").LQuaternionf(turn.w, -turn.x, -turn.z, -turn.y)
        entity.set_pos_quat((x, z, y), rotation)


def swap(vector: VectorLike) -> Any:
    """A vector in the other's axes, either way, as a `Vec3`. Two numbers stay the xy plane."""
    x, y, z = checks.vector("vector", vector)
    return engine("ursina").Vec3(*((x, y, 0.0) if len(vector) == 2 else (x, z, y)))


def mesh(shape: Shape, detail: int = 64) -> Any:
    """An Ursina `Mesh` of a shape, with normals, in game units. A circle has `detail` segments."""
    if not isinstance(shape, Shape):
        raise TypeError(f"shape must be a Shape, such as field.shape, not {checks.shown(shape)}.")
    vertices, faces = shape.triangles(detail)
    a, b, c = vertices[faces].transpose(1, 0, 2)
    normals = np.zeros(vertices.shape)
    np.add.at(normals, faces, np.cross(b - a, c - a)[:, np.newaxis])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(min=1e-300)
    return engine("ursina").Mesh(
        vertices=vertices[:, [0, 2, 1]].tolist(),
        triangles=faces.ravel().tolist(),
        normals=normals[:, [0, 2, 1]].tolist(),
    )
