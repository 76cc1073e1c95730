import math

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gravitate import Orbit
from gravitate.orbits.kepler import propagate

vectors = st.tuples(*[st.floats(-2, 2)] * 3)


def test_propagation_agrees_with_the_textbooks(reference):
    for case in reference["kepler"]:
        position, velocity = Orbit.from_state(case["mu"], case["r0"], case["v0"]).state(case["t"])
        published = case.get("r_norm") or np.linalg.norm(case["r"])
        assert np.linalg.norm(position) == pytest.approx(published, rel=case["rtol"])
        assert position == pytest.approx(case["computed_here"]["r"], rel=1e-11)
        assert velocity == pytest.approx(case["computed_here"]["v"], rel=1e-11)


@pytest.mark.parametrize("e", [1 - 1e-9, 1, 1 + 1e-9])
def test_orbits_next_to_a_parabola_reach_its_latus_rectum(e):
    time = 4 * math.sqrt(2) / 3
    for orbit in Orbit(1, periapsis=1, e=e), Orbit.from_state(1, (1, 0), (0, math.sqrt(1 + e))):
        assert orbit.state(time)[0] == pytest.approx((0, 2, 0), abs=1e-8)


@pytest.mark.parametrize("e", [0, 0.05, 0.5, 0.99, 1 - 1e-12, 1 + 1e-12, 1.01, 5, 1e6])
@pytest.mark.parametrize("anomaly", [1e-9, 1e-4, 0.3, -2, 3.14, 40])
def test_keplers_equation_is_solved_to_rounding(e, anomaly):
    with mpmath.workdps(60):
        exact, angle = mpmath.mpf(e), mpmath.mpf(anomaly if e > 1 else min(anomaly, 3.1415))
        sin, cos = (mpmath.sin, mpmath.cos) if e < 1 else (mpmath.sinh, mpmath.cosh)
        a = 1 / (1 - exact)
        time = a * mpmath.sqrt(abs(a)) * (angle - exact * sin(angle))
        x, y = a * (cos(angle) - exact), abs(a) * mpmath.sqrt(abs(1 - exact**2)) * sin(angle)
    position, _ = Orbit(1, periapsis=1, e=e).state(float(time))
    assert math.dist(position, (x, y, 0)) < 2e-14 * math.hypot(x, y)


def test_a_fall_from_rest_follows_the_cycloid_and_comes_back():
    orbit = Orbit.from_state(1, (0, 0, 2), (0, 0, 0))
    assert orbit.time_to_periapsis == pytest.approx(math.pi)
    assert np.hstack(orbit.state(math.pi / 2 + 1)) == pytest.approx((0, 0, 1, 0, 0, -1))
    assert np.hstack(orbit.state(3 * math.pi / 2 - 1)) == pytest.approx((0, 0, 1, 0, 0, 1))


def test_a_million_turns_come_back_to_the_start():
    orbit = Orbit(1, a=1, e=0.7, true_anomaly=100)
    assert orbit.state(-1e6 * math.tau)[0] == pytest.approx(orbit.position, abs=1e-8)


@given(vectors.filter(lambda r: math.hypot(*r) > 0.1), vectors, st.floats(0.01, 50))
def test_the_kernel_has_the_bits_of_the_class_and_keeps_energy_and_momentum(r, v, time):
    position, velocity = Orbit.from_state(1, r, v).state(time)
    assert propagate(1.0, r, v, time) == (tuple(position), tuple(velocity))
    energy = velocity @ velocity / 2 - 1 / math.hypot(*position)
    assert energy == pytest.approx(np.dot(v, v) / 2 - 1 / math.hypot(*r), abs=1e-10)
    assert np.cross(position, velocity) == pytest.approx(np.cross(r, v), abs=1e-11)
