"""Kernels for who belongs with whom: barycentres, and spheres of influence."""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats, Floats2D, Ints, read_point
from gravitate.core.exact import exp, log
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import spread
from gravitate.core.vectors import Vec, dot, length
from gravitate.system.layout import NOBODY, body_of, head_of
from gravitate.system.taylor.curves import exact_sum


@kernel
def _descends_from(block: Floats, row: int, ancestor: int) -> bool:
    while row > ancestor:  # A parent always has an earlier row.
        row = body_of(block, row).parent
    return row == ancestor


@kernel
def keep_barycentres(block: Floats) -> None:
    """Move each family that the last body has joined, so that its barycentre is as it was."""
    count = head_of(block).count
    newcomer = body_of(block, count - 1)
    family = newcomer.parent
    # The newcomer's mass counts as being here: its own place, then each barycentre in turn.
    place, pace = newcomer.position, newcomer.velocity
    moved, kicked = spread(0.0), spread(0.0)  # Inner families count as they were before moving.
    while family != NOBODY and newcomer.gm > 0.0:
        gm, moment, momentum = 0.0, -moved, -kicked
        for row in range(family, count - 1):
            if _descends_from(block, row, family):
                body = body_of(block, row)
                gm += body.gm
                moment += ((body.position - place) + body.position_low) * body.gm
                momentum += (body.velocity - pace) * body.gm
        if gm == 0.0:
            return
        share = newcomer.gm / (gm + newcomer.gm)
        shift, kick = moment / gm * share, momentum / gm * share
        for row in range(family, count):
            if _descends_from(block, row, family):
                body = body_of(block, row)
                position = exact_sum(body.position, body.position_low, shift, spread(0.0))
                velocity = exact_sum(body.velocity, body.velocity_low, kick, spread(0.0))
                body.position, body.position_low = position.high, position.low
                body.velocity, body.velocity_low = velocity.high, velocity.low
        moved, kicked = moved + shift * gm, kicked + kick * gm
        place, pace = place + moment / gm, pace + momentum / gm
        family = body_of(block, family).parent


@formula
def influence(gm: float, primary_gm: float) -> float:
    """Laplace's sphere of influence, as a share of the distance to the primary."""
    ratio = gm / primary_gm
    return exp(0.4 * log(ratio)) if ratio > 0.0 else 0.0


@kernel
def ruler_of(point: Vec, places: Floats2D, heaviest: Ints, count: int, spheres: Floats) -> int:
    """The lightest of the first `count` of the heaviest bodies whose sphere holds a point."""
    for rank in range(count - 1, -1, -1):
        row = heaviest[rank]
        apart = point - read_point(places, row)
        if dot(apart, apart) < spheres[row] * spheres[row]:
            return row
    return NOBODY


@kernel
def find_spheres(
    block: Floats, places: Floats2D, heaviest: Ints, primaries: Ints, spheres: Floats
) -> None:
    """Find each body's primary, and the radius of its sphere of influence.

    `heaviest` lists the rows by falling mass. The heaviest has no primary, and no bound.
    """
    for rank in range(len(heaviest)):
        row = heaviest[rank]
        gm, place = body_of(block, row).gm, read_point(places, row)
        primary = primaries[row] = ruler_of(place, places, heaviest, rank, spheres)
        spheres[row] = math.inf if gm > 0.0 else 0.0
        if primary != NOBODY:
            share = influence(gm, body_of(block, primary).gm)
            spheres[row] = share * length(place - read_point(places, primary))
