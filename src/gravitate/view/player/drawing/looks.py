"""The colours of planets, moons and suns.

Each vertex gets a height from noise, and the height picks a colour from a small texture. So coasts
and belts stay sharp from any distance, with no large image and no seam.
"""

from __future__ import annotations

import functools
import math
import zlib
from typing import Any, NamedTuple

import numpy as np

from gravitate.view.player.drawing import textures
from gravitate.view.player.drawing.textures import colour, noise
from gravitate.view.player.space import NORTH, Array, ramp, units

LAND, ROCK, GAS, STAR = "land", "rock", "gas", "star"


class Look(NamedTuple):
    kind: str
    palette: str
    """Colours from the lowest ground to the highest."""
    tint: str
    """For its label, its orbit, and the dot that it is from afar."""
    air: str = ""


_COUNTRY = "17468c 1b55a0 2069b4 2a84c6 49b0d6 ecdca0 7fc25a 66b04f 4f9c4a 8aa85a a9a27c f2f4f7"
MEADOW = Look(LAND, _COUNTRY, "6fb7ff", "62aaff")
MOON = Look(ROCK, "5d6070 727584 8a8c98 a0a1aa b6b6bc d0cfd0", "c9cbd6")
SUN = Look(STAR, "ffc65c ffdd8a fff0be fffbe8", "ffd98a")
_KNOWN = {
    "Sun": SUN,
    "Mercury": Look(ROCK, "57504c 70665f 887c72 a09386 b8ab9b", "b8ab9b"),
    "Venus": Look(GAS, "c99a55 e0bb78 f0d8a2 e6c588 f7e8c4", "f0d090", "ffe2a8"),
    "Earth": MEADOW._replace(palette=f"123a7c 143f83 16438a 16438a {_COUNTRY}"),
    "Home": MEADOW,
    "Moon": MOON,
    "Mars": Look(ROCK, "5f3424 86452a ad5a30 c6733f d9935a e8b88a", "f08a5a", "e8a070"),
    "Jupiter": Look(GAS, "7d5236 b57e52 e6d2b0 c4905e f3e9d6 d2ab7c", "e8b98a", "d8c0a0"),
    "Saturn": Look(GAS, "a98a56 cfb27a e8d6a4 d6bc84 f2e6c2", "ecd9a0", "e8d8b0"),
    "Uranus": Look(GAS, "7fc4d0 94d4dc a8e2e6 9cd8e0 c4f0f0", "9fe6ea", "a8ecf4"),
    "Neptune": Look(GAS, "1f3ba6 2a50c4 3868dc 2f5cd0 4f86ec a9c8fa", "6f96ff", "5c8cff"),
}
_STARS = [SUN, Look(STAR, "7fb0ff a9ccff d6e8ff f4faff", "8fbcff")]
_STARS.append(Look(STAR, "ff7a50 ff9c6e ffc49c ffe6d0", "ff9470"))
_ROCKY = [MEADOW, MOON, _KNOWN["Mars"], _KNOWN["Mercury"]]
_ROCKY.append(Look(ROCK, "5a7fa6 7fa6c6 a9c9de cfe4ee f2f8fb", "b4dcf2"))
_GIANTS = [look for look in _KNOWN.values() if look.kind == GAS]


def seed_of(name: str | None) -> int:
    return zlib.crc32((name or "").encode(errors="replace"))


def look_of(name: str | None, index: int, shines: bool, giant: bool, moon: bool) -> Look:
    if name in _KNOWN:
        return _KNOWN[name]
    if shines:
        return _STARS[index % len(_STARS)]
    choices = _ROCKY[1:] if moon else _GIANTS if giant else _ROCKY
    return choices[(seed_of(name) + index) % len(choices)]


def heights_at(look: Look, ways: Array, seed: int) -> Array:
    """From 0 to 1, at each of some unit vectors."""
    shifted = ways + (seed % 29, seed % 23, seed % 19)
    if look.kind == GAS:
        latitudes = ways[:, 2:] * 7.0 + 0.22 * noise(shifted * (4.0, 4.0, 9.0), 3)[:, None]
        return 0.5 + 0.42 * noise(latitudes * NORTH + seed % 31, 3)
    if look.kind == STAR:
        return 0.55 + 0.4 * noise(shifted * 9.0, 2)
    if look.kind == LAND:
        ice = ramp(np.abs(ways[:, 2]), 0.93, 1.0)
        return 0.48 + 0.3 * noise(shifted * 2.3, 5) + 0.7 * ice
    heights = 0.56 + 0.22 * noise(shifted * 2.2, 4)
    random = np.random.default_rng(seed)
    widths = 0.06 + 0.2 * random.random(60) ** 3
    for centre, width in zip(units(random.normal(size=(60, 3))), widths, strict=True):
        near = np.flatnonzero(ways @ centre > math.cos(1.5 * width))
        out = np.linalg.norm(ways[near] - centre, axis=1) / width
        heights[near] += 0.26 * np.exp(-(((out - 1.0) / 0.2) ** 2)) - 0.26 * ramp(out, 1.0, 0.6)
    return heights


@functools.cache
def palette_of(look: Look) -> Any:
    stops = np.array([colour(code) for code in look.palette.split()])
    at = (np.arange(1024) + 0.5) / 1024 * len(stops) - 0.5
    if look.kind in (LAND, ROCK):  # Terraces, like those of a map.
        at = np.floor(at) + ramp(at % 1.0, 0.44, 0.56) * 0.75 + 0.25 * (at % 1.0)
    row = np.stack([np.interp(at, np.arange(len(stops)), part) for part in stops.T], axis=-1)
    return textures.texture(np.stack([row, row]), repeats=False)
