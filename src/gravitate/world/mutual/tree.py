"""Sorts balls into a binary tree of cells, and works out each cell's mass and its spread.

A cell is cut across the middle of the longest side of the box that just holds its balls. There is
no grid, so one ball far from the rest, or a clump within a clump, costs only a level.
"""

from __future__ import annotations

from gravitate.core.arrays import Floats2D, InputFloats, InputFloats2D, Ints, Row, Table, read_point
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import lane, lanes_of, load, store
from gravitate.core.vectors import ZERO, Vec, dot

MASS = 3
"""A row of sorted balls is x, y, z and then this, which together fill one set of lanes."""

END = -1
_LEAF_SIZE = 12


class Cell(Row):
    """What a walk reads of each cell that it visits. Two halves are always side by side."""

    centre: Vec  # Of mass.
    radius_squared: float  # No ball is farther from the centre. Some cells claim more.
    first_half: int  # END for a leaf.
    following: int  # Where to go when finished with this cell and all in it.
    start: int
    stop: int
    mass: float
    squares: Vec  # The second moments about the centre: xx, yy, zz.
    products: Vec  # yz, zx, xy.
    low: Vec
    high: Vec


@kernel
def _fit_box(balls: Floats2D, cell: Cell) -> None:
    start, last = cell.start, cell.stop - 1
    low = high = load(balls, (start, 0))
    for i in range((last - start) // 2 + 1):  # Two at a time halves the chain of comparisons.
        a, b = load(balls, (start + i, 0)), load(balls, (last - i, 0))
        low, high = min(low, min(a, b)), max(high, max(a, b))
    cell.low = Vec(lane(low, 0), lane(low, 1), lane(low, 2))
    cell.high = Vec(lane(high, 0), lane(high, 1), lane(high, 2))


@kernel
def _open(balls: Floats2D, cell: Cell, start: int, stop: int, following: int) -> None:
    cell.start, cell.stop, cell.following, cell.first_half = start, stop, following, END
    _fit_box(balls, cell)


@kernel
def _cut(balls: Floats2D, order: Ints, misplaced: Ints, cell: Cell) -> int:
    """Move the balls of the lower half to the front, and tell where the upper half starts."""
    size = cell.high - cell.low
    axis, low, high = 0, cell.low.x, cell.high.x
    if size.y > size.x:
        axis, low, high = 1, cell.low.y, cell.high.y
    if size.z > max(size.x, size.y):
        axis, low, high = 2, cell.low.z, cell.high.z
    plane = 0.5 * (low + high)
    if plane == low:  # They are neighbouring floats.
        plane = high
    start, stop = cell.start, cell.stop
    upper = start
    for i in range(start, stop):
        upper += balls[i, axis] < plane
    if not start < upper < stop:  # Balls at one place cannot be parted by a plane.
        return (start + stop) // 2
    # Listing those on the wrong side takes no branch that could be mispredicted.
    count = 0
    for i in range(start, stop):
        misplaced[count] = i
        count += (balls[i, axis] < plane) != (i < upper)
    for pair in range(count // 2):
        i, j = misplaced[pair], misplaced[count // 2 + pair]
        ball = load(balls, (i, 0))
        store(balls, (i, 0), load(balls, (j, 0)))
        store(balls, (j, 0), ball)
        order[i], order[j] = order[j], order[i]
    return upper


@formula
def _add_moments(cell: Cell, centre: Vec, mass: float) -> None:
    d = centre - cell.centre
    cell.squares += Vec(d.x * d.x, d.y * d.y, d.z * d.z) * mass
    cell.products += Vec(d.y * d.z, d.z * d.x, d.x * d.y) * mass


@kernel
def _weigh_leaf(balls: Floats2D, cell: Cell) -> None:
    # Measuring from a corner puts the centre of coincident balls exactly on them.
    mass, moment = 0.0, ZERO
    for i in range(cell.start, cell.stop):
        mass += balls[i, MASS]
        moment += (position_of(balls, i) - cell.low) * balls[i, MASS]
    cell.mass, cell.centre = mass, cell.low + (moment / mass if mass > 0.0 else ZERO)
    cell.squares, cell.products, cell.radius_squared = ZERO, ZERO, 0.0
    for i in range(cell.start, cell.stop):
        _add_moments(cell, position_of(balls, i), balls[i, MASS])
        offset = position_of(balls, i) - cell.centre
        cell.radius_squared = max(cell.radius_squared, dot(offset, offset))


@kernel
def _weigh_halves(cell: Cell, a: Cell, b: Cell) -> None:
    cell.mass = a.mass + b.mass
    cell.centre = a.centre + (b.centre - a.centre) * (b.mass / cell.mass if b.mass > 0.0 else 0.0)
    cell.squares, cell.products = a.squares + b.squares, a.products + b.products
    _add_moments(cell, a.centre, a.mass)
    _add_moments(cell, b.centre, b.mass)
    below, above = cell.centre - cell.low, cell.high - cell.centre
    corner = Vec(max(below.x, above.x), max(below.y, above.y), max(below.z, above.z))
    cell.radius_squared = dot(corner, corner)


@kernel
def _add_margin(cell: Cell, whole_mass: float) -> None:
    """Enlarge the radius of a cell that a quadrupole describes poorly, so that it opens sooner."""
    trace = cell.squares.x + cell.squares.y + cell.squares.z
    if not trace > 0.0:
        return
    s, p = cell.squares / trace, cell.products / trace
    crossed = s.x * p.x * p.x + s.y * p.y * p.y + s.z * p.z * p.z
    if s.x * s.y * s.z + 2.0 * p.x * p.y * p.z - crossed < 1e-3:  # A sphere's determinant is 1/27.
        cell.radius_squared *= 3.0  # In a sheet errors add up, but there are few cells to open.
    else:
        # An even box is left as it is. A few lumps near its corners are not.
        cell.radius_squared = max(cell.radius_squared, 3.0 * trace / cell.mass)
    # The errors of many light cells cancel, and those of a few heavy ones do not.
    cell.radius_squared *= 1.0 + 12.0 * cell.mass / whole_mass


@formula
def position_of(balls: Floats2D, index: int) -> Vec:
    return Vec(balls[index, 0], balls[index, 1], balls[index, 2])


@kernel
def plant(
    positions: InputFloats2D,
    masses: InputFloats,
    balls: Floats2D,
    order: Ints,
    spare: Ints,
    cells: Table[Cell],
) -> int:
    """Build the tree and count its cells, or return 0 if `cells` is too short.

    `balls` gets the balls in the order of the leaves, and `order` where each came from.
    `spare` is scratch space of the same length.
    """
    for i in range(len(masses)):
        at = read_point(positions, i)
        store(balls, (i, 0), lanes_of(at.x, at.y, at.z, masses[i]))
        order[i] = i
    _open(balls, cells[0], 0, len(masses), END)
    index, count = 0, 1
    while index != END:
        cell = cells[index]
        if cell.stop - cell.start <= _LEAF_SIZE:
            _weigh_leaf(balls, cell)
            index = cell.following
            continue
        if count + 2 > len(cells):
            return 0
        upper = _cut(balls, order, spare, cell)
        _open(balls, cells[count], cell.start, upper, count + 1)
        _open(balls, cells[count + 1], upper, cell.stop, cell.following)
        cell.first_half = index = count
        count += 2
    for row in range(count - 1, -1, -1):  # Halves come after their whole.
        half = cells[row].first_half
        if half != END:
            _weigh_halves(cells[row], cells[half], cells[half + 1])
    for row in range(count):
        _add_margin(cells[row], cells[0].mass)
    return count
