import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

from gravitate.core.arrays import Floats, Floats2D, Row, Table, read_point, write_point
from gravitate.core.kernel import formula, kernel
from gravitate.core.lanes import (
    Lanes,
    VecLanes,
    all_lanes,
    any_lane,
    fma,
    lane,
    lanes_of,
    load,
    spread,
    store,
    total,
    where,
)
from gravitate.core.scratch import float_bits, float_from_bits, stack_floats, stack_ints
from gravitate.core.vectors import Quat, Vec, cross, length, rotate


@formula
def mixture(a, b):
    return where((a < b) | (a > 2), math.sqrt(abs(a)) / b - 3, min(a, b) * max(-a, 0.5) + 1 / a)


@kernel
def mix_both_ways(rows: Floats2D) -> None:
    for i in range(0, rows.shape[1], 4):
        store(rows, (2, i), mixture(load(rows, (0, i)), load(rows, (1, i))))
    for i in range(rows.shape[1]):
        rows[3, i] = mixture(rows[0, i], rows[1, i])


def test_one_formula_gives_numpys_bits_in_lanes_and_in_floats():
    rows = np.random.default_rng(1).normal(0, 2, (4, 400))
    a, b = rows[:2]
    expected = np.where(
        (a < b) | (a > 2), np.sqrt(abs(a)) / b - 3, np.minimum(a, b) * np.maximum(-a, 0.5) + 1 / a
    )
    mix_both_ways(rows)
    assert (rows[2] == expected).all()
    assert (rows[3] == expected).all()


@kernel
def fused_and_plain(a: float, b: float, c: float) -> tuple[float, float, float]:
    return fma(a, b, c), lane(fma(spread(a), b, c), 3), a * b + c


def test_only_fma_fuses():
    a, b = 0.1, 0.7
    lost = float(Fraction(a) * Fraction(b) - Fraction(a * b))
    assert lost != 0
    assert fused_and_plain(a, b, -(a * b)) == (lost, lost, 0.0)


@kernel
def doubled(value: Lanes) -> Lanes:
    return value + value


@kernel
def summary(values: Floats) -> tuple[float, bool, bool]:
    lanes = load(values, 1)
    return total(doubled(lanes)), any_lane(lanes < 0), all_lanes(~(lanes == 1))


def test_lanes_sum_in_a_fixed_order_from_any_address():
    assert summary(np.array([9, 1e16, 1, -1e16, 1])) == (4.0, True, False)
    assert summary(np.array([9.0, 2, 3, 4, 5])) == (28.0, False, True)


class Pose(Row):
    position: Vec
    rotation: Quat


class Thing(Row):
    pose: Pose
    neighbours: VecLanes
    weights: Lanes
    count: int
    seen: bool


class Found(NamedTuple):
    centre: Vec
    count: int


@kernel
def visit(thing: Thing, step: Vec) -> Found:
    thing.pose.position += rotate(thing.pose.rotation, step) * 2
    thing.weights = length(thing.neighbours)
    thing.count += 1
    thing.seen = True
    return Found(total(thing.neighbours - spread(step)) / 4, thing.count)


@kernel
def visit_last(things: Table[Thing], step: Vec) -> Found:
    return visit(things[len(things) - 1], step)


def test_a_kernel_reads_and_writes_named_columns():
    things = Thing.table(2)
    things["pose"]["rotation"] = (0, 0, 1, 0)
    things["neighbours"][1] = np.transpose([(3, 4, 0), (0, 0, 2), (1, 2, 2), (4, 2, 4)])
    assert visit_last(things, (1, 0, 0)) == Found(Vec(1, 2, 2), 1)
    assert things["pose"]["position"].tolist() == [[0, 0, 0], [-2, 0, 0]]
    assert things["weights"][1].tolist() == [5, 2, 3, 6]
    assert things["seen"].tolist() == [False, True]


def test_a_row_with_a_gap_is_refused():
    with pytest.raises(TypeError, match="bool columns last"):

        class Gappy(Row):
            flag: bool
            value: float


@kernel
def cross_four(points: Floats2D, axis: Vec) -> None:
    four = lanes_of(
        read_point(points, 0), read_point(points, 1), read_point(points, 2), read_point(points, 3)
    )
    for i in range(4):
        write_point(points, i, lane(cross(four, axis), i))


def test_four_vectors_go_through_lanes_at_once():
    points = np.arange(12.0).reshape(4, 3)
    expected = np.cross(points, (1, -2, 3))
    cross_four(points, Vec(1, -2, 3))
    assert (points == expected).all()


@kernel
def next_float(value: float) -> float:
    floats, ints = stack_floats(8), stack_ints(2)
    floats[7] = value
    ints[1] = float_bits(floats[7]) + 1
    return float_from_bits(ints[1])


def test_stack_space_and_raw_bits():
    assert next_float(1.0) == math.nextafter(1.0, 2.0)


@pytest.mark.parametrize(
    "array",
    [np.zeros(8, np.float32), np.zeros(16)[::2], np.zeros((8, 1)), [0.0] * 8, np.zeros(8, int)],
)
def test_an_array_that_would_be_misread_is_refused(array):
    with pytest.raises(TypeError, match="summary needs"):
        summary(array)
