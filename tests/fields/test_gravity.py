import math
import sys

import numpy as np
import pygame
import pytest
from panda3d.core import LVector3f

import gravitate as gv

DOWN, UP, EAST = (0, 0, -1), (0, 0, 1), (1, 0, 0)


def test_a_disabled_field_stops_pulling_at_once():
    lift = gv.Uniform(15, UP)
    gravity = gv.Gravity([gv.Uniform(10), lift])
    assert gravity.at((0, 0, 0)).tolist() == [0, 0, 5]
    lift.enabled = False
    assert gravity.at((0, 0, 0)).tolist() == [0, 0, -10]
    assert not lift.at((0, 0, 0)).any()


@pytest.mark.parametrize("combine", ["sum", "nearest"])
@pytest.mark.parametrize("fade", [0, 0.9])
def test_there_is_no_gap_where_two_zones_meet(combine, fade):
    rooms = [
        gv.Uniform(10, zone=gv.Box((size, 9, 9)), position=(x, 0, 0), fade=fade)
        for x, size in ((5, 10), (14.5, 11))
    ]
    gravity = gv.Gravity(rooms, combine=combine)
    assert gravity.at(np.linspace((1, 0, 0), (19, 0, 0), 1801))[:, 2].max() < -7
    assert not gravity.at([(-0.01, 0, 0), (20.01, 0, 0)]).any()


def test_a_zone_has_its_own_place_in_the_fields_frame():
    field = gv.Uniform(
        zone=gv.Box((8, 1, 1)), zone_position=(5, 0, 0), zone_rotation=90, rotation=90
    )
    assert field.at([(3.5, 5, 0), (5, 0, 0), (0, 6, 0)]).any(axis=1).tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("mode", "height", "expected"),
    [
        ("replace", 1, (-4, 0, 0)),
        ("replace", 3.5, (-1, 0, -7.5)),
        ("replace", 5, (0, 0, -10)),
        ("add", 1, (-4, 0, -10)),
    ],
)
def test_a_higher_priority_hides_lower_ones_as_far_as_it_has_faded_in(mode, height, expected):
    moon = gv.Field(gv.Sphere(1), g=4, reach=4, fade=2, priority=1, mode=mode)
    assert gv.Gravity([gv.Uniform(10), moon]).at((1 + height, 0, 0)) == pytest.approx(expected)


def test_ground_hides_nothing_but_a_room_with_no_pull_does():
    ramp = gv.Field(gv.Box((1, 1, 1)), g=0, priority=5)
    room = gv.Uniform(0, zone=gv.Sphere(1), position=(9, 0, 0), priority=5)
    gravity = gv.Gravity(
        [gv.Field(gv.Plane(), g=10, position=(0, 0, -99)), ramp, room], combine="nearest"
    )
    assert gravity.at([(0, 0, 1), (9, 0, 0)])[:, 2].tolist() == [-10, 0]


def test_the_nearest_surface_wins_and_not_the_nearest_centre():
    big, small = gv.Field(gv.Sphere(50), g=10), gv.Field(gv.Sphere(1), g=3, position=(61, 0))
    gravity = gv.Gravity([big, small, gv.Uniform(1, (0, 1), mode="add")], combine="nearest")
    assert gravity.at([(54, 0), (56, 0)]).tolist() == [[-10, 1], [3, 1]]
    gravity.combine = "sum"
    assert gravity.at((54, 0)).tolist() == [-7, 1]


def test_the_next_nearest_shows_through_as_the_nearest_fades():
    moon = gv.Field(gv.Sphere(1), g=4, reach=4, fade=2)
    gravity = gv.Gravity([gv.Uniform(10), moon], combine="nearest")
    assert gravity.at((4.5, 0, 0)) == pytest.approx((-1, 0, -7.5))


def test_up_is_a_unit_vector_however_faint_the_pull_and_zero_with_none():
    assert gv.Planet(1e-50, g=1e-50).up((3e40, 4e40)) == pytest.approx([0.6, 0.8])
    assert gv.Gravity().up((1, 2, 3)).tolist() == [0, 0, 0]


def test_in_two_numbers_up_is_a_unit_vector_in_the_plane():
    field = gv.Uniform(direction=(0, -1, -1))
    assert field.up((0, 0)).tolist() == field.up([(0, 0)])[0].tolist() == [0, 1]


@pytest.mark.parametrize(
    "point",
    [
        (0, 20, 0),
        [0.0, np.float32(20), np.int64(0)],
        np.array([0, 20, 0]),
        np.array([0, 20, 0], np.float32),
        np.array([0, 20, 0], ">f8"),
        np.array([0.0, 1, 20, 1, 0])[::2],
        np.array([0.0, 20, 0])[::-1],
        (np.int16(0), np.array(20.0), 0),
        gv.Planet(1, position=(0, 20, 0)).position,
        pygame.Vector3(0, 20, 0),
        pygame.Vector2(0, 20),
        LVector3f(0, 20, 0),
    ],
)
def test_any_kind_of_vector_gets_a_new_float_array_of_its_length(point):
    pull = gv.Planet(10, g=8).at(point)
    assert (type(pull), pull.dtype, pull.flags.writeable) == (np.ndarray, np.float64, True)
    assert pull.tolist() == [0, -2, 0][: len(point)]


def test_asking_leaks_no_references():
    planet, number = gv.Planet(1), 1234.5
    point = (number, number, "a")
    before = sys.getrefcount(number)
    for _ in range(100):
        pull = planet.at((number, number))
        with pytest.raises(TypeError):
            planet.at(point)
    assert (sys.getrefcount(number), sys.getrefcount(pull)) == (before, 2)


@pytest.mark.parametrize("shape", [(0, 3), (1, 2), (2, 2), (3, 3), (4, 5, 2)])
def test_many_points_are_answered_in_their_own_shape(shape):
    assert gv.Planet(1).at(np.ones(shape)).shape == shape


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ((0, math.nan, 0), r"point\[1\] must be finite"),
        (np.array([math.inf, 0]), r"point\[0\] must be finite"),
        ([(0, 0)] * 6 + [(1e61, 0)], r"point\[6, 0\] must be finite"),
        ((10**400, 0), "only numbers"),
        ((1, 2, 3, 4), "2 or 3 numbers"),
        (np.ones((3, 1)), "2 or 3 numbers"),
        (5, "2 or 3 numbers"),
        (("1", "2"), "only numbers"),
        (b"abc", "only numbers"),
        ({0: 1, 1: 2}, "only numbers"),
        ({1, 2, 3}, "only numbers"),
        ((1j, 2), "only numbers"),
        (None, "only numbers"),
    ],
)
def test_a_bad_point_is_named(point, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gv.Planet(1).at(point)


def test_a_habitat_pulls_outward_and_sideways():
    habitat = gv.Habitat(100, 500, g=4, position=(0, 0, 7))
    rate = math.sqrt(4 / 100)
    assert habitat.rpm == pytest.approx(rate * 60 / math.tau)
    assert habitat.at((50, 0, 200)) == pytest.approx([2, 0, 0])
    velocity = np.array([3.0, 1, 9])
    expected = (2, 0, 0) - 2 * np.cross((0, 0, rate), velocity)
    assert habitat.at((50, 0, 0), velocity=velocity) == pytest.approx(expected)
    assert habitat.at([(50, 0, 0)] * 5, velocity=velocity)[4] == pytest.approx(expected)
    assert not habitat.at([(102, 0, 0), (50, 0, 260)], velocity=velocity).any()


def test_what_moves_with_a_habitat_feels_no_coriolis_pull():
    habitat = gv.Habitat(100, g=4, velocity=(70, 0, 0), rotation=(1, 0, 0, 1))
    assert habitat.at((50, 0, 0), velocity=(70, 0, 0)) == pytest.approx([2, 0, 0])
    assert habitat.at((50, 0, 0), velocity=(71, 0, 0)) == pytest.approx([2, 0, -0.4])


def test_the_thread_count_changes_no_bit():
    gravity = gv.Gravity([gv.Planet(1), gv.Field(gv.Torus(3, 1), spin=(1, 2, 3))])
    points = np.random.default_rng(0).normal(0, 5, (50_001, 3))
    gv.set_threads(1)
    alone = gravity.at(points)
    gv.set_threads(3)
    assert (gravity.at(points) == alone).all()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_plain_spheres_pull_one_point_and_many_with_the_same_bits(dimensions):
    moon = gv.Planet(1, g=-2, falloff="constant", position=(3, 0), velocity=(0, 1))
    gravity = gv.Gravity([gv.Planet(2), gv.Field(gv.Box((1, 1)), g=0), moon])
    gravity.time = 0.7
    points = np.random.default_rng(0).normal(0, 3, (43, dimensions))
    points[0] = 0
    assert gravity.at(points).tobytes() == np.array(list(map(gravity.at, points))).tobytes()
