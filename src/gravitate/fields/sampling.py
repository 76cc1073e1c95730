"""The kernels that Python calls to sample fields, and to step a game's own objects."""

from __future__ import annotations

from typing import Any

from gravitate.core.arrays import Floats, Floats2D, InputFloats2D, read_point, write_point
from gravitate.core.checks import LARGEST
from gravitate.core.jit.crossing import ABSENT, Crossing, Point, arrived, leaving
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, Real, VecLanes, all_lanes, lane, lanes_of, spread, where
from gravitate.core.vectors import ZERO, Vec, length
from gravitate.fields.distances import surface
from gravitate.fields.pull import (
    STEADY,
    Pull,
    acceleration,
    kicked_by_halves,
    only_spheres_pull,
    part_at,
    part_at_lanes,
    pull_at,
    pull_at_lanes,
    pull_of_spheres,
)
from gravitate.fields.tables import Fields


@formula
def _is_sound(a: Vec) -> Real:
    return (abs(a.x) <= LARGEST) & (abs(a.y) <= LARGEST) & (abs(a.z) <= LARGEST)


@formula
def _upward(pull: Vec) -> Vec:
    """The unit vector against a pull, or zero."""
    # Scaled first, because the square of a very faint pull would underflow.
    largest = max(abs(pull.x), max(abs(pull.y), abs(pull.z)))
    scaled = pull / largest
    return where(largest > 0.0, ZERO - scaled / length(scaled), ZERO)


@formula
def _read_four(points: InputFloats2D, row: int, last: int) -> VecLanes:
    """Four rows. Any past `row + last` repeat that one."""
    a, b, c, d = row, row + min(1, last), row + min(2, last), row + min(3, last)
    x = lanes_of(points[a, 0], points[b, 0], points[c, 0], points[d, 0])
    y = lanes_of(points[a, 1], points[b, 1], points[c, 1], points[d, 1])
    if points.shape[1] == 2:
        return Vec(x, y, 0.0)
    return Vec(x, y, lanes_of(points[a, 2], points[b, 2], points[c, 2], points[d, 2]))


@formula
def _write_four(points: Floats2D, row: int, last: int, values: VecLanes) -> None:
    for index in range(WIDTH):
        if index <= last:
            write_point(points, row + index, lane(values, index))


@kernel
def sample_one(
    fields: Fields, time: float, point: Crossing, velocity: Crossing, upward: bool
) -> Crossing:
    """The pull, or the way up, at one point. It is None unless given plain, finite vectors."""
    (place, size), (motion, moving) = arrived(point), arrived(velocity)
    if size <= 0 or moving == 0 or not _is_sound(place) & _is_sound(motion):
        return leaving(Point(ZERO, 0))
    if moving != ABSENT and fields.turning:
        pull = acceleration(pull_at(fields, place, time), motion)
    else:
        pull = part_at(fields, place, time, STEADY)
    if upward:
        return leaving(Point(_upward(Vec(pull.x, pull.y, pull.z if size == 3 else 0.0)), size))
    return leaving(Point(pull, size))


@kernel
def sample_many(
    fields: Fields,
    time: float,
    points: InputFloats2D,
    velocities: InputFloats2D,
    upward: bool,
    out: Floats2D,
    start: int,
    stop: int,
) -> bool:
    """`sample_one` for some rows. `velocities` may be empty."""
    rest = start = max(start, 0)  # Now LLVM knows that no index counts from the end.
    if only_spheres_pull(fields):
        rest = stop - (stop - start) % WIDTH
        for row in range(start, rest, WIDTH):
            four = _read_four(points, row, WIDTH - 1)
            if not all_lanes(_is_sound(four)):
                return False
            _write_four(out, row, WIDTH - 1, pull_of_spheres(fields, four, time))
    for row in range(rest, stop, WIDTH):
        four = _read_four(points, row, stop - 1 - row)
        if not all_lanes(_is_sound(four)):
            return False
        if len(velocities) and fields.turning:
            pull = pull_at_lanes(fields, four, time)
            result = acceleration(pull, _read_four(velocities, row, stop - 1 - row))
        else:
            result = part_at_lanes(fields, four, time, STEADY)
        _write_four(out, row, stop - 1 - row, result)
    # In the loop above, LLVM would do these divisions whether or not they are wanted.
    for row in range(start, stop if upward else start, WIDTH):
        _write_four(out, row, stop - 1 - row, _upward(_read_four(out, row, stop - 1 - row)))
    return True


@formula
def _pull_on_four(fields: Fields, points: VecLanes, time: float) -> Pull:
    if only_spheres_pull(fields):
        return Pull(pull_of_spheres(fields, points, time), spread(ZERO), spread(ZERO))
    return pull_at_lanes(fields, points, time)


@formula
def _stepped(
    fields: Fields, time: float, dt: float, euler: bool, flat: bool, start: Any, pull_of: Any
) -> tuple[Vec, Vec, bool]:
    """The next position and velocity, and whether all numbers on the way were finite."""
    position, velocity = start
    for kick in range(1 if euler else 2):
        if not all_lanes(_is_sound(position) & _is_sound(velocity)):
            break
        pull = pull_of(fields, position, time + kick * dt)
        velocity = kicked_by_halves(fields, pull, velocity, dt, 2 if euler else 1)
        velocity = Vec(velocity.x, velocity.y, velocity.z * (0.0 if flat else 1.0))
        if kick == 0:
            position += velocity * dt
    return position, velocity, all_lanes(_is_sound(position) & _is_sound(velocity))


@kernel
def step_many(
    fields: Fields,
    time: float,
    dt: float,
    euler: bool,
    positions: InputFloats2D,
    velocities: InputFloats2D,
    new_positions: Floats2D,
    new_velocities: Floats2D,
    start: int,
    stop: int,
) -> bool:
    """Step some rows. It is False if any number, given or found, is not finite."""
    flat = positions.shape[1] == 2
    for row in range(start, stop, WIDTH):
        last = stop - 1 - row
        four = _read_four(positions, row, last), _read_four(velocities, row, last)
        position, velocity, sound = _stepped(fields, time, dt, euler, flat, four, _pull_on_four)
        if not sound:
            return False
        _write_four(new_positions, row, last, position)
        _write_four(new_velocities, row, last, velocity)
    return True


@kernel
def step_one(
    fields: Fields, time: float, dt: float, euler: bool, position: Crossing, velocity: Crossing
) -> tuple[bool, Vec, Vec]:
    """Step one object. It starts with False unless given plain, finite vectors of one size."""
    (place, size), (motion, moving) = arrived(position), arrived(velocity)
    place, motion, sound = _stepped(fields, time, dt, euler, size == 2, (place, motion), pull_at)
    return sound and size == moving and size > 0, place, motion


@kernel
def measure_many(
    fields: Fields,
    time: float,
    points: InputFloats2D,
    distances: Floats,
    normals: Floats2D,
    start: int,
    stop: int,
) -> None:
    """Write the distances and normals of the first field's solid."""
    for row in range(start, stop):
        distances[row], normal = surface(fields, fields.rows[0], read_point(points, row), time)
        write_point(normals, row, normal)
