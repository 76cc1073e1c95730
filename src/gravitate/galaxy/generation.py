"""`generate`."""

from __future__ import annotations

import hashlib
from typing import Any

import numpy as np

from gravitate.core import checks, constants
from gravitate.galaxy.design import DRAWS_A_BODY, MOST_MOONS, MOST_PLANETS, Scale, design
from gravitate.system import System
from gravitate.system.layout import BodyState, HeadState

_HOUR = 3600.0
_MOST_BODIES = 1 + MOST_PLANETS * (1 + MOST_MOONS)
_DRAWS = _MOST_BODIES * DRAWS_A_BODY


def _scale(**columns: Any) -> Any:
    return np.array([tuple(columns[name] for name in Scale.dtype.names or ())], Scale.dtype)


# Each kind of body has a range of radii, and one of surface gravities.
SCALES = {
    "real": _scale(
        star=((4e8, 1.1e9), (170.0, 420.0)),
        rocky=((2.4e6, 1e7), (3.0, 18.0)),
        giant=((2.2e7, 7.5e7), (8.0, 25.0)),
        innermost=(60.0, 140.0),
        snow_line=350.0,
        moon_size=(0.05, 0.25),
        moon_density=(0.5, 1.0),
        day=(9 * _HOUR, 60 * _HOUR),
        planets=(3, 8),
    ),
    "toy": _scale(
        star=((280.0, 420.0), (45.0, 70.0)),
        rocky=((15.0, 30.0), (5.0, 11.0)),
        giant=((30.0, 45.0), (8.0, 13.0)),
        innermost=(8.0, 12.0),
        snow_line=30.0,
        moon_size=(0.15, 0.3),
        moon_density=(0.5, 1.0),
        day=(60.0, 300.0),
        planets=(2, 5),
    ),
}

_STARTS = (
    "Al Ar Bel Bry Cal Cor Dar Del El Er Fen Gal Hal Hes Il Is Jor Kel Kor Lor Lys Mar Mel Nar "
    "Nev Or Os Pel Quel Ren Ryn Sar Sel Tal Ther Tor Ul Val Vel Wyn Xan Yr Zel Zor"
).split()
_MIDDLES = ("", *"ad ar av el em en id im iv od om or ov un ur".split())
_ENDS = "a ae ara ea eth ia ion ira is ix on ora os une ys".split()
_NUMERALS = ("I", "II", "III")


def checked_seed(name: str, seed: Any) -> int | str:
    if isinstance(seed, str):
        return seed
    try:
        return checks.integer(name, seed, -(2**128), 2**128)
    except TypeError:
        raise TypeError(
            f"{name} must be a whole number or text, not {checks.shown(seed)}."
        ) from None


def generate(
    seed: int | str,
    *,
    scale: str = "real",
    planets: int | None = None,
    moons: bool = True,
    dimensions: int = 3,
) -> System:
    """A stable system of a star, planets and moons, all named, that follows from a seed alone.

    At `scale="real"` it has 3 to 8 planets with sizes and years like the Sun's. At `"toy"` it has
    2 to 5, tens of metres across, with gravity to walk in and years of minutes. `planets` fixes
    how many, up to 12. Rows are the star, then each planet followed by its moons, inner first.
    """
    seed = checked_seed("seed", seed)
    sizes = SCALES[checks.choice("scale", scale, SCALES)]
    planets = 0 if planets is None else checks.integer("planets", planets, 1, MOST_PLANETS)
    most_moons = MOST_MOONS if checks.flag("moons", moons) else 0
    system = System(dimensions=dimensions)

    # A standard hash, since no library promises to keep its generator's numbers.
    label = f"{'text' if isinstance(seed, str) else 'number'} {seed}"
    stream = hashlib.shake_128(label.encode(errors="surrogatepass"))
    words = np.frombuffer(stream.digest(4 * (_DRAWS + 1 + MOST_PLANETS)), "<u4")
    rows = BodyState.table(_MOST_BODIES)
    count = design.ready()(rows, sizes, words * 2.0**-32, planets, most_moons, dimensions == 2)
    rows = rows[:count]
    rows["mass"][:] = rows["gm"] / constants.G

    head = HeadState.table(1)
    system._bodies.load({"head": head, "bodies": rows})
    for name in _names(rows["parent"].tolist(), words[_DRAWS:].tolist()):
        system._roster.issue(name)
    return system


def _names(parents: list[int], draws: list[int]) -> list[str]:
    """The star and each planet start with a different sound, and moons are numbered."""
    starts, names = list(_STARTS), list[str]()
    for row, parent in enumerate(parents):
        if parent > 0:
            names.append(f"{names[parent]} {_NUMERALS[row - parent - 1]}")
            continue
        rest, start = divmod(draws.pop(), len(starts))
        rest, middle = divmod(rest, len(_MIDDLES))
        names.append(starts.pop(start) + _MIDDLES[middle] + _ENDS[rest % len(_ENDS)])
    return names
