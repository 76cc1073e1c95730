import numpy as np
import pytest

import gravitate as gv


def zone(x, size=2, **options):
    return gv.Uniform(1e-9, zone=gv.Box((size, 9, 9)), position=(x, 0, 0), **options)


def told(events):
    return [(event.kind, event.other.name) for event in events]


@pytest.mark.parametrize("speed", [5, 5000])
def test_a_ball_enters_and_leaves_a_zone_at_its_edges(speed):
    world = gv.World([zone(10, name="gate")])
    world.add_ball(velocity=(speed, 0, 0))
    events = world.advance(4)
    assert told(events) == [("enter", "gate"), ("exit", "gate")]
    assert events.times == pytest.approx([9 / speed, 11 / speed], abs=world.tick / 60)


def test_starting_in_a_field_is_no_event_but_a_teleport_or_a_switch_is():
    world = gv.World([zone(0, name="a"), zone(50, name="b"), gv.Field(gv.Plane(), g=0)])
    hero = world.add_walker()
    assert world.advance(1) == []
    hero.position = (50, 0, 0)
    assert sorted(told(world.advance(1))) == [("enter", "b"), ("exit", "a")]
    world["b"].enabled = False
    assert told(world.advance(1)) == [("exit", "b")]


def test_a_moving_zone_passes_over_a_walker_at_rest():
    world = gv.World([gv.Uniform(), gv.Field(gv.Plane(), g=0), zone(-20, velocity=(2, 0, 0))])
    world.add_walker()
    assert world.advance(20).times == pytest.approx([9.5, 10.5], abs=0.11)


def test_zones_keep_their_events_as_others_come_and_go():
    world = gv.World([zone(3 * i, name=str(i)) for i in range(140)])
    world.add_ball((3 * 128, 0, 0), (3, 0, 0))
    world.advance(0.1)
    world.remove([str(i) for i in range(0, 128, 2)])
    world.add_field(zone(-50))
    assert told(world.advance(1)) == [("exit", "128"), ("enter", "129")]


@pytest.mark.parametrize("threads", [1, 2])
def test_ten_thousand_balls_land_at_once(threads):
    gv.set_threads(threads)
    world = gv.World([gv.Uniform(10), gv.Field(gv.Plane(), g=0)])
    places = np.random.default_rng(1).uniform((-9, -9, 5.6), (9, 9, 5.6), (10_000, 3))
    rocks = world.add_balls(places, bounce=0)
    events = world.advance(5)
    assert set(events.kinds) == {"impact"}
    assert events.positions[:, :2].tolist() == places[:, :2].tolist()
    assert events[-1].subject is rocks[-1]
    assert len(events.of("impact")) == 10_000
    assert rocks.resting.all()


@pytest.mark.parametrize("count", [1, 500])
def test_stop_on_ends_with_the_first_event_of_a_ball_or_a_walker(count):
    world = gv.World([gv.Uniform(10), gv.Field(gv.Plane(), g=0)])
    world.add_balls([(0, 0, 20.6)] * count)
    hero = world.add_walker((0, 0, 5.01))
    assert [event.subject for event in world.advance(9, stop_on="impact")] == [hero]
    assert world.time == pytest.approx(1 + world.tick)
    assert len(world.advance(9, stop_on=("impact", "exit"))) == count
    assert world.time == pytest.approx(2 + world.tick)


def test_a_ball_that_is_kicked_off_the_ground_lifts_off():
    world = gv.World([gv.Planet(20, name="home")])
    ball = world.add_ball((0, 0, 20.5))
    assert world.advance(1) == []
    ball.impulse((0, 0, 5))
    assert told(world.advance(0.5)) == [("liftoff", "home")]
    assert ball.ground is None
