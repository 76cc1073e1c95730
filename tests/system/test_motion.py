import math

import numpy as np
import pytest
import rebound
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import norm
from numpy.testing import assert_allclose

import gravitate as gv


def ias15_positions(system, seconds):
    peer = rebound.Simulation()
    for body in system.bodies:
        state = zip(
            ["x", "y", "z", "vx", "vy", "vz"], [*body.position, *body.velocity], strict=True
        )
        peer.add(m=body.gm, **dict(state))
    peer.integrate(seconds)
    return np.array([particle.xyz for particle in peer.particles])


def cloud(seed, count, radius=0.0):
    rng = np.random.default_rng(seed)
    system = gv.System(G=1)
    for _ in range(count):
        position, velocity = rng.normal(0, 1, 3), rng.normal(0, 0.5, 3)
        mass = 10 ** rng.uniform(-4, 0)
        system.add_body(mass=mass, radius=radius, position=position, velocity=velocity)
    return system


def test_the_figure_eight_closes_after_its_period(reference):
    eight = reference["figure_eight"]
    system = gv.System(G=1, dimensions=2)
    for x, y, vx, vy in zip(eight["x"], eight["y"], eight["vx"], eight["vy"], strict=True):
        system.add_body(mass=1, position=(x, y), velocity=(vx, vy))
    start = system.positions()
    system.advance(eight["period"])
    assert_allclose(system.positions(), start, atol=1e-7)


def test_the_pythagorean_problem_ends_with_a_binary_and_an_escape(reference, pythagorean):
    known = reference["pythagorean"]["computed_here"]
    pythagorean.advance_to(10)
    assert_allclose(pythagorean.positions()[:, :2], known["positions_at_t"]["10"], atol=1e-12)
    assert pythagorean.advance_to(70) == []
    x, y, _ = pythagorean["3"].position
    assert math.degrees(math.atan2(y, x)) == pytest.approx(known["m3_direction_deg_t70"], abs=0.5)
    assert pythagorean["4"].orbit("5").a == pytest.approx(known["binary_a_t70"], rel=0.05)
    assert pythagorean.energy() == pytest.approx(reference["pythagorean"]["energy"], rel=1e-10)


def test_two_bodies_follow_keplers_answers(reference):
    for case in reference["kepler"]:
        system = gv.System()
        system.add_body(gm=case["mu"])
        probe = system.add_body(mass=0, position=case["r0"], velocity=case["v0"])
        system.advance(case["t"])
        assert_allclose(probe.position, case["computed_here"]["r"], rtol=1e-11)
        assert_allclose(probe.velocity, case["computed_here"]["v"], rtol=1e-11)


def test_the_outer_planets_have_the_published_energy(reference):
    game = reference["benchmarks_game"]
    masses = np.array([body["m_solar"] for body in game["bodies"]]) * 4 * math.pi**2
    velocities = np.array([body["v_au_per_day"] for body in game["bodies"]]) * 365.24
    velocities[0] = -masses @ velocities / masses[0]
    system = gv.System(G=1)
    for body, mass, velocity in zip(game["bodies"], masses, velocities, strict=True):
        system.add_body(mass=mass, position=body["r"], velocity=velocity)
    system.advance(1000)
    assert system.energy() == pytest.approx(game["computed_here"]["energy_initial"], rel=1e-14)


@pytest.mark.parametrize("count", [2, 3, 5, 9, 30])
def test_a_random_cloud_moves_as_ias15_has_it(count):
    system = cloud(count, count)
    expected = ias15_positions(system, 1.0)
    system.advance(1.0)
    assert_allclose(system.positions(), expected, atol=1e-11)


@given(st.integers(0, 10**6), st.integers(2, 8))
def test_momentum_and_energy_are_kept(seed, count):
    system = cloud(seed, count)
    momentum, turning, energy = system.momentum(), system.angular_momentum(), system.energy()
    assert system.advance(3.0) == []
    assert_allclose(system.momentum(), momentum, atol=1e-13)
    assert_allclose(system.angular_momentum(), turning, atol=1e-13)
    assert system.energy() == pytest.approx(energy, abs=1e-11)


@given(st.integers(0, 10**6), st.integers(2, 12))
def test_merges_keep_mass_momentum_and_volume(seed, count):
    system = cloud(seed, count, radius=0.4)
    momentum, mass = system.momentum(), sum(body.mass for body in system.bodies)
    centre = system.barycenter()
    events = system.advance(3.0)
    assert len(events) == sum(not body.alive for body in system.bodies)
    assert sum(body.mass for body in system.bodies) == pytest.approx(mass, rel=1e-14)
    assert sum(body.radius**3 for body in system.bodies) == pytest.approx(count * 0.4**3)
    assert_allclose(system.momentum(), momentum, atol=1e-13)
    assert_allclose(system.barycenter(), centre + 3.0 * momentum / mass, atol=1e-12)


@pytest.mark.parametrize("e", [0, 0.5, 0.99])
def test_energy_holds_over_a_thousand_orbits(e):
    system = gv.System(G=1)
    star = system.add_body(mass=1)
    system.add_body(mass=1e-3, orbit=gv.Orbit(star, period=1, e=e, mean_anomaly=180))
    energy = system.energy()
    system.advance(1000)
    assert system.energy() == pytest.approx(energy, rel=3e-12)


def test_a_light_fast_flyby_is_deflected_by_rutherfords_angle():
    gm, miss, speed = 1e-9, 1e-3, 10.0
    system = gv.System(G=1)
    system.add_body(gm=gm)
    probe = system.add_body(mass=0, position=(-1e4, miss, 0), velocity=(speed, 0, 0))
    system.advance(2e3)
    assert probe.velocity.y == pytest.approx(-2 * gm / (miss * speed), rel=1e-6)


def test_a_small_binary_far_from_the_origin_keeps_its_precision():
    system = gv.System()
    large = system.add_body(mass=1e13, position=(30 * gv.AU, 0, 0), velocity=(0, 5400, 0))
    small = system.add_body(mass=1e12, orbit=gv.Orbit(large, a=1000, e=0.2))
    start, period = small.position_from(large), small.orbit().period
    system.advance(100 * period)
    assert norm(small.position_from(large) - start) < 1e-7
    assert (system.positions(origin=large)[1] == small.position_from(large)).all()


@pytest.mark.parametrize("length", [1e-30, 1.0, 1e18])
@pytest.mark.parametrize("period", [1e-2, 1e20])
def test_an_orbit_closes_at_any_scale(length, period):
    system = gv.System(G=1)
    gm = 4 * math.pi**2 * length**3 / period**2
    system.add_body(gm=gm)
    speed = math.tau * length / period
    planet = system.add_body(mass=0, position=(length, 0), velocity=(0, speed))
    system.advance(3 * period)
    assert_allclose(planet.position / length, (1, 0, 0), atol=1e-13)


def test_a_lone_body_coasts_for_any_time():
    system = gv.System()
    assert system.advance(1.0) == []
    body = system.add_body(mass=1, velocity=(2, 0, 0))
    system.advance(1e50)
    assert body.position.x == 2e50


def test_the_solar_system_stays_within_25_cm_of_ias15_for_ten_years():
    solar = gv.solar_system()
    expected = ias15_positions(solar, 10 * gv.YEAR)
    solar.advance(10 * gv.YEAR)
    assert norm(solar.positions() - expected, axis=1).max() < 0.25


@pytest.mark.parametrize("e", [0, 0.5])
def test_energy_drifts_by_under_a_third_of_a_rounding_an_orbit(e):
    system = gv.System(G=1)
    orbit = gv.Orbit(system.add_body(mass=1), a=1, e=e, inclination=20)
    period, energy = system.add_body(mass=1e-3, orbit=orbit).orbit().period, system.energy()
    system.advance(20_000 * period)
    assert abs(system.energy() / energy - 1) / 20_000 < 2.0**-53 / 3
