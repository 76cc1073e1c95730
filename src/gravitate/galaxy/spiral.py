"""`generate_galaxy`."""

from __future__ import annotations

import collections
import hashlib
import math
import struct

from gravitate.core import checks
from gravitate.core.exact import log, sin_cos_degrees
from gravitate.core.vectors import Vec
from gravitate.galaxy.galaxy import Galaxy
from gravitate.galaxy.generation import SCALES, generate

MOST_SYSTEMS = 1_000_000
_SPACINGS = {"real": 4e16, "toy": 1e6}  # The first is about four light years.
_WINDING = 170.0  # Degrees that an arm turns while its radius grows e-fold.


def generate_galaxy(
    count: int,
    *,
    first_seed: int = 0,
    scale: str = "real",
    spacing: float | None = None,
    arms: int = 2,
    dimensions: int = 3,
) -> Galaxy:
    """A spiral disc of `count` generated systems, from `first_seed` on, named after their stars.

    `spacing` is about how far apart they are, in metres: 4e16 at real scale and 1e6 at toy.
    """
    count = checks.integer("count", count, 1, MOST_SYSTEMS)
    first_seed, arms = checks.integer("first_seed", first_seed), checks.integer("arms", arms, 1, 12)
    usual = _SPACINGS[checks.choice("scale", scale, SCALES)]
    spacing = usual if spacing is None else checks.between("spacing", spacing, 0.0, 1e50)
    galaxy, taken = Galaxy(), collections.Counter[str]()
    for seed in range(first_seed, first_seed + count):
        system = generate(seed, scale=scale, dimensions=dimensions)
        star = str(system._roster.name_of(0))
        taken[star] += 1
        place = _place(seed, arms) * (spacing * math.sqrt(count))
        name = star if taken[star] == 1 else f"{star} {taken[star]}"
        galaxy.add(system, place[:dimensions], name=name)
    return galaxy


def _place(seed: int, arms: int) -> Vec:
    """A point in a disc of about unit radius."""
    words = struct.unpack("<8I", hashlib.sha256(f"place {seed}".encode()).digest())
    out, arm, *draws = (word * 2.0**-32 for word in words)
    # The difference of two even draws is likeliest near zero.
    x, y, z = (first - second for first, second in zip(draws[:3], draws[3:], strict=True))
    sine, cosine = sin_cos_degrees(360.0 * int(arm * arms) / arms + _WINDING * log(out + 0.1))
    width = 0.2 - 0.08 * out
    return Vec(out * cosine + x * width, out * sine + y * width, z * 0.06 * (1.2 - out))
