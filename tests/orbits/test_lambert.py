import math
import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gravitate import Orbit, lambert

HALF_TURN = 5.771474235728388  # Half the period of a = 1.5 about GM = 1.


def apart(found, expected):
    return math.dist(found, expected) / math.hypot(*expected)


def test_the_published_transfers_are_found(reference):
    for case in reference["lambert"]["cases"]:
        v1, v2 = lambert(
            *(case[key] for key in ("mu", "r1", "r2", "tof")),
            revolutions=case["revs"],
            prograde=case["prograde"],
            branch="large" if case["name"].endswith("low") else "small",
        )
        digits = 1e-3 if "note" in case else 2e-5  # As many as were printed.
        assert apart(v1, case["v1"]) < digits
        assert case["v2"] is None or apart(v2, case["v2"]) < digits
        reached, _ = Orbit.from_state(case["mu"], case["r1"], v1).state(case["tof"])
        assert apart(reached, case["r2"]) < 1e-12


def test_too_short_a_time_is_refused_with_the_least_that_works(reference):
    case = reference["lambert"]["no_solution"]
    ends = case["mu"], case["r1"], case["r2"]
    with pytest.raises(ValueError, match="too short") as refusal:
        lambert(*ends, case["tof"], revolutions=1)
    least = float(re.search(r"more than ([\d.]+)", str(refusal.value))[1])
    with pytest.raises(ValueError, match="too short"):
        lambert(*ends, least * (1 - 1e-8), revolutions=1)
    small, large = (
        lambert(*ends, least * (1 + 1e-8), revolutions=1, branch=branch)[0]
        for branch in ("small", "large")
    )
    assert 0 < apart(small, large) < 1e-3


def test_half_a_turn_is_the_hohmann_transfer(reference):
    case = reference["hohmann"]
    gm, low, high = case["mu"], case["r1"], case["r2"]
    v1, v2 = lambert(gm, (low, 0), (-high, 0), case["time_h"] * 3600)
    cost = math.dist(v1, (0, math.sqrt(gm / low))) + math.dist(v2, (0, -math.sqrt(gm / high)))
    assert cost == pytest.approx(case["dv_total"], rel=case["rtol"])


@pytest.mark.parametrize(
    ("keywords", "way"),
    [
        ({"normal": (0, 0, 1)}, (0, 1, 0)),
        ({"normal": (0, 0, 1), "prograde": False}, (0, -1, 0)),
        ({"normal": (5, -2, 0)}, (0, 0, 1)),
    ],
)
def test_between_opposite_points_the_normal_chooses_the_plane(keywords, way):
    v1, v2 = lambert(1, (1, 0, 0), (-2, 0, 0), HALF_TURN, **keywords)
    assert v1 == pytest.approx(np.multiply(way, math.sqrt(4 / 3)), abs=1e-14)
    assert v2 == pytest.approx(-v1 / 2, abs=1e-14)


def test_over_the_pole_prograde_is_the_short_way():
    ends = 1, (1, 0, 0), (0, 0, 1)
    assert lambert(*ends, math.pi / 2)[0] == pytest.approx((0, 0, 1))
    assert lambert(*ends, 3 * math.pi / 2, prograde=False)[0] == pytest.approx((0, 0, -1))


def test_points_in_one_direction_are_joined_by_a_fall():
    v1, v2 = lambert(1, (0, 2, 0), (0, 1, 0), math.pi / 2 + 1)
    assert np.hstack([v1, v2]) == pytest.approx((0, 0, 0, 0, -1, 0), abs=1e-14)


@settings(max_examples=300)
@given(
    st.one_of(st.sampled_from([0, 1 - 1e-9, 1, 1 + 1e-9, 1.00001, 100]), st.floats(0, 2)),
    st.floats(0, 180),
    st.floats(-5, 5),
    st.floats(-4, 2.5).map(lambda power: 10**power),
)
def test_any_stretch_of_a_kepler_orbit_is_recovered(e, inclination, start, seconds):
    orbit = Orbit(1, periapsis=1, e=e, inclination=inclination, node=40, time_since_periapsis=start)
    later = orbit.after(seconds)
    turns = int(seconds / orbit.period)
    ends = orbit.position, later.position
    assume(math.hypot(*np.cross(*ends)) > 1e-5 * math.hypot(*ends[0]) * math.hypot(*ends[1]))
    answers = [
        lambert(1, *ends, seconds, revolutions=turns, normal=orbit.normal, branch=branch)
        for branch in ("small", "large")
    ]
    expected = np.hstack([orbit.velocity, later.velocity])
    assert min(apart(np.hstack(answer), expected) for answer in answers) < 1e-9


points = st.tuples(*[st.floats(-3, 3)] * 3).filter(lambda r: math.hypot(*r) > 0.3)


@settings(max_examples=200)
@given(points, points, st.floats(0.5, 40), st.integers(0, 20), st.booleans())
def test_both_branches_arrive_after_the_revolutions_asked(r1, r2, spare, turns, prograde):
    assume(abs(np.cross(r1, r2)[2]) > 1e-3)
    seconds = spare + (turns + 1) * 75 * (turns > 0)
    sizes = []
    for branch in ("small", "large"):
        v1, v2 = lambert(1, r1, r2, seconds, revolutions=turns, prograde=prograde, branch=branch)
        orbit = Orbit.from_state(1, r1, v1)
        assert max(map(math.dist, orbit.state(seconds), (r2, v2))) < 1e-8
        assert int(seconds / orbit.period) == turns
        assert (orbit.inclination < 90) == prograde
        sizes.append(orbit.a)
    assert sizes[0] < sizes[1] if turns else sizes[0] == sizes[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seconds": 0}, "seconds must be more than zero"),
        ({"seconds": -1}, "seconds must be more than zero"),
        ({"seconds": 1e40}, "Check the units"),
        ({"seconds": 1e-40}, "too short"),
        ({"gm": 0}, "gm must be more than zero"),
        ({"r1": (0, 0, 0)}, "r1 must be away from the centre"),
        ({"r2": (math.nan, 0, 0)}, "r2 must be finite"),
        ({"r2": (-2, 0, 0)}, "opposite.*normal="),
        ({"r2": (-2, 0, 0), "normal": (1, 0, 0)}, "opposite.*across"),
        ({"r2": (1, 0, 0)}, "one direction"),
        ({"r2": (2, 0, 0), "revolutions": 1, "seconds": 100}, "one direction"),
        ({"revolutions": -1}, "revolutions must be at least 0"),
        ({"normal": (0, 0, 0)}, "normal must point somewhere"),
        ({"branch": "larger"}, 'Did you mean "large"'),
    ],
)
def test_bad_input_is_refused_with_a_mend(change, words):
    with pytest.raises(ValueError, match=words):
        lambert(**{"gm": 1, "r1": (1, 0, 0), "r2": (0, 2, 0), "seconds": 3} | change)
