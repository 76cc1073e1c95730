"""Remakes the table behind `solar_system` from JPL's DE421: `python tools/make_solar_table.py`."""

import math
from pathlib import Path

import de421
import numpy as np
from jplephem import Ephemeris

TABLE = Path(__file__).resolve().parents[1] / "src" / "gravitate" / "scenes" / "solar.csv"
J2000 = 2451545.0
DAY = 86400.0
OBLIQUITY = math.radians(84381.448 / 3600)
HEADER = """\
# JPL's DE421 at J2000 (2000-01-01 12:00 TDB), in SI units, from the solar system's barycentre,
# in the J2000 ecliptic. From Mars outward a row is a planet together with its moons.
# Made by tools/make_solar_table.py.
name,gm,x,y,z,vx,vy,vz
"""


def bodies(julian_date: float) -> dict[str, tuple[float, np.ndarray]]:
    """Each body's GM, and its position and velocity as two rows, at a date in TDB."""
    ephemeris = Ephemeris(de421)
    sine, cosine = math.sin(OBLIQUITY), math.cos(OBLIQUITY)

    def state(name: str) -> np.ndarray:
        position, velocity = ephemeris.position_and_velocity(name, julian_date)
        x, y, z = 1000 * np.hstack([position, velocity / DAY])
        return np.column_stack([x, cosine * y + sine * z, cosine * z - sine * y])

    def gm(key: str) -> float:
        return getattr(ephemeris, f"GM{key}") * (1000 * ephemeris.AU) ** 3 / DAY**2

    # DE421 has the barycentre of Earth and Moon, and the Moon as seen from Earth.
    moon_share = 1 / (1 + ephemeris.EMRAT)
    earth = state("earthmoon") - moon_share * state("moon")
    return {
        "Sun": (gm("S"), state("sun")),
        "Mercury": (gm("1"), state("mercury")),
        "Venus": (gm("2"), state("venus")),
        "Earth": (gm("B") * (1 - moon_share), earth),
        "Mars": (gm("4"), state("mars")),
        "Jupiter": (gm("5"), state("jupiter")),
        "Saturn": (gm("6"), state("saturn")),
        "Uranus": (gm("7"), state("uranus")),
        "Neptune": (gm("8"), state("neptune")),
        "Moon": (gm("B") * moon_share, earth + state("moon")),
    }


if __name__ == "__main__":
    rows = [
        ",".join([name, *(repr(float(value)) for value in (gm, *state.flat))])
        for name, (gm, state) in bodies(J2000).items()
    ]
    TABLE.write_text(HEADER + "\n".join(rows) + "\n", encoding="utf-8")
