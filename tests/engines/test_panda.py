import itertools
import math

import numpy as np
import pytest
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletSphereShape, BulletWorld
from panda3d.core import NodePath, Vec3

import gravitate as gv
from gravitate.engines import panda

DT = 1 / 60


@pytest.fixture
def world():
    return BulletWorld()


def add(world, position, velocity=(0, 0, 0), mass=1.0, shape=None, parent=None):
    body = BulletRigidBodyNode("body")
    body.add_shape(shape or BulletSphereShape(0.5))
    body.mass, body.linear_velocity = mass, velocity
    path = parent.attach_new_node(body) if parent else NodePath(body)
    path.set_pos(*position)
    world.attach(body)
    return path


def run(gravity, world, seconds):
    for _ in range(round(seconds / DT)):
        panda.apply(gravity, world)
        world.do_physics(DT)


@pytest.mark.parametrize(
    ("frames", "options"),
    [
        ([DT], ()),
        ([1 / 144], ()),
        ([0.011, 0.016, 0.013], ()),
        ([DT], (0,)),
        ([1 / 30], (4,)),
        ([0.021, 0.027, 0.0243], (10, 1 / 120)),
    ],
)
def test_an_orbit_stays_round_for_a_minute_however_bullet_steps(world, frames, options):
    gravity = gv.Gravity([gv.Planet(10, g=10)])
    path = add(world, (20, 0, 0), (0, math.sqrt(50), 0), mass=3)
    for dt in itertools.islice(itertools.cycle(frames), round(60 / np.mean(frames))):
        panda.apply(gravity, world, *((dt, *options) if options else ()))
        world.do_physics(dt, *options)
        assert path.get_pos().length() == pytest.approx(20, rel=0.008)


def test_a_crate_comes_to_rest_on_a_planet(world):
    add(world, (5, 0, 0), mass=0, shape=BulletSphereShape(10))
    crate = add(world, (5, -14, 0), shape=BulletBoxShape((1, 1, 1)))
    run(gv.Planet(10, g=10, position=(5, 0, 0)), world, 10)
    assert crate.node().linear_velocity.length() < 0.01
    assert math.dist(crate.get_pos(), (5, 0, 0)) == pytest.approx(11, abs=0.02)


def test_attaching_and_the_worlds_own_gravity_do_not_override_it(world):
    path, gravity = add(world, (0, 0, 0)), gv.Uniform(6, direction=(1, 0, 0))
    run(gravity, world, 0.5)
    world.gravity = (0, 0, -9.8)
    run(gravity, world, 0.25)
    world.remove(path.node())
    world.attach(path.node())
    run(gravity, world, 0.25)
    assert tuple(path.node().linear_velocity) == pytest.approx((6, 0, 0), abs=1e-4)


def test_a_sleeping_body_wakes_and_a_slow_one_keeps_falling(world):
    path = add(world, (0, 0, 0))
    for _ in range(200):
        world.do_physics(DT)
    assert not path.node().active
    run(gv.Uniform(0.05), world, 10)
    assert path.node().linear_velocity.z == pytest.approx(-0.5, rel=1e-4)


def test_static_and_kinematic_bodies_are_left_alone(world):
    run(gv.Uniform(), world, DT)
    wall, lift = add(world, (0, 0, 0), mass=0), add(world, (5, 0, 0))
    lift.node().kinematic = True
    run(gv.Uniform(), world, 0.5)
    assert wall.node().gravity == lift.node().gravity == Vec3(0)
    assert (wall.get_pos(), lift.get_pos()) == ((0, 0, 0), (5, 0, 0))


def test_a_body_under_a_moved_parent_is_pulled_where_it_really_is(world):
    parent = NodePath("level")
    parent.set_pos_hpr((0, 0, 15), (0, 90, 0))
    path = add(world, (0, 5, 0), parent=parent)
    panda.apply(gv.Planet(10, g=10), world)
    assert tuple(path.node().gravity) == pytest.approx((0, 0, -2.5), abs=1e-5)


@pytest.mark.parametrize("options", [(DT,), (1 / 30, 2)])
def test_a_body_still_in_space_circles_a_habitat_and_gains_no_speed(world, options):
    habitat, turn = gv.Habitat(20, g=10), math.sqrt(10 / 20)
    # A Bullet velocity is the mean over the last step.
    back = turn * DT / 2
    path = add(world, (10, 0, 0), (10 * turn * math.sin(back), -10 * turn * math.cos(back), 0))
    for _ in range(round(60 / options[0])):
        panda.apply(habitat, world, *options)
        world.do_physics(*options)
    assert path.get_pos().length() == pytest.approx(10, rel=0.01)
    assert path.node().linear_velocity.length() == pytest.approx(10 * turn, rel=0.01)


def test_an_orbit_in_two_dimensions_follows_a_moving_planet(world):
    planet = gv.Planet(10, g=10, velocity=(5, 0))
    gravity = gv.Gravity([planet], dimensions=2)
    path = add(world, (20, 0, 0), (5, math.sqrt(50), 0))
    for _ in range(1200):
        run(gravity, world, DT)
        gravity.time += DT
        assert math.dist(path.get_pos(), (*planet.position, 0)) == pytest.approx(20, rel=0.01)


def test_a_placed_node_stands_and_faces_as_its_walker_does_and_keeps_its_scale():
    world = gv.World([gv.Planet(13, g=10)])
    hero, node = world.add_walker((3, 4, 12), forward=(1, 2, 0)), NodePath("hero")
    node.set_scale(2)
    world.advance(1)
    panda.place(node, hero)
    assert tuple(node.get_pos()) == pytest.approx((3, 4, 12), abs=1e-4)
    assert tuple(node.get_quat().get_up()) == pytest.approx(np.array([3, 4, 12]) / 13, abs=1e-5)
    assert tuple(node.get_quat().get_forward()) == pytest.approx(hero.forward, abs=1e-5)
    assert node.get_scale() == Vec3(2)


def test_a_spinning_field_in_two_dimensions_gives_a_heading_and_leaves_z():
    field = gv.Field(gv.Box((1, 1, 1)), velocity=(2, 0), spin=30)
    world, node = gv.World([field], dimensions=2), NodePath("box")
    node.set_z(7)
    world.advance_to(1 + world.tick)
    panda.place(node, world.smooth_pose(field))
    assert (*node.get_pos(), *node.get_hpr()) == pytest.approx((2, 0, 7, 30, 0, 0), abs=1e-4)


def test_an_origin_keeps_far_bodies_exact():
    system, node = gv.System(), NodePath("moon")
    planet = system.add_body("Planet", mass=1, position=(4e12, 0, 0))
    moon = system.add_body("Moon", mass=1, position=(4e12 + 10.25, 3, 0))
    for origin in (planet, (4e12, 0, 0)):
        panda.place(node, moon, origin=origin)
        assert node.get_pos() == (10.25, 3, 0)


def test_bad_input_is_named(world):
    with pytest.raises(TypeError, match="gravity must be a Gravity"):
        panda.apply(world, gv.Planet(1))
    with pytest.raises(TypeError, match="world must be a BulletWorld"):
        panda.apply(gv.Planet(1), gv.World())
    with pytest.raises(ValueError, match="stepsize must be more than zero"):
        panda.apply(gv.Planet(1), world, DT, 1, 0)
    with pytest.raises(TypeError, match="node must be a NodePath"):
        panda.place(NodePath(), gv.Planet(1))
    with pytest.raises(TypeError, match="thing must be a ball"):
        panda.place(NodePath("node"), (1, 2))
