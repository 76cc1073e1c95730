import math

import pytest
from numpy.testing import assert_allclose

import gravitate as gv


def test_two_point_masses_fall_together_in_a_quarter_of_pi():
    system = gv.System(G=1)
    first, second = system.add_body(mass=1), system.add_body(mass=1, position=(1, 0, 0))
    (event,) = system.advance(10)
    assert (event.kind, event.subject, event.other) == ("merge", second, first)
    assert event.time == pytest.approx(math.pi / 4, abs=1e-13)
    assert_allclose(system.positions(), [(0.5, 0, 0)] * 2, atol=1e-9)
    assert system.time == 10


def test_two_bodies_at_one_place_are_refused():
    system = gv.System(G=1)
    system.add_body("A", mass=1, position=(1, 2, 3))
    other = system.add_body("B", mass=1)
    before = system.checksum()
    with pytest.raises(ValueError, match="same place as <Body 'A'>"):
        system.add_body(mass=1, position=(1, 2, 3))
    with pytest.raises(ValueError, match="same place"):
        other.position = (1, 2, 3)
    assert system.checksum() == before


def test_the_heavier_survives_and_the_others_row_follows_it():
    system = gv.System(G=1e-30)
    small = system.add_body("Small", mass=1, radius=1, position=(10, 0), velocity=(-4, 0))
    large = system.add_body("Large", mass=3, radius=2)
    (event,) = system.advance(5, stop_on="merge")
    assert system.time == event.time == pytest.approx(7 / 4)
    assert event.speed == pytest.approx(4)
    assert_allclose(event.position, (2, 0, 0))
    assert (small.alive, small.merged_into, large.merged_into) == (False, large, None)
    assert (large.mass, large.radius) == (4, pytest.approx(9 ** (1 / 3)))
    system.advance(1)
    assert_allclose(system.positions(), [(-0.25, 0, 0)] * 2)
    with pytest.raises(ValueError, match="has merged"):
        small.velocity = (1, 0, 0)
    system.remove(large)
    assert system.bodies == ()


@pytest.mark.parametrize("distance", [1e3, 1e6, 1e9])
@pytest.mark.parametrize(("miss", "merges"), [(0, 1), (1.999, 1), (2.001, 0)])
def test_no_warp_skips_a_graze(distance, miss, merges):
    system = gv.System()
    system.add_body(mass=0, radius=1)
    system.add_body(mass=0, radius=1, position=(distance, miss), velocity=(-3e4, 0))
    assert len(system.advance(1e12)) == merges


def test_overlapping_bodies_merge_at_once():
    system = gv.System(G=1)
    for x in (-1, 1, 0):
        system.add_body(mass=1, radius=1.5, position=(x, 0))
    assert [event.time for event in system.advance(1)] == [0, 0]
    assert_allclose(system.positions(), 0, atol=1e-15)


def test_a_cold_ring_collapses_to_one_body():
    system = gv.System(G=1)
    for x, y in [(1, 0), (0, 1), (-1, 0), (0, -1)]:
        system.add_body(mass=1, position=(x, y))
    assert len(system.advance(5)) == 3
    assert_allclose(system.momentum(), 0, atol=1e-9)


def test_a_fall_that_soon_ends_may_be_followed_for_any_time():
    system = gv.System(G=1)
    system.add_body(mass=1)
    system.add_body(mass=1, position=(1, 0))
    system.add_ship(position=(0.5, 1))
    assert {event.kind for event in system.advance(1e40)} <= {"merge", "impact"}
    assert system.time == 1e40
