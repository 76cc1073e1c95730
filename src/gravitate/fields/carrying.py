"""The pull among fields that stand for a system's bodies, all of which are in free fall."""

from __future__ import annotations

import math

from gravitate.core.kernel import kernel
from gravitate.core.vectors import ZERO, Vec, dot, length
from gravitate.fields.poses import position_at
from gravitate.fields.tables import NONE, Fields


@kernel
def pull_of_bodies(fields: Fields, row: int, time: float) -> Vec:
    """How the body in a row accelerates."""
    centre, pull = position_at(fields.rows[row].motion, time), ZERO
    for other in range(len(fields.rows)):
        field = fields.rows[other]
        if field.body and field.pulls and other != row:
            offset, area = position_at(field.motion, time) - centre, field.scale * field.scale
            square = max(dot(offset, offset), area)
            pull += offset * (field.g * area / (square * math.sqrt(square)))
    return pull


@kernel
def fall_near(fields: Fields, point: Vec, time: float) -> Vec:
    """How the body whose surface is nearest to a point accelerates, as its world sees that."""
    nearest, least = NONE, math.inf
    for row in range(len(fields.rows)):
        field = fields.rows[row]
        if field.body:
            height = length(point - position_at(field.motion, time)) - field.solid_radius
            if height < least:
                nearest, least = row, height
    if nearest == NONE:
        return ZERO
    return pull_of_bodies(fields, nearest, time) + fields.rows[nearest].frame_pull
