"""The glow of air round a planet, and the glare round a star."""

from __future__ import annotations

import math

import numpy as np

from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.looks import Look
from gravitate.view.player.drawing.sketch import rings_about, tinted
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.space import Array, ramp, size, unit, units


def draw_air(canvas: Canvas, look: Look, centre: Array, radius: float, to_sun: Array) -> None:
    """A glow behind a planet: a thin rim from afar, which opens into a sky on the ground."""
    away = size(centre)
    if not look.air or radius < 2.0 * canvas.pixel * away or away < 0.9 * radius:
        return
    limb, within = math.asin(min(radius / away, 1.0)), ramp(away / radius, 1.6, 1.0)
    depth = 0.11 * math.tan(min(limb, 0.9)) + 1.15 * within**2
    steps = np.array([-0.3, 0.0, 0.08, 0.2, 0.4, 0.68, 1.0])
    ways = rings_about(centre, np.minimum(limb + depth * steps, math.pi))
    grazed = units(ways * (away * math.cos(limb)) - centre)
    daylight = 0.14 + 0.86 * ramp(grazed @ unit(to_sun), -0.45, 0.35)
    alpha = (
        np.array([0.85, 0.85, 0.68, 0.48, 0.26, 0.09, 0.0])[:, None] ** (1 - 0.5 * within)
        * daylight
    )
    pale = np.array([0.55, 0.55, 0.3, 0.1, 0.0, 0.0, 0.0])[:, None, None]
    shades = colour(look.air) * (1.0 - pale) * (1.0 - 0.45 * steps.clip(0)[:, None, None]) + pale
    canvas.air.sheet(ways * (away + radius), tinted(shades, alpha))


def draw_shine(canvas: Canvas, look: Look, centre: Array, radius: float) -> None:
    """A star's glare, which never shrinks below a few pixels."""
    away = size(centre)
    if away <= radius:
        return
    limb = max(math.asin(radius / away), 4.5 * canvas.pixel)
    spread = min(limb, 0.12)
    steps = np.array([0.0, 0.0, 0.15, 0.5, 1.2, 2.6, 5.5])
    angles = limb + spread * steps
    angles[0] = 0.0
    alpha = np.array([1.0, 1.0, 0.66, 0.38, 0.18, 0.06, 0.0])[:, None]
    pale = np.array([1.0, 0.7, 0.35, 0.1, 0.0, 0.0, 0.0])[:, None, None]
    shades = colour(look.tint) * (1.0 - pale) + pale
    canvas.glow.sheet(rings_about(centre, angles, 40) * (away + radius), tinted(shades, alpha))
