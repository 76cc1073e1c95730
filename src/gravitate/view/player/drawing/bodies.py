"""A System's bodies and ships, with their orbits and labels."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

import gravitate as gv
from gravitate.view.player.drawing import models, planets
from gravitate.view.player.drawing.canvas import Canvas, Lamp
from gravitate.view.player.drawing.hud import Label
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.drawing.trails import Trails
from gravitate.view.player.logic import wording
from gravitate.view.player.logic.mode import Mode
from gravitate.view.player.logic.watching import ship_length
from gravitate.view.player.space import (
    NORTH,
    ORIGIN,
    Array,
    axes_of,
    eased,
    in_3d,
    ramp,
    size,
    sizes,
    standing,
    swung,
    unit,
)

_MOST_ORBITS, _MOST_SHIPS, _ORBIT_POINTS = 24, 24, 160
_STAR_MASS, _GIANT_MASS = 1.5e29, 5e25  # In kilograms.
_SHIP_TINT = colour("ffb08a")


class BodiesView:
    """A body gets its model when it first grows beyond a dot."""

    def __init__(self, parent: Any, mode: Mode, system: gv.System) -> None:
        self._parent, self._mode, self.system = parent, mode, system
        self._bodies = system.bodies
        self._looks = [self._look(body) for body in self._bodies]
        self._tints = np.array([colour(look.tint) for look in self._looks]).reshape(-1, 3)
        self._stars = [row for row, look in enumerate(self._looks) if look.kind == planets.STAR]
        self._nodes: dict[Any, tuple[Any, Lamp]] = {}
        self._noses: dict[Any, Array] = {}
        self._trails, self._clock = Trails(150, 1 / 40), 0.0
        self._heaviest = sorted(self._bodies, key=lambda body: -body.gm)[:_MOST_ORBITS]
        # With no far heavier body to go round, a conic says little about where one is going.
        self._wanderers = [body for body in self._heaviest if body.alive and not _orbits(body)]
        if mode.on_foot:  # Building a walker's ground in mid-flight would be a hitch.
            for body in self._heaviest[:4]:
                self._node(body)

    def _look(self, body: gv.Body) -> planets.Look:
        primary = body.primary if body.alive else None
        real = self._mode.metre is not None
        # Real masses tell a star. In a toy system it is whatever goes round nothing much heavier.
        toy = not real or body.radius < 1e5
        central = not _orbits(body) and (primary is None or primary.primary is None)
        shines = body.alive and (
            central and not self._ridden(body) if toy else body.mass > _STAR_MASS
        )
        moon = primary is not None and (primary.primary is not None or self._ridden(primary))
        giant = body.mass > _GIANT_MASS or (self._ridden(body) and not self._mode.on_foot)
        return planets.look_of(body.name, body.index, shines, giant, moon)

    def _ridden(self, body: gv.Body) -> bool:
        return self._mode.world is not None and self._mode.world.at is body

    def _node(self, member: Any) -> tuple[Any, Lamp]:
        if member not in self._nodes:
            if isinstance(member, gv.Body):
                ships = [ship for ship in self.system.ships if ship.landed is member]
                pad = in_3d(ships[0].position_from(member)) if ships else None
                dry = None if pad is None else axes_of(member.rotation) @ pad
                metres = member.radius if self._mode.on_foot else 0.0
                look, seed = self._looks[member.index], planets.seed_of(member.name)
                node = planets.planet(self._parent, look, seed, metres, dry)
            else:
                node = self._parent.attach_new_node("ship")
                models.rocket().instance_to(node)
            self._nodes[member] = node, Lamp(node, 1.0)
        return self._nodes[member]

    def note(self, dt: float) -> None:
        self._clock += dt
        rows = [body.index for body in self._wanderers]
        self._trails.note([*rows], in_3d(self.system.positions())[rows], dt)
        for ship in self.system.ships[:_MOST_SHIPS]:
            wanted = _attitude(ship, ship_length(ship, self._mode.metre))
            self._noses[ship] = swung(self._noses.get(ship, wanted), wanted, eased(dt, 0.3), NORTH)

    def to_sun(self, place: Array) -> Array:
        """From a place, which is from the eye."""
        suns = self._places[self._stars] - place
        suns = suns[suns.any(axis=1)]
        return (
            unit(suns[np.argmin(sizes(suns))]) if len(suns) else unit(np.array([0.7, -0.6, 0.35]))
        )

    def draw(self, canvas: Canvas) -> list[Label]:
        origin, eye = self._mode.origin, canvas.eye.position
        self._places = places = in_3d(self.system.positions(origin)) - eye
        self._radii = radii = np.array([body.radius for body in self._bodies])
        aways = sizes(places).clip(1e-300)
        living = np.array([body.alive for body in self._bodies], bool)
        pixels, rotations = radii / (aways * canvas.pixel), self.system.rotations()
        for node, _ in self._nodes.values():
            node.hide()
        for row in np.flatnonzero(pixels > 1.5):
            self._draw_globe(canvas, row, axes_of(rotations[row]))
        for row in self._stars[:_MOST_ORBITS]:
            if living[row]:
                planets.draw_shine(canvas, self._looks[row], places[row], radii[row])
        dots = living & (pixels < 3.0)
        nearer = places[dots] * (1.0 - 1.5 * radii[dots] / aways[dots])[:, None]
        canvas.ink.spots(nearer, tinted(self._tints[dots], 1.0), 5.5 * canvas.pixel)
        canvas.glow.spots(nearer, tinted(self._tints[dots], 1.0), 3.5 * canvas.pixel)
        labels = []
        for body in self._heaviest:
            row = body.index
            marked = self._mode.goal is not None and self._mode.goal.thing is body
            if living[row] and not marked and pixels[row] < 110.0 and self._in_sight(places[row]):
                labels.append(Label(wording.name(body), places[row], self._tints[row], pixels[row]))
            if _orbits(body):
                self._draw_orbit(canvas, body, places[row], self._tints[row])
        shift = ORIGIN if origin is None else in_3d(origin.position)
        if not self._mode.on_foot:
            self._trails.draw(
                canvas, eye + shift, self._tints[[b.index for b in self._wanderers]], 2.6
            )
        for ship in self._noses:
            place = in_3d(ship.position if origin is None else ship.position_from(origin)) - eye
            labels += self._draw_ship(canvas, ship, place)
        return labels

    def _draw_globe(self, canvas: Canvas, row: int, axes: Array) -> None:
        (node, lamp), place, radius = (
            self._node(self._bodies[row]),
            self._places[row],
            self._radii[row],
        )
        to_sun = self.to_sun(place)
        # Night is dark from afar, and light enough to walk in.
        lamp.fill(1.0 if self._mode.on_foot else 0.35)
        lamp.aim(to_sun, canvas.eye)
        canvas.put(node, place, axes * radius, 1.2 * radius)
        planets.draw_air(canvas, self._looks[row], place, radius, to_sun)

    def _in_sight(self, place: Array) -> bool:
        way, away = unit(place), size(place)
        along = self._places @ way
        missed = sizes(self._places - np.outer(along, way))
        return not ((missed < self._radii) & (along > 0.0) & (along < 0.999 * away)).any()

    def _draw_orbit(self, canvas: Canvas, member: Any, place: Array, tint: Array) -> None:
        """Its conic, brightest just behind it. It fades before its corners would show."""
        centre = self._places[member.primary.index]
        reach = size(place - centre)
        strength = ramp(canvas.eye.distance / reach, 0.004, 0.06)
        strength *= ramp(reach / (size(centre) * canvas.pixel), 5.0, 16.0)
        if self._mode.on_foot:
            strength *= 0.6 * ramp(canvas.eye.distance / reach, 0.05, 0.3)
        if not strength > 0.01:
            return
        orbit = member.orbit()
        points = in_3d(orbit.points(_ORBIT_POINTS)) + centre
        if orbit.bound:
            nearest = int(np.argmin(sizes(points[:-1] - place)))
            points = np.roll(points[:-1], -nearest, axis=0)
            points = np.vstack([place, points[1:], place])
        alpha = strength * (0.2 + 0.65 * np.linspace(0.0, 1.0, len(points)) ** 3)
        canvas.ink.lines(points, tinted(tint, alpha), 1.7 * canvas.pixel)

    def _draw_ship(self, canvas: Canvas, ship: Any, place: Array) -> list[Label]:
        (node, lamp), nose, away = self._node(ship), self._noses[ship], size(place)
        length = ship_length(ship, self._mode.metre)
        flown = ship is self._mode.subject and self._mode.on_foot
        if flown:  # It stays large enough to steer by.
            length = max(length, 46.0 * canvas.pixel * away)
        elif not ship.landed and ship.primary is not None:
            self._draw_orbit(canvas, ship, place, _SHIP_TINT)
        base = place if self._mode.on_foot or ship.landed else place - nose * length / 2
        north = axes_of(ship.landed.rotation)[2] if ship.landed else NORTH
        lamp.aim(self.to_sun(place), canvas.eye)
        canvas.put(node, base, standing(nose, north) * length, length)
        if push := size(ship.thrust):
            self._draw_flame(canvas, base + nose * (0.07 * length), nose, length, push)
        pixels = length / (away * canvas.pixel)
        if pixels > 8.0 or not self._in_sight(place):
            return []
        canvas.ink.spots(place[None], tinted(_SHIP_TINT, 1.0), 4.0 * canvas.pixel)
        return [Label(wording.name(ship), place, _SHIP_TINT, pixels)]

    def _draw_flame(
        self, canvas: Canvas, nozzle: Array, nose: Array, length: float, push: float
    ) -> None:
        steps = np.linspace(0.0, 1.0, 14)
        flicker = 1.0 + 0.1 * math.sin(47.0 * self._clock) + 0.06 * math.sin(83.0 * self._clock)
        reach = length * flicker * (0.25 + 0.75 * min(push / 20.0, 1.0))
        places = nozzle - np.outer(steps * reach, nose)
        shades = np.outer(1.0 - steps, colour("ffe9a8")) + np.outer(steps, colour("ff4a1c"))
        angles = length * (0.15 - 0.09 * steps) / size(nozzle)
        canvas.glow.spots(places, tinted(shades, 0.85 - 0.55 * steps), angles)


def _orbits(body: gv.Body) -> bool:
    return body.alive and body.primary is not None and body.primary.gm > 5.0 * body.gm


def _attitude(ship: Any, length: float) -> Array:
    """Along its thrust, or else its path, and upright near the ground."""
    body = ship.landed or ship.primary
    if body is None:
        return NORTH
    up, push = unit(in_3d(ship.position_from(body))), in_3d(ship.thrust)
    way = unit(push if push.any() else in_3d(ship.velocity_from(body)) + 1e-9 * up)
    low = ramp(ship.altitude, 8.0 * length, 0.5 * length)
    return swung(way, up, low, NORTH)
