import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gravitate.files import units
from gravitate.files.quantities import duration, quantity


@pytest.mark.parametrize(
    ("text", "dimension", "expected"),
    [
        ("1 AU", units.LENGTH, 149_597_870_700),
        ("0.3km", units.LENGTH, 300),
        ("−2 KM", units.LENGTH, -2000),
        ("1.5 million km", units.LENGTH, 1.5e9),
        ("1 Mm", units.LENGTH, 1e6),
        ("1 mm", units.LENGTH, 1e-3),
        ("1 light year", units.LENGTH, 299_792_458 * 31_557_600),
        ("5.972e24 kg", units.MASS, 5.972e24),
        ("5.972 × 10²⁴ kg", units.MASS, 5.972e24),
        ("5.972*10**24 kg", units.MASS, 5.972e24),
        ("500 g", units.MASS, 0.5),
        ("10y", units.TIME, 315_576_000),
        ("2 H", units.TIME, 7200),
        ("1/120 s", units.TIME, 1 / 120),
        ("1 g", units.ACCELERATION, 9.80665),
        ("9.8 m/s2", units.ACCELERATION, 9.8),
        ("9.8 m/s²", units.ACCELERATION, 9.8),
        ("9.8 m s^-2", units.ACCELERATION, 9.8),
        ("36 km per hour", units.SPEED, 10),
        ("2 rpm", units.SPIN, 12),
        ("1 rev/d", units.SPIN, 360 / 86400),
        ("1 rad", units.ANGLE, 180 / math.pi),
        ("23.4°", units.ANGLE, 23.4),
        ("2 kN", units.FORCE, 2000),
        ("398600 km^3/s^2", units.GM, 3.986e14),
        ("6.6743e-11 m^3/(kg s^2)", units.NEWTONS_CONSTANT, 6.6743e-11),
        ("0.25", units.NUMBER, 0.25),
    ],
)
def test_a_quantity_becomes_the_nearest_float_in_si_and_degrees(text, dimension, expected):
    assert quantity(text, dimension) == expected


@pytest.mark.parametrize(
    ("text", "kilograms"),
    [("1 M_sun", 1.98841e30), ("1 M☉", 1.98841e30), ("2 Earth masses", 2 * 5.97217e24)],
)
def test_solar_and_earth_masses_are_units(text, kilograms):
    assert quantity(text, units.MASS) == pytest.approx(kilograms, rel=1e-5)


def test_game_units_scale_each_power_of_length():
    assert quantity("2 m", units.LENGTH, 32) == 64
    assert quantity("2", units.LENGTH, 32) == 2
    assert quantity("1 m^3/kg/s^2", units.NEWTONS_CONSTANT, 10) == 1000
    assert quantity("3 kg", units.MASS, 32) == 3


@pytest.mark.parametrize(
    ("text", "dimension", "message"),
    [
        ("5 kg", units.LENGTH, "is for a mass, but this is a length"),
        ("1 Hz", units.SPIN, "deg/s or rpm"),
        ("5 kilomters", units.LENGTH, '"kilomters" is not known'),
        ("5 MM", units.LENGTH, "milli or mega"),
        ("1,5 km", units.LENGTH, "not a number"),
        ("12 100 km", units.LENGTH, "not a unit"),
        ("1/0 s", units.TIME, "not a unit"),
        ("km", units.LENGTH, "not a number"),
        ("nan m", units.LENGTH, "not a number"),
        ("1e999 m", units.LENGTH, "too large"),
        ("1e999999999 m", units.LENGTH, "not a"),
        ("9**9**9", units.LENGTH, "not a unit"),
        ("1 m**9**9**9", units.LENGTH, "not a unit"),
        ("1 " + "m*" * 10_000, units.LENGTH, "too long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_quantity_is_refused(text, dimension, message):
    with pytest.raises(ValueError, match=message):
        quantity(text, dimension)


def test_a_duration_names_its_option_when_it_is_wrong():
    assert duration("--for", "90 min") == 5400
    assert duration("--for", "60") == 60
    with pytest.raises(ValueError, match="--for must be a time.*'5m'.*min"):
        duration("--for", "5m")
    with pytest.raises(ValueError, match="--for must be zero or more"):
        duration("--for", "-1s")


@settings(max_examples=300)
@given(st.text("0123456789.eE+-*/^() kmsgyAUdegC°²_,µ"))
def test_any_text_is_a_finite_number_or_a_value_error(text):
    try:
        value = quantity("1" + text, units.LENGTH)
    except ValueError:
        return
    assert math.isfinite(value)


def test_pint_is_loaded_only_for_a_unit_that_needs_it():
    program = (
        "import sys; from gravitate.files.quantities import duration\n"
        "duration('t', '10y'); print('pint' in sys.modules)\n"
        "duration('t', '1 fortnight'); print('pint' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["False", "True"]


def test_a_million_years_in_the_wrong_case_is_not_a_thousandth_of_one():
    assert duration("--for", "2 Myr") == 2e6 * 365.25 * 86400
    for text in ("2myr", "2 MYR"):
        with pytest.raises(ValueError, match="milli or mega"):
            duration("--for", text)
