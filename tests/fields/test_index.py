import numpy as np
import pytest

import gravitate as gv
from gravitate.core.arrays import Ints
from gravitate.core.kernel import kernel
from gravitate.core.vectors import Vec
from gravitate.fields.index import next_field, place, solids_near
from gravitate.fields.pull import depth_within
from gravitate.fields.tables import NONE, Fields

RANDOM = np.random.default_rng(5)
POINTS = RANDOM.uniform(-50, 50, (500, 3))


def scattered(count):
    random = np.random.default_rng(count)
    return [
        gv.Field(
            gv.Sphere(size) if k % 3 else gv.Box((size, 2, 3)),
            g=random.uniform(1, 9),
            position=random.uniform(-50, 50, 3),
            velocity=random.normal(0, 20, 3) * (k % 2),
            spin=random.normal(0, 50, 3),
            reach=None if k == 7 else 4 * size,
            fade=1,
        )
        for k, size in enumerate(random.uniform(0.5, 6, count))
    ]


def assert_is_the_sum_of_its_fields(gravity):
    expected = np.zeros(POINTS.shape)
    for field in gravity:
        expected += field.at(POINTS)
    assert (gravity.at(POINTS) == expected).all()
    assert (gravity.at(POINTS[0]) == expected[0]).all()


@pytest.mark.parametrize("count", [12, 13, 64, 65, 300])
def test_the_index_misses_nothing_as_fields_move_come_and_go(count):
    gravity = gv.Gravity(scattered(count))
    for time in (0, 0.1, 2, -1):
        gravity.time = time
        assert_is_the_sum_of_its_fields(gravity)
        for field, point in zip(gravity.fields[::3], POINTS[int(time * 10) + 10 :], strict=False):
            field.position, field.velocity = point, point
        assert_is_the_sum_of_its_fields(gravity)
    for name, value in (("enabled", False), ("enabled", True), ("reach", 70), ("reach", 1)):
        setattr(gravity.fields[4], name, value)
        assert_is_the_sum_of_its_fields(gravity)
    gravity.copy().fields[7].reach = 1
    assert_is_the_sum_of_its_fields(gravity)
    gravity.remove(gravity.fields[2])
    gravity.add(gv.Planet(3, reach=30))
    assert_is_the_sum_of_its_fields(gravity)


def test_priorities_hold_among_many_fields():
    fields = [gv.Field(gv.Sphere(1), g=k, reach=9, priority=k * 37 % 101) for k in range(1, 101)]
    assert gv.Gravity(fields).at((2, 0)).tolist() == [-30, 0]  # 30 * 37 leaves 100.


@kernel
def mark_solids(fields: Fields, a: Vec, b: Vec, start: float, end: float, marks: Ints) -> None:
    search = solids_near(fields, a, b, 1.0, start, end)
    row = next_field(fields, search, NONE)
    while row != NONE:
        marks[row] += 1
        row = next_field(fields, search, row)


@pytest.mark.parametrize(("start", "end"), [(0, 0.1), (1, 1.5), (-2, 0)])
def test_a_sweep_finds_every_solid_that_it_comes_near_and_few_others(start, end):
    gravity = gv.Gravity(scattered(300))
    fields, marks = gravity._owner.tables(), np.zeros(300, np.int64)
    place(fields, 9, (0, 0, 0), (0, 0, 0), (0, 0, 0, 1), (0, 0, 0), 0.0)
    mark_solids(fields, (-30, -5, 0), (30, 5, 0), start, end, marks)
    touched = set()
    for gravity.time in np.linspace(start, end, 5):
        line = np.linspace((-30, -5, 0), (30, 5, 0), 60)
        touched |= {row for row, field in enumerate(gravity) if field.distance(line).min() < 1}
    assert 9 in touched
    assert set(marks[list(touched)]) == {1}
    assert marks.sum() < 75


@kernel
def first_depth(fields: Fields, point: Vec) -> float:
    return depth_within(fields, fields.rows[0], point, 0.0)


@pytest.mark.parametrize(
    ("field", "depth"),
    [
        (gv.Planet(2, reach=5), 4),
        (gv.Planet(2, reach=5, zone=gv.Box((4, 9, 9))), -1),
        (gv.Hollow(10, wall=1), 8),
        (gv.Hollow(10, reach=2), -5),
    ],
    ids=repr,
)
def test_depth_within_a_field_is_the_way_to_its_edge(field, depth):
    assert first_depth(field._own_tables(), (3, 0, 0)) == depth
