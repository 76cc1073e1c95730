import math

import numpy as np
import pygame
import pytest

import gravitate as gv


def test_a_round_orbit_keeps_its_radius_and_period_for_a_hundred_turns():
    gravity = gv.Gravity([gv.Planet(10, g=10)])
    position, velocity, period = np.array([20.0, 0]), np.array([0, 7.071068]), 17.7715
    radii = []
    for step in range(100 * 300):
        gravity.step(position, velocity, period / 300)
        radii.append(math.hypot(*position))
        if step == 299:
            assert position == pytest.approx([20, 0], abs=0.03)
    assert (min(radii), max(radii)) == pytest.approx((20, 20), abs=0.005)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_throw_peaks_at_the_same_height_at_any_frame_rate(fps):
    gravity, position, velocity = gv.Gravity([gv.Uniform(10)]), [0, 0, 0], [0, 0, 5]
    for _ in range(fps // 2):
        gravity.step(position, velocity, 1 / fps)
    assert (position[2], velocity[2]) == pytest.approx((1.25, 0), abs=1e-12)


def test_a_field_that_is_disabled_counts_for_nothing_in_the_next_step():
    gravity = gv.Gravity([gv.Uniform(10), gv.Uniform(15, (0, 0, 1), name="lift")])
    position, velocity = np.zeros(3), np.zeros(3)
    gravity.step(position, velocity, 1)
    gravity["lift"].enabled = False
    gravity.step(position, velocity, 1)
    assert velocity[2] == 5 - 10


def test_euler_changes_the_velocity_and_then_the_position():
    position, velocity = np.zeros(3), np.array([1.0, 0, 0])
    gv.Gravity([gv.Uniform(10)]).step(position, velocity, 0.5, method="euler")
    assert (position.tolist(), velocity.tolist()) == ([0.5, 0, -2.5], [1, 0, -5])


def test_a_thing_at_the_centre_of_a_hollow_stays_until_it_is_nudged():
    gravity = gv.Gravity([gv.Hollow(20, g=5)])
    positions, velocities = np.zeros((2, 3)), np.array([(0, 0, 0), (0.1, 0, 0)])
    for _ in range(600):
        gravity.step(positions, velocities, 0.01)
    assert positions[:, 0] == pytest.approx([0, 0.2 * math.sinh(3)], rel=1e-4)


def test_a_drop_in_a_habitat_lands_behind_the_turn():
    gravity = gv.Gravity([gv.Habitat(224, 500, g=9.82574)])
    position, velocity = np.array([218.0, 0, 0]), np.zeros(3)
    for _ in range(100):
        gravity.step(position, velocity, 1.1279 / 100)
    assert math.hypot(*position) == pytest.approx(224, abs=1e-3)
    assert 224 * math.atan2(position[1], position[0]) == pytest.approx(-0.9526, abs=3e-4)


def test_the_coriolis_pull_is_stepped_to_second_order():
    def error_after_a_minute(steps):
        # Seen from outside it hangs still, so inside it circles backward.
        gravity, rate = gv.Gravity([gv.Habitat(224, g=9.8)]), math.sqrt(9.8 / 224)
        position, velocity = np.array([100.0, 0]), np.array([0, -100 * rate])
        for _ in range(steps):
            gravity.step(position, velocity, 60 / steps)
        return math.dist(position, (100 * math.cos(60 * rate), -100 * math.sin(60 * rate)))

    fine = error_after_a_minute(3600)
    assert fine < 0.01
    assert error_after_a_minute(1800) / fine == pytest.approx(4, rel=0.05)


def test_a_games_own_objects_are_changed_in_place():
    gravity = gv.Gravity([gv.Uniform(10, (0, 1))], units_per_meter=2)
    hero, table = pygame.Vector2(1, 0), np.zeros((2, 5), np.float32)
    gravity.step(hero, pygame.Vector2(), 1)
    others = [hero, (0, 0)]
    gravity.step(others, table[:, 1:4:2], 1)
    assert (hero, others[1]) == (pygame.Vector2(1, 20), (0, 10))
    assert table.tolist() == [[0, 0, 0, 20, 0]] * 2


@pytest.mark.parametrize(
    ("velocities", "dt", "message"),
    [
        (np.zeros((9, 3)), -1, "dt must be zero or more"),
        (np.zeros((9, 3)), 1e50, "would throw something"),
        (np.zeros((9, 2)), 1, "shape of positions"),
        (np.zeros((9, 3), int), 1, "cannot be an array of int64"),
        (np.zeros((9, 3), np.float16), 1e4, "overflow its float16"),
        (np.broadcast_to(0.0, (9, 3)), 1, "read-only"),
        (((0, 0, 0),) * 9, 1, "cannot be a tuple"),
        (np.array([(0, 0, 0)] * 8 + [(0, math.nan, 0)]), 1, r"velocities\[8, 1\] must be finite"),
        (None, 1, "the same array"),
    ],
)
def test_a_refused_step_moves_nothing(velocities, dt, message):
    positions = np.ones((9, 3))
    with pytest.raises((ValueError, TypeError), match=message):
        gv.Gravity([gv.Uniform()]).step(
            positions, positions if velocities is None else velocities, dt
        )
    assert (positions == 1).all()


@pytest.mark.parametrize("method", ["verlet", "euler"])
def test_one_object_and_many_are_stepped_with_the_same_bits(method):
    gravity = gv.Gravity([gv.Habitat(9), gv.Planet(1, velocity=(1, 2, 3))])
    together = np.random.default_rng(0).normal(0, 3, (2, 7, 3))
    apart = together.copy()
    gravity.step(*together, 0.1, method)
    for position, velocity in zip(*apart, strict=True):
        gravity.step(position, velocity, 0.1, method)
    assert (apart == together).all()


@pytest.mark.parametrize("method", ["verlet", "euler"])
def test_what_hangs_still_outside_a_habitat_keeps_its_distance_from_the_axis(method):
    gravity, rate = gv.Gravity([gv.Habitat(20, g=10)]), math.sqrt(10 / 20)
    behind = rate / 120 if method == "euler" else 0  # Its velocity is that of half a step ago.
    position, velocity = [10.0, 0.0], [10 * rate * math.sin(behind), -10 * rate * math.cos(behind)]
    for _ in range(3600):
        gravity.step(position, velocity, 1 / 60, method)
    assert math.hypot(*position) == pytest.approx(10, rel=0.001)
