import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gravitate as gv
from gravitate.core.vectors import Vec, turn_about


def floor(degrees=0):
    return gv.Field(gv.Plane(), g=0, rotation=turn_about(Vec(0, 1, 0), degrees))


def test_an_impact_has_the_time_and_speed_of_free_fall():
    planet = gv.Planet(50, g=10, falloff="constant")
    world = gv.World([planet])
    ball = world.add_ball((0, 57.5, 0))
    (impact,) = world.advance(10, stop_on="impact")
    assert (impact.kind, impact.subject, impact.other) == ("impact", ball, planet)
    assert impact.time == pytest.approx(math.sqrt(1.4), abs=1e-7)
    assert impact.speed == pytest.approx(math.sqrt(140), abs=1e-6)
    assert impact.position == pytest.approx((0, 50.5, 0))
    assert impact.time <= world.time < impact.time + world.tick


@pytest.mark.parametrize("bounce", [0.3, 0.8, 1.0])
def test_each_bounce_keeps_its_share_of_the_speed(bounce):
    world = gv.World([gv.Uniform(10), floor()])
    world.add_ball((0, 0, 5.5), bounce=bounce)
    speeds = world.advance(30).speeds[:3]
    assert speeds == pytest.approx([10, 10 * bounce, 10 * bounce**2], rel=1e-5)


def test_a_sliding_ball_rolls_at_five_sevenths_of_its_speed():
    world = gv.World([gv.Uniform(10), floor()])
    ball = world.add_ball((0, 0, 0.5), (7, 0, 0), rolling_friction=0)
    world.advance(3)
    assert ball.velocity == pytest.approx((5, 0, 0))
    assert ball.spin == pytest.approx((0, math.degrees(10), 0))
    assert ball.grounded


@pytest.mark.parametrize(("friction", "share"), [(0.5, 5 / 7), (0, 1)])
def test_a_ball_runs_down_a_slope_as_the_book_says(friction, share):
    world = gv.World([gv.Uniform(10), floor(30)])
    start = np.array([0.25, 0, 0.25 * math.sqrt(3)])
    ball = world.add_ball(start, friction=friction, rolling_friction=0)
    world.advance(2)
    assert np.linalg.norm(ball.position - start) == pytest.approx(share * 5 * 2, rel=1e-4)


def test_rolling_friction_stops_a_ball_where_the_formula_says():
    world = gv.World([gv.Uniform(10), floor()])
    ball = world.add_ball((0, 0, 0.5), (2, 0, 0), spin=(0, math.degrees(4), 0))
    world.advance(11)
    assert ball.resting
    assert ball.position.x == pytest.approx(2**2 / (2 * 0.02 * 10), rel=1e-3)


def test_a_ball_rolling_in_a_bowl_keeps_its_energy():
    world = gv.World([gv.Uniform(10), gv.Hollow(5, g=0)])
    ball = world.add_ball((4.5 * 0.6, 0, -4.5 * 0.8), rolling_friction=0, friction=1)
    assert world.advance(60) == []
    energy = 0.7 * (ball.velocity @ ball.velocity) + 10 * (ball.position.z + 4.5)
    assert energy == pytest.approx(9, rel=0.01)


def test_a_ball_slides_off_a_dome_at_two_thirds_of_its_height():
    world = gv.World([gv.Uniform(10), gv.Planet(9.5, g=0)], tick=1 / 480)
    world.add_ball((0, 0, 10), (0.05, 0, 0), friction=0)
    liftoff = world.advance(30, stop_on="liftoff")[-1]
    assert liftoff.position.z == pytest.approx(20 / 3, abs=0.03)


THIN_WALLS = {
    "box": lambda: gv.Box((10, 10, 0.001)),
    "disk": lambda: gv.Disk(5),
    "mesh": lambda: gv.Mesh([(-9, -9, 0), (9, -9, 0), (0, 9, 0)], [(0, 1, 2)]),
}


@pytest.mark.parametrize("radius", [0, 0.01, 0.5])
@pytest.mark.parametrize("wall", THIN_WALLS)
def test_a_ball_at_ten_kilometres_a_second_does_not_pass_a_thin_wall(wall, radius):
    world = gv.World([gv.Field(THIN_WALLS[wall](), g=0)])
    rng = np.random.default_rng(1)
    starts = rng.uniform((-200, -200, 20), (200, 200, 300), (200, 3))
    ways = rng.uniform((-2, -2, 0), (2, 2, 0), (200, 3)) - starts
    shots = world.add_balls(starts, 1e4 * ways / np.linalg.norm(ways, axis=1)[:, None], radius)
    assert len(world.advance(0.2)) == 200
    assert (shots.positions[:, 2] > 0).all()


def test_a_fast_wall_hits_a_ball_that_is_still():
    world = gv.World([gv.Field(gv.Disk(5), g=0, position=(0, 0, -1000), velocity=(0, 0, 1e4))])
    ball = world.add_ball(bounce=0.5)
    world.advance(0.2)
    assert ball.velocity.z == pytest.approx(1.5e4)


@pytest.mark.parametrize(
    "shape", [gv.Sphere(5), gv.Box((4, 6, 8)), gv.Torus(6, 2), gv.Cylinder(3, 5)], ids=repr
)
def test_fast_balls_stay_inside_a_closed_shape(shape):
    field = gv.Field(shape, inside=True)
    world, rng = gv.World([field]), np.random.default_rng(2)
    start = (6, 0, 0) if isinstance(shape, gv.Torus) else (0, 0, 0)
    shots = world.add_balls([start] * 40, rng.normal(0, 5e3, (40, 3)), radius=0.1, bounce=0.9)
    for _ in range(20):
        world.advance(0.1)
        assert (shape.distance(shots.positions) < -0.09).all()


def test_balls_come_to_rest_in_a_groove_and_in_a_corner():
    world = gv.World([gv.Uniform(10), floor(50), floor(-50)])
    ball = world.add_ball((0.3, 0, 4), (0, 1, 0))
    world.advance(30)
    assert ball.resting
    assert ball.position.z == pytest.approx(0.5 / math.cos(math.radians(50)), abs=1e-4)
    room = gv.Field(gv.Box((4, 4, 4)), g=0, inside=True)
    world = gv.World([gv.Uniform(10, (-1, -2, -3)), room])
    ball = world.add_ball()
    world.advance(30)
    assert ball.resting
    assert ball.position == pytest.approx((-1.5, -1.5, -1.5), abs=1e-3)


@given(st.integers(0, 2**32), st.floats(0, 1), st.floats(0, 1))
def test_contact_with_still_ground_adds_no_energy(seed, bounce, friction):
    rng = np.random.default_rng(seed)
    crate = gv.Field(gv.Box((3, 3, 3)), g=0, position=(0, 0, -8))
    world = gv.World([gv.Uniform(10), gv.Hollow(10, g=0), crate])
    ball = world.add_ball(
        rng.uniform(-4, 4, 3), rng.normal(0, 5, 3), bounce=bounce, friction=friction
    )

    def energy():
        rim = np.radians(ball.spin) * 0.5
        return 0.5 * ball.velocity @ ball.velocity + 0.2 * rim @ rim + 10 * (ball.position.z + 10)

    start = energy()
    world.advance(10)
    assert energy() < start * 1.001


def test_a_bounce_and_a_roll_are_the_same_on_ground_that_moves_steadily():
    places = []
    for drift in (np.zeros(3), np.array([3000, -2000, 1000])):
        crate = gv.Field(gv.Box((2, 9, 2)), g=0, position=(9, 0, 18), velocity=drift)
        world = gv.World([gv.Planet(20, g=10, velocity=drift), crate])
        ball = world.add_ball((0, 0, 25), drift + (4, 1, 0), bounce=0.6)
        world.advance(30)
        assert ball.resting
        places.append(ball.position - drift * 30)
    assert places[1] == pytest.approx(places[0], abs=0.01)
