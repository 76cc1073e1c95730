"""Draws objects: as discs where their size can be seen, else as dots, or in a swarm as specks."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.collections import CircleCollection
from matplotlib.colors import to_rgba_array

from gravitate.core.arrays import Floats, Floats2D
from gravitate.view import theme

# Radii are in points.
SMALL, MEDIUM, LARGE = 2.4, 3.6, 5.5
_GLARING = 12.0
_GLOW = np.linspace(0.15, 1.7, 10)[:, None]  # Rings round a dot, in its radii.
_MOST_GLOWING = 30


def least_radii(radii: Floats, largest: float) -> Floats:
    """Dots for things of these true radii, which keep their order of size."""
    shares = np.cbrt(radii / radii.max()) if radii.any() else np.ones(len(radii))
    return np.clip(LARGE * shares, SMALL, largest)


def _scatter(
    axes: Any, places: Floats2D, radii: Any, tints: Any, layer: float, **style: Any
) -> Any:
    """As `axes.scatter`, whose checks would take longer than the drawing."""
    style = {"linewidths": 0, "facecolors": tints, "zorder": layer, **style}
    discs = CircleCollection(
        math.pi * radii**2, offsets=places, offset_transform=axes.transData, **style
    )
    return axes.add_collection(discs, autolim=False)


def draw(axes: Any, places: Floats2D, radii: Floats, colors: list[str]) -> list[Any]:
    """Returns the artists that it added. The largest must come first, to lie behind."""
    tints, big, drawn = to_rgba_array(colors).reshape(-1, 4), radii > _GLARING, []
    if big.any():
        muted = 0.3 * tints[big] + 0.7 * to_rgba_array(theme.SKY)
        rim = {"linewidths": 0.9, "edgecolors": tints[big]}
        drawn.append(_scatter(axes, places[big], radii[big], muted, 1.6, **rim))
    places, radii, tints = places[~big], radii[~big], tints[~big]
    if len(radii) <= _MOST_GLOWING:
        halos = (radii + _GLOW * np.minimum(radii, LARGE)).ravel()
        mist = np.tile(tints * (1.0, 1.0, 1.0, 0.03), (len(_GLOW), 1))
        drawn.append(_scatter(axes, np.tile(places, (len(_GLOW), 1)), halos, mist, 1.9))
    return [*drawn, _scatter(axes, places, radii, tints, 3.0)]


def speck_radius(count: int) -> float:
    """The more there are, the smaller each is."""
    return min(max(42.0 / math.sqrt(count), 0.45), 1.6)


def draw_specks(axes: Any, places: Floats2D, radii: Floats, speeds: Floats) -> Any:
    shades = theme.SPEEDS(speeds / (np.quantile(speeds, 0.98) or 1.0))
    return _scatter(axes, places, np.maximum(radii, speck_radius(len(radii))), shades, 2.5)
