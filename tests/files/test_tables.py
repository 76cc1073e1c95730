import csv
import math

import numpy as np
import pytest

import gravitate as gv

PLAIN = """\
name,mass (kg),radius (km),around,a (AU),e,inclination (deg)
Sun,1.989e30,696000,,,,
Earth,5.972e24,6371.5,Sun,1,0.0167,0
Moon,7.35e22,1737.4,Earth,0.00257,0.055,5.145
"""
HEADER, *ROWS = PLAIN.splitlines()


def sideways(text):
    rows = [line.split(",") for line in text.splitlines()]
    return "".join(",".join(column) + "\n" for column in zip(*rows, strict=True))


def test_a_table_by_orbit_makes_the_same_system_as_the_calls(load_text):
    system = gv.System()
    sun = system.add_body("Sun", mass=1.989e30, radius=696e6)
    earth = system.add_body(
        "Earth", mass=5.972e24, radius=6371.5e3, orbit=gv.Orbit(sun, a=gv.AU, e=0.0167)
    )
    orbit = gv.Orbit(earth, a=384_466_527.699, e=0.055, inclination=5.145)
    system.add_body("Moon", mass=7.35e22, radius=1737.4e3, orbit=orbit)
    assert load_text("bodies.csv", PLAIN).checksum() == system.checksum()


VARIANTS = {
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "grouped thousands": PLAIN.replace("696000", '"696,000"').replace("6371.5", "6 371.5"),
    "capitals": "\n".join([HEADER.upper(), *ROWS]),
    "a parent in capitals": PLAIN.replace(",Sun,", ",SUN,"),
    "full-width brackets": PLAIN.replace("(", "（").replace(")", "）"),
    "blank rows": PLAIN.replace("\n", "\n\n,,,,,,\n"),
    "a title": "Bodies, by mass\nFrom JPL/HORIZONS\n\n" + PLAIN,
    "comments": "# Name of each\n" + PLAIN + "# Checked, twice\n",
    "a byte-order mark": "\ufeff" + PLAIN,
    "UTF-16": PLAIN.encode("utf-16"),
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "spaces": PLAIN.replace(",", " , "),
    "dashes for blanks": PLAIN.replace(",,,,", ",-,-,n/a,–"),
    "zeros for the centre": PLAIN.replace(",,,,", ",,0,0,0"),
    "a moon before its planet": "\n".join([HEADER, *reversed(ROWS)]),
    "bodies as columns": sideways(PLAIN),
    "usual names": "\n".join(
        ["Body,Mass [kg],mean_radius_km,Parent,Semi-major axis/au,Eccentricity,incl.", *ROWS]
    ),
    "a row of units": "\n".join(["name,mass,radius,around,a,e,i", ",kg,km,,AU,,deg", *ROWS]),
    "units in cells": """\
name,mass,diameter,around,a,e,i
Sun,1.989e33 g,1.392 million km
Earth,5.972 × 10²⁴ kg,12743 km,Sun,1 AU,0.0167
Moon,7.35e22 kg,3474.8km,Earth,0.00257 au,0.055,5.145°
""",
    "scaled units": """\
name,mass (10^24 kg),radius (1000 km),around,a (AU),e,i
Sun,1.989 x 10^6,696
Earth,5.972,6.3715,Sun,1,0.0167
Moon,0.0735,1.7374,Earth,0.00257,0.055,5.145
""",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", VARIANTS)
def test_how_a_table_is_written_changes_nothing(load_text, variant):
    plain = load_text("plain.csv", PLAIN)
    assert load_text("other.csv", VARIANTS[variant]).checksum() == plain.checksum()


def test_a_table_by_state_is_relative_to_what_each_row_goes_around(load_text):
    system = load_text(
        "state.tsv",
        "name\tgm\taround\tx\ty\tvx\tvy\nA\t4\t\t1\t2\t0\t1\nB\t0\tA\t10\t0\t0\t2\n",
        units="km s",
    )
    assert system["A"].gm == 4e9
    assert system.positions().tolist() == [[1e3, 2e3, 0], [11e3, 2e3, 0]]
    assert system.velocities().tolist() == [[0, 1e3, 0], [0, 3e3, 0]]


def test_with_a_g_of_its_own_a_table_needs_no_units(load_text):
    with pytest.warns(UserWarning, match="no velocities"):
        system = load_text("three.csv", "m,x,y\n3,1,3\n4,-2,-1\n5,1,-1\n", G=1)
    assert system.energy() == pytest.approx(-769 / 60)


def test_around_supplies_a_missing_sun(load_text):
    system = load_text("one.csv", "name,mass (kg),a (AU)\nRock,1,4\n", around="sun")
    assert system["Rock"].orbit().period == pytest.approx(8 * 365.2569 * gv.DAY, rel=1e-6)


def test_longitudes_become_an_argument_and_an_anomaly(load_text):
    text = "name,gm (m3/s2),a (AU),e,i,node,longitude of perihelion,mean longitude\n"
    system = load_text("one.csv", text + "Rock,0,1,0.1,5,40,100,130\n", around="Sun")
    orbit = system["Rock"].orbit()
    assert (orbit.argument, orbit.mean_anomaly) == pytest.approx((60, 30))


def test_unused_columns_are_reported(load_text):
    with pytest.warns(UserWarning, match="not used: colour, Density"):
        load_text("one.csv", "name,colour,mass (kg),Density\nSun,yellow,2e30,1408\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("6371.5", "big"), r'line 3 \("Earth"\), "radius \(km\)": .big. is not'),
        (PLAIN.replace("6371.5", "-1"), r'line 3 \("Earth"\): radius must be zero or more'),
        (PLAIN.replace("6371.5", "nan"), "'nan' is not a number"),
        (PLAIN.replace("5.972e24", ""), r'"mass \(kg\)": The cell is empty'),
        (PLAIN.replace("(km)", "(kg)"), "is for a mass, but this is a length"),
        (PLAIN.replace("e,incl", "diameter,radius,incl"), "both give radius"),
        (PLAIN.replace(",Sun,1,", ",Snu,1,"), 'around "Snu".*Did you mean "Sun"'),
        (PLAIN.replace(",,,,", ",Moon,1,0,0"), "go round each other"),
        (PLAIN.replace("Moon", "Earth").replace("4,Earth", "4,Sun"), '"Earth" is taken'),
        (PLAIN.replace("0.055", "0,055"), "Line 4 has 8 cells"),
        (PLAIN[:-15], "cut off in line 4"),
        (PLAIN + "Mars,6.4e23,3390\n", r'"Mars"\): It has no place'),
        ("name;mass (kg);radius (km)\nA;1;6,378\n", '"6,378" could be a decimal mark'),
        ("name;mass (kg);radius (km)\nA;1;6.378\n", '"6.378" could be a decimal mark'),
        ("NAME,MASS (KG),Q (AU),E\nA,1,1,0.5\n", "could be periapsis or apoapsis"),
        ("name,mass (kg),a (AU)\nEarth,6e24,1\n", 'pass around="Sun"'),
        ("name,mass (kg),x (m),y (m),z (m),vx (m/s),vy (m/s)\nA,1,0,0,0,0,0\n", 'column "vz"'),
        ("name,mass (kg),a (km),period (d)\nSun,2e30,,\nMoon,7e22,384400,27.3\n", "Its period"),
        (PLAIN + "Total,2e30,704108.9,,1,0,5\n", "a summary of the table"),
        (PLAIN.replace("mass", "weight"), 'no column "mass"'),
        (HEADER + "\n", "no bodies"),
        ("apples,pears\n1,2\n", "no row of it is the header"),
        (b"name,mass (kg)\nCaf\xe9,1\n", "Line 2 is not UTF-8"),
        ("name,mass (kg)\n" + "A,1\n" * 100_000, "over 200,000 cells"),
        ("name,mass (kg)\n" + "A" * 5_000_000, "over 4 MB"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_table_in_doubt_is_refused_with_the_place_and_the_cause(load_text, text, message):
    with pytest.raises(ValueError, match=f"bad.csv.*{message}"):
        load_text("bad.csv", text)


def test_the_nasa_fact_sheet_names_each_thing_that_stops_it_and_then_loads(shared_data, load_text):
    text = (shared_data / "tables" / "nasa_fact_sheet.csv").read_text()
    for message, old, new in [
        ('"1024kg" looks like 10\\^24 kg', "1024kg", "1e24 kg"),
        ('"106 km" looks like 10\\^6 km', "106 km", "1e6 km"),
        ('column 5 \\("Moon"\\).*"0.384\\*" has a footnote', "*", ""),
        ('"Moon".*Its period.*around "Sun"', "Mass (", "Around;;;;Earth\nMass ("),
    ]:
        with pytest.raises(ValueError, match=message):
            load_text("sheet.csv", text, around="Sun")
        text = text.replace(old, new)
    with pytest.warns(UserWarning, match="not used: Density"):
        system = load_text("sheet.csv", text, around="Sun")
    assert (system["Jupiter"].mass, system["Jupiter"].radius) == (1.898e27, 71_492e3)
    assert system["Moon"].orbit().a == pytest.approx(384e6)
    assert system["Venus"].spin.z == pytest.approx(-360 / (5832.5 * 3600))


def test_the_nasa_sheet_with_no_units_loads_once_it_is_given_them(shared_data):
    path = shared_data / "tables" / "nasa_planets_no_units.csv"
    with pytest.raises(ValueError, match=r'line 2 \("Mercury"\), "mass": It has no unit'):
        gv.load(path, around="Sun")
    with pytest.raises(ValueError, match="Its period"):
        gv.load(path, around="Sun", units="SI")
    units = "mass=1e24 kg, diameter=km, rotation_period=h, distance_from_sun=1e6 km, period=d"
    with pytest.warns(UserWarning, match="not used: density"):
        system = gv.load(path, around="Sun", units=units)
    assert system["Earth"].g == pytest.approx(9.8, abs=0.01)
    assert system["Earth"].orbit().period == pytest.approx(gv.YEAR, rel=1e-3)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_small_bodies_are_at_the_same_place_by_state_and_by_elements(shared_data, load_text):
    path = shared_data / "tables" / "small_bodies.csv"
    rows = list(csv.DictReader(path.read_text().splitlines()))
    expected = np.array([[float(row[axis]) * gv.AU for axis in "xyz"] for row in rows])
    by_state = gv.load(path, around="Sun", units="au day")
    text = path.read_text().replace("x,y,z,vx,vy,vz", "c1,c2,c3,c4,c5,c6")
    by_elements = load_text("elements.csv", text, around="Sun", units="au day")
    for system in (by_state, by_elements):
        for place, wanted in zip(system.positions("Sun")[1:], expected, strict=True):
            assert math.dist(place, wanted) < 1e-9 * math.hypot(*wanted)


def test_a_moon_with_no_around_is_not_put_inside_the_sun(load_text):
    table = "name,mass (kg),radius (km),distance (km)\nSun,2e30,696000,0\nMoon,7e22,1737,384400\n"
    with pytest.raises(ValueError, match='"Moon".*starts inside "Sun"'):
        load_text("bodies.csv", table)


def test_a_state_that_seems_to_count_from_the_origin_is_not_added_to_its_parents(load_text):
    table = "name,mass,x,y,vx,vy,around\nEarth,81,390,0,0,30,\nMoon,1,{},0,0,1,Earth\n"
    assert load_text("bodies.csv", table.format(1), G=1)["Moon"].position.x == 391
    with pytest.raises(ValueError, match='"Moon".*seem to count from the origin'):
        load_text("bodies.csv", table.format(391), G=1)


def test_a_comma_after_groups_of_spaces_is_a_decimal_mark(load_text):
    system = load_text("bodies.csv", "name;mass\nA;13 599 840,256\n", G=1)
    assert system["A"].mass == 13_599_840.256
