"""Asks a world what a ray hits, and what is near a point."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core.readonly import Vector
from gravitate.core.vectors import ZERO, Vec, dot, unit
from gravitate.fields.tables import NONE
from gravitate.world.ball import Ball
from gravitate.world.casting import cast, reach_things
from gravitate.world.walker import Walker

if TYPE_CHECKING:
    from gravitate.world.world import World

FURTHEST = 1e30


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """Where a ray met something, in game units."""

    other: Any
    """The field, ball or walker that it met."""
    position: Vector
    """The point on that surface."""
    normal: Vector
    """The unit vector out of the surface there."""
    distance: float
    """How far the ray went."""


def _distances(world: World, origin: Vec, way: Vec, radius: float) -> NDArray[np.float64]:
    world._engine.refresh()
    balls, walkers = world._engine.balls, world._engine.walkers
    out = np.empty(balls.count + walkers.count)
    tables = (
        balls.tracks,
        balls.rows[: balls.count],
        walkers.tracks,
        walkers.rows[: walkers.count],
    )
    reach_things.ready()(*tables, origin, way, radius, out)
    return out


def _thing(world: World, index: int) -> Ball | Walker:
    balls, walkers = world._engine.balls, world._engine.walkers
    if index < balls.count:
        return world._handle(Ball, balls.serials.item(index))
    return world._handle(Walker, walkers.serials.item(index - balls.count))


def _normal_of(thing: Ball | Walker, point: Vec) -> Vec:
    offset = point - thing._vec("position")
    if isinstance(thing, Walker):
        up = thing._vec("up")
        offset -= up * min(max(dot(offset, up), thing.radius), thing.height - thing.radius)
    return unit(offset)


def raycast(
    world: World, origin: Vec, way: Vec, reach: float, radius: float, things: bool
) -> Hit | None:
    engine = world._engine
    tables = (engine.store.tables(), engine.rules)
    row, distance, normal = cast.ready()(
        *tables, origin, way, reach, ZERO, radius, engine.store.time
    )
    other: Any = None if row == NONE else engine.gravity._field(row)
    if things and (distances := _distances(world, origin, way, radius)).size:
        index = int(distances.argmin())
        if distances[index] <= (reach if other is None else distance):
            other, distance = _thing(world, index), distances.item(index)
            normal = _normal_of(other, origin + way * distance)
    if other is None:
        return None
    position = origin + way * distance - normal * radius
    return Hit(other, world._shown(position), world._shown(normal), distance)


def near(world: World, point: Vec, distance: float) -> list[Ball | Walker]:
    gaps = _distances(world, point, ZERO, 0.0)
    found = np.flatnonzero(gaps <= distance)
    return [_thing(world, index) for index in found[gaps[found].argsort(kind="stable")].tolist()]
