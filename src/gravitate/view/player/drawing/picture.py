"""Puts together the picture of a game."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate import Habitat
from gravitate.view.player.drawing.arrows import draw_arrows
from gravitate.view.player.drawing.bodies import BodiesView
from gravitate.view.player.drawing.canvas import Canvas, Lamp
from gravitate.view.player.drawing.fields import FieldView
from gravitate.view.player.drawing.hud import Hud, Label
from gravitate.view.player.drawing.meshes import pose
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.sky import paint_sky
from gravitate.view.player.drawing.stars import draw_stars
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.drawing.things import ThingsView
from gravitate.view.player.logic.game import Game
from gravitate.view.player.logic.mode import Course, Mode
from gravitate.view.player.logic.touring import Touring
from gravitate.view.player.space import ORIGIN, axes_of, in_3d, ramp, sizes, turned

_WELCOME, _UNWELCOME = colour("7dffa8"), colour("ffb347")
_OVER_THE_SHOULDER = np.array([-0.45, -0.6, 0.66])


class Picture:
    """Call `note` after each frame of the game, and `draw` before each that is shown."""

    def __init__(self, output: Any, game: Game) -> None:
        self.canvas, self._game = Canvas(output), game
        self._sky = self.canvas.sky.attach_new_node("stars")
        paint_sky(self._sky)
        self._hud = Hud(self.canvas)
        self._showing: tuple[Any, ...] = ()

    def _build(self, mode: Mode) -> None:
        self.canvas.clear()
        parent, world, system = self.canvas.solids, mode.world, mode.system
        self._lamp = Lamp(parent, 1.0 if system is None else 1.4)
        self._bodies = None if system is None else BodiesView(parent, mode, system)
        self._things = None if world is None else ThingsView(parent, world, mode.on_foot)
        self._fields = []
        if world is not None:
            bodies = [] if system is None else [world.field_of(b) for b in system.bodies if b.alive]
            shown = [f for f in world.fields if f.enabled and f.shape and f not in bodies]
            self._fields = [FieldView(parent, world, f, index) for index, f in enumerate(shown)]

    def note(self, dt: float) -> None:
        mode = self._game.mode
        if self._showing != (mode, mode.system):
            self._showing = mode, mode.system
            self._build(mode)
        for view in (self._bodies, self._things):
            if view is not None:
                view.note(0.0 if self._game.warp.paused else dt)

    def draw(self) -> None:
        canvas, mode = self.canvas, self._game.mode
        canvas.begin(mode.eye)
        labels: list[Label] = []
        # With no sun to say otherwise, the light goes round with the player: it is never night.
        to_sun = _OVER_THE_SHOULDER @ mode.eye.axes
        if self._bodies is not None:
            labels = self._bodies.draw(canvas)
            to_sun = self._bodies.to_sun(ORIGIN)
        if isinstance(mode, Touring):
            labels += draw_stars(canvas, mode)
        self._lamp.aim(to_sun, mode.eye)
        if mode.world is not None and self._things is not None:
            eye = mode.eye.position
            if mode.system is not None:
                anchor = mode.world.at
                eye = eye - in_3d(
                    anchor.position_from(mode.origin) if mode.origin else anchor.position
                )
            for field in self._fields:
                field.draw(canvas, eye, to_sun)
            self._things.draw(canvas, eye, mode.subject, to_sun)
        self._turn_sky(mode)
        if mode.course is not None:
            self._draw_course(mode.course)
        if self._game.shows_arrows:
            draw_arrows(canvas, mode)
        canvas.finish()
        self._hud.draw(self._game, labels)

    def _turn_sky(self, mode: Mode) -> None:
        """From a habitat, it is the stars that go round."""
        drum = next((view.field for view in self._fields if isinstance(view.field, Habitat)), None)
        if drum is not None:
            axis, degrees = axes_of(drum.rotation)[2], -6.0 * drum.rpm * mode.simulation.time
            pose(self._sky, ORIGIN, np.array([turned(way, axis, degrees) for way in np.eye(3)]))

    def _draw_course(self, course: Course) -> None:
        canvas, shade = self.canvas, _WELCOME if course.welcome else _UNWELCOME
        points = course.points[:: 1 + len(course.points) // 400] - canvas.eye.position
        alpha = 0.95 * ramp(sizes(points) / canvas.eye.distance, 0.1, 0.4)
        canvas.ink.lines(points, tinted(shade, alpha), 2.6 * canvas.pixel)
        end = (course.points[-1:] - canvas.eye.position) * 0.97
        canvas.glow.spots(end, tinted(shade, 1.0), 11.0 * canvas.pixel)
