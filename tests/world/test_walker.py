import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gravitate as gv
from gravitate.core.vectors import Vec, turn_about


def planet(radius=20, **options):
    return gv.Planet(radius, g=10, falloff="constant", **options)


def block(size, position, **options):
    return gv.Field(gv.Box(size), g=0, position=position, **options)


def slope(degrees, position=(0, 0, 0)):
    """Ground that rises toward +y."""
    return gv.Field(gv.Plane(), g=0, position=position, rotation=turn_about(Vec(1, 0, 0), degrees))


def level(*ground, **walker):
    world = gv.World([gv.Uniform(10), gv.Field(gv.Plane(), g=0), *ground])
    return world, world.add_walker(**walker)


def heights(world, hero, seconds, measure=lambda position: position.z):
    found = []
    for _ in range(round(seconds / world.tick)):
        world.advance(world.tick)
        found.append(measure(hero.position))
    return np.array(found)


@pytest.mark.parametrize("beside", [0, 0.01])
def test_a_walk_over_both_poles_comes_home_on_the_same_heading(beside):
    lap = 2 * math.pi * 20 / 5
    world = gv.World([planet()], tick=lap / 3000)
    heading = np.array([0, beside / 20, 1]) / math.hypot(beside / 20, 1)
    hero = world.add_walker((20, 0, 0), forward=heading)
    hero.move(forward=1)
    assert world.advance(lap) == []
    assert hero.position == pytest.approx((20, 0, 0), abs=2e-3)
    assert hero.forward == pytest.approx(heading, abs=1e-4)


def test_an_idle_walker_neither_turns_nor_creeps():
    world = gv.World([planet()])
    hero = world.add_walker((0, 12, 16), forward=(1, 1, 0))
    hero.move(forward=1)
    world.advance(2)
    hero.move()
    world.advance(0.1)
    place, rotation = hero.position, hero.rotation
    world.advance(60)
    assert (hero.position == place).all()
    assert (hero.rotation == rotation).all()


def test_spinning_ground_carries_and_turns_a_walker():
    world = gv.World([planet(spin=math.degrees(0.1))])
    hero = world.add_walker((20, 0, 0), forward=(0, 1, 0))
    assert hero.velocity == pytest.approx((0, 2, 0))
    world.advance(10)
    assert hero.position == pytest.approx((20 * math.cos(1), 20 * math.sin(1), 0), abs=1e-9)
    assert hero.forward == pytest.approx((-math.sin(1), math.cos(1), 0), abs=1e-9)


@pytest.mark.parametrize("way", [(1, 0, 0), (0, 0, 1), (0, 0, -1)])
def test_a_jump_on_fast_ground_lands_on_the_same_spot(way):
    home = planet(velocity=3000 * np.array(way))
    world = gv.World([home])
    hero = world.add_walker((0, 0, 20), jump_height=1.25)
    assert world.advance(2) == []
    assert hero.grounded
    hero.jump()
    liftoff, impact = world.advance(1.5)
    assert (liftoff.kind, impact.kind) == ("liftoff", "impact")
    assert impact.time == pytest.approx(3, abs=1.01 * world.tick)
    assert hero.position - home.position == pytest.approx((0, 0, 20), abs=1e-5)


def test_a_walker_stands_on_a_gentle_slope_and_slides_down_a_steep_one():
    for degrees, fall in ((30, 0), (60, 0.5 * 10 * math.sin(math.radians(60)) * 100)):
        world = gv.World([gv.Uniform(10), slope(degrees)])
        hero = world.add_walker(max_slope=45)
        start = hero.position
        world.advance(10)
        assert np.linalg.norm(hero.position - start) == pytest.approx(fall, rel=2e-3)
        assert hero.grounded == (degrees == 30)


@pytest.mark.parametrize("degrees", [-40, 0, 40])
def test_it_walks_at_its_speed_up_and_down_slopes(degrees):
    world = gv.World([gv.Uniform(10), slope(degrees)])
    hero = world.add_walker()
    start = hero.position
    hero.move(forward=1, right=1)
    assert world.advance(2) == []
    assert np.linalg.norm(hero.position - start) == pytest.approx(10, abs=1e-3)
    assert hero.position.x == pytest.approx(hero.position.y, abs=1e-3)


def test_it_cannot_climb_a_steep_slope_by_walking_or_jumping():
    world, hero = level(slope(55, (0, 2, 0)))
    hero.move(forward=1)
    assert heights(world, hero, 3).max() < 1e-4
    assert hero.on_wall
    assert hero.grounded
    for _ in range(30):
        hero.jump()
        assert heights(world, hero, 0.3).max() < 1.4


@pytest.mark.parametrize("running", [0, 1])
@pytest.mark.parametrize("radius", [2, 50])
def test_jump_height_is_the_true_apex_on_any_planet(radius, running):
    world = gv.World([gv.Planet(radius, g=9.8)])
    hero = world.add_walker((0, 0, radius), jump_height=1.2)
    hero.move(forward=running)
    world.advance(0.5)
    hero.jump()
    apex = heights(world, hero, 3, np.linalg.norm).max() - radius
    assert apex == pytest.approx(1.2, abs=0.03 if running else 1e-3)
    assert hero.grounded


def test_a_jump_can_be_cut_short():
    world, hero = level(jump_height=2, jump_cut=0.5)
    hero.jump()
    hero.cut_jump()
    assert heights(world, hero, 1).max() == pytest.approx(0.5, abs=1e-3)
    hero.cut_jump()
    hero.jump()
    assert heights(world, hero, 2).max() == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize(("wait", "jumps"), [(0.08, True), (0.15, False)])
def test_a_late_jump_counts_within_the_grace_time(wait, jumps):
    world = gv.World([gv.Uniform(10), block((4, 4, 2), (0, 0, -1))])
    hero = world.add_walker(grace_time=0.1)
    hero.move(forward=1)
    world.advance(5, stop_on="liftoff")
    world.advance(wait)
    hero.jump()
    world.advance(0.05)
    assert (hero.velocity.z > 0) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(0.08, True), (0.15, False)])
def test_an_early_jump_waits_in_the_buffer(early, jumps):
    world, hero = level(position=(0, 0, 5), jump_buffer=0.1)
    world.advance(1 - early)
    hero.jump()
    world.advance(0.4)
    assert hero.grounded != jumps


def test_it_cannot_jump_twice():
    world, hero = level()
    hero.jump()
    world.advance(0.05)
    hero.jump()
    assert heights(world, hero, 2).max() == pytest.approx(1.2, abs=1e-3)


@pytest.mark.parametrize("pace", [0.1, 1])
@pytest.mark.parametrize(
    ("rise", "climbs"), [(0.1, True), (0.25, True), (0.4, True), (0.42, False)]
)
def test_it_climbs_a_step_up_to_its_step_height(rise, climbs, pace):
    world, hero = level(block((40, 40, 2 * rise), (0, 21, 0)), step_height=0.4)
    hero.move(forward=pace, right=0.3 * pace)
    assert world.advance(1 / pace) == []
    assert hero.position.z == pytest.approx(rise * climbs, abs=1e-4)
    assert hero.position.y > 4.5 if climbs else hero.position.y == pytest.approx(0.7, abs=1e-4)


def test_it_runs_up_and_down_stairs_without_leaving_them():
    world, hero = level(*(block((4, 9, 0.4), (0, 5.5 + 0.3 * i, 0.2 * i)) for i in range(10)))
    hero.move(forward=1)
    assert world.advance(1) == []
    assert hero.position.z == pytest.approx(2, abs=1e-4)
    assert 5 - (math.hypot(3, 2) - 3) < hero.position.y <= 5  # No slower than on a ramp.
    hero.move(forward=-1)
    assert world.advance(1.2) == []
    assert hero.position.z == pytest.approx(0, abs=1e-4)


def test_it_slides_along_a_wall_and_stops_in_a_corner():
    world, hero = level(block((40, 1, 9), (0, 1.5, 0)), block((1, 40, 9), (6.5, 0, 0)))
    hero.move(forward=0.8, right=0.6)
    world.advance(1)
    assert hero.position == pytest.approx((3, 0.7, 0), abs=1e-4)
    assert hero.wall_normal == pytest.approx((0, -1, 0))
    assert hero.velocity == pytest.approx((3, 0, 0))
    world.advance(2)
    assert hero.position == pytest.approx((5.7, 0.7, 0), abs=1e-4)


def test_a_beam_at_the_waist_stops_it_until_it_crouches():
    world, hero = level(block((9, 2, 0.02), (0, 3, 1.1)))
    hero.move(forward=1)
    world.advance(1)
    assert hero.position.y == pytest.approx(1.7, abs=1e-3)
    hero.height = 1
    world.advance(0.26)
    assert hero.position.y == pytest.approx(3, abs=0.05)
    assert hero.fits(1.05)
    assert not hero.fits(1.8)


def test_a_ceiling_ends_a_jump():
    world, hero = level(block((9, 9, 1), (0, 0, 2.8)))
    hero.jump()
    bumped = False
    for _ in range(60):
        world.advance(world.tick)
        assert hero.position.z < 0.5 + 1e-5
        bumped |= hero.on_ceiling
    assert bumped
    assert hero.grounded


def test_it_stands_in_a_groove_of_steep_sides_and_can_jump_out():
    world = gv.World([gv.Uniform(10), slope(65), slope(-65)])
    hero = world.add_walker((0, 0.5, 4))
    world.advance(3)
    assert hero.grounded
    bottom = hero.position.z
    hero.jump()
    assert heights(world, hero, 1).max() == pytest.approx(bottom + 1.2, abs=0.01)


def test_it_rides_a_lift_and_keeps_its_speed_in_a_jump():
    lift = block((4, 4, 1), (0, 0, -0.5), velocity=(7, 0, -3))
    world = gv.World([gv.Uniform(10), lift])
    hero = world.add_walker()
    assert world.advance(2) == []
    assert hero.ground is lift
    assert hero.ground_velocity == pytest.approx((7, 0, -3))
    hero.jump()
    world.advance(2)
    assert hero.position == pytest.approx((28, 0, -12), abs=1e-5)


def test_it_rides_a_platform_that_the_game_moves_each_frame():
    platform = block((4, 4, 1), (0, 0, -0.5))
    world = gv.World([gv.Uniform(10), platform])
    hero = world.add_walker()
    for frame in range(1, 61):
        platform.position = (frame / 10, 0, -0.5 + frame / 20)
        assert world.advance(1 / 60) == []
    assert hero.position == pytest.approx((6, 0, 3), abs=1e-5)


@pytest.mark.parametrize(("control", "distance"), [(0, 0), (0.5, 2), (1, 2.25)])
def test_air_control_steers_a_jump(control, distance):
    world, hero = level(position=(0, 0, 9), air_control=control)
    hero.move(right=1)
    world.advance(0.5)
    assert hero.position.x == pytest.approx(distance, abs=0.03)


def test_acceleration_eases_it_into_its_stride():
    world, hero = level(acceleration=10)
    hero.move(forward=1)
    world.advance(0.25)
    assert hero.velocity.y == pytest.approx(2.5)


def test_a_push_throws_it_and_air_control_does_not_brake_that():
    world, hero = level()
    hero.push((20, 0, 10))
    liftoff, impact = world.advance(5)
    assert impact.position.x == pytest.approx(40, abs=0.01)
    assert hero.resting


def test_its_up_turns_at_its_rate_through_a_flip_and_is_kept_in_no_gravity():
    pull = gv.Uniform(10)
    world = gv.World([pull, gv.Field(gv.Box((20, 20, 20)), g=0, inside=True)])
    hero = world.add_walker((0, 0, -10), turn_rate=360)
    pull.direction = (0, 0, 1)
    world.advance(0.25)
    assert hero.up.z == pytest.approx(0, abs=1e-9)
    world.advance(4)
    assert hero.up == pytest.approx((0, 0, -1))
    assert hero.forward == pytest.approx((0, 1, 0))
    assert hero.position.z == pytest.approx(10, abs=1e-5)
    pull.enabled = False
    hero.jump()
    world.advance(1)
    assert hero.up == pytest.approx((0, 0, -1))


def test_it_jumps_from_planet_to_planet():
    other = planet(5, position=(0.5, 0, 14))
    world = gv.World([planet(5), other], combine="nearest")
    hero = world.add_walker((0, 0, 5), jump_height=3)
    hero.jump()
    world.advance(4)
    assert hero.ground is other
    assert hero.up == pytest.approx((hero.position - other.position) / 5, abs=1e-5)


@pytest.mark.parametrize("inside", [False, True])
def test_it_walks_round_a_box(inside):
    world = gv.World([gv.Field(gv.Box((8, 8, 8)), inside=inside)])
    hero, ups = world.add_walker((0, 0, -4 if inside else 4)), set()
    hero.move(forward=1)
    for _ in range(70):
        assert world.advance(0.1) == []
        ups.add(tuple(hero.up.round(6)))
    assert {(0, 0, 1), (0, 1, 0), (0, 0, -1), (0, -1, 0)} <= ups


def test_a_turn_is_to_the_left_and_the_rotation_holds_its_axes():
    world = gv.World([planet()])
    hero = world.add_walker((0, 0, 20))
    hero.turn(90)
    assert hero.forward == pytest.approx((-1, 0, 0))
    hero.move(1, 0.5)
    for _ in range(30):
        world.advance(1.003)
        hero.turn(47)
        axes = Rotation.from_quat(hero.rotation.copy()).as_matrix().T
        assert axes == pytest.approx(np.array([hero.right, hero.forward, hero.up]))
        assert abs(hero.smooth_rotation @ hero.rotation) > 0.9999


@pytest.mark.parametrize("y_down", [False, True])
def test_in_2d_right_is_clockwise_on_the_screen(y_down):
    world = gv.World([gv.Planet(200)], units_per_meter=20, dimensions=2, y_down=y_down)
    hero = world.add_walker((0, -200 if y_down else 200))
    assert hero.angle == 0
    hero.move(right=1)
    world.advance(math.pi)
    assert hero.position == pytest.approx((200, 0), abs=1)
    assert hero.angle == pytest.approx(-90, abs=0.3)
    with pytest.raises(ValueError, match="right="):
        hero.move(forward=1)


def test_a_walker_on_a_spinning_earth_goes_where_it_is_sent():
    radius = 6.371e6
    world = gv.World([gv.Planet(radius, velocity=(3e4, 0, 0), spin=360 / 86400, name="Earth")])
    hero = world.add_walker((radius, 0, 0), forward=(0, 0, 1))
    hero.move(forward=1)
    assert world.advance(10) == []
    hero.move()
    assert world.advance(86400 - 10) == []
    place = hero.position - world["Earth"].position
    assert place == pytest.approx((radius - 50**2 / 2 / radius, 0, 50), abs=1e-3)


def test_a_jump_in_a_habitat_lands_ahead_along_the_turn():
    world = gv.World([gv.Habitat(radius=224, length=500, g=9.8)])
    hero = world.add_walker((224, 0, 0))
    assert hero.up == pytest.approx((-1, 0, 0))
    hero.jump()
    world.advance(2)
    # To first order, Coriolis moves it by 4/3 of the turn rate, times v cubed over g squared.
    ahead = 4 / 3 * math.sqrt(9.8 / 224) * math.sqrt(2 * 9.8 * 1.2) ** 3 / 9.8**2
    assert hero.position.y == pytest.approx(ahead, rel=0.03)
    assert hero.grounded
