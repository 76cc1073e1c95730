import numpy as np
import pytest

import gravitate as gv


def test_a_planet_pulls_toward_its_own_centre_and_not_the_origin():
    planet = gv.Planet(5, g=10, position=(100, 0, 0), falloff="constant")
    assert planet.at((90, 0, 0)).tolist() == [10, 0, 0]


@pytest.mark.parametrize(("r", "pull"), [(1, 10), (100, 10), (0.5, 10), (0, 0), (1e-200, 0)])
def test_no_distance_from_the_centre_is_special(r, pull):
    assert gv.Planet(0.5, g=10, falloff="constant").at((0, r, 0)).tolist() == [0, -pull, 0]


@pytest.mark.parametrize(
    ("options", "r", "share"),
    [
        ({"falloff": "inverse_square"}, 20, 1 / 4),
        ({"falloff": "inverse_square", "scale": 5}, 20, 1 / 9),
        ({"falloff": "inverse_square"}, 4, 0.4),
        ({"falloff": "linear"}, 12.5, 0.75),
        ({"falloff": "linear"}, 21, 0),
        ({"falloff": "linear", "reach": 40}, 20, 0.75),
        ({"falloff": "linear"}, 4, 0.4),
        ({"falloff": "linear", "scale": 2}, 4, 0),
        ({"falloff": "constant"}, 4, 1),
        ({"falloff": "constant", "reach": 5}, 15, 1),
        ({"falloff": "constant", "reach": 5}, 15.001, 0),
        ({"falloff": "constant", "reach": 5, "fade": 2}, 13, 1),
        ({"falloff": "constant", "reach": 5, "fade": 2}, 14.5, 0.25),
        ({"falloff": "constant", "reach": 5, "fade": 50}, 10, 1),
    ],
)
def test_a_planets_pull_follows_its_falloff(options, r, share):
    assert gv.Planet(10, g=8, **options).at((0, 0, r)) == pytest.approx([0, 0, -8 * share])


@pytest.mark.parametrize(
    ("falloff", "r", "share"),
    [
        ("linear", 0, 0),
        ("linear", 5, 0.25),
        ("linear", 20, 1),
        ("linear", 20.1, 1),
        ("linear", 20.3, 0),
        ("constant", 0, 0),
        ("constant", 1e-9, 1),
        ("inverse_square", 16, 1 / 16),
        ("inverse_square", 19.5, 1),
    ],
)
def test_a_hollow_pulls_to_its_wall_and_through_it_but_not_beyond(falloff, r, share):
    assert gv.Hollow(20, g=8, falloff=falloff).at((r, 0)) == pytest.approx([8 * share, 0])


def test_game_units_scale_g_and_the_metres_of_an_inside_inverse_square():
    hollow = gv.Hollow(2000, g=8, falloff="inverse_square")
    gravity = gv.Gravity([hollow], units_per_meter=100)
    assert gravity.at((1600, 0)) == pytest.approx([800 / 16, 0])
    assert hollow.at((1600, 0)) == pytest.approx([800 / 16, 0])
    assert hollow.g == 8


def test_a_uniform_field_is_the_same_everywhere():
    points = np.random.default_rng(0).normal(0, 1e6, (9, 3))
    assert gv.Uniform(10, (0, -3, -4)).at(points) == pytest.approx(np.tile([0, -6, -8], (9, 1)))


def test_a_uniform_fields_falloff_counts_up_from_its_position():
    field = gv.Uniform(10, position=(0, 0, 5), falloff="linear", reach=20)
    pulls = field.at([(7, 0, z) for z in (-100, 5, 10, 26)])
    assert pulls[:, 2] == pytest.approx([-10, -10, -7.5, 0])


def test_negative_g_repels():
    assert gv.Planet(10, g=-4).at((20, 0)) == pytest.approx([1, 0])
