"""Asks a world what a ray hits, what is near and where a throw goes: methods of `World`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.readonly import Vector
from gravitate.core.vectors import ZERO, Vec, dot, unit
from gravitate.fields.tables import NONE
from gravitate.world import arrivals
from gravitate.world.balls.ball import Ball
from gravitate.world.balls.prediction import predict_ball
from gravitate.world.casting import cast, reach_things
from gravitate.world.walkers.walker import Walker

if TYPE_CHECKING:
    from gravitate.world.world import World

_FURTHEST = 1e30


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


def _first_hit(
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


def predict(
    self: World, position: VectorLike, velocity: VectorLike, seconds: float, **ball: Any
) -> NDArray[np.float64]:
    """The positions of a ball thrown now, a tick apart, for this long or up to its impact.

    It takes the keywords of `add_ball`, and is the path that such a ball would take.
    """
    self._engine.refresh()
    arrivals.prepare_ball(self, position, velocity, **ball)
    return predict_ball(self, self._engine.balls.count, seconds)


def raycast(
    self: World,
    origin: VectorLike,
    direction: VectorLike,
    distance: float | None = None,
    radius: float = 0.0,
    things: bool = False,
) -> Hit | None:
    """The first solid field along a ray, within `distance`, or None.

    A `radius` casts a sphere. With `things=True` it meets balls and walkers too, but for any
    that it starts in.
    """
    start = checks.vector("origin", origin, self._dimensions)
    way = checks.direction("direction", direction, self._dimensions)
    endless = distance is None or distance == np.inf
    reach = _FURTHEST if endless else checks.non_negative("distance", distance)
    radius, things = checks.non_negative("radius", radius), checks.flag("things", things)
    return _first_hit(self, start, way, reach, radius, things)


def near(self: World, point: VectorLike, distance: float) -> list[Ball | Walker]:
    """The balls and walkers whose surfaces are within a distance of a point, nearest first."""
    centre = checks.vector("point", point, self._dimensions)
    distance, gaps = checks.non_negative("distance", distance), _distances(self, centre, ZERO, 0.0)
    found = np.flatnonzero(gaps <= distance)
    return [_thing(self, index) for index in found[gaps[found].argsort(kind="stable")].tolist()]
