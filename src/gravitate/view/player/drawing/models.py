"""The astronaut, the ship and the ball, built from the library's own shapes."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

import gravitate as gv
from gravitate.view.player.drawing.meshes import Solid, lathed
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.space import NORTH, eased, standing, turned

_SUIT, _TRIM, _GLASS, _METAL = map(colour, ("f4f5f8", "ff6b3d", "1c2c52", "69718a"))


def _part(shape: gv.Shape, shade: Any) -> Solid:
    return Solid.of(*shape.triangles(16), shade)


@functools.cache
def ball() -> Any:
    """Of radius 1, with darker quarters that show it roll. A colour scale tints it."""
    solid = Solid.of(*gv.Sphere(1.0).triangles(24)).unshared()
    middles = solid.vertices[solid.faces].mean(axis=1)
    solid.colours[np.repeat(middles.prod(axis=1) > 0.0, 3), :3] = 0.62
    return solid.node()


class Astronaut:
    """One unit tall, with its feet at the origin and its face toward +y."""

    def __init__(self, parent: Any) -> None:
        self.node = parent.attach_new_node("astronaut")
        self._body = Solid.joined(
            _part(gv.Box((0.3, 0.22, 0.34), 0.09), _SUIT).at(0, 0, 0.5),
            _part(gv.Sphere(0.17), _SUIT).at(0, 0, 0.82),
            _part(gv.Sphere(0.125), _GLASS).at(0, 0.07, 0.82, stretch=np.array([1.1, 1, 0.85])),
            _part(gv.Box((0.25, 0.13, 0.28), 0.04), _TRIM).at(0, -0.16, 0.54),
            _part(gv.Box((0.15, 0.03, 0.05), 0.01), _GLASS).at(0, -0.22, 0.6),
            _part(gv.Torus(0.11, 0.03), _METAL).at(0, 0, 0.68),
        ).node()
        self._body.reparent_to(self.node)
        leg = Solid.joined(
            _part(gv.Capsule(0.065, 0.36), _SUIT).at(0, 0, -0.16),
            _part(gv.Box((0.13, 0.18, 0.09), 0.04), _METAL).at(0, 0.02, -0.325),
        )
        arm = Solid.joined(
            _part(gv.Capsule(0.05, 0.28), _SUIT).at(0, 0, -0.11),
            _part(gv.Sphere(0.056), _TRIM).at(0, 0, -0.25),
        )
        self._limbs = []
        for solid, x, z in ((leg, 0.08, 0.37), (arm, 0.18, 0.62)):
            for side in (-1.0, 1.0):
                limb = solid.node()
                limb.reparent_to(self._body)
                limb.set_pos(side * x, 0.0, z)
                self._limbs.append((limb, side, solid is arm))
        self._phase = self._stride = self._aloft = self._heading = 0.0

    def animate(self, dt: float, right: float, forward: float, grounded: bool) -> None:
        """Take a step. Its speeds are in its own heights a second."""
        speed, share = math.hypot(right, forward), eased(dt, 0.08)
        self._phase += min(speed, 4.0) * dt * 4.2
        self._stride += (min(speed / 2.0, 1.0) * grounded - self._stride) * share
        self._aloft += ((not grounded) - self._aloft) * share
        if speed > 0.2 and grounded:
            heading = math.degrees(math.atan2(-right, forward))
            self._heading += math.remainder(heading - self._heading, 360.0) * share
        swing = math.sin(self._phase) * self._stride
        self._body.set_pos_hpr((0, 0, 0.03 * abs(swing)), (self._heading, -6.0 * self._stride, 0))
        for limb, side, is_arm in self._limbs:
            if is_arm:
                limb.set_hpr(0, -45.0 * side * swing, -side * (14.0 + 65.0 * self._aloft))
            else:
                limb.set_hpr(0, side * (42.0 * swing + 24.0 * self._aloft), 0)


@functools.cache
def rocket() -> Any:
    """One unit tall, standing on its fins at the origin."""
    hull = [(0.0, 0.14), (0.095, 0.14), (0.135, 0.26), (0.155, 0.42), (0.15, 0.58), (0.12, 0.74)]
    nose = [(0.12, 0.74), (0.09, 0.84), (0.05, 0.93), (0.0, 1.0)]
    outline = np.array([(0.13, 0.42), (0.29, 0.2), (0.31, 0.0), (0.23, 0.12), (0.09, 0.18)])
    corners = np.array(
        [*((x, 0.0, z) for x, z in outline), (0.16, 0.03, 0.25), (0.16, -0.03, 0.25)]
    )
    sides = [face for k in range(5) for face in ((k, 5, (k + 1) % 5), (k, (k + 1) % 5, 6))]
    fin = Solid.of(corners, np.array(sides)[:, ::-1], _TRIM).faceted()
    port = Solid.joined(
        _part(gv.Torus(0.052, 0.014), _METAL),
        _part(gv.Sphere(0.052), colour("58c4f5")).at(0, 0, 0, stretch=np.array([1, 1, 0.35])),
    )
    parts = [
        lathed(hull, _SUIT),
        lathed(nose, _TRIM),
        lathed([(0.085, 0.06), (0.05, 0.15)], _METAL),
    ]
    for turn in np.radians([0.0, 90.0, 180.0, 270.0]):
        way = np.array([math.cos(turn), math.sin(turn), 0.0])
        parts.append(fin.turned(standing(NORTH, turned(way, NORTH, 45.0))))
        parts.append(port.turned(standing(way, NORTH)).at(*(way * 0.146 + NORTH * 0.58)))
    return Solid.joined(*parts).node()
