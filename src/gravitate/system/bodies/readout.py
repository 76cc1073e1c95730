"""Kernels that read the bodies at a time within their segment."""

from __future__ import annotations

from gravitate.core.arrays import Floats, Floats2D, write_point
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import load, store, total
from gravitate.core.vectors import Quat, spun
from gravitate.system.layout import BodyRow, body_of, head_of
from gravitate.system.taylor.curves import (
    Exact,
    as_vec,
    body_position,
    body_velocity,
    elapsed_in,
    exact_sum,
    gap,
    norm,
    position_after,
)

POSITION, VELOCITY = 0, 2
"""Where each starts in a motion: a (4, 4) array of the high and low parts of both."""


@formula
def load_exact(motion: Floats2D, part: int) -> Exact:
    return Exact(load(motion, (part, 0)), load(motion, (part + 1, 0)))


@formula
def store_exact(motion: Floats2D, part: int, value: Exact) -> None:
    store(motion, (part, 0), value.high)
    store(motion, (part + 1, 0), value.low)


@kernel
def add_motions(first: Floats2D, second: Floats2D, out: Floats2D) -> None:
    for part in (POSITION, VELOCITY):
        one, other = load_exact(first, part), load_exact(second, part)
        store_exact(out, part, exact_sum(one.high, one.low, other.high, other.low))


@kernel
def read_positions(block: Floats, out: Floats2D) -> None:
    """What most frames call, so it takes as little as it can."""
    head = head_of(block)
    seconds, scale = elapsed_in(head, head.time, 0.0), head.scale
    for row in range(head.count):
        body = body_of(block, body_of(block, row).host)
        write_point(out, row, as_vec(position_after(body, seconds, scale).high))


@kernel
def body_part(block: Floats, row: int, seconds: float, part: int) -> Exact:
    if part == POSITION:
        return body_position(block, row, seconds)
    return body_velocity(block, row, seconds)


@kernel
def read_motion(block: Floats, row: int, time: float, motion: Floats2D) -> None:
    seconds = elapsed_in(head_of(block), time, 0.0)
    for part in (POSITION, VELOCITY):
        store_exact(motion, part, body_part(block, row, seconds, part))


@kernel
def read_bodies(block: Floats, first: int, part: int, origin: Floats2D, out: Floats2D) -> None:
    """The positions or velocities of the rows from `first` on, less those of a motion."""
    head = head_of(block)
    seconds = elapsed_in(head, head.time, 0.0)
    for index in range(len(out)):
        own = body_part(block, first + index, seconds, part)
        write_point(out, index, as_vec(gap(own, load_exact(origin, part))))


@kernel
def rotation_at(body: BodyRow, time: float) -> Quat:
    return spun(body.rotation, body.spin, time - body.rotation_time)


@kernel
def read_rotations(block: Floats, first: int, time: float, out: Floats2D) -> None:
    for index in range(len(out)):
        body = body_of(block, body_of(block, first + index).host)
        out[index, 0], out[index, 1], out[index, 2], out[index, 3] = components(
            rotation_at(body, time)
        )


@formula
def components(rotation: Quat) -> tuple[float, float, float, float]:
    return rotation.x, rotation.y, rotation.z, rotation.w


@kernel
def energy(block: Floats, places: Floats2D) -> float:
    """Kinetic plus potential. `places` is working space, two rows of lanes a body."""
    head = head_of(block)
    seconds = elapsed_in(head, head.time, 0.0)
    result = 0.0
    for j in range(head.count):
        body = body_of(block, j)
        position, velocity = body_position(block, j, seconds), body_velocity(block, j, seconds).high
        store_exact(places, 2 * j, position)
        per_mass = 0.5 * total(velocity * velocity)
        for i in range(j if body.host == j else 0):
            distance = norm(gap(position, load_exact(places, 2 * i)))
            if distance > 0.0:  # Otherwise one is part of the other, or is about to be.
                per_mass -= body_of(block, i).gm / distance
        result += body.mass * per_mass
    return result
