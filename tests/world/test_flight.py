import math

import numpy as np
import pytest

import gravitate as gv


def test_a_circular_orbit_keeps_its_radius_and_period():
    world = gv.World([gv.Planet(10, g=10)])
    ball = world.add_ball((20, 0, 0), (0, math.sqrt(50), 0))
    period = 2 * math.pi * 20 / math.sqrt(50)
    assert period == pytest.approx(17.7715, abs=1e-4)
    assert world.advance(100 * period) == []
    assert np.linalg.norm(ball.position) == pytest.approx(20, abs=1e-4)
    # Within 1e-5 of the 12.6 km that it has flown.
    assert np.linalg.norm(ball.position - (20, 0, 0)) < 0.13


def test_a_throw_peaks_at_the_same_height_at_any_frame_rate():
    checksums = set()
    for fps in (30, 60, 144):
        world = gv.World([gv.Uniform(10)])
        ball, heights = world.add_ball((0, 0, 0), (0, 0, 5)), []
        for _ in range(fps):
            world.advance(1 / fps)
            heights.append(ball.position.z)
        assert max(heights) == pytest.approx(1.25, abs=1e-12)
        assert world.ticks == 120
        world.advance_to(1)
        checksums.add(world.checksum())
    assert len(checksums) == 1


def test_a_disabled_field_stops_pulling_from_the_next_tick():
    lift = gv.Uniform(15, direction=(0, 0, 1))
    world = gv.World([gv.Uniform(10), lift])
    ball = world.add_ball()
    world.advance(1)
    assert ball.velocity.z == pytest.approx(5)
    lift.enabled = False
    world.advance(world.tick)
    assert ball.velocity.z == pytest.approx(5 - 10 * world.tick)


def test_a_ball_at_the_centre_of_a_hollow_stays_until_it_is_nudged():
    world = gv.World([gv.Hollow(20, g=9.81)])
    light, heavy = world.add_ball(mass=1), world.add_ball(mass=1000)
    world.advance(60)
    assert light.position.tolist() == [0, 0, 0]
    light.impulse((0.1, 0, 0))
    heavy.impulse((100, 0, 0))
    world.advance(5)
    rate = math.sqrt(9.81 / 20)
    assert light.position.x == pytest.approx(0.1 / rate * math.sinh(5 * rate), rel=1e-4)
    assert heavy.position.tolist() == light.position.tolist()
    world.advance(20)
    assert light.resting
    assert light.position == pytest.approx((19.5, 0, 0), abs=1e-5)


def test_a_force_holds_until_it_is_changed():
    world = gv.World()
    ball = world.add_ball(mass=2)
    ball.force = (0, 0, 3)
    world.advance(2)
    assert ball.position.z == pytest.approx(0.5 * 1.5 * 4)
    ball.force = (0, 0, 0)
    world.advance(2)
    assert ball.velocity.z == pytest.approx(3)


def test_a_point_dropped_in_a_habitat_lands_against_the_turn():
    world = gv.World([gv.Habitat(radius=224, length=500, g=9.82574)])
    world.add_ball((218, 0, 0), radius=0)
    (impact,) = world.advance(2, stop_on="impact")
    assert impact.time == pytest.approx(1.1279, abs=1e-4)
    x, y, _ = impact.position
    assert 224 * math.atan2(y, x) == pytest.approx(-0.9526, abs=2e-4)


def test_pixels_on_a_screen_fall_as_metres_do():
    world = gv.World([gv.Uniform(10, (0, 1))], units_per_meter=32, dimensions=2, y_down=True)
    ball = world.add_ball((100, 0))
    world.advance(1)
    assert ball.position == pytest.approx((100, 5 * 32))
    assert ball.radius == 16


def test_smoothing_runs_one_tick_behind_and_a_teleport_resets_it():
    world = gv.World(tick=0.1)
    ball = world.add_ball(velocity=(1, 0, 0), spin=90)
    for time in (0.13, 0.2, 0.57):
        world.advance_to(time)
        assert ball.smooth_position.x == pytest.approx(time - 0.1)
        assert world.balls.smooth_positions[0, 0] == pytest.approx(time - 0.1)
        assert ball.smooth_rotation.z == pytest.approx(math.sin(math.radians(45 * (time - 0.1))))
    ball.position = (9, 9, 9)
    assert ball.smooth_position.tolist() == [9, 9, 9]


def test_a_prediction_is_the_flight():
    world = gv.World([gv.Planet(50, g=9.8, velocity=(1, 0, 0), spin=5)])
    world.advance(0.3)
    before = world.checksum()
    path = world.predict((0, 70, 0), (5, 0, 1), 30, radius=0.2)
    assert world.checksum() == before
    ball = world.add_ball((0, 70, 0), (5, 0, 1), radius=0.2)
    assert (ball.predict(30) == path).all()
    assert ball.predict(1).shape == (121, 3)
    for point in path[:-1]:
        assert (ball.position == point).all()
        events = world.advance(world.tick)
    assert (events[0].position == path[-1]).all()


def test_two_balls_that_attract_orbit_each_other():
    world = gv.World(mutual=True, G=1, tick=1e-3)
    speed = math.sqrt(0.5)
    pair = world.add_balls([(0.5, 0, 0), (-0.5, 0, 0)], [(0, speed, 0), (0, -speed, 0)], radius=0)
    path = pair[0].predict(math.pi * speed)
    world.advance(math.pi * speed)
    assert pair.positions == pytest.approx(np.array([(-0.5, 0, 0), (0.5, 0, 0)]), abs=1e-3)
    assert (path[-1] == pair[0].position).all()
    assert abs(pair.velocities.sum(axis=0)).max() < 1e-14
