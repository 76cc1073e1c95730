import gc
import math
import pickle
import weakref

import numpy as np
import pymunk
import pytest

import gravitate as gv
from gravitate.engines.pymunk import step

DT = 1 / 60


def add(space, position, velocity=(0, 0), mass=1.0):
    body = pymunk.Body(mass, mass)
    body.position, body.velocity = position, velocity
    space.add(body)
    return body


def downward():
    return gv.Gravity([gv.Uniform(10, direction=(0, -1))])


def test_an_orbit_in_pixels_stays_round_for_a_minute():
    space, gravity = pymunk.Space(), gv.Gravity([gv.Planet(100, g=10)], units_per_meter=20)
    body = add(space, (300, 0), (0, math.sqrt(200 * 100**2 / 300)), mass=7)
    for _ in range(3600):
        step(space, gravity, DT)
        assert body.position.length == pytest.approx(300, rel=0.003)


def test_a_box_comes_to_rest_on_a_planet():
    space, planet = pymunk.Space(), gv.Planet(10, g=10, position=(40, 30))
    ground = pymunk.Circle(space.static_body, 10, (40, 30))
    body = pymunk.Body()
    body.position, body.angle = (40 + 9, 30 + 9), math.pi / 4
    box = pymunk.Poly.create_box(body, (2, 2))
    box.density, box.friction, ground.friction = 3, 1, 1
    space.add(ground, body, box)
    for _ in range(1200):
        step(space, planet, DT)
    assert body.velocity.length < 1e-3
    assert body.position.get_distance((40, 30)) == pytest.approx(
        11, abs=space.collision_slop + 0.01
    )


def test_a_uniform_field_matches_the_spaces_own_gravity_with_forces_and_damping():
    ours, theirs, gravity = pymunk.Space(), pymunk.Space(), downward()
    theirs.gravity, ours.damping, theirs.damping = (0, -10), 0.8, 0.8
    pulled, twin = (add(space, (1, 2), (3, 4), mass=5) for space in (ours, theirs))
    for _ in range(60):
        pulled.force = twin.force = (20, 0)
        step(ours, gravity, DT)
        theirs.step(DT)
    assert tuple(pulled.position) == pytest.approx(tuple(twin.position), abs=1e-12)


def test_static_and_kinematic_bodies_are_left_alone():
    space = pymunk.Space()
    wall, lift = (
        pymunk.Body(body_type=kind) for kind in (pymunk.Body.STATIC, pymunk.Body.KINEMATIC)
    )
    lift.velocity = (1, 0)
    space.add(wall, lift, pymunk.Circle(space.static_body, 1))
    step(space, downward(), 1.0)
    assert (lift.position, lift.velocity, lift.force) == ((1, 0), (1, 0), (0, 0))
    assert wall.force == wall.velocity == space.static_body.force == (0, 0)


def test_each_body_keeps_its_own_pull_as_others_come_go_and_change():
    space, rng = pymunk.Space(), np.random.default_rng(5)
    planet = gv.Planet(1, g=10, falloff="constant")
    for frame in range(200):
        for _ in range(2):
            add(space, tuple(rng.uniform(5, 50, 2)), mass=rng.uniform(1, 100))
        space.remove(space.bodies[rng.integers(len(space.bodies))])
        changed = space.bodies[rng.integers(len(space.bodies))]
        changed.body_type = pymunk.Body.DYNAMIC if frame % 3 else pymunk.Body.KINEMATIC
        if frame % 3:
            changed.mass = changed.moment = rng.uniform(1, 100)
        for body in space.bodies:
            body.velocity = (0, 0)
        step(space, planet, DT)
        for body in space.bodies:
            pull = -10 * body.position.normalized() * (body.body_type == pymunk.Body.DYNAMIC)
            assert body.velocity.get_distance(pull * DT) < 1e-12


def test_sleeping_bodies_wake_and_get_their_own_pull():
    space = pymunk.Space()
    space.sleep_time_threshold = 0.1
    bodies = [add(space, (index, 0), mass=1 + index) for index in range(12)]
    space.add(pymunk.Body(body_type=pymunk.Body.STATIC))
    for body in bodies[::2]:
        body.sleep()
    step(space, downward(), DT)
    assert [body.velocity.y for body in bodies] == pytest.approx([-10 * DT] * 12)


def test_the_pull_is_taken_at_the_centre_of_gravity():
    space = pymunk.Space()
    body = add(space, (0, 0))
    step(space, gv.Planet(1, g=10), DT)
    body.center_of_gravity, body.angle, body.position = (5, 0), math.pi / 2, (0, 0)
    step(space, gv.Planet(1, g=10), DT)
    assert tuple(body.velocity) == pytest.approx((0, -10 / 25 * DT))


def test_a_body_still_in_space_circles_a_habitat_and_gains_no_speed():
    space, habitat = pymunk.Space(), gv.Habitat(20, g=10)
    turn = math.sqrt(10 / 20)
    # A pymunk velocity is the mean over the coming step.
    body = add(space, (10, 0), pymunk.Vec2d(0, -10 * turn).rotated(-turn * DT / 2))
    for _ in range(3600):
        step(space, habitat, DT)
    assert body.position.length == pytest.approx(10, rel=0.002)
    assert body.velocity.length == pytest.approx(10 * turn, rel=0.002)


def test_an_orbit_follows_a_moving_planet():
    planet = gv.Planet(10, g=10, velocity=(50, 0))
    space, gravity = pymunk.Space(), gv.Gravity([planet], dimensions=2)
    body = add(space, (20, 0), (50, math.sqrt(50)))
    for _ in range(1200):
        step(space, gravity, DT)
        gravity.time += DT
        assert math.dist(body.position, planet.position) == pytest.approx(20, rel=0.004)


def test_a_paused_frame_stores_up_no_force():
    space, gravity = pymunk.Space(), downward()
    step(space, gravity, DT)
    body = add(space, (0, 0))
    for dt in (0, 0, 0.5):
        step(space, gravity, dt)
    assert body.velocity == (0, -5)


def test_a_stepped_space_can_be_copied_and_freed():
    space = pymunk.Space()
    add(space, (0, 0)).game = space
    step(space, downward(), 1.0)
    del space.bodies[0].game
    twin = pickle.loads(pickle.dumps(space))
    step(twin, downward(), 1.0)
    assert (space.bodies[0].velocity.y, twin.bodies[0].velocity.y) == (-10, -20)
    space.bodies[0].game = space
    watcher = weakref.ref(space)
    del space
    gc.collect()
    assert watcher() is None


def test_bad_input_is_named_and_changes_nothing():
    space = pymunk.Space()
    body = add(space, (0, 0))
    with pytest.raises(ValueError, match="dt must be zero or more"):
        step(space, downward(), -1)
    with pytest.raises(TypeError, match="space must be a pymunk.Space"):
        step(downward(), space, DT)
    with pytest.raises(TypeError, match="pass world.gravity"):
        step(space, gv.World(), DT)
    add(space, (0, 0), (math.inf, 0))
    with pytest.raises(ValueError, match="positions.* must be finite"):
        step(space, downward(), DT)
    assert body.force == body.velocity == (0, 0)


def test_a_removed_body_is_freed():
    space = pymunk.Space()
    watchers = [weakref.ref(add(space, (0, index))) for index in range(4)]
    step(space, downward(), DT)
    space.remove(watchers[0](), watchers[3]())
    step(space, downward(), DT)
    gc.collect()
    assert [watcher() is None for watcher in watchers] == [True, False, False, True]
