"""The pull, as arrows on a grid round what the eye looks at."""

from __future__ import annotations

import math

import numpy as np

from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.logic.mode import Mode
from gravitate.view.player.space import Array, in_3d, ramp, sizes, units

_WEAK, _STRONG = colour("58c8ff"), colour("ffe45c")
_MOST_MASSES = 200


def _newton(points: Array, places: Array, masses: Array, blur: float) -> Array:
    gaps = places - points[:, None]
    return np.einsum("ijk,ij->ik", gaps, masses / np.hypot(sizes(gaps), blur) ** 3)


def draw_arrows(canvas: Canvas, mode: Mode) -> None:
    eye, world, system = canvas.eye, mode.world, mode.system
    in_world = world is not None and (system is None or mode.origin is world.at)
    flat = world is None or world.mutual or world.dimensions == 2 or eye.angle < 50.0
    # A spacing that is a power of two keeps the grid still while the eye moves.
    spacing = 2.0 ** round(math.log2(eye.distance * canvas.pixel * (45.0 if flat else 260.0)))
    counts = (18, 18, 0) if flat else (5, 5, 5)
    steps = np.stack(np.meshgrid(*(np.arange(-n, n + 1) for n in counts)), -1).reshape(-1, 3)
    middle = (eye.position + eye.axes[1] * eye.distance * (1.0 if flat else 1.6)) * np.sign(counts)
    points = (np.rint(middle / spacing) + steps) * spacing
    if world is not None and world.mutual:  # A sample of the balls gives the same picture.
        some = slice(None, None, 1 + len(world.balls) // _MOST_MASSES)
        masses = np.asarray(world.balls.masses[some])
        pulls = _newton(points, in_3d(world.balls.positions[some]), masses, spacing)
    elif world is not None and in_world:
        pulls = in_3d(world.gravity.at(points[:, : world.dimensions]))
    else:
        assert system is not None
        masses = np.array([body.gm for body in system.bodies])
        rows = np.argsort(-masses)[:_MOST_MASSES]
        places = in_3d(system.positions(mode.origin))[rows]
        pulls = _newton(points, places, masses[rows], 0.01 * spacing)
    strength = sizes(pulls)
    if not strength.any():
        return
    share = np.sqrt(np.minimum(strength / np.percentile(strength[strength > 0.0], 90), 1.0))
    longest = np.minimum(0.42 * spacing, 19.0 * canvas.pixel * sizes(points - eye.position))
    half = units(pulls) * (longest * (0.3 + 0.7 * share))[:, None]
    alpha = 0.85 * ramp(sizes(points - middle) / spacing, counts[0], 0.6 * counts[0])
    points -= eye.position
    alpha *= ramp(sizes(points) / eye.distance, 0.5, 0.9) * (strength > 0.0)
    shades = tinted(_WEAK + np.outer(share**2, _STRONG - _WEAK), alpha)
    shown = alpha > 0.02
    canvas.ink.arrows((points - half)[shown], (points + half)[shown], shades[shown])
