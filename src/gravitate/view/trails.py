"""Draws paths as faint lines, whose last lap brightens toward its object."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb, to_rgba

from gravitate.core.arrays import Floats2D
from gravitate.view.trace import Curve

MINOR = 0.45
"""The weight of a trail that is not what its panel is about."""

_STEPS = 32  # From faint to bright.
_THIN, _THICK = 0.8, 1.8


class Trail(NamedTuple):
    curve: Curve
    color: str
    weight: float
    """From 0 to 1. Trails in a crowd are lighter."""


def _strokes(trail: Trail, least: float) -> Iterator[tuple[Floats2D, float, float]]:
    """Points, opacity and width."""
    times, points = trail.curve
    lap = trail.curve.tail(times[-1], 0.92 * math.pi * np.ptp(points, axis=0).max()).points
    yield points[: len(points) - len(lap) + 1], least, _THIN
    lengths = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(lap, axis=0), axis=1)))
    cuts = np.linspace(0.0, lengths[-1], (_STEPS if trail.weight > MINOR else _STEPS // 4) + 1)
    ends = np.unique(np.searchsorted(lengths, cuts))
    shares = (lengths[ends[1:]] / lengths[-1]) ** 2
    for (start, stop), share in zip(pairwise(ends.tolist()), shares.tolist(), strict=True):
        yield lap[start : stop + 1], least + (1.0 - least) * share, _THIN + (_THICK - _THIN) * share


def fading(trails: list[Trail], least: float) -> Any:
    """`least` is the opacity of their oldest parts."""
    strokes = [
        (points, (*tint, opacity * trail.weight), width * (0.3 + 0.7 * trail.weight))
        for trail, tint in ((trail, to_rgb(trail.color)) for trail in trails)
        for points, opacity, width in _strokes(trail, least)
    ]
    lines, tints, widths = zip(*strokes, strict=True) if strokes else ((), (), ())
    colors = np.reshape(tints, (-1, 4))  # Matplotlib would check a list one by one.
    return LineCollection(lines, colors=colors, linewidths=widths, capstyle="butt", zorder=2)


def faint(trails: list[Trail]) -> Any:
    """Whole paths, for an animation's objects to move along."""
    colors = [to_rgba(trail.color, 0.25 * trail.weight) for trail in trails]
    lines = [trail.curve.points for trail in trails]
    return LineCollection(lines, colors=colors, linewidths=_THIN, zorder=1.8)
