"""How a system's bodies lie in memory: one flat block of floats, a head and then a row a body.

A block refers to nothing outside itself, so it can be copied, or moved into a larger array.
Vectors are lanes that hold (x, y, z, 0). Each `State` class is what a save keeps; the class that
extends it adds the current segment, which follows from that.
"""

from __future__ import annotations

import math
from typing import Annotated, Any

from gravitate.core.arrays import Floats, Row
from gravitate.core.kernel import formula
from gravitate.core.lanes import WIDTH, Lanes
from gravitate.core.memory import several
from gravitate.core.overlay import floats_in, overlay
from gravitate.core.vectors import Quat, Vec

ORDER = 22
"""The highest power in a segment's polynomials. It is even, since terms are read in pairs."""

TERM_FLOATS = (ORDER + 1) * WIDTH
"""The size of a whole polynomial."""

CURVE_FLOATS = (ORDER - 1) * WIDTH
Curve = Annotated[Any, several(float, CURVE_FLOATS)]
"""A polynomial's terms from the second power on. Position and velocity are the first two."""

NOBODY = -1
"""In place of a body's row. The block has a row there too, for ever at rest at the origin."""

UNPLANNED = -math.inf
"""The `due` of a segment that has a start but no polynomials yet."""


class HeadState(Row):
    time: float  # The clock.
    start: float  # When the segment starts, as the sum of two floats.
    start_low: float
    longest: float  # The segment may last this long, or if 0, as long as the bodies suggest.
    count: int


class Head(HeadState):
    due: float  # The first clock reading at or after the segment's end.
    end: float
    end_low: float
    length: float
    scale: float  # The polynomials' unit of time, a power of two.
    next_longest: float
    first: int  # The two bodies that touch at the end, or NOBODY.
    second: int


class BodyState(Row):
    serial: int
    parent: int  # The row of the body that it was put in orbit around, or NOBODY.
    mass: float
    gm: float
    radius: float
    core: float  # Stands in for the radius between two point masses; 0 until it has moved.
    spin: Vec
    rotation: Quat
    rotation_time: float
    host: int  # Its own row, or that of the living body that it is now part of.
    position: Lanes  # At the segment's start, each as the sum of two floats.
    position_low: Lanes
    velocity: Lanes
    velocity_low: Lanes


class BodyRow(BodyState):
    """What a frame reads lies in one run, from `host` into `terms`, since memory is slow."""

    degree: int  # Terms past this one are too small to show in a position.
    terms: Curve
    nearest: float  # The distance to its nearest neighbour at the start.
    swerve: float  # Its acceleration stays below this.


HEAD_FLOATS = floats_in(Head)
BODY_FLOATS = floats_in(BodyRow)
FIRST_BODY = HEAD_FLOATS + BODY_FLOATS

_head_at = overlay(Head)
_body_at = overlay(BodyRow)


@formula
def block_floats(count: int) -> int:
    """The size of a block with this many bodies."""
    return FIRST_BODY + count * BODY_FLOATS


@formula
def head_of(block: Floats) -> Head:
    return _head_at(block, 0)


@formula
def body_of(block: Floats, row: int) -> BodyRow:
    return _body_at(block, FIRST_BODY + row * BODY_FLOATS)


FLYING, IMPACT, LIFTOFF = range(3)
"""How a ship's segment ends."""


class ShipState(Row):
    """Ships lie in a table of their own. Each has its own segment, inside the bodies' segment."""

    serial: int
    anchor: int  # The row of the body that its position and velocity count from, or NOBODY.
    landed: int  # If 1, its position is in the anchor's own turning axes.
    core: float
    thrust: Vec
    push: Vec  # What the engine delivers: thrust plus burns, while there is fuel.
    dry_mass: float
    isp: float  # 0 if it needs no fuel.
    fuel: float
    fuel_time: float
    start: float
    start_low: float
    position: Lanes
    position_low: Lanes
    velocity: Lanes
    velocity_low: Lanes


class ShipRow(ShipState):
    """The columns mean what the head's and a body's do. Those that every frame reads come first."""

    due: float
    appointment: float  # When a burn next starts or ends, or the tank runs dry.
    length: float
    scale: float
    degree: int
    terms: Curve
    end: float
    end_low: float
    ending: int
    next_anchor: int
    nearest: float
    halted_at: float  # When it met the ending that it waits to have dealt with.
