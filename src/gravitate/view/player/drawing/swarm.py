"""More balls than can be told apart: a cluster's stars, or the rocks of a ring."""

from __future__ import annotations

from typing import Any

import numpy as np

import gravitate as gv
from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.meshes import geom, node_of
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.sky import star_colours
from gravitate.view.player.drawing.textures import colour, noise
from gravitate.view.player.space import NORTH, Array, in_3d, ramp, size, sizes

_MOST_STARS, _MOST_NEAR = 4000, 500
_DUST, _ICE = colour("c79a62"), colour("f4ecdc")


class SwarmView:
    """Stars are soft spots. Anything else is a point, until it is near enough to have a size."""

    def __init__(self, parent: Any, world: gv.World) -> None:
        self._world, self._points = world, parent.attach_new_node("swarm")
        self._points.set_light_off()
        self._shades = np.zeros((0, 4))

    def draw(self, canvas: Canvas, eye: Array, to_sun: Array) -> None:
        world, balls = self._world, self._world.balls
        places = in_3d(balls.smooth_positions)
        if len(self._shades) != len(places):
            self._shades = _shades(places, world.mutual)
        shades = self._shades
        if isinstance(world, gv.RidingWorld) and world.at is not None and world.at.radius:
            shades = shades * _sunlight(places / world.at.radius, to_sun)
        places = places - eye
        angles = np.asarray(balls.radii) / sizes(places).clip(1e-300)
        if world.mutual and len(places) <= _MOST_STARS:
            angles = np.clip(2.0 * angles, 2.4 * canvas.pixel, 0.02)
            canvas.glow.spots(places, shades, angles, sides=6)
            canvas.glow.spots(places, shades * (1.0, 1.0, 1.0, 0.07), 5.0 * angles, sides=6)
            return
        self._points.node().remove_all_children()
        self._points.set_render_mode_thickness(max(canvas.output.get_y_size() / 360.0, 1.0))
        node_of(geom([places / canvas.eye.distance, shades], None)).reparent_to(self._points)
        canvas.reach_to(size(eye) + 2.0 * float(np.abs(places[::16]).max()))
        near = np.flatnonzero(angles > 1.6 * canvas.pixel)
        near = near[np.argsort(-angles[near])[:_MOST_NEAR]]
        canvas.ink.spots(places[near], shades[near], angles[near].clip(0.0, 0.1), 7, rim=1.0)


def _sunlight(places: Array, to_sun: Array) -> Array:
    """What a planet of radius 1 at the origin leaves of each place's colour."""
    along = places @ to_sun
    beside = np.sqrt((np.einsum("ij,ij->i", places, places) - along * along).clip(0.0))
    shadow = ramp(beside, 1.04, 0.96) * (along < 0.0)
    return 1.0 - np.outer(shadow, (0.8, 0.77, 0.68, 0.0))


def _shades(places: Array, shining: bool) -> Array:
    """Stars of all colours, or dust in bands by its distance from the origin."""
    random = np.random.default_rng(2).random(len(places))
    if shining:
        return tinted(star_colours(random), 1.0)
    out = sizes(places)
    bands = ramp(noise(np.outer(out / (out.mean() or 1.0), NORTH) * 12.0, 2), -0.6, 0.6)
    return tinted((_DUST + np.outer(bands, _ICE - _DUST)) * (0.7 + 0.3 * random)[:, None], 1.0)
