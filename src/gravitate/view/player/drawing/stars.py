"""A galaxy's other systems, as stars in their places."""

from __future__ import annotations

import numpy as np

from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.hud import Label
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.sky import star_colours
from gravitate.view.player.logic.touring import Touring
from gravitate.view.player.space import ramp, sizes

_MOST_STARS, _MOST_LABELS = 3000, 6


def draw_stars(canvas: Canvas, mode: Touring) -> list[Label]:
    from_here = sizes(mode.places - mode.places[mode.index])
    rows = np.argsort(from_here)[1:] if len(from_here) > 1 else np.zeros(0, int)
    rows = rows[from_here[rows] > 0.0]
    if not len(rows):
        return []
    width, neighbour = from_here[rows[-1]], from_here[rows[0]]
    rows = rows[:: 1 + len(rows) // _MOST_STARS]
    places = mode.stars()[rows] - canvas.eye.position
    aways = sizes(places)
    # Those too far for the slices of depth come nearer, where they look the same.
    places *= np.minimum(1e5 * canvas.eye.distance / aways, 1.0)[:, None]
    out = sizes(mode.places[rows] - mode.places.mean(axis=0))
    warmth = 0.75 - 0.9 * out / out.max() + 0.4 * (rows * 0.618 % 1.0)
    shades, outside = star_colours(warmth), ramp(canvas.eye.distance / width, 0.02, 0.6)
    angles = canvas.pixel * np.clip(
        2.0 + 0.2 * width / aways + 1.6 * (rows * 0.755 % 1.0), 2.0, 6.0
    )
    canvas.glow.spots(places, tinted(shades, 0.55 + 0.45 * outside), angles, sides=6)
    if outside:
        haze = tinted(shades * (0.8, 0.8, 1.0), 0.07 * outside)
        canvas.glow.spots(places, haze, np.minimum(0.055 * width / aways, 0.1), sides=8)
    if not 0.1 * neighbour < canvas.eye.distance < 0.3 * width:
        return []
    nearest = range(min(_MOST_LABELS, len(rows)))
    return [Label(mode.name_of(int(rows[k])), places[k], shades[k], 0.0) for k in nearest]
