"""Stars, and the faint band of a galaxy behind them."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.view.player.drawing.canvas import SPACE
from gravitate.view.player.drawing.meshes import geom, globe, node_of
from gravitate.view.player.drawing.sketch import Sketch, tinted
from gravitate.view.player.drawing.textures import colour, noise
from gravitate.view.player.space import Array, ramp, unit, units

_POLE = unit(np.array([0.75, 0.3, 0.6]))
_STARS = 3200


def star_colours(warmth: Array) -> Array:
    """From blue at 0, through white, to orange at 1."""
    stops = np.array([colour(code) for code in ("9dbcff", "e8eeff", "fff3d6", "ffb877")])
    return np.stack([np.interp(warmth, (0.0, 0.4, 0.7, 1.0), part) for part in stops.T], axis=-1)


def paint_sky(parent: Any) -> None:
    dome = globe(24)[0].inside_out()
    ways = dome.vertices
    band = np.exp(-(((ways @ _POLE + 0.12 * noise(ways * 2.0, 2)) / 0.26) ** 2))
    cloud = band * ramp(noise(ways * 3.5 + 4.0), -1.0, 1.1)
    hue = ramp(noise(ways * 1.6 + 11.0, 2), -0.5, 0.5)[:, None]
    tint = colour("141f42") * hue + colour("2a1638") * (1.0 - hue)
    shades = tinted(SPACE[:3] + tint * (0.1 + 0.85 * cloud)[:, None], 1.0)
    haze = node_of(geom([ways, shades], dome.faces))
    haze.set_bin("background", 0)
    haze.reparent_to(parent)

    random = np.random.default_rng(7)
    places = random.normal(size=(_STARS, 3))
    crowded = places[: _STARS // 3]
    crowded -= 0.8 * np.outer(crowded @ _POLE, _POLE)
    brightness = random.random(_STARS) ** 5
    stars = Sketch(parent, 1)
    colours = tinted(star_colours(random.random(_STARS)), 0.4 + 0.9 * brightness)
    stars.spots(units(places), colours, 0.0017 + 0.002 * brightness, sides=5)
    stars.finish(1.0)
