import csv
import math
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gravitate as gv
from gravitate import Orbit

HOME = SimpleNamespace(gm=8820.0, radius=30.0)
ANGLES = ("inclination", "node", "argument")


def apart(found, expected):
    return np.linalg.norm(np.subtract(found, expected)) / np.linalg.norm(expected)


def turned(degrees):
    return abs(math.remainder(degrees, 360))


def rebuilt(orbit, *names):
    return Orbit(orbit.gm, **{name: getattr(orbit, name) for name in (*names, *ANGLES)})


@pytest.mark.parametrize(("speed", "inclination", "anomaly"), [(-1, 0, 90), (1, 180, 270)])
def test_a_circle_in_the_plane_has_plain_angles(speed, inclination, anomaly):
    orbit = Orbit.from_state(1, (0, 1, 0), (speed, 0, 0))
    assert (orbit.a, orbit.e, orbit.inclination) == (1, 0, inclination)
    assert (orbit.node, orbit.argument) == (0, 0)
    assert (orbit.true_anomaly, orbit.mean_anomaly) == pytest.approx((anomaly, anomaly))
    again = rebuilt(orbit, "a", "e", "mean_anomaly")
    assert apart(again.state(), [(0, 1, 0), (speed, 0, 0)]) < 1e-15


def test_elements_agree_with_the_textbooks(reference):
    for case in reference["state_elements"]:
        shape = {"periapsis": case["p"] / (1 + case["e"]), "e": case["e"]}
        keys = {"inclination": "i", "node": "raan", "argument": "argp", "true_anomaly": "nu"}
        expected = shape | {name: case[f"{key}_deg"] for name, key in keys.items()}
        if "2-6" in case["source"]:
            position, velocity = Orbit(case["mu"], **expected).state()
            assert position == pytest.approx(case["r"], rel=case["rtol"])
            assert velocity == pytest.approx(case["v"], rel=case["rtol"])
        else:
            orbit = Orbit.from_state(case["mu"], case["r"], case["v"])
            found = {name: getattr(orbit, name) for name in expected}
            assert found == pytest.approx(expected, rel=case["rtol"])


def test_small_bodies_agree_with_horizons_both_ways(shared_data):
    gm = 2.9591220828411951e-4  # The Sun's in DE440, in au³ a day².
    with (shared_data / "tables" / "small_bodies.csv").open(encoding="utf-8") as file:
        rows = [
            {key: float(text) for key, text in row.items() if key != "targetname"}
            for row in csv.DictReader(file)
        ]
    assert len(rows) == 28
    for row in rows:
        state = [[row[prefix + axis] for axis in "xyz"] for prefix in ("", "v")]
        orbit = Orbit.from_state(gm, *state)
        assert (orbit.a, orbit.periapsis, orbit.e) == pytest.approx(
            (row["a"], row["q"], row["e"]), 1e-9
        )
        angles = {"inclination": row["incl"], "node": row["Omega"], "argument": row["w"]}
        for name, value in (angles | {"mean_anomaly": row["M"], "true_anomaly": row["nu"]}).items():
            assert getattr(orbit, name) == pytest.approx(value, abs=1e-7)
        since = row["mjd_tdb"] - row["tp_mjd"]
        assert orbit.time_since_periapsis == pytest.approx(since, abs=1e-5)
        if orbit.bound:
            assert (orbit.period, orbit.apoapsis) == pytest.approx((row["P"], row["Q"]), 1e-9)
        for place in ({"mean_anomaly": row["M"]}, {"time_since_periapsis": since}):
            made = Orbit(gm, a=row["a"], e=row["e"], **angles, **place)
            assert max(map(apart, made.state(), state)) < 1e-9


@pytest.mark.parametrize(
    "size",
    [
        {"a": 100, "e": 0.5},
        {"periapsis": 50, "e": 0.5},
        {"altitude": 20, "e": 0.5},
        {"apoapsis": 150, "e": 0.5},
        {"period": math.tau * math.sqrt(1e6 / 8820), "e": 0.5},
        {"periapsis": 50, "apoapsis": 150},
        {"altitude": 20, "apoapsis": 150},
        {"a": 100, "periapsis": 50},
        {"a": 100, "apoapsis": 150},
        {"period": math.tau * math.sqrt(1e6 / 8820), "altitude": 20},
    ],
)
def test_any_two_sizes_give_the_same_ellipse(size):
    orbit = Orbit(HOME, **size)
    found = (orbit.a, orbit.e, orbit.periapsis, orbit.apoapsis, orbit.altitude, orbit.energy)
    assert found == pytest.approx((100, 0.5, 50, 150, 20, -44.1))
    assert orbit.position == pytest.approx((50, 0, 0))
    assert orbit.velocity == pytest.approx((0, math.sqrt(8820 * (2 / 50 - 1 / 100)), 0))
    assert orbit.around is HOME


def test_the_times_to_each_apsis_count_forward():
    orbit = Orbit(1, period=360, e=0.3, mean_anomaly=100)
    assert (orbit.time_to_periapsis, orbit.time_to_apoapsis) == pytest.approx((260, 80))
    later = orbit.after(200)
    assert (later.time_to_periapsis, later.time_to_apoapsis) == pytest.approx((60, 240))
    assert (later.mean_anomaly, later.time_since_periapsis) == pytest.approx((300, -60))


def test_an_escape_has_no_period_and_leaves_its_periapsis_behind():
    orbit = Orbit(1, periapsis=1, e=2, time_since_periapsis=5)
    assert (orbit.a, orbit.bound) == (-1, False)
    assert orbit.period == orbit.apoapsis == orbit.time_to_apoapsis == math.inf
    assert orbit.time_to_periapsis == pytest.approx(-5)


def test_a_parabolas_mean_anomaly_is_barkers():
    orbit = Orbit(3, periapsis=2, e=1, mean_anomaly=math.degrees(1 + 1 / 3))
    assert (orbit.true_anomaly, orbit.a) == pytest.approx((90, math.inf))


@pytest.mark.parametrize(
    "keywords",
    [{"a": 100}, {"period": 70}, {"period": 70, "altitude": 20}, {"periapsis": 50, "e": 1.5}],
)
@pytest.mark.parametrize("place", ["mean_anomaly", "true_anomaly", "time_since_periapsis"])
def test_what_was_given_stays_true_for_a_heavy_orbiter(keywords, place):
    keywords = {"e": 0.2, **keywords} if len(keywords) == 1 else keywords
    state = Orbit(HOME, **keywords, **{place: 20})._relative_state(HOME.gm + 5000)
    found = Orbit.from_state(HOME, *state, orbiter_gm=5000)
    for name, value in (keywords | {place: 20}).items():
        assert getattr(found, name) == pytest.approx(value, rel=1e-12)


eccentricities = st.one_of(
    st.sampled_from([0, 1e-15, 1e-9, 1 - 1e-9, 1 - 1e-15, 1, 1 + 1e-15, 1 + 1e-9, 1000]),
    st.floats(0, 3),
)
angles = st.one_of(st.sampled_from([0, 1e-12, 90, 180, 270]), st.floats(-360, 360))
scales = st.integers(-20, 20).map(lambda power: 10.0**power)


@settings(max_examples=300)
@given(scales, scales, eccentricities, angles, angles, angles, st.floats(-30, 30))
def test_a_state_survives_the_trip_through_its_elements(gm, size, e, tilt, node, argument, time):
    first = Orbit(
        gm,
        periapsis=size,
        e=e,
        inclination=tilt,
        node=node,
        argument=argument,
        time_since_periapsis=time * math.sqrt(size**3 / gm),
    )
    found = Orbit.from_state(gm, *first.state())
    assert (found.periapsis / size, found.e) == pytest.approx((1, e), rel=1e-11, abs=1e-13)
    for place in ("true_anomaly", "time_since_periapsis"):
        again = rebuilt(found, "periapsis", "e", place)
        assert max(map(apart, again.state(), first.state())) < 1e-11


@given(st.floats(0.01, 0.98), st.floats(1, 179), angles, angles, angles)
def test_elements_survive_the_trip_through_a_state(e, inclination, node, argument, mean_anomaly):
    given = {"inclination": inclination, "node": node, "argument": argument}
    given["mean_anomaly"] = mean_anomaly
    found = Orbit.from_state(7, *Orbit(7, a=3, e=e, **given).state())
    for name, value in given.items():
        assert 0 <= getattr(found, name) < 360
        assert turned(getattr(found, name) - value) < 1e-10


@pytest.mark.parametrize("direction", [(1, 0, 0), (0, 0, -1), (0.6, 0, 0.8), (2 / 7, 3 / 7, 6 / 7)])
@pytest.mark.parametrize("speed", [0, 0.5, -0.5, 3, -3])
def test_a_straight_line_survives_the_trip_through_its_elements(direction, speed):
    state = np.array([direction, np.multiply(direction, speed)])
    orbit = Orbit.from_state(1, *state)
    assert (orbit.e, orbit.periapsis) == (1, 0)
    assert apart(rebuilt(orbit, "a", "e", "mean_anomaly").state(), state) < 1e-14


@pytest.mark.parametrize("e", [0.9, 1 - 1e-12, 1, 1 + 1e-12, 3])
def test_drawn_points_lie_on_the_conic_and_end_where_asked(e):
    orbit = Orbit(1, periapsis=2, e=e, inclination=30, node=50, argument=70)
    points = orbit.points(51, within=20)
    distances = np.linalg.norm(points, axis=1)
    assert distances[[0, 25, -1]] == pytest.approx((20, 2, 20))
    assert distances + e * points @ orbit.position / 2 == pytest.approx([2 * (1 + e)] * 51)
    assert np.cross(points[25], points[26]) @ orbit.normal > 0
    with pytest.raises(ValueError, match="within must reach periapsis"):
        orbit.points(within=1)


def test_a_bound_orbit_is_drawn_closed_and_an_escape_to_ten_times_its_distance():
    square = [(-1, 0, 0), (0, -1, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0)]
    assert Orbit(1, a=1).points(5) == pytest.approx(np.array(square))
    assert np.linalg.norm(Orbit(1, periapsis=2, e=2).points()[-1]) == pytest.approx(20)


extremes = st.sampled_from([0, 1e-300, 1e-60, 1e-30, 1e-8, 1, 1e8, 1e30, 1e60])
signed = st.one_of(extremes, extremes.map(lambda value: -value))
NUMBERS = [name for name, kind in vars(Orbit).items() if isinstance(kind, property)]


@settings(max_examples=400)
@given(extremes, st.tuples(signed, signed, signed), st.tuples(signed, signed, signed), signed)
def test_an_extreme_state_gives_numbers_or_a_refusal(gm, position, velocity, time):
    try:
        orbit = Orbit.from_state(gm, position, velocity).after(time)
    except ValueError:
        return
    assert not np.isnan(np.hstack([getattr(orbit, name) for name in NUMBERS])).any()


@settings(max_examples=400)
@given(
    extremes,
    st.dictionaries(st.sampled_from(["a", "e", "periapsis", "period"]), signed, max_size=2),
    st.sampled_from(["mean_anomaly", "true_anomaly", "time_since_periapsis"]),
    signed,
)
def test_extreme_elements_give_numbers_or_a_refusal(gm, size, place, value):
    try:
        orbit = Orbit(gm, **size, **{place: value})
    except (ValueError, TypeError):
        return
    assert not np.isnan(np.hstack([getattr(orbit, name) for name in NUMBERS])).any()


@pytest.mark.parametrize(
    ("around", "keywords", "error", "words"),
    [
        (HOME, {"e": 0.1}, TypeError, "needs a size"),
        (HOME, {"a": 1, "period": 2}, TypeError, "a=1.0 and period=2.0"),
        (HOME, {"a": 2, "e": 0.5, "periapsis": 1}, TypeError, "Leave one out"),
        (HOME, {"a": 1, "mean_anomaly": 1, "true_anomaly": 1}, TypeError, "only one"),
        (HOME, {"a": 1, "e": 2}, ValueError, "negative above"),
        (HOME, {"a": -1}, ValueError, "a is positive"),
        (HOME, {"a": 0}, ValueError, "cannot be zero"),
        (HOME, {"a": 1, "e": 1}, ValueError, "For a parabola"),
        (HOME, {"a": 1, "e": -0.1}, ValueError, "e must be zero or more"),
        (HOME, {"a": math.nan}, ValueError, "a must be finite"),
        (HOME, {"a": "1 AU"}, TypeError, "a must be a number"),
        (HOME, {"period": 1, "e": 2}, ValueError, "never comes back"),
        (HOME, {"altitude": 10, "apoapsis": 20}, ValueError, "from the centre"),
        (HOME, {"altitude": -1}, ValueError, "altitude must be zero or more"),
        (HOME, {"periapsis": 1, "e": 2, "true_anomaly": 121}, ValueError, "within ±120"),
        (1, {"altitude": 1}, TypeError, "needs a body"),
        (0, {"a": 1}, ValueError, "around must be more than zero"),
        ("Sun", {"a": 1}, TypeError, "around must be a body"),
    ],
)
def test_bad_elements_are_refused_with_a_mend(around, keywords, error, words):
    with pytest.raises(error, match=words):
        Orbit(around, **keywords)


def test_an_orbit_is_a_value_that_prints_pickles_and_refuses_edits():
    orbit = Orbit(2, a=3, e=0.25, inclination=10, node=20, argument=30, mean_anomaly=40)
    text = "Orbit(2, a=3, e=0.25, inclination=10, node=20, argument=30, mean_anomaly=40)"
    assert repr(orbit) == repr(pickle.loads(pickle.dumps(orbit))) == text
    with pytest.raises(AttributeError):
        orbit.a = 5


def test_an_orbit_in_a_2d_system_has_the_vectors_of_that_system():
    system = gv.System(G=1, dimensions=2)
    star = system.add_body(mass=1)
    planet = system.add_body(mass=0, orbit=gv.Orbit(star, a=2, e=0.5, mean_anomaly=30))
    orbit = planet.orbit()
    assert orbit.points(9).shape == (9, 2)
    assert (orbit.position == planet.position).all()
    system.advance(1)
    assert orbit.state(1)[1] == pytest.approx(planet.velocity)
    assert gv.Orbit(star, a=2, inclination=10).points(9).shape == (9, 3)
