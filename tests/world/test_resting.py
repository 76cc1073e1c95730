import numpy as np
import pytest

import gravitate as gv


def settled(**planet):
    world = gv.World([gv.Planet(20, g=10, name="home", **planet)])
    ball = world.add_ball((0, 12.3, 16.4), planet.get("velocity", (0, 0, 0)))
    world.advance(60)
    assert ball.resting
    return world, ball


def test_a_world_at_rest_skips_a_thousand_years():
    world, ball = settled()
    hero, place = world.add_walker((20, 0, 0)), ball.position
    assert world.advance(1000 * gv.YEAR) == []
    assert (ball.position == place).all()
    assert hero.position.tolist() == [20, 0, 0]


def test_what_rests_rides_a_moving_spinning_planet_without_creep():
    world, ball = settled(velocity=(300, 0, 0), spin=1)
    place = ball.position - world["home"].position
    world.advance(360 * 1000)
    assert ball.position - world["home"].position == pytest.approx(place, abs=1e-6)
    assert ball.spin.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "disturb",
    [
        lambda world, ball: ball.impulse((0, 3, 4)),
        lambda world, ball: setattr(ball, "force", (5, 0, 0)),
        lambda world, ball: setattr(world.balls, "velocities", (3, 0, 0)),
        lambda world, ball: setattr(world["home"], "solid", False),
        lambda world, ball: setattr(world["home"], "position", (0, 0, -3)),
        lambda world, ball: world.add_field(gv.Uniform(20, (1, 0, 0))),
        lambda world, ball: (world.remove("home"), world.add_field(gv.Uniform())),
    ],
)
def test_a_resting_ball_wakes(disturb):
    world, ball = settled()
    place = ball.position
    disturb(world, ball)
    world.advance(0.5)
    assert np.linalg.norm(ball.position - place) > 0.2


def test_a_moving_wall_sweeps_up_what_rests():
    pusher = gv.Field(gv.Box((0.1, 9, 9)), g=0, position=(-300, 0, 0), velocity=(30, 0, 0))
    world = gv.World([gv.Uniform(10), gv.Field(gv.Plane(), g=0), pusher])
    ball, hero = world.add_ball((0, 0, 0.5)), world.add_walker((0, 2, 0))
    world.advance(9)
    assert ball.position.tolist() == [0, 0, 0.5]
    assert world.advance(1)[0].time == pytest.approx((300 - 0.55) / 30)
    world.advance(1)
    assert hero.position.x == pytest.approx(30.35, abs=1e-3)


def test_a_ball_rolls_off_ground_that_tilts():
    world = gv.World([gv.Uniform(10), gv.Field(gv.Box((8, 8, 1)), g=0, spin=(0, 0.2, 0))])
    ball = world.add_ball((0, 0, 1))
    world.advance(4)
    assert ball.resting
    world.advance(30)
    assert ball.position.z < -5


def test_setting_a_value_to_what_it_is_changes_nothing():
    world, ball = settled(spin=3)
    hero = world.add_walker((20, 0, 0))
    world.advance(1)
    before = world.checksum()
    for thing in (ball, hero, world.balls):
        for name in dir(type(thing)):
            if getattr(getattr(type(thing), name), "fset", None):
                setattr(thing, name, getattr(thing, name))
    hero.move()
    hero.turn(0)
    ball.impulse((0, 0, 0))
    assert world.checksum() == before
