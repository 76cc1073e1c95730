"""The sum over all pairs. Each pair is worked out once, and pulls both ways.

The pairs are dealt into shares that each keep their own sums. How many there are depends only on
the number of balls, so threads cannot change the order of any addition.
"""

from __future__ import annotations

import math

from gravitate.core.arrays import (
    Floats2D,
    InputFloats,
    InputFloats2D,
    Row,
    Table,
    read_point,
    write_point,
)
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, Lanes, Real, VecLanes, fma, lane, lanes_of, spread, total
from gravitate.core.vectors import ZERO, Vec


class Four(Row):
    """Four balls, side by side in lanes."""

    position: VecLanes
    mass: Lanes


class Pulls(Row):
    """What one share has summed for four balls."""

    pull: VecLanes


@formula
def softened_square(offset: Vec, floor: float) -> Real:
    """A length squared, plus `floor`: the softening squared, which must be more than zero."""
    return fma(offset.z, offset.z, fma(offset.y, offset.y, fma(offset.x, offset.x, floor)))


@formula
def over_cube(mass: Real, offset: Vec, floor: float) -> Real:
    square = softened_square(offset, floor)
    return mass / (square * math.sqrt(square))


@kernel
def _ball(positions: InputFloats2D, masses: InputFloats, index: int) -> tuple[Vec, float]:
    return (read_point(positions, index), masses[index]) if index < len(masses) else (ZERO, 0.0)


@kernel
def fill_fours(positions: InputFloats2D, masses: InputFloats, fours: Table[Four]) -> None:
    """Lay balls out in lanes, padded with massless ones."""
    for i in range(len(fours)):
        a, b = _ball(positions, masses, WIDTH * i), _ball(positions, masses, WIDTH * i + 1)
        c, d = _ball(positions, masses, WIDTH * i + 2), _ball(positions, masses, WIDTH * i + 3)
        fours[i].position = lanes_of(a[0], b[0], c[0], d[0])
        fours[i].mass = lanes_of(a[1], b[1], c[1], d[1])


@kernel
def _pull_both_ways(
    fours: Table[Four], sums: Table[Pulls], own: int, place: int, floor: float
) -> Vec:
    """The pull on one ball from its own four and all later ones, which are pulled back."""
    here, mass = spread(lane(fours[own].position, place)), lane(fours[own].mass, place)
    offset = fours[own].position - here
    pull = offset * over_cube(fours[own].mass, offset, floor)
    for i in range(own + 1, len(fours)):
        offset = fours[i].position - here
        weight = over_cube(1.0, offset, floor)
        pull = fma(offset, weight * fours[i].mass, pull)
        sums[i].pull = fma(offset, weight * -mass, sums[i].pull)
    return total(pull)


@kernel
def sum_shares(
    fours: Table[Four], floor: float, all_sums: Table[Pulls], start: int, stop: int
) -> None:
    count = len(fours)
    for share in range(start, stop):
        sums = all_sums[share * count : (share + 1) * count]
        for i in range(count):
            sums[i].pull = spread(ZERO)
        for i in range(share, count, len(all_sums) // count):
            sums[i].pull += lanes_of(
                _pull_both_ways(fours, sums, i, 0, floor),
                _pull_both_ways(fours, sums, i, 1, floor),
                _pull_both_ways(fours, sums, i, 2, floor),
                _pull_both_ways(fours, sums, i, 3, floor),
            )


@kernel
def add_shares(all_sums: Table[Pulls], count: int, G: float, accelerations: Floats2D) -> None:
    for i in range(count):
        pull = spread(ZERO)
        for row in range(i, len(all_sums), count):
            pull += all_sums[row].pull
        for place in range(min(WIDTH, len(accelerations) - WIDTH * i)):
            write_point(accelerations, WIDTH * i + place, lane(pull, place) * G)
