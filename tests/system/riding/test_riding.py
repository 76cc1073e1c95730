"""Balls and walkers on orbiting, spinning bodies."""

import math
import time

import numpy as np
import pytest

import gravitate as gv


def on_body(world, name, point):
    """A point in a body's own turning axes."""
    field = world[name]
    *axis, w = field.rotation
    offset, axis = point - field.position, -np.array(axis)
    swept = 2 * np.cross(axis, offset)
    return offset + w * swept + np.cross(axis, swept)


@pytest.fixture
def solar():
    system = gv.solar_system()
    orbit = gv.Orbit(system["Neptune"], a=3.5476e8, inclination=130)
    system.add_body("Triton", gm=1.4285e12, radius=1.3526e6, orbit=orbit, spin=-7.09e-4)
    return system


@pytest.mark.parametrize(
    ("at", "on"), [("Earth", "Earth"), ("Triton", "Triton"), ("Neptune", "Triton")]
)
def test_a_walker_and_a_ball_stay_put_for_an_hour_at_real_scale(solar, at, on):
    world = solar.world(at=at)
    hero = world.add_walker(world.surface_point(on, 40, 70))
    ball = world.add_ball(hero.position + hero.up * 0.5, hero.velocity)
    start = on_body(world, on, hero.position)
    solar.advance(2.0)
    ball_start = on_body(world, on, ball.position)
    assert solar.advance(3600.0) == []
    assert hero.ground is ball.ground is world[on]
    assert on_body(world, on, hero.position) == pytest.approx(start, abs=1e-5)
    assert on_body(world, on, ball.position) == pytest.approx(ball_start, abs=1e-5)


@pytest.mark.parametrize("on", ["Earth", "Triton"])
def test_a_walker_that_never_rests_does_not_creep(solar, on):
    world = solar.world(at=on)
    hero = world.add_walker(world.surface_point(on, 40, 70))
    start = on_body(world, on, hero.position)
    for _ in range(1200):
        hero.turn(1)
        solar.advance(1 / 120)
    assert on_body(world, on, hero.position) == pytest.approx(start, abs=1e-3 * 10 / 3600)


@pytest.mark.parametrize(("at", "on"), [("Earth", "Earth"), ("Earth", "Moon")])
def test_a_walker_keeps_its_speed_and_jump_at_real_scale(solar, at, on):
    world = solar.world(at=at)
    hero = world.add_walker(world.surface_point(on, 10, 70), speed=5, jump_height=1.2)
    start = on_body(world, on, hero.position)
    hero.move(forward=1)
    assert solar.advance(4.0) == []
    assert np.linalg.norm(on_body(world, on, hero.position) - start) == pytest.approx(20, abs=0.01)
    hero.move()
    solar.advance(0.1)
    hero.jump()
    heights = []
    for _ in range(400):
        solar.advance(1 / 120)
        heights.append(world[on].distance(hero.position))
    assert max(heights) == pytest.approx(1.2, abs=0.01)
    assert hero.grounded


def test_a_walker_stands_upright_on_a_moon_that_its_planet_outpulls():
    system = gv.System()
    mars = system.add_body("Mars", gm=4.283e13, radius=3.39e6)
    system.add_body("Phobos", gm=7.09e5, radius=11e3, orbit=gv.Orbit(mars, a=9.376e6))
    world = system.world(at="Mars")
    hero = world.add_walker(world.surface_point("Phobos", 90, 0))
    hero.move(forward=1)
    system.advance(2.0)
    assert hero.ground is world["Phobos"]
    assert hero.up == pytest.approx((0, 0, 1), abs=2e-3)


def test_a_world_at_rest_skips_its_ticks(solar):
    world = solar.world(at="Earth")
    hero = world.add_walker(world.surface_point("Earth", 45, 10))
    solar.advance_to(gv.YEAR, budget=10.0)
    assert world.ticks == round(gv.YEAR * 120)
    assert hero.position == pytest.approx(world.surface_point("Earth", 45, 10), abs=1e-6)


@pytest.mark.parametrize("at", ["Sun", "Home", "Rock"])
def test_a_ball_follows_a_ship_let_go_beside_it(toy, at):
    world, home = toy.world(at=at), toy["Home"]
    ship = toy.add_ship(orbit=gv.Orbit(home, a=50, e=0.1, inclination=70))
    ball = world.add_ball(ship.position_from(world.at), ship.velocity - world.at.velocity)
    toy.advance_to(50)
    assert ball.position == pytest.approx(ship.position_from(world.at), abs=5e-3)


def test_a_ball_follows_a_ship_round_the_earth(solar):
    world, earth = solar.world(at="Earth"), solar["Earth"]
    ship = solar.add_ship(orbit=gv.Orbit(earth, altitude=4e5, inclination=51))
    ball = world.add_ball(ship.position_from(earth), solar.ship_velocities(earth)[0])
    solar.advance_to(300)
    # The tide of the Moon and Sun alone moves it by some centimetres.
    assert ball.position == pytest.approx(ship.position_from(earth), abs=1e-4)


def test_a_rebase_moves_nothing(toy):
    world = toy.world(at="Home")
    loose = world.add_field(gv.Field(gv.Box((1, 1, 1)), g=0, position=(0, 0, 300)))
    hero = world.add_walker(world.surface_point("Home", 20, 0))
    rider = world.add_walker(world.surface_point("Rock", 20, 0))
    things = [hero, rider, world.add_ball((50, 0, 0), (0, 0, 13)), loose, *world.fields]
    hero.move(forward=1)
    toy.advance(1.004)
    twin, origin = world.copy(), world["Rock"].position
    before = [thing.position - origin for thing in things]
    drawn = hero.smooth_position - world.smooth_position_of("Rock")
    world.rebase("Rock")
    assert world.at is toy["Rock"]
    assert np.array([thing.position for thing in things]) == pytest.approx(np.array(before))
    assert hero.smooth_position == pytest.approx(drawn, abs=1e-9)
    assert toy.advance(3.0) == twin.system.advance(3.0) == []
    for own, other in zip(things[:3], [*twin.walkers, *twin.balls], strict=True):
        assert own.position == pytest.approx(other.position - twin["Rock"].position, abs=1e-3)


@pytest.mark.parametrize("at", ["Sun", "Home", "Rock"])
def test_a_walker_can_jump_from_a_planet_to_its_moon(toy, at):
    world = toy.world(at=at)
    hero = world.add_walker(world.surface_point("Home", 0, 34), jump_height=100)
    hero.jump()
    events = toy.advance(30.0, stop_on="impact")
    assert [(event.kind, event.other.name) for event in events] == [
        ("liftoff", "Home"),
        ("impact", "Rock"),
    ]
    toy.advance(20.0)
    assert world.body_of(hero.ground) is toy["Rock"]
    assert hero.up @ world["Rock"].normal(hero.position) > 0.99


def test_events_of_ships_and_worlds_come_in_order_and_stop_the_clock(toy):
    world, home = toy.world(at="Home"), toy["Home"]
    low, high = (world.add_ball((0, 0, 30.5 + height), bounce=0) for height in (1, 9))
    ship = toy.add_ship(position=(0, 0, 34), relative_to=home)
    whole = toy.copy().advance(5.0)
    assert [event.time for event in whole] == sorted(event.time for event in whole)
    for subject, expected in zip((low, ship, high), whole, strict=True):
        (event,) = toy.advance(5.0, stop_on="impact")
        assert (event.subject, event.time) == (subject, expected.time)
        assert event.time <= toy.time == world.time <= event.time + world.tick


def test_entering_a_field_can_stop_the_clock(toy):
    world = toy.world(at="Home")
    gate = gv.Field(gv.Sphere(1), g=0, reach=1, position=(0, 0, 35), solid=False)
    world.add_field(gate, on="Home")
    world.add_ball((0, 0, 40))
    (event,) = toy.advance(5.0, stop_on="enter")
    assert (event.other, event.position[2]) == (gate, pytest.approx(37, abs=0.01))


def test_a_budget_ends_a_warp_with_the_world_level_with_its_system(toy):
    world = toy.world(at="Home")
    world.add_belt("Home", 45, 50, 1000)
    started = time.perf_counter()
    toy.advance(1e7, budget=0.02)
    assert time.perf_counter() - started < 2.0
    assert 0 < toy.time < 1e7
    assert world.ticks * world.tick == pytest.approx(toy.time, abs=world.tick)


def test_a_prediction_is_the_flight_even_through_a_merge(toy):
    toy.add_body("Meteor", radius=5, g=5, position=(0, 0, -60), relative_to="Home")
    world = toy.world(at="Home")
    toy.advance(0.505)
    before = toy.checksum()
    path = world.predict((50, 0, 0), (0, 13, 0), 8.0)
    assert toy.checksum() == before
    ball = world.add_ball((50, 0, 0), (0, 13, 0))
    assert np.array_equal(ball.predict(8.0), path)
    assert [event.kind for event in toy.advance(8.0)] == ["merge"]
    assert np.array_equal(ball.position, path[-1])


def test_rays_and_nearness_meet_the_bodies_where_they_are(toy):
    world = toy.world(at="Home")
    hero = world.add_walker(world.surface_point("Rock", 30, 0))
    toy.advance_to(100)
    moon = toy["Rock"].position_from(toy["Home"])
    hit = world.raycast(moon * 0.5, moon)
    assert hit.other is world["Rock"]
    assert hit.distance == pytest.approx(np.linalg.norm(moon) / 2 - 10)
    assert world.near(moon, 10.1) == [hero]


def test_a_walker_its_moon_and_the_camera_are_drawn_at_one_time(toy):
    toy["Rock"].spin = 5
    world = toy.world(at="Sun")
    hero = world.add_walker(world.surface_point("Rock", 90, 0))
    ship = toy.add_ship(on="Rock", latitude=90)
    camera = gv.Camera(hero)
    toy.advance(0.1)
    arms = []
    for dt in np.random.default_rng(0).uniform(0.001, 0.03, 100).tolist():
        toy.advance(dt)
        camera.update(dt)
        moon = world.smooth_position_of("Rock")
        assert hero.smooth_position - moon == pytest.approx((0, 0, 10), abs=1e-3)
        assert world.smooth_position_of(ship) - moon == pytest.approx((0, 0, 10), abs=1e-3)
        arms.append(np.linalg.norm(camera.position - hero.smooth_position))
    assert np.ptp(arms) < 1e-3


def test_gravity_tells_the_pull_that_is_felt(toy):
    world = toy.world(at="Rock")
    assert world.gravity.at((0, 0, 10)) == pytest.approx((0, 0, -2), abs=0.1)


def test_a_world_that_starts_late_keeps_the_time_of_its_system(toy):
    toy.advance_to(1000.004)
    world = toy.world(at="Home")
    assert (world.time, world.ticks) == (1000.004, 120_000)
    toy.advance_to(1001)
    assert world["Rock"].position == pytest.approx(toy["Rock"].position_from(toy["Home"]))
    assert world["Home"].rotation == pytest.approx(toy["Home"].rotation)


def test_it_works_in_the_plane():
    system = gv.System(dimensions=2)
    home = system.add_body("Home", radius=30, g=9.8, spin=10)
    system.add_body(radius=5, g=1, orbit=gv.Orbit(home, a=200))
    world = system.world(at=home, y_down=True)
    hero = world.add_walker(world.surface_point(home, longitude=0))
    rocks = world.add_belt(home, 50, 60, 10)
    system.advance_to(9)
    assert hero.position == pytest.approx((0, 30), abs=0.01)
    assert np.linalg.norm(rocks.positions, axis=1) == pytest.approx(55, abs=6)


def test_balls_attract_each_other_by_the_constant_of_the_system():
    system = gv.System(G=1)
    world = system.world(at=system.add_body(mass=0), mutual=True)
    a, b = (world.add_ball((x, 5, 0), (0, x * math.sqrt(2), 0), radius=0) for x in (-0.5, 0.5))
    system.advance_to(2.0)
    assert np.linalg.norm(a.position - b.position) == pytest.approx(1, abs=1e-3)


def test_bad_input_is_refused_and_changes_nothing(toy):
    world = toy.world(at="Home")
    ball = world.add_ball((0, 0, 50), name="Pebble")
    before = toy.checksum()
    for call, message in [
        (lambda: toy.world(at="Hom"), "Home"),
        (lambda: toy.world(at="Home", tick=0), "tick"),
        (lambda: toy.advance(1e13), "longer tick"),
        (lambda: toy.add_body("Pebble", mass=1, position=(1e4, 0, 0)), "taken"),
        (lambda: toy.remove(world.copy()), "another system"),
        (lambda: world.rebase(toy.copy()["Rock"]), "another system"),
        (lambda: world.remove([ball, "Rock"]), "stands for a body"),
        (lambda: world.gravity.remove("Rock"), "stands for a body"),
        (lambda: world.add_field(gv.Planet(1), on="Pebble"), "Pebble"),
        (lambda: world.surface_point("Home", 91), "latitude"),
        (lambda: setattr(world["Rock"], "position", (1, 2, 3)), "body's position"),
        (lambda: setattr(world.gravity, "combine", "nearest"), "sum"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert toy.checksum() == before
