"""A World's balls and walkers, with their shadows and trails."""

from __future__ import annotations

from typing import Any

import numpy as np

import gravitate as gv
from gravitate.view.player.drawing import models
from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.sketch import rings_about, tinted
from gravitate.view.player.drawing.swarm import SwarmView
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.drawing.trails import Trails
from gravitate.view.player.logic.game import SWARM
from gravitate.view.player.logic.watching import SHIP_LENGTH
from gravitate.view.player.space import Array, axes_of, in_3d, ramp, sizes

_SHADES = np.array(
    [colour(c) for c in ("ff5a4f", "ffd23f", "4fc3ff", "c88bff", "6ee7a0", "ff9ad0")]
)
_MOST_TRAILS, _MOST_SHADOWS, _MOST_WALKERS = 48, 12, 40


class ThingsView:
    """Nodes for as many as can be told apart, and spots or points for a swarm."""

    def __init__(self, parent: Any, world: gv.World, on_foot: bool) -> None:
        self._parent, self._world, self._on_foot = parent, world, on_foot
        self._balls: list[Any] = []
        self._shades: dict[Any, Array] = {}
        self._walkers: dict[Any, models.Astronaut] = {}
        self._trails, self._dealt = Trails(48, 1 / 24), 0
        self._swarm = SwarmView(parent, world)

    def note(self, dt: float) -> None:
        """Keep up the trails and strides. `dt` is real seconds, and 0 in a pause."""
        balls = self._world.balls
        self._few = [] if len(balls) > SWARM else list(balls)
        for ball in self._few:
            if ball not in self._shades:
                self._shades[ball], self._dealt = (
                    _SHADES[self._dealt % len(_SHADES)],
                    self._dealt + 1,
                )
        self._shades = {ball: self._shades[ball] for ball in self._few}
        places = in_3d(balls.smooth_positions[-_MOST_TRAILS:]) if self._few else np.zeros((0, 3))
        self._trails.note([*self._few[-_MOST_TRAILS:]], places, dt)
        walkers = self._world.walkers[:_MOST_WALKERS]
        for gone in self._walkers.keys() - set(walkers):
            self._walkers.pop(gone).node.remove_node()
        for walker in walkers:
            if walker not in self._walkers:
                self._walkers[walker] = models.Astronaut(self._parent)
            pace = axes_of(walker.rotation) @ in_3d(walker.velocity - walker.ground_velocity)
            right, forward, _ = (pace / walker.height).tolist()
            self._walkers[walker].animate(dt, right, forward, walker.grounded)

    def draw(self, canvas: Canvas, eye: Array, subject: Any, to_sun: Array) -> None:
        """`eye` is in the world's frame."""
        for walker, figure in self._walkers.items():
            feet, axes = in_3d(walker.smooth_position), axes_of(walker.smooth_rotation)
            canvas.put(figure.node, feet - eye, axes * walker.height, walker.height)
            self._shadow(canvas, eye, feet + axes[2] * walker.radius, 1.5 * walker.radius)
        if isinstance(world := self._world, gv.RidingWorld) and self._on_foot:
            for ship in world.system.ships[:1]:
                base = in_3d(world.smooth_position_of(ship))
                self._shadow(canvas, eye, base + in_3d(world.gravity.up(base)), 0.3 * SHIP_LENGTH)
        while len(self._balls) < len(self._few):
            self._balls.append(self._parent.attach_new_node("ball"))
            models.ball().instance_to(self._balls[-1])
        while len(self._balls) > len(self._few):
            self._balls.pop().remove_node()
        if self._few:
            self._draw_balls(canvas, eye, subject)
        elif len(self._world.balls):
            self._swarm.draw(canvas, eye, to_sun)

    def _draw_balls(self, canvas: Canvas, eye: Array, subject: Any) -> None:
        balls, shades = self._world.balls, np.array(list(self._shades.values()))
        places, rotations = in_3d(balls.smooth_positions), balls.smooth_rotations
        aways = sizes(places - eye)
        radii = np.maximum(balls.radii, 2.0 * canvas.pixel * aways)
        if subject in self._shades:
            # Balls pass through each other. The player's is the one that shows.
            own = self._few.index(subject)
            shrunk = ramp(sizes(places - places[own]) / radii[own], 0.0, 1.5)
            radii *= np.where(np.arange(len(radii)) == own, 1.0, shrunk)
        for row, (node, radius) in enumerate(zip(self._balls, radii, strict=True)):
            node.set_color_scale(*shades[row], 1.0)
            canvas.put(node, places[row] - eye, axes_of(rotations[row]) * radius, radius)
        for row in np.argsort(aways)[:_MOST_SHADOWS]:
            self._shadow(canvas, eye, places[row], 1.25 * radii[row])
        self._trails.draw(canvas, eye, shades[-_MOST_TRAILS:], 3.0)

    def _shadow(self, canvas: Canvas, eye: Array, centre: Array, radius: float) -> None:
        """A dark spot straight below, which tells how high a thing is."""
        world, count = self._world, self._world.dimensions
        down = -world.gravity.up(centre[:count])
        hit = world.raycast(centre[:count], down, 40.0 * radius) if down.any() and radius else None
        if hit is None or count == 2:
            return
        normal, height = np.asarray(hit.normal), hit.distance / radius
        disc = rings_about(normal, np.full(3, np.pi / 2.0), 14) * [[[0.0]], [[0.65]], [[1.15]]]
        middle = np.asarray(hit.position) + normal * (0.07 * radius) - eye
        darkness = 0.42 * ramp(height, 40.0, -10.0) * np.array([[1.0], [0.85], [0.0]])
        # Brought toward the eye, it looks the same and clears the facets of the ground.
        canvas.air.sheet((middle + disc * radius) * 0.985, tinted((0.02, 0.03, 0.1), darkness))
