"""Kernels for a ship that rests on a turning surface, and for when its engine lifts it."""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats
from gravitate.core.exact import RADIANS_PER_DEGREE
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Vec, cross, dot, length, rotate, unit
from gravitate.system.bodies.readout import rotation_at
from gravitate.system.layout import FLYING, LIFTOFF, BodyRow, ShipRow, body_of, head_of
from gravitate.system.ships.courses import shifted_term
from gravitate.system.taylor.curves import as_vec, body_position, gap, set_length

_DEGREES_BETWEEN_LOOKS = 2.0
_MARGIN = 2.0**-30  # Of the thrust, so that rounding cannot put the ship straight back down.


@formula
def surface_velocity(spin: Vec, offset: Vec) -> Vec:
    return cross(spin * RADIANS_PER_DEGREE, offset)


@kernel
def seat_at(body: BodyRow, ship: ShipRow, time: float) -> Vec:
    """A landed ship's offset from its body's centre."""
    return rotate(rotation_at(body, time), as_vec(ship.position))


@kernel
def _lifts(block: Floats, ship: ShipRow, start: float, later: float) -> bool:
    """Whether a ship would rise if let go, so much later than its start in the bodies' segment."""
    head, ground = head_of(block), body_of(block, ship.anchor)
    seconds = start + later
    offset = seat_at(ground, ship, ship.start + later)
    carried = as_vec(shifted_term(ground, 2, seconds / head.scale)) * 2.0 / head.scale / head.scale
    turning = surface_velocity(ground.spin, surface_velocity(ground.spin, offset))
    acceleration = ship.push - carried - turning
    centre = body_position(block, ship.anchor, seconds)
    for row in range(head.count):
        toward = as_vec(gap(body_position(block, row, seconds), centre)) - offset
        distance = length(toward)
        acceleration += toward * (body_of(block, row).gm / (distance * distance * distance))
    return dot(acceleration, unit(offset)) > _MARGIN * length(ship.push)


@kernel
def plan_rest(block: Floats, ship: ShipRow, seconds: float, left: float) -> None:
    """Plan a spell on the ground with the engine on, which ends if the ship would rise."""
    spin = length(body_of(block, ship.anchor).spin)
    early, late = 0.0, min(left, _DEGREES_BETWEEN_LOOKS / spin if spin > 0.0 else math.inf)
    ship.scale, ship.next_anchor, ship.ending = late, ship.anchor, LIFTOFF
    if _lifts(block, ship, seconds, 0.0):
        late = 0.0
    elif _lifts(block, ship, seconds, late):
        for _ in range(52):
            middle = 0.5 * (early + late)
            early, late = (
                (early, middle) if _lifts(block, ship, seconds, middle) else (middle, late)
            )
    else:
        ship.ending = FLYING
    set_length(ship, late)
