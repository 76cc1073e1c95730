"""Kernels that pose a riding world's fields from the bodies' segment."""

from __future__ import annotations

from gravitate.core.arrays import Floats, Floats2D, Row, Table
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import ZERO, Vec, compose, rotate
from gravitate.fields.carrying import pull_of_bodies
from gravitate.fields.index import place
from gravitate.fields.poses import pose_at, position_at, spun_to, to_world
from gravitate.fields.tables import FieldRow, Fields, Motion
from gravitate.system.bodies.readout import POSITION, VELOCITY, rotation_at, store_exact
from gravitate.system.layout import NOBODY, body_of, head_of
from gravitate.system.taylor.curves import (
    Exact,
    as_vec,
    body_position,
    body_velocity,
    exact_sum,
    gap,
)
from gravitate.world.resting import survey
from gravitate.world.tables import Rules


class Mount(Row):
    """Ties a field to a body. Mounts stand in the order of their fields."""

    field: int  # A row of the world's fields.
    base: int  # The row of the body's own field.
    body: int  # The body's serial number.
    local: Motion  # Of a field that is attached, in the body's turning axes.
    gm: float  # Of a body, when its field was last made to match.
    radius: float


@formula
def _into_segment(block: Floats, time: float) -> tuple[float, float]:
    """As far into the segment as its polynomials hold toward a time, and the seconds left over.

    After an edit, the last tick is a little before the segment's start.
    """
    head = head_of(block)
    seconds = (time - head.start) - head.start_low
    held = min(max(seconds, -head.length), 2.0 * head.length)
    return held, seconds - held


@kernel
def _position(block: Floats, row: int, time: float) -> Exact:
    seconds, beyond = _into_segment(block, time)
    position = body_position(block, row, seconds)
    if beyond == 0.0:
        return position
    velocity = body_velocity(block, row, seconds)
    return exact_sum(position.high, position.low, velocity.high * beyond, velocity.low * beyond)


@kernel
def read_motion(block: Floats, row: int, time: float, motion: Floats2D) -> None:
    """A body's motion at the last tick."""
    store_exact(motion, POSITION, _position(block, row, time))
    store_exact(motion, VELOCITY, body_velocity(block, row, _into_segment(block, time)[0]))


@kernel
def _attach(fields: Fields, mount: Mount, base: FieldRow, start: float, end: float) -> None:
    local, pose = mount.local, pose_at(base, end)
    before = to_world(pose_at(base, start), position_at(local, start))
    position = to_world(pose, position_at(local, end))
    rotation = compose(pose.rotation, spun_to(local, end))
    spin = base.motion.spin + rotate(pose.rotation, local.spin)
    place(fields, mount.field, position, (position - before) / (end - start), rotation, spin, end)


@kernel
def _accelerate(fields: Fields, mounts: Table[Mount], origin: int, time: float) -> Vec:
    """Tell the fields how they accelerate, and return how the origin does."""
    own = ZERO
    for index in range(len(mounts)):
        if mounts[index].field == mounts[index].base and mounts[index].body == origin:
            own = pull_of_bodies(fields, mounts[index].field, time)
    for row in range(len(fields.rows)):
        fields.rows[row].frame_pull, fields.rows[row].carried = -own, own
    for index in range(len(mounts)):
        field = fields.rows[mounts[index].field]
        if field.priority > 0.0:
            field.carried = pull_of_bodies(fields, mounts[index].base, time)
    return own


@kernel
def pose_fields(
    fields: Fields,
    rules: Table[Rules],
    mounts: Table[Mount],
    block: Floats,
    origin: int,
    origin_serial: int,
    tick: int,
    steady: bool,
    afresh: bool,
) -> None:
    """Give each field its pose at the end of a tick, and the velocity that took it there.

    Unless `afresh`, a pose that a body's field holds is kept, since its segment may have gone. So
    to pose the last tick again does not read the block.
    """
    start, end = tick * rules[0].tick, (tick + 1) * rules[0].tick
    row, known = 0, False
    here = Exact(body_of(block, NOBODY).position, body_of(block, NOBODY).position_low)
    for index in range(len(mounts)):
        mount = mounts[index]
        field = fields.rows[mount.field]
        field.body = mount.field == mount.base
        if not field.body:
            _attach(fields, mount, fields.rows[mount.base], start, end)
        elif afresh or field.motion.epoch != end:
            if not known:
                here, known = _position(block, origin, end), True
            while row < head_of(block).count - 1 and body_of(block, row).serial != mount.body:
                row += 1
            before, body = field.motion.position, body_of(block, row)
            if afresh or field.motion.epoch != start:
                before = as_vec(gap(_position(block, row, start), _position(block, origin, start)))
            position = as_vec(gap(_position(block, row, end), here))
            velocity = (position - before) / (end - start)
            place(fields, mount.field, position, velocity, rotation_at(body, end), body.spin, end)
    survey(fields, rules, True)
    rules[0].frame_pull = -_accelerate(fields, mounts, origin_serial, (tick + 0.5) * rules[0].tick)
    rules[0].steady, rules[0].riding = steady, True
