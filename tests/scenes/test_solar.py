import datetime as dt
import math
import runpy
from pathlib import Path

import numpy as np
import pytest
import rebound
from scipy.spatial.transform import Rotation

import gravitate as gv

J2000 = 2451545.0
NAMES = [
    "Sun",
    "Mercury",
    "Venus",
    "Earth",
    "Mars",
    "Jupiter",
    "Saturn",
    "Uranus",
    "Neptune",
    "Moon",
]
TO_EQUATOR = Rotation.from_euler("x", 84381.448 / 3600, degrees=True)

de421 = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "make_solar_table.py"))["bodies"]


def de421_positions(julian_date):
    return np.array([state[0] for _, state in de421(julian_date).values()])


def gaps(found, expected):
    return np.linalg.norm(found - expected, axis=1)


def overhead(body, target):
    """The latitude and east longitude on one body that have another at their zenith."""
    x, y, z = (
        Rotation.from_quat(np.array(body.rotation)).inv().apply(target.position - body.position)
    )
    return math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))


def test_the_table_is_de421_at_j2000():
    solar = gv.solar_system()
    assert [body.name for body in solar.bodies] == NAMES
    for name, (gm, state) in de421(J2000).items():
        body = solar[name]
        assert body.gm == pytest.approx(gm, rel=1e-15)
        assert np.array([body.position, body.velocity]) == pytest.approx(state, rel=1e-13)


def test_the_frame_is_that_of_horizons(shared_data):
    text = (shared_data / "horizons" / "earth_ssb_aud_csv_2018.txt").read_text(encoding="utf-8")
    date, _, *state = text.split("$$SOE")[1].split(",")[:8]
    earth = gv.solar_system(float(date))["Earth"]
    assert math.dist(earth.position, np.array(state[:3], float) * gv.AU) < 2000e3
    assert math.dist(earth.velocity, np.array(state[3:], float) * gv.AU / gv.DAY) < 0.5


@pytest.mark.parametrize("years", [10, -10])
def test_ten_years_away_it_agrees_with_ias15_and_de421(years):
    start = gv.solar_system()
    peer = rebound.Simulation()
    for body in start.bodies:
        state = zip(
            ("x", "y", "z", "vx", "vy", "vz"), (*body.position, *body.velocity), strict=True
        )
        peer.add(m=body.gm, **dict(state))
    peer.integrate(years * gv.YEAR)
    date = J2000 + years * 365.25
    found = gv.solar_system(date)
    assert found.time == 0
    assert gaps(found.positions(), [particle.xyz for particle in peer.particles]).max() < 0.25
    assert gaps(found.velocities(), [particle.vxyz for particle in peer.particles]).max() < 1e-6
    assert gaps(found.positions(), de421_positions(date)).max() < 2000e3


def test_a_date_is_where_advancing_leads():
    solar = gv.solar_system()
    assert solar.advance(10 * gv.YEAR) == []
    assert gaps(solar.positions(), gv.solar_system(J2000 + 3652.5).positions()).max() < 0.25


@pytest.mark.parametrize("years", [-99, 150])
def test_the_gap_to_de421_grows_no_faster_than_stated(years):
    date = J2000 + years * 365.25
    assert gaps(gv.solar_system(date).positions(), de421_positions(date)).max() < 200e3 * abs(years)


@pytest.mark.parametrize(
    "date",
    ["2000-02-01", " 2000-02-01 00:00:00", dt.date(2000, 2, 1), dt.datetime(2000, 2, 1)],
)
def test_every_spelling_of_a_date_gives_the_same_bits(date):
    assert gv.solar_system(date).checksum() == gv.solar_system(2451575.5).checksum()


@pytest.mark.parametrize(
    ("civil", "tdb"),
    [
        ("2000-01-01T11:58:55.816Z", "2000-01-01T12:00"),
        ("1998-12-31T23:59:59Z", "1999-01-01T00:01:02.184"),
        ("1999-01-01T00:00Z", "1999-01-01T00:01:04.184"),
        ("2017-01-01T02:00+02:00", "2017-01-01T00:01:09.184"),
    ],
)
def test_a_time_zone_means_civil_time_with_its_leap_seconds(civil, tdb):
    assert gaps(gv.solar_system(civil).positions(), gv.solar_system(tdb).positions()).max() < 0.1


def test_masses_radii_and_spins_are_the_published_ones(reference):
    for body in gv.solar_system().bodies:
        known = reference["solar_system"]["bodies"][body.name]
        gm = known["gm"] if body.name == "Earth" else known.get("gm_system", known["gm"])
        assert body.gm == pytest.approx(gm * 1e9, rel=2e-5)  # These are DE440's.
        assert body.radius == pytest.approx(known["radii"][0] * 1e3, rel=1e-12)
        north = Rotation.from_quat(np.array(body.rotation)).apply((0, 0, 1))
        assert body.spin * gv.DAY == pytest.approx(north * known["spin_deg_per_day"], rel=1e-12)


@pytest.mark.parametrize(
    ("name", "tilt"),
    [
        *{"Mercury": 0.03, "Venus": 177.36, "Earth": 23.44, "Mars": 25.19}.items(),
        *{"Jupiter": 3.13, "Saturn": 26.73, "Uranus": 97.77, "Neptune": 28.32}.items(),
    ],
)
def test_each_planet_leans_as_nasas_fact_sheets_say(name, tilt):
    solar = gv.solar_system()
    spin, normal = solar[name].spin, solar[name].orbit(around=solar["Sun"]).normal
    found = math.degrees(math.acos(spin @ normal / np.linalg.norm(spin)))
    # Neptune's figure is for the centre of the half-degree circle that its pole goes round.
    assert found == pytest.approx(tilt, abs=0.05 if name != "Neptune" else 0.5)


@pytest.mark.parametrize("day", ["1975-03-01", "2000-01-01", "2024-06-01"])
def test_greenwich_turns_with_the_earth_rotation_angle(day):
    solar = gv.solar_system(f"{day}T00:00Z")
    solar.advance(100.3 * gv.DAY)
    days = (dt.date.fromisoformat(day) - dt.date(2000, 1, 1)).days - 0.5 + 100.3
    expected = 360 * (0.7790572732640 + 1.00273781191135448 * days)  # The IAU's, of 2000.
    x, y, _ = (TO_EQUATOR * Rotation.from_quat(np.array(solar["Earth"].rotation))).apply((1, 0, 0))
    assert abs(math.remainder(math.degrees(math.atan2(y, x)) - expected, 360)) < 0.1


def test_at_noon_on_the_june_solstice_the_sun_stands_over_the_tropic_near_greenwich():
    solar = gv.solar_system("2024-06-20T12:00Z")
    assert overhead(solar["Earth"], solar["Sun"]) == pytest.approx((23.44, 0), abs=0.6)


def test_the_moon_keeps_its_face_to_the_earth():
    solar = gv.solar_system("1990-01-01")
    for _ in range(100):
        solar.advance(37 * gv.DAY)
        assert overhead(solar["Moon"], solar["Earth"]) == pytest.approx((0, 0), abs=9)


@pytest.mark.parametrize(
    ("date", "error", "words"),
    [
        ("0999-12-31", ValueError, "from 1000-01-01 to 3000-01-01"),
        ("0001-01-01T00:00+05:00", ValueError, "from 1000-01-01"),
        (dt.date(3000, 1, 2), ValueError, "not 3000-01-02"),
        (2024, ValueError, "A number is a Julian date"),
        (math.nan, ValueError, "finite"),
        ("1 June 2024", ValueError, '"2024-06-01"'),
        ("2023-02-29", ValueError, "2023-02-29"),
        (True, TypeError, "date must be"),
        ((2024, 6, 1), TypeError, "date must be"),
    ],
)
def test_a_bad_date_is_refused_with_a_mend(date, error, words):
    with pytest.raises(error, match=words):
        gv.solar_system(date)
