"""Fields fixed to bodies, and a world whose bodies change."""

import numpy as np
import pytest

import gravitate as gv


def block(**options):
    return gv.Field(gv.Box((6, 6, 2)), **{"g": 0, **options})


@pytest.mark.parametrize("at", ["Sun", "Home"])
def test_ground_that_is_fixed_to_a_body_turns_with_it(toy, at):
    world = toy.world(at=at)
    hut = world.add_field(block(position=(31, 0, 0), rotation=(0, 1, 0, 1)), on="Home")
    hero = world.add_walker(world.surface_point("Home", altitude=2))
    ball = world.add_ball(world.surface_point("Home", altitude=2.5), hero.velocity)
    toy.advance_to(30)
    assert hero.ground is ball.ground is hut
    assert hut.position - world["Home"].position == pytest.approx((0, 31, 0))
    assert hero.position - world["Home"].position == pytest.approx((0, 32, 0), abs=0.01)
    assert hero.resting
    assert ball.resting


def test_a_walker_crosses_a_platform_on_the_turning_earth():
    system = gv.solar_system()
    world, radius = system.world(at="Earth"), system["Earth"].radius
    deck = gv.Field(gv.Box((2, 40, 40)), g=0, position=(radius + 5, 0, 0))
    world.add_field(deck, on="Earth")
    hero = world.add_walker(world.surface_point("Earth", altitude=6))
    hero.move(forward=1)
    assert system.advance(3.0) == []
    assert hero.ground is deck
    start = world.surface_point("Earth", altitude=6)
    assert np.linalg.norm(hero.position - start) == pytest.approx(15, abs=0.01)


@pytest.mark.parametrize("at", ["Sun", "Rock"])
def test_a_field_that_hides_the_bodies_pulls_with_its_own_g_alone(toy, at):
    world = toy.world(at=at)
    room = gv.Uniform(g=4, direction=(0, 0, 1), zone=gv.Sphere(6), position=(0, 0, 20), priority=1)
    world.add_field(room, on="Rock")
    ball = world.add_ball(room.position, toy["Rock"].velocity - world.at.velocity)
    toy.advance_to(1)
    assert ball.position - room.position == pytest.approx((0, 0, 2), abs=1e-4)


def test_a_fixed_field_can_be_moved_and_can_move(toy):
    world = toy.world(at="Home")
    toy.advance_to(30)
    lift = world.add_field(block(position=(0, 0, 29.5), velocity=(0, 0, 1)), on="Home")
    hero = world.add_walker((0, 0, 30.5))
    toy.advance_to(33)
    assert hero.position == pytest.approx((0, 0, 33.5), abs=0.01)
    lift.velocity = (0, 0, 0)
    lift.position = (10, 0, 40)
    lift.rotation = (0, 0, 0, 1)
    assert lift.position == pytest.approx((10, 0, 40))
    toy.advance_to(63)
    assert lift.position == pytest.approx((0, 10, 40))
    assert lift.rotation == pytest.approx((0, 0, 0.5**0.5, 0.5**0.5))


def test_a_body_that_comes_later_is_solid_and_pulls(toy):
    world = toy.world(at="Home")
    hero = world.add_walker(world.surface_point("Home", 50, 0))
    toy.advance(1.003)
    toy.add_body("New", radius=8, g=6, position=(0, 0, -400), relative_to="Home")
    ball = world.add_ball(world.surface_point("New", altitude=3), bounce=0)
    (event,) = toy.advance(3.0)
    assert (event.subject, event.other) == (ball, world["New"])
    assert hero.grounded


def test_a_moon_added_before_the_start_leaves_a_world_with_its_planet(toy):
    world = toy.world(at="Home")
    ball = world.add_ball((0, 0, 40))
    toy.add_body(radius=10, g=9, orbit=gv.Orbit(toy["Home"], a=300))
    assert (*ball.position, *ball.velocity) == (0, 0, 40, 0, 0, 0)


@pytest.mark.parametrize("at", ["Sun", "Home"])
def test_a_body_that_is_moved_takes_what_stands_on_it_and_leaves_what_flies(toy, at):
    world, home = toy.world(at=at), toy["Home"]
    hero = world.add_walker(world.surface_point("Home", 90, 0))
    stone = world.add_ball(world.surface_point("Home", -90, 0, 0.5), hero.velocity)
    ship = toy.add_ship(position=(0, 0, 200), relative_to=home)
    ball = world.add_ball(ship.position_from(world.at), ship.velocity - world.at.velocity)
    toy.advance(1.004)
    home.position += (0, 0, -500)
    home.velocity += (20, 0, 0)
    assert toy.advance_to(3) == []
    assert hero.position - world["Home"].position == pytest.approx((0, 0, 30), abs=0.01)
    assert stone.position - world["Home"].position == pytest.approx((0, 0, -30.5), abs=0.01)
    assert ball.position == pytest.approx(ship.position_from(world.at), abs=0.01)


def test_a_field_follows_the_size_pull_and_spin_of_its_body(toy):
    world, home = toy.world(at="Home"), toy["Home"]
    hero = world.add_walker(world.surface_point("Home"))
    toy.advance(1.0)
    home.radius, home.g, home.spin = 35, 4, -6
    toy.advance(1.0)
    assert (world["Home"].radius, world["Home"].g) == pytest.approx((35, 4))
    assert np.linalg.norm(hero.position) == pytest.approx(35, abs=0.01)
    assert np.linalg.norm(hero.velocity) == pytest.approx(35 * np.radians(6), abs=0.01)


def test_the_origin_goes_with_a_merge_and_a_ball_keeps_its_path(toy):
    meteor = toy.add_body("Meteor", radius=5, g=5, position=(0, 0, -60), relative_to="Home")
    world = toy.world(at=meteor)
    hut = world.add_field(block(position=(0, 0, -5)), on=meteor)
    hero = world.add_walker(world.surface_point(meteor, altitude=0))
    ship = toy.add_ship(orbit=gv.Orbit(toy["Home"], a=55))
    ball = world.add_ball(ship.position_from(meteor), ship.velocity - meteor.velocity)
    assert "merge" in [event.kind for event in toy.advance_to(10)]
    assert world.at is toy["Home"]
    assert not hut.alive
    assert "Meteor" not in world
    assert hero.ground is world["Home"]
    assert world["Home"].radius == toy["Home"].radius
    assert ball.position == pytest.approx(ship.position_from(world.at), abs=0.01)


def test_a_world_outlives_its_bodies(toy):
    world = toy.world(at="Home")
    hero = world.add_walker(world.surface_point("Home", 90))
    place, speed = hero.position + toy["Home"].position, toy["Home"].velocity
    toy.remove("Home")
    assert world.at is toy["Rock"]
    assert hero.position + world.at.position == pytest.approx(place)
    toy.remove("Rock")
    toy.remove("Sun")
    assert world.at is None
    toy = gv.loads(gv.dumps(toy))
    toy.advance_to(2)
    assert toy.worlds[0].walkers[0].position == pytest.approx(place + 2 * speed, abs=1e-6)


def test_a_point_mass_pulls_and_has_nothing_to_touch():
    system = gv.System(G=1)
    star = system.add_body(mass=1)
    world = system.world(at=star, tick=np.pi / 1000)
    ball = world.add_ball((1, 0, 0), (0, 1, 0), radius=2)
    assert system.advance_to(np.pi) == []
    assert ball.position == pytest.approx((-1, 0, 0), abs=1e-4)
    assert not world.field_of(star).solid


def test_many_bodies_are_all_met_where_they_are(toy):
    for index in range(20):
        orbit = gv.Orbit(toy["Sun"], a=5000 + 400 * index, mean_anomaly=50 * index)
        toy.add_body(f"P{index}", radius=20, g=5, orbit=orbit)
    world = toy.world(at="Home")
    toy.advance_to(500)
    for index in range(20):
        field = world[f"P{index}"]
        world.add_ball(field.position + (0, 0, 23), field.velocity, bounce=0)
    assert {event.other.name for event in toy.advance(2.0)} == {f"P{n}" for n in range(20)}
