"""A System's bodies and ships, with their orbits and labels."""

from __future__ import annotations

from typing import Any

import numpy as np

import gravitate as gv
from gravitate.view.player.drawing import looks
from gravitate.view.player.drawing.canvas import Canvas, Lamp
from gravitate.view.player.drawing.conics import Conics
from gravitate.view.player.drawing.halos import draw_shine
from gravitate.view.player.drawing.hud import Label
from gravitate.view.player.drawing.planets import Globe
from gravitate.view.player.drawing.ships import ShipView
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.drawing.trails import Trails
from gravitate.view.player.logic import wording
from gravitate.view.player.logic.mode import Mode
from gravitate.view.player.space import ORIGIN, Array, axes_of, in_3d, size, sizes, unit

_MOST_NAMED = 24  # Of bodies, and of ships. The rest have no label, and no orbit drawn.
_STAR_MASS, _GIANT_MASS = 1.5e29, 5e25  # In kilograms.
_SHIP_TINT = colour("ffb08a")
_STARLESS_LIGHT = unit(np.array([0.7, -0.6, 0.35]))


def _orbits(body: gv.Body) -> bool:
    """With no far heavier body to go round, a conic says little about where one is going."""
    primary = body.primary if body.alive else None
    return primary is not None and primary.gm > 5.0 * body.gm


class BodiesView:
    """A body gets its model when it first grows beyond a dot."""

    def __init__(self, parent: Any, mode: Mode, system: gv.System) -> None:
        self._parent, self._mode, self._system = parent, mode, system
        self._bodies = system.bodies
        self._looks = [self._look(body) for body in self._bodies]
        self._tints = np.array([colour(look.tint) for look in self._looks]).reshape(-1, 3)
        self._stars = [row for row, look in enumerate(self._looks) if look.kind == looks.STAR]
        self._globes: dict[int, tuple[Globe, Lamp]] = {}
        self._ships: dict[Any, ShipView] = {}
        self._trails, self._conics = Trails(150, 1 / 40), Conics(faint=mode.on_foot)
        self._heaviest = sorted(self._bodies, key=lambda body: -body.gm)[:_MOST_NAMED]
        self._wanderers = [b.index for b in self._heaviest if not (_orbits(b) or mode.on_foot)]
        if mode.on_foot:  # Building a walker's ground in mid-flight would be a hitch.
            for body in self._heaviest[:4]:
                self._globe(body.index)

    def _look(self, body: gv.Body) -> looks.Look:
        primary, mode = body.primary if body.alive else None, self._mode
        ridden = None if mode.world is None else mode.world.at
        shines = body.mass > _STAR_MASS
        if mode.metre is None or body.radius < 1e5:
            # In a toy system a star is whatever goes round nothing much heavier.
            central = not _orbits(body) and (primary is None or not _orbits(primary))
            shines = body.alive and central and body is not ridden
        moon = primary is not None and (primary.primary is not None or primary is ridden)
        giant = body.mass > _GIANT_MASS or (body is ridden and not mode.on_foot)
        return looks.look_of(body.name, body.index, shines, giant, moon)

    def _globe(self, row: int) -> tuple[Globe, Lamp]:
        if row not in self._globes:
            body, on_foot = self._bodies[row], self._mode.on_foot
            pads = [ship.position_from(body) for ship in self._system.ships if ship.landed is body]
            start = axes_of(body.rotation) @ in_3d(pads[0]) if pads else None
            metres = body.radius if on_foot else 0.0
            globe = Globe(self._parent, self._looks[row], looks.seed_of(body.name), metres, start)
            # Night is dark from afar, and light enough to walk in.
            self._globes[row] = globe, Lamp(globe.node, 1.1 if on_foot else 0.35)
        return self._globes[row]

    def note(self, dt: float) -> None:
        system, subject = self._system, self._mode.subject
        self._trails.note([*self._wanderers], in_3d(system.positions())[self._wanderers], dt)
        for ship in (*system.ships[:_MOST_NAMED], subject):
            if isinstance(ship, gv.Ship) and ship not in self._ships:
                self._ships[ship] = ShipView(self._parent, self._mode, ship)
        for view in self._ships.values():
            view.note(dt)

    def to_sun(self, place: Array) -> Array:
        """From a place, which is from the eye."""
        suns = self._places[self._stars] - place
        suns = suns[suns.any(axis=1)]
        return unit(suns[np.argmin(sizes(suns))]) if len(suns) else _STARLESS_LIGHT

    def draw(self, canvas: Canvas) -> list[Label]:
        origin, eye = self._mode.origin, canvas.eye.position
        self._places = in_3d(self._system.positions(origin)) - eye
        self._radii = np.array([body.radius for body in self._bodies])
        self._pixels = self._radii / (sizes(self._places).clip(1e-300) * canvas.pixel)
        self._draw_bodies(canvas)
        labels = self._name_bodies(canvas) + self._draw_ships(canvas)
        self._conics.draw(canvas)
        shift = ORIGIN if origin is None else in_3d(origin.position)
        self._trails.draw(canvas, eye + shift, self._tints[self._wanderers], 2.6)
        return [label for label in labels if label.pixels < 110.0 and self._in_sight(label.place)]

    def _draw_bodies(self, canvas: Canvas) -> None:
        places, radii, rotations = self._places, self._radii, self._system.rotations()
        living = np.array([body.alive for body in self._bodies], bool)
        for globe, _ in self._globes.values():
            globe.node.hide()
        for row in np.flatnonzero(self._pixels > 1.5).tolist():
            (globe, lamp), to_sun = self._globe(row), self.to_sun(places[row])
            lamp.aim(to_sun, canvas.eye)
            globe.draw(canvas, places[row], axes_of(rotations[row]), radii[row], to_sun)
        for row in self._stars[:_MOST_NAMED]:
            if living[row]:
                draw_shine(canvas, self._looks[row], places[row], radii[row])
        dots = living & (self._pixels < 3.0)
        # Each comes forward, so that its own globe does not hide it.
        nearer = places[dots] * (1.0 - 1.5 * canvas.pixel * self._pixels[dots])[:, None]
        canvas.ink.spots(nearer, tinted(self._tints[dots], 1.0), 5.5 * canvas.pixel)
        canvas.glow.spots(nearer, tinted(self._tints[dots], 1.0), 3.5 * canvas.pixel)

    def _name_bodies(self, canvas: Canvas) -> list[Label]:
        labels, subject, goal = [], self._mode.subject, self._mode.goal
        followed = [subject] if isinstance(subject, gv.Body) else []
        for body in dict.fromkeys([*followed, *self._heaviest]):
            place, tint = self._places[row := body.index], self._tints[row]
            if body.alive and (goal is None or goal.thing is not body):
                labels.append(Label(wording.name(body), place, tint, self._pixels[row]))
            if _orbits(body):
                self._conics.add(canvas, body, place, tint)
        return labels

    def _draw_ships(self, canvas: Canvas) -> list[Label]:
        labels, mode = [], self._mode
        for ship, view in self._ships.items():
            place = ship.position if mode.origin is None else ship.position_from(mode.origin)
            place = in_3d(place) - canvas.eye.position
            if not (mode.on_foot or ship.landed or ship.primary is None):
                self._conics.add(canvas, ship, place, _SHIP_TINT)
            if (pixels := view.draw(canvas, place, self.to_sun(place))) < 8.0:
                canvas.ink.spots(place[None], tinted(_SHIP_TINT, 1.0), 4.0 * canvas.pixel)
                labels.append(Label(wording.name(ship), place, _SHIP_TINT, pixels))
        return labels

    def _in_sight(self, place: Array) -> bool:
        large = self._pixels > 1.5
        way, places = unit(place), self._places[large]
        along = places @ way
        crossed = sizes(places - np.outer(along, way)) < self._radii[large]
        return not (crossed & (along > 0.0) & (along < 0.999 * size(place))).any()
