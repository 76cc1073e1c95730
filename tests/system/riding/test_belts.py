"""Belts and rings."""

import numpy as np
import pytest

import gravitate as gv


@pytest.fixture
def world():
    system = gv.System(G=1)
    system.add_body("Planet", mass=1000, radius=5, spin=(0, -3, 4))
    system.add_body("Far", mass=0, position=(1e4, 0, 0), velocity=(3, 0, 0))
    return system.world(at="Far")


def elements(world, rocks):
    """Each rock's a, e and orbit normal about the planet."""
    system = world.system
    r = rocks.positions - system.positions(world.at)[0]
    v = rocks.velocities - system.velocities(world.at)[0]
    a = 1 / (2 / np.linalg.norm(r, axis=1) - (v * v).sum(axis=1) / 1000)
    h = np.cross(r, v)
    size = np.linalg.norm(h, axis=1)
    return a, np.sqrt(np.maximum(1 - size**2 / (1000 * a), 0)), h / size[:, None]


def test_a_ring_is_circles_spread_evenly_over_the_equator(world):
    rocks = world.add_belt("Planet", inner=10, outer=20, count=4000)
    a, e, normals = elements(world, rocks)
    assert e.max() < 1e-5
    assert normals == pytest.approx(np.tile((0, -0.6, 0.8), (4000, 1)))
    assert np.mean(a < 15) == pytest.approx((15**2 - 10**2) / (20**2 - 10**2), abs=0.03)
    assert rocks.positions.mean(axis=0) == pytest.approx((-1e4, 0, 0), abs=0.6)


def test_a_stirred_belt_stays_between_its_edges(world):
    rocks = world.add_belt("Planet", 10, 40, 2000, e=0.5, inclination=20, plane="xy")
    a, e, normals = elements(world, rocks)
    assert 0.4 < e.max() <= 0.5
    assert 19 < np.degrees(np.arccos(normals[:, 2])).max() <= 20
    assert (a * (1 - e)).min() >= 10 - 1e-6
    assert (a * (1 + e)).max() <= 40 + 1e-6
    assert world.system.advance_to(10) == []
    assert elements(world, rocks)[0] == pytest.approx(a, rel=1e-4)


def test_a_seed_always_gives_one_belt(world):
    a, b, c = (world.add_belt("Planet", 10, 20, 50, seed=seed).positions for seed in (1, 1, 2))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_a_moon_sweeps_up_rocks_the_same_in_a_crowd_as_alone(toy):
    world = toy.world(at="Home", tick=1 / 30)
    rocks = world.add_belt("Home", 85, 115, 120)
    singles = []
    for position, velocity in zip(rocks.positions, rocks.velocities, strict=True):
        path = world.predict(position, velocity, 20.0)
        singles += [tuple(path[-1])] if len(path) < 601 else []
    first = {}
    for event in toy.advance_to(20):
        first.setdefault(event.subject, tuple(event.position))
    assert len(singles) > 3
    assert sorted(first.values()) == sorted(singles)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"inner": 4}, "inside the body"),
        ({"outer": 9}, "outer"),
        ({"count": -1}, "count"),
        ({"count": 10**9}, "count"),
        ({"e": 1}, "e must"),
        ({"around": "Far"}, "no mass"),
        ({"radius": -1}, "radius"),
    ],
)
def test_a_bad_belt_is_refused(world, keywords, message):
    before = world.checksum()
    with pytest.raises(ValueError, match=message):
        world.add_belt(**{"around": "Planet", "inner": 10, "outer": 20, "count": 5, **keywords})
    assert world.checksum() == before


def test_a_belt_too_quick_for_the_tick_is_refused(world):
    with pytest.raises(ValueError, match="tick="):
        world.system.world(at="Planet", tick=1.0).add_belt("Planet", 10, 20, 5)
