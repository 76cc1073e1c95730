import math
import re

import pytest


def test_the_planet_gives_one_throw_at_every_frame_rate(printed):
    _, text = printed("planet.py")
    assert text.count(f"rose {10**2 / (2 * 9.8):.1f} m, and rests 210 pixels") == 3


def test_the_hollow_sphere_drops_light_and_heavy_alike_and_spares_the_centre(printed):
    _, text = printed("hollow_sphere.py")
    rate = math.sqrt(9.81 / 20)
    seconds = math.asinh(19.5 * rate / 0.01) / rate
    assert text.count(f"hits the wall after {seconds:.1f} s") == 2
    assert "20 m from the centre, the pull is 9.81" in text
    assert "still at [0.0, 0.0, 0.0]" in text


def test_the_solar_systems_keep_their_moon_and_bring_mars_close_in_august_2003(printed):
    names, text = printed("solar_system.py")
    assert names["year"] == pytest.approx(math.tau * math.sqrt(3000**3 / (50 * 200**2)), rel=0.01)
    assert names["moon"].primary is names["home"]
    assert "within 0.373 AU of Earth, on day 239" in text


def test_peers_that_roll_back_agree_on_every_frame(printed):
    names, text = printed("rollback.py")
    assert "agree on 600 of 600 frames" in text
    (first, a), (second, b) = re.findall(r"(\d+) rollbacks, checksum (\w+)", text)
    assert a == b
    assert min(int(first), int(second)) > 20
    assert len(set(names["peers"][0].checksums)) == 600
