import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gravitate as gv


def test_it_starts_behind_and_above_and_looks_at_its_walker():
    hero = gv.World([gv.Planet(50)]).add_walker((0, 0, 50))
    camera = gv.Camera(hero, distance=6, height=2)
    assert camera.position == pytest.approx((0, -6, 52))
    ahead = Rotation.from_quat(camera.rotation.copy()).apply((0, 1, 0))
    assert ahead == pytest.approx(np.array([0, 6, -1.1]) / np.hypot(6, 1.1))
    camera.look(left=90)
    camera.update(0)
    assert camera.position == pytest.approx((6, 0, 52))


@pytest.mark.parametrize("distance", [0, 6])
def test_it_does_not_flip_at_the_poles(distance):
    world = gv.World([gv.Planet(10)])
    hero = world.add_walker((10, 0, 0), forward=(0, 0, 1))
    camera = gv.Camera(hero, distance)
    hero.move(forward=1)
    for _ in range(800):
        before = camera.rotation
        world.advance(1 / 60)
        camera.update(1 / 60)
        assert np.degrees(2 * np.arccos(min(abs(before @ camera.rotation), 1))) < 0.6


@pytest.mark.parametrize("distance", [0, 6])
def test_it_stays_out_of_the_ground(distance):
    shape, rng = gv.Box((6, 6, 6)), np.random.default_rng(1)
    room = gv.Field(shape, inside=True, velocity=(300, 0, 0))
    world = gv.World([room])
    hero = world.add_walker((0, 0, -3))
    camera = gv.Camera(hero, distance)
    hero.move(forward=1)
    for _ in range(600):
        hero.turn(rng.normal(0, 5))
        camera.look(*rng.normal(0, 9, 2))
        world.advance(1 / 59)
        camera.update(1 / 59)
        assert shape.distance(camera.position - world.smooth_pose(room)[0]) < -0.19


def test_first_person_looks_out_of_the_eyes_with_no_lag():
    hero = gv.World([gv.Planet(50)]).add_walker((0, 0, 50))
    camera = gv.Camera(hero, distance=0, height=1.7)
    hero.turn(90)
    camera.look(up=500)
    camera.update(1e-3)
    assert camera.position == pytest.approx((0, 0, 51.7))
    assert camera.forward == pytest.approx((-np.cos(np.radians(89)), 0, np.sin(np.radians(89))))


def test_it_follows_a_ball_and_leans_with_a_walker_in_2d():
    ball = gv.World([gv.Planet(50)]).add_ball((60, 0, 0))
    assert gv.Camera(ball).position == pytest.approx((62, -6, 0))
    hero = gv.World([gv.Planet(50)], dimensions=2).add_walker((-50, 0))
    camera = gv.Camera(hero)
    assert (*camera.position, camera.angle) == pytest.approx((-50, 0, 90))


@pytest.mark.parametrize(("chase", "place"), [(True, (6, 0, 52)), (False, (0, -6, 52))])
def test_it_swings_behind_a_turning_walker_only_if_it_chases(chase, place):
    hero = gv.World([gv.Planet(50)]).add_walker((0, 0, 50))
    camera = gv.Camera(hero, chase=chase)
    hero.turn(90)
    camera.update(10)
    assert camera.position == pytest.approx(place, abs=1e-9)
