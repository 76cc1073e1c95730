"""Gravity for Panda3D's Bullet bodies, and poses for its nodes."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import filterfalse, repeat
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.engines.loading import engine
from gravitate.engines.poses import pose_of
from gravitate.engines.pulling import held_pull, needs_velocities, require_source
from gravitate.fields import Field, Gravity
from gravitate.fields.calls import Array

__all__ = ["apply", "place"]


def apply(
    gravity: Gravity | Field,
    world: Any,
    dt: float = 1 / 60,
    max_substeps: int = 1,
    stepsize: float = 1 / 60,
) -> None:
    """Set the gravity of a `BulletWorld`'s dynamic bodies, and wake them. Call it each frame.

    Call it just before `doPhysics`. If that takes more than `dt`, pass the same arguments here
    (in seconds), since Bullet holds one pull through all its substeps.
    """
    bullet, core = engine("panda3d.bullet"), engine("panda3d.core")
    require_source(gravity)
    if not isinstance(world, bullet.BulletWorld):
        raise TypeError(f"world must be a BulletWorld, not {checks.shown(world)}.")
    ahead, seconds = _span(
        checks.non_negative("dt", dt),
        checks.integer("max_substeps", max_substeps, 0),
        checks.positive("stepsize", stepsize),
    )
    rigid = bullet.BulletRigidBodyNode
    bodies = list(
        filterfalse(rigid.is_kinematic, filterfalse(rigid.is_static, world.get_rigid_bodies()))
    )
    if not bodies:
        return
    # A node shows its body as much as a step late, and a pull taken there makes orbits grow. A
    # joint between a body's centre and the world, never attached, tells where it really is.
    joint = bullet.BulletSphericalConstraint
    points = _array(map(joint.get_pivot_in_b, map(joint, bodies, repeat(core.LPoint3f()))))
    velocities = None
    if ahead or needs_velocities(gravity):
        velocities = _array(map(rigid.get_linear_velocity, bodies))
        points += velocities * ahead
    pulls = core.PTA_LVecBase3f.empty_array(len(bodies))
    np.asarray(memoryview(pulls))[:] = held_pull(gravity, points, velocities, seconds, ahead)
    for body, pull in zip(bodies, pulls, strict=True):
        body.gravity = pull
        body.active = True  # Sleepers ignore gravity, and slow bodies doze off in free fall.


def _span(dt: float, max_substeps: int, stepsize: float) -> tuple[float, float]:
    """The seconds to the middle of the substeps that share a pull, and how long they last."""
    if max_substeps == 0:
        return 0.0, dt or stepsize
    # Bullet carries leftover time, so a frame takes one of two counts. This is their mean.
    count = min(max(dt / stepsize, 1.0), max_substeps)
    whole, part = divmod(count, 1.0)
    ahead = stepsize * whole * (0.5 * (whole - 1.0) + part) / count
    return ahead, stepsize + 2.0 * ahead


def _array(vectors: Iterable[Any]) -> Array:
    packed = engine("panda3d.core").PTA_LVecBase3f(list(vectors))
    return np.array(memoryview(packed), np.float64)


def place(node: Any, thing: Any, origin: Any = None) -> None:
    """Give a `NodePath` the position and rotation to draw a thing with, within its parent.

    The thing is a ball, walker, camera, field, body or ship, or a position and a rotation. Its
    position counts from `origin`, a thing or a point, which keeps far places free of jitter. In 2D
    the node keeps its z.
    """
    core = engine("panda3d.core")
    if not isinstance(node, core.NodePath) or node.is_empty():
        raise TypeError(f"node must be a NodePath that has a node, not {checks.shown(node)}.")
    (x, y, z), turn, flat = pose_of(thing, origin)
    rotation = core.LQuaternionf(turn.w, turn.x, turn.y, turn.z)
    node.set_pos_quat((x, y, node.get_z() if flat else z), rotation)
