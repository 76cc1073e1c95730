"""A world whose fields are posed by an owner."""

import math

import numpy as np
import pytest

import gravitate as gv
from gravitate.core.vectors import IDENTITY, ZERO, Vec, spun
from gravitate.fields.index import place


class YearlyOrbit:
    """Keeps a spinning Earth at the origin, and takes the Sun round it."""

    refusal, steady = "Advance the owner.", True
    spin, rate = Vec(0, 0, 360 / 86164), 2 * math.pi / gv.YEAR

    def __init__(self, tick):
        self.tick, self.posed = tick, 0

    def sun(self, ticks):
        angle = self.rate * self.tick * ticks
        return Vec(math.cos(angle), math.sin(angle), 0) * gv.AU

    def pose(self, fields, tick):
        self.posed += 1
        time, velocity = tick * self.tick, (self.sun(tick + 1) - self.sun(tick)) / self.tick
        place(fields, 0, ZERO, ZERO, spun(IDENTITY, self.spin, time), self.spin, time)
        place(fields, 1, self.sun(tick), velocity, IDENTITY, ZERO, time)
        return self.sun(tick + 0.5) * self.rate**2

    def foresight(self):
        return self


def riding(tick=1 / 120):
    driver = YearlyOrbit(tick)
    sun = gv.Planet(7e8, g=driver.rate**2 * gv.AU**3 / 7e8**2, position=(gv.AU, 0, 0))
    world = gv.World([gv.Planet(6.371e6, g=9.82, spin=driver.spin), sun], tick=tick)
    world._engine.driver = driver
    return world, driver


def test_a_walker_on_a_driven_earth_does_not_creep_and_its_ticks_are_skipped():
    world, driver = riding()
    start = np.array([0.6, 0, 0.8]) * 6.371e6
    hero = world.add_walker(start)
    assert world._advance(10 * 86164, None) == []
    assert hero.position == pytest.approx(start, abs=1e-6)
    assert driver.posed < 10
    with pytest.raises(ValueError, match="Advance the owner"):
        world.advance(1)


def test_the_origins_acceleration_leaves_only_the_tide():
    world, _ = riding(tick=1)
    radius = 7e6
    ball = world.add_ball((radius, 0, 0), (0, math.sqrt(9.82 * 6.371e6**2 / radius), 0))
    path = ball.predict(3000)
    world._advance(3000, None)
    assert (path[-1] == ball.position).all()
    # The Sun's whole pull would have moved it by kilometres.
    assert np.linalg.norm(path, axis=1) == pytest.approx(radius, abs=10)


def test_a_shift_of_origin_moves_nothing_against_the_ground():
    home = gv.Planet(20, g=10, spin=5)
    world = gv.World([home])
    world.add_ball((0, 0, 25), (3, 0, 0))
    world.add_walker((20, 0, 0)).move(forward=1)
    world.advance(0.5)
    twin, offset, velocity = world.copy(), Vec(500, 0, 0), Vec(0, 70, 0)
    world._engine.shift(offset, velocity)
    home.position, home.velocity = -offset, -velocity
    for each in (world, twin):
        each.advance(3)
    for moved, kept in zip(
        (*world.balls, *world.walkers), (*twin.balls, *twin.walkers), strict=True
    ):
        assert moved.position - home.position == pytest.approx(kept.position, abs=1e-4)
