"""Checks new balls and walkers, and adds them to a world. These are methods of `World`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.vectors import IDENTITY, ZERO
from gravitate.fields.tables import NONE
from gravitate.world.balls import ball
from gravitate.world.balls.ball import Ball
from gravitate.world.balls.group import Balls, numbers, vectors
from gravitate.world.departures import forget_empty_groups
from gravitate.world.herd import Herd
from gravitate.world.walkers import walker
from gravitate.world.walkers.upright import swung, usual_axes
from gravitate.world.walkers.walker import Walker

if TYPE_CHECKING:
    from gravitate.world.world import World

_BOUNCE, _FRICTION, _ROLLING_FRICTION = 0.3, 0.5, 0.02
_SPARE_GROUPS = 64


def _issue(world: World, name: str | None, count: int = 1) -> int:
    world._engine.store.roster.check_name(name)
    return world._engine.roster.issue(name, count)


def _admit(world: World, herd: Herd, name: str | None) -> int:
    serial = _issue(world, name)
    herd.admit(serial, 1)
    return serial


def _prepare_balls(world: World, count: int, values: dict[str, Any]) -> None:
    fresh = {"previous": values["position"], "ground": NONE, "turned_at": world.ticks}
    world._engine.balls.prepare(count, {"rotation": IDENTITY, **fresh, **values})


def prepare_ball(
    world: World,
    position: VectorLike,
    velocity: VectorLike,
    radius: float | None = None,
    mass: float = 1.0,
    bounce: float = _BOUNCE,
    friction: float = _FRICTION,
    rolling_friction: float = _ROLLING_FRICTION,
    spin: Any = 0.0,
    rotation: Any = IDENTITY,
    force: VectorLike = ZERO,
) -> None:
    """Check a ball, and write it in the row after the last."""
    dimensions = world.dimensions
    radius = ball.USUAL_RADIUS * world.units_per_meter if radius is None else radius
    given = zip(
        ball.SETTINGS.items(), (radius, mass, bounce, friction, rolling_friction), strict=True
    )
    values: dict[str, Any] = {name: check(name, value) for (name, check), value in given}
    values["position"] = checks.vector("position", position, dimensions)
    values["velocity"] = checks.vector("velocity", velocity, dimensions)
    if type(spin) is not float or spin:
        values["spin"] = ball.checked_spin(spin, dimensions)
    if rotation is not IDENTITY:
        values["rotation"] = checks.rotation("rotation", rotation)
    if force is not ZERO:
        values["force"] = checks.vector("force", force, dimensions)
    _prepare_balls(world, 1, values)


def add_ball(
    self: World,
    position: VectorLike = ZERO,
    velocity: VectorLike = ZERO,
    radius: float | None = None,
    mass: float = 1.0,
    bounce: float = _BOUNCE,
    friction: float = _FRICTION,
    rolling_friction: float = _ROLLING_FRICTION,
    spin: Any = 0.0,
    rotation: Any = IDENTITY,
    force: VectorLike = ZERO,
    name: str | None = None,
) -> Ball:
    """Add a ball, in game units. Its radius is half a metre unless given.

    Every keyword but `name` is also a property of the `Ball`, which says more.
    """
    settings = (radius, mass, bounce, friction, rolling_friction)
    prepare_ball(self, position, velocity, *settings, spin, rotation, force)
    return self._handle(Ball, _admit(self, self._engine.balls, name))


def add_balls(
    self: World,
    positions: Any,
    velocities: Any = ZERO,
    radius: Any = None,
    mass: Any = 1.0,
    bounce: Any = _BOUNCE,
    friction: Any = _FRICTION,
    rolling_friction: Any = _ROLLING_FRICTION,
    name: str | None = None,
) -> Balls:
    """Add a ball for each row of `positions`. The rest are one value for all, or one each."""
    places = vectors("positions", positions, None, self.dimensions)
    count = len(places)
    radius = ball.USUAL_RADIUS * self.units_per_meter if radius is None else radius
    given = zip(ball.SETTINGS, (radius, mass, bounce, friction, rolling_friction), strict=True)
    values = {setting: numbers(setting, value, count) for setting, value in given}
    speeds = vectors(
        "velocities", ZERO if velocities is None else velocities, count, self.dimensions
    )
    if len(self._groups) > 2 * self._engine.balls.count + _SPARE_GROUPS:
        forget_empty_groups(self)
    _prepare_balls(self, count, {"position": places, "velocity": speeds, **values})
    serial = _issue(self, name, count + 1)  # The group's own comes first.
    self._groups[serial] = count
    self._engine.balls.admit(serial + 1, count)
    group = self._handle(Balls, serial)
    group._removed = False
    return group


def add_walker(
    self: World,
    position: VectorLike = ZERO,
    forward: VectorLike | None = None,
    speed: float | None = None,
    jump_height: float | None = None,
    *,
    velocity: VectorLike | None = None,
    up: VectorLike | None = None,
    height: float | None = None,
    radius: float | None = None,
    acceleration: float | None = None,
    air_control: float = 0.5,
    jump_cut: float = 0.5,
    grace_time: float = 0.1,
    jump_buffer: float = 0.1,
    max_slope: float = 45.0,
    step_height: float | None = None,
    snap: float | None = None,
    turn_rate: float = 540.0,
    name: str | None = None,
) -> Walker:
    """Add a walker with its feet at `position`, at rest on the ground under it.

    Lengths are in game units. Unless told, it is 1.8 m tall, walks at 5 m/s and jumps 1.2 m, and
    its radius, step height and snap suit its height. `up` counts only where nothing pulls. Every
    keyword but `name` is also a property of the `Walker`, which says more.
    """
    engine, dimensions, metre = self._engine, self.dimensions, self.units_per_meter
    if height is None:
        height = max(
            1.8 * metre, 0.0 if radius is None else 2.0 * checks.positive("radius", radius)
        )
    height = checks.positive("height", height)
    given = {
        "height": height,
        "radius": height / 6.0 if radius is None else radius,
        "speed": 5.0 * metre if speed is None else speed,
        "acceleration": acceleration,
        "air_control": air_control,
        "jump_height": 1.2 * metre if jump_height is None else jump_height,
        "jump_cut": jump_cut,
        "grace_time": grace_time,
        "jump_buffer": jump_buffer,
        "max_slope": max_slope,
        "step_height": height / 4.5 if step_height is None else step_height,
        "snap": height / 3.6 if snap is None else snap,
        "turn_rate": turn_rate,
    }
    values: dict[str, Any] = {key: walker.SETTINGS[key](key, value) for key, value in given.items()}
    walker.check_size(values["radius"], height)
    usual_up, heading = usual_axes(dimensions, self.y_down)
    values["up"] = usual_up if up is None else checks.direction("up", up, dimensions)
    values["forward"] = swung(heading, usual_up, values["up"])
    if forward is not None and dimensions == 2:
        raise ValueError("In 2D a walker has no forward. It walks by move(right=...).")
    wanted = heading if forward is None else checks.direction("forward", forward)
    thrown = None if velocity is None else checks.vector("velocity", velocity, dimensions)
    values["position"] = checks.vector("position", position, dimensions)
    engine.walkers.prepare(1, values)
    engine.place_walker(engine.walkers.count)
    hero = self._handle(Walker, _admit(self, engine.walkers, name))
    hero._face_if_able(wanted)
    if thrown is not None:
        hero._launch(thrown)
    return hero
