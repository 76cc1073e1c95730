"""The pull of a tree on its own balls.

The tree is walked once for each group of neighbours. Far cells, as a mass and a quadrupole, and
near balls go on two lists, which are summed in lanes for each ball of the group.
"""

from __future__ import annotations

import math

from gravitate.core.arrays import Floats, Floats2D, Ints, Table, write_point
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import WIDTH, fma, load, spread, total
from gravitate.core.scratch import stack_floats
from gravitate.core.vectors import ZERO, Vec, dot
from gravitate.world.mutual.direct import over_cube, softened_square
from gravitate.world.mutual.tree import END, MASS, Cell, position_of

_GROUP_SIZE = 48

# A list is columns of this length, end to end. It is summed and emptied whenever it fills.
# The length is a multiple of WIDTH, and no power of two, so that columns share no cache sets.
_LENGTH = 136
_POSITION, _MASS, _SQUARES, _PRODUCTS, _TRACE = (_LENGTH * column for column in (0, 3, 4, 7, 10))
_BALL_LIST, _CELL_LIST, _GROUP_LIST = _SQUARES, _TRACE + _LENGTH, _MASS


@formula
def _put(columns: Floats, index: int, value: Vec) -> None:
    columns[index] = value.x
    columns[index + _LENGTH] = value.y
    columns[index + 2 * _LENGTH] = value.z


@formula
def _get(columns: Floats, index: int) -> Vec:
    return Vec(columns[index], columns[index + _LENGTH], columns[index + 2 * _LENGTH])


@formula
def _get_four(columns: Floats, index: int) -> Vec:
    return Vec(
        load(columns, index), load(columns, index + _LENGTH), load(columns, index + 2 * _LENGTH)
    )


@kernel
def _pad(columns: Floats, count: int) -> None:
    """Fill the last lanes with nothing."""
    for i in range(count, count + -count % WIDTH):
        for index in range(i, len(columns), _LENGTH):
            columns[index] = 0.0


@kernel
def _sum_balls(
    near: Floats, count: int, balls: Floats2D, group: Cell, floor: float, pulls: Floats
) -> None:
    _pad(near, count)
    for member in range(group.stop - group.start):
        here, pull = spread(position_of(balls, group.start + member)), spread(ZERO)
        for i in range(0, count, WIDTH):
            offset = _get_four(near, _POSITION + i) - here
            pull = fma(offset, over_cube(load(near, _MASS + i), offset, floor), pull)
        _put(pulls, member, _get(pulls, member) + total(pull))


@kernel
def _sum_cells(
    far: Floats, count: int, balls: Floats2D, group: Cell, floor: float, pulls: Floats
) -> None:
    """With second moments S, the pull is (d (m + (7.5 dSd/r² - 1.5 tr S)/r²) - 3 Sd/r²) / r³."""
    _pad(far, count)
    for member in range(group.stop - group.start):
        here, pull = spread(position_of(balls, group.start + member)), spread(ZERO)
        for i in range(0, count, WIDTH):
            d = _get_four(far, _POSITION + i) - here
            inverse_square = 1.0 / softened_square(d, floor)
            squares, products = _get_four(far, _SQUARES + i), _get_four(far, _PRODUCTS + i)
            bent = Vec(
                fma(squares.x, d.x, fma(products.z, d.y, products.y * d.z)),
                fma(squares.y, d.y, fma(products.x, d.z, products.z * d.x)),
                fma(squares.z, d.z, fma(products.y, d.x, products.x * d.y)),
            )
            along = fma(bent.x, d.x, fma(bent.y, d.y, bent.z * d.z))
            extra = fma(along * -2.5, inverse_square, load(far, _TRACE + i))
            mass = fma(extra, inverse_square, load(far, _MASS + i))
            weight = inverse_square * math.sqrt(inverse_square)
            pull = fma(fma(bent, inverse_square, d * mass), weight, pull)
        _put(pulls, member, _get(pulls, member) + total(pull))


@kernel
def _list_cell(far: Floats, index: int, cell: Cell) -> None:
    """Its moments go on the list with the factors that `_sum_cells` needs."""
    _put(far, _POSITION + index, cell.centre)
    _put(far, _SQUARES + index, cell.squares * -3.0)
    _put(far, _PRODUCTS + index, cell.products * -3.0)
    far[_MASS + index] = cell.mass
    far[_TRACE + index] = -1.5 * (cell.squares.x + cell.squares.y + cell.squares.z)


@kernel
def _pull_on_group(
    balls: Floats2D, cells: Table[Cell], group: Cell, opening: float, floor: float, pulls: Floats
) -> None:
    near, far = stack_floats(_BALL_LIST), stack_floats(_CELL_LIST)
    near_count = far_count = index = 0
    low, high = group.low, group.high
    while index != END:
        cell = cells[index]
        index = cell.following
        if cell.mass == 0.0:
            continue
        below, above = low - cell.centre, cell.centre - high
        gap = Vec(
            max(below.x, above.x, 0.0), max(below.y, above.y, 0.0), max(below.z, above.z, 0.0)
        )
        if cell.radius_squared <= opening * opening * dot(gap, gap):
            _list_cell(far, far_count, cell)
            far_count += 1
            if far_count == _LENGTH:
                _sum_cells(far, far_count, balls, group, floor, pulls)
                far_count = 0
        elif cell.first_half != END:
            index = cell.first_half
        else:
            for i in range(cell.start, cell.stop):
                _put(near, _POSITION + near_count, position_of(balls, i))
                near[_MASS + near_count] = balls[i, MASS]
                near_count += 1
                if near_count == _LENGTH:
                    _sum_balls(near, near_count, balls, group, floor, pulls)
                    near_count = 0
    _sum_cells(far, far_count, balls, group, floor, pulls)
    _sum_balls(near, near_count, balls, group, floor, pulls)


@kernel
def pull_on_balls(
    balls: Floats2D,
    order: Ints,
    cells: Table[Cell],
    opening: float,
    floor: float,
    G: float,
    accelerations: Floats2D,
    start: int,
    stop: int,
) -> None:
    """Write the accelerations of each group whose first sorted ball is in a range.

    A cell counts as far when its radius is at most `opening` times its distance from the group.
    """
    pulls = stack_floats(_GROUP_LIST)
    index = 0
    while index != END and cells[index].start < stop:
        group = cells[index]
        size = group.stop - group.start
        index = group.first_half if size > _GROUP_SIZE and group.stop > start else group.following
        if size <= _GROUP_SIZE and group.start >= start:
            for member in range(size):
                _put(pulls, member, ZERO)
            _pull_on_group(balls, cells, group, opening, floor, pulls)
            for member in range(size):
                write_point(accelerations, order[group.start + member], _get(pulls, member) * G)
