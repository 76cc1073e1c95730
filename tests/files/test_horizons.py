import json
import math

import numpy as np
import pytest

import gravitate as gv
from gravitate.files.horizons.ephemeris import Ephemeris

RULE = "*" * 79
# A made-up probe, in the layout that Horizons uses.
PROBE = f"""\
{RULE}
Ephemeris / WWW_USER Sat Jan  1 12:00:00 2000 Pasadena, USA      / Horizons
{RULE}
Target body name: Probe (spacecraft) (-77)        {{source: test}}
Center body name: Earth (399)                     {{source: DE441}}
Center-site name: BODY CENTER
{RULE}
Keplerian GM    : 4.0E+05 km^3/s^2
Output units    : KM-S
Output type     : GEOMETRIC cartesian states
Reference frame : Ecliptic of J2000.0
{RULE}
JDTDB
   X     Y     Z
   VX    VY    VZ
{RULE}
$$SOE
2451545.000000000 = A.D. 2000-Jan-01 12:00:00.0000 TDB
 X = 0.000000000000000E+00 Y =-1.000000000000000E+05 Z = 0.000000000000000E+00
 VX= 2.000000000000000E+00 VY= 0.000000000000000E+00 VZ= 0.000000000000000E+00
$$EOE
"""
VALUES = PROBE[PROBE.index(" X = ") : PROBE.index("$$EOE")]


def probe(*changes):
    text = PROBE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def relative_state(system, target, centre):
    return np.array(
        [system[target].position_from(centre), system[target].velocity - system[centre].velocity]
    )


@pytest.mark.parametrize(
    "text",
    [
        PROBE,
        PROBE.replace("\n", "\r\n"),
        probe(VALUES, "0 -1e5 0\n2 0 0\n"),
        probe("KM-S", "KM-D", "VX= 2.000000000000000E+00", "VX= 172800"),
        probe(
            "cartesian states", "osculating elements", VALUES, "EC=0 QR=1e5 IN=0 OM=0 W=0 TA=270\n"
        ),
        json.dumps({"result": PROBE, "signature": {"source": "NASA/JPL Horizons API"}}),
    ],
    ids=["labelled", "Windows", "unlabelled", "km and days", "elements", "in JSON"],
)
def test_each_layout_puts_the_target_at_its_state(load_text, text):
    system = load_text("probe.txt", text)
    assert system.ships == (system["Probe"],)
    state = relative_state(system, "Probe", "Earth")
    assert state == pytest.approx(np.array([[0, -1e8, 0], [2e3, 0, 0]]), abs=1e-4)


@pytest.mark.parametrize(
    "frame", ["ICRF", "ICRF/J2000.0\nCoordinate systm: Earth Mean Equator and Equinox of Reference"]
)
def test_equatorial_axes_are_turned_to_the_ecliptic(load_text, frame):
    system = load_text("probe.txt", probe("Ecliptic of J2000.0", frame))
    tilt = math.radians(23.4392911)
    expected = [0, -1e8 * math.cos(tilt), 1e8 * math.sin(tilt)]
    assert system["Probe"].position_from("Earth") == pytest.approx(expected, abs=1)


def test_a_planet_takes_its_moon_with_it(load_text):
    text = probe(
        "Earth (399)", "Sun (10)", "Probe (spacecraft) (-77)", "Earth (399)", "E+05 Z", "E+08 Z"
    )
    system = load_text("earth.txt", text)
    assert system["Earth"].position_from("Sun") == pytest.approx([0, -1e11, 0], abs=1e-3)
    before = relative_state(gv.solar_system(), "Moon", "Earth")
    assert relative_state(system, "Moon", "Earth") == pytest.approx(before, abs=1e-3)


def test_placing_the_moon_from_the_barycentre_leaves_the_barycentre(load_text):
    text = probe(
        "Earth (399)", "Earth-Moon Barycenter (3)", "Probe (spacecraft) (-77)", "Moon (301)"
    )
    system, before = load_text("moon.txt", text), gv.solar_system()
    assert system.barycenter() == pytest.approx(before.barycenter(), abs=1e-3)
    apart = -1e8 * (1 + 1 / 81.30057)
    assert system["Moon"].position_from("Earth") == pytest.approx([0, apart, 0], abs=10)


def test_files_of_different_dates_meet_at_the_latest(tmp_path):
    (tmp_path / "a.txt").write_text(PROBE)
    (tmp_path / "b.txt").write_text(probe("Probe", "Later", "2451545.0", "2451546.0"))
    with pytest.warns(UserWarning, match="has run 1 days"):
        system = gv.load(tmp_path / "b.txt", tmp_path / "a.txt")
    assert system.time == gv.DAY
    assert system["Later"].position_from("Earth") == pytest.approx([0, -1e8, 0], abs=1e-3)
    turn = 2e3 * gv.DAY / 1e8
    expected = [1e8 * math.sin(turn), -1e8 * math.cos(turn), 0]
    assert system["Probe"].position_from("Earth") == pytest.approx(expected, abs=2e6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (probe(VALUES, VALUES.splitlines()[0] + "\n"), "no VX, VY, VZ.*VEC_TABLE=2"),
        (probe("GEOMETRIC", "ASTROMETRIC"), "VEC_CORR=NONE"),
        (probe("BODY CENTER", "Mauna Kea"), 'site "Mauna Kea"'),
        (probe("Ecliptic of J2000.0", "FK4/B1950.0"), "REF_SYSTEM=ICRF"),
        (probe("Ecliptic of J2000.0", "ICRF\nCoordinate systm: Body Mean Equator"), "Body Mean"),
        (probe("JDTDB", "JDUT"), "TIME_TYPE=TDB"),
        (probe("Earth (399)", "Io (501)"), '"Io", which is not in the solar system'),
        (probe("$$EOE", ""), "cut off"),
        (probe("$$SOE", "No ephemeris"), "no table"),
        (probe("-1.000000000000000E+05", "NaN"), "row 1: Y must be a number"),
        (probe("2451545.0", "9451545.0"), "date must be from"),
        (PROBE + PROBE, "several tables"),
    ],
    ids=lambda value: value[:20] if len(value) < 100 else "",
)
def test_a_table_that_gives_no_state_says_what_to_ask_for(load_text, text, message):
    with pytest.raises(ValueError, match=f"bad.txt.*{message}"):
        load_text("bad.txt", text)


def test_a_real_observer_table_says_to_ask_for_vectors(shared_data):
    with pytest.raises(ValueError, match="observer table.*EPHEM_TYPE=VECTORS"):
        gv.load(shared_data / "horizons" / "oumuamua_observer.txt")


def miss_at_last_row(system, path):
    """Kilometres between the system, run to a file's last row, and what that row says."""
    table = Ephemeris(path.read_text(encoding="utf-8-sig"))
    first, *_, last = table.rows()
    system.advance_to((last.julian_day - first.julian_day) * gv.DAY)
    origin = system[table.centre.name].position if table.centre.code != "0" else 0
    return math.dist(system[table.target.name].position - origin, last.position) / 1000


@pytest.mark.parametrize(
    ("name", "kilometres"),
    [
        ("mercury_sun_kms_labels", 15),  # Relativity: 3 (GM)² t² / (2 c² r³) is about 10 km.
        ("earth_ssb_aud_csv_2018", 40),  # The Moon has drifted since the year 2000.
        ("sun_ssb_aud_csv_2018", 0.01),
        ("ceres_sun_aud_csv_api", 0.1),
        ("ceres_sun_elements_csv_api", 0.1),
        ("moon_earth_aud_icrf", 0.01),
    ],
)
def test_a_real_file_run_to_its_last_row_lands_there(shared_data, name, kilometres):
    path = shared_data / "horizons" / f"{name}.txt"
    assert miss_at_last_row(gv.load(path), path) < kilometres


def test_real_vectors_and_elements_of_one_date_agree(shared_data):
    by_vectors, by_elements = (
        relative_state(gv.load(path), "1 Ceres", "Sun")
        for path in sorted((shared_data / "horizons").glob("ceres_*"))
    )
    assert by_vectors[0, 0] == pytest.approx(-0.8354726583796999 * gv.AU, abs=1e-3)
    assert by_elements == pytest.approx(by_vectors, rel=1e-12)


def test_two_real_files_load_into_one_system(shared_data):
    system = gv.load(*(shared_data / "horizons").glob("*_2018.txt"))
    assert system["Earth"].position.x == pytest.approx(9.722278056549365e-01 * gv.AU, abs=1e-3)
    assert system["Sun"].position.y == pytest.approx(7.230566866673545e-03 * gv.AU, abs=1e-3)
