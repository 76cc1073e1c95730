import math

import numpy as np
import pygame
import pytest
import trimesh

import gravitate as gv


def test_things_are_found_by_name_and_leave():
    world = gv.World([gv.Planet(5, name="home")])
    ball, hero = world.add_ball(name="ball"), world.add_walker((0, 0, 5), name="hero")
    rocks = world.add_balls([(9, 0), (0, 9)], name="rocks")
    assert [world[name] for name in ("ball", "hero", "rocks")] == [ball, hero, rocks]
    assert world.balls.names == ["ball", None, None]
    with pytest.raises(KeyError, match='Did you mean "home"'):
        world["hom"]
    world.remove("ball")
    assert not ball.alive
    assert "ball" not in world
    with pytest.raises(ValueError, match="removed"):
        ball.impulse((1, 0, 0))
    world.remove(world.balls)
    assert (len(world.balls), rocks.alive, world.walkers) == (0, False, (hero,))


@pytest.mark.parametrize("step", [2, 50])
def test_removal_keeps_the_order_and_the_handles_of_the_rest(step):
    world = gv.World()
    world.add_ball((-1, 0, 0))
    rocks = world.add_balls([(x, 0, 0) for x in range(500)], mass=np.arange(1, 501))
    last = rocks[-1]
    world.remove(rocks[rocks.positions.x % step == 0])
    world.add_ball((-2, 0, 0))
    assert rocks.positions.x.tolist() == [x for x in range(500) if x % step]
    assert (rocks.masses == rocks.positions.x + 1).all()
    assert last.position.x == 499


def test_many_balls_are_changed_as_arrays():
    world = gv.World(dimensions=2)
    rocks = world.add_balls([(0, 0), (5, 0)], (1, 0), mass=[1, 2])
    rocks.velocities += (0, 1)
    rocks.impulse((2, 0))
    rocks.forces = [(0, 0), (0, 4)]
    world.advance(1)
    assert rocks.positions == pytest.approx(np.array([(3, 1), (7, 2)]))


def test_properties_take_engine_vectors_and_refuse_edits_that_would_be_lost():
    ball = gv.World(dimensions=2).add_ball(pygame.Vector2(1, 2))
    ball.velocity += pygame.Vector2(3, 4)
    assert (ball.position.y, ball.velocity.tolist()) == (2, [3, 4])
    with pytest.raises(ValueError, match="read-only"):
        ball.position[0] = 5
    with pytest.raises(AttributeError):
        ball.positon = (0, 0)


BAD = {
    "dt": lambda w: w.advance(-1),
    "dt must be finite": lambda w: w.advance(math.nan),
    "last tick": lambda w: w.advance(1e30),
    "in the past": lambda w: w.advance_to(0.5),
    'mean "impact"': lambda w: w.advance(1, stop_on="impacts"),
    "position": lambda w: w.add_ball((0, math.inf, 0)),
    "radius": lambda w: w.add_ball(radius=-1),
    "mass": lambda w: w.add_balls([(0, 0, 0)] * 2, mass=[1, 0]),
    "bounce": lambda w: setattr(w["ball"], "bounce", 2),
    "taken": lambda w: w.add_ball(name="home"),
    "is taken": lambda w: w.add_field(gv.Uniform(name="ball")),
    '"hero" is taken': lambda w: w.add_walker(name="hero"),
    "a row for each": lambda w: w.add_balls([(0, 0, 0)] * 2, [(0, 0, 0)] * 3),
    "shape": lambda w: w.add_balls([0, 0, 0]),
    "velocities": lambda w: setattr(w.balls, "velocities", [(math.nan, 0, 0)]),
    "twice its radius": lambda w: setattr(w["hero"], "height", 0.1),
    "max_slope": lambda w: w.add_walker(max_slope=120),
    "forward": lambda w: w["hero"].move(forward="w"),
    "direction": lambda w: w.raycast((0, 0, 0), (0, 0, 0)),
    "seconds": lambda w: w.predict((0, 0, 9), (0, 0, 0), 1e9),
    "not in this world": lambda w: w.remove([w["ball"], gv.World().add_ball()]),
    "snapshot": lambda w: w.restore(3),
    "mutual=True": lambda w: gv.World(G=1),
    "dimensions=2": lambda w: gv.World(y_down=True),
    "tick": lambda w: gv.World(tick=0),
    "xy plane": lambda w: gv.World(dimensions=2).add_ball((1, 2, 3)),
    "add_ball": lambda w: gv.Ball(),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_input_is_refused_and_changes_nothing(message):
    world = gv.World([gv.Planet(5, name="home")])
    world.add_ball((0, 0, 9), name="ball")
    world.add_walker((0, 0, 5), name="hero")
    world.advance(1)
    before = world.checksum()
    with pytest.raises((ValueError, TypeError), match=message):
        BAD[message](world)
    assert world.checksum() == before


RAY_SHAPES = [gv.Sphere(2), gv.Box((4, 4, 4)), gv.Torus(3, 1), gv.Disk(2), gv.Plane()]


@pytest.mark.parametrize("shape", [*RAY_SHAPES, gv.Mesh(*gv.Torus(3, 1).triangles(16))], ids=repr)
def test_rays_end_on_the_surface_where_trimesh_says(shape):
    world, rng = gv.World([gv.Field(shape, position=(10, 0, 0))]), np.random.default_rng(4)
    mesh = trimesh.Trimesh(*shape.triangles(128))
    starts = rng.uniform((-3, -3, 5), (3, 3, 9), (30, 3))
    ways = rng.uniform((-3, -3, 0), (3, 3, 0), (30, 3)) - starts
    ways /= np.linalg.norm(ways, axis=1)[:, None]
    points, rays, _ = mesh.ray.intersects_location(starts, ways, multiple_hits=False)
    assert len(rays) > 3
    for point, ray in zip(points, rays, strict=True):
        hit = world.raycast(starts[ray] + (10, 0, 0), ways[ray])
        assert hit.position - (10, 0, 0) == pytest.approx(point, abs=0.1)
        assert shape.distance(hit.position - (10, 0, 0)) == pytest.approx(0, abs=1e-6)
        assert hit.normal @ ways[ray] < 0
        assert world.raycast(starts[ray] + (10, 0, 0), ways[ray], 0.99 * hit.distance) is None


def test_a_ray_meets_balls_and_walkers_only_if_asked():
    world = gv.World([gv.Hollow(20, g=0)])
    hero, ball = world.add_walker((0, 0, -1)), world.add_ball((5, 0, 0))
    assert world.raycast((0, 0, 0), (1, 0, 0)).distance == pytest.approx(20)
    assert world.raycast((0, 0, 0), (1, 0, 0), radius=2).distance == pytest.approx(18)
    hit = world.raycast((0, 0, 0), (1, 0, 0), things=True)
    assert (hit.other, hit.distance) == (ball, pytest.approx(4.5))
    hit = world.raycast((0, 9, 0), (0, -1, 0), things=True)
    assert hit.other is hero
    assert hit.position == pytest.approx((0, 0.3, 0))
    assert hit.normal == pytest.approx((0, 1, 0))


def test_near_lists_things_by_the_distance_to_their_surfaces():
    world = gv.World()
    far, large = world.add_ball((5, 0, 0)), world.add_ball((0, 7, 0), radius=5)
    hero = world.add_walker((0, 0, -4.8))
    assert world.near((0, 0, 0), 4.6) == [large, hero, far]
    assert world.near((0, 0, 0), 2.9) == [large]


def test_emptied_groups_leave_no_state_behind_and_their_handles_still_work():
    world = gv.World()
    first = world.add_balls([(0, 0, 0)])
    snapshot, sizes = world.copy(), set()
    for _ in range(200):
        world.remove(list(world.balls))
        world.add_balls([(0, 0, 0), (1, 0, 0)])
        sizes.add(len(gv.dumps(world)) // 100)
    assert max(sizes) - min(sizes) <= 1
    assert (first.alive, first.positions.shape) == (True, (0, 3))
    world.remove(first)
    assert not first.alive
    world.restore(snapshot)
    assert len(first) == 1


def test_fields_and_balls_are_drawn_one_tick_behind():
    world = gv.World(tick=0.1, dimensions=2)
    lift = world.add_field(gv.Field(gv.Box((1, 1)), g=0, velocity=(2, 0), spin=40))
    ball = world.add_ball((0, 50), spin=40)
    world.advance(1.05)
    assert lift.smooth_position == pytest.approx((2 * 0.95, 0))
    assert lift.smooth_rotation == pytest.approx(ball.smooth_rotation)
    assert (ball.angle, ball.smooth_angle) == pytest.approx((40, 40 * 0.95))
    assert lift.copy().smooth_position == pytest.approx((2, 0, 0))


def test_a_plane_that_faces_the_screen_is_refused_in_two_dimensions():
    with pytest.raises(ValueError, match=r"Pass Plane\(up=\(0, 1\)\)"):
        gv.World([gv.Field(gv.Plane())], dimensions=2)


def test_a_ball_that_hangs_still_outside_a_habitat_keeps_its_distance_from_the_axis():
    world = gv.World([gv.Habitat(20, g=10)], tick=1 / 60)
    ball = world.add_ball((10, 0, 0), (0, -10 * np.sqrt(10 / 20), 0))
    world.advance(60)
    assert np.linalg.norm(ball.position) == pytest.approx(10, rel=0.001)


def test_a_field_cannot_take_a_balls_name_by_way_of_the_gravity():
    world = gv.World()
    world.add_ball(name="pea")
    with pytest.raises(ValueError, match='"pea" is taken'):
        world.gravity.add(gv.Planet(1, name="pea"))


def test_balls_meet_a_field_that_is_edited_each_frame_as_they_would_after_a_load():
    world = gv.World([gv.Field(gv.Box((9, 2, 2)), g=1, reach=4, name="bar")])
    world.add_balls(np.random.default_rng(0).uniform((8, -7, -7), (30, 7, 7), (200, 3)))
    count = 0
    for frame in range(60):
        twin = gv.loads(gv.dumps(world))  # It has to measure every gap afresh.
        for each in (world, twin):
            each["bar"].position, each["bar"].g = (0.4 * frame, 0, 0), 1 + frame % 2
            each["bar"].rotation = 50 * (frame // 20)
        count += len(events := world.advance(1 / 60))
        assert (len(twin.advance(1 / 60)), twin.checksum()) == (len(events), world.checksum())
    assert count > 50


def test_a_world_tells_how_its_balls_attract():
    world = gv.World(mutual=True, G=2, softening=0.1, accuracy=0.01).copy()
    assert (world.G, world.softening, world.accuracy, gv.World().G) == (2, 0.1, 0.01, None)
