"""How a habitat looks: farmland, a river and trees, between end walls of spokes and glass."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

import gravitate as gv
from gravitate.view.player.drawing import scenery, textures
from gravitate.view.player.drawing.meshes import Solid, grid_faces
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.space import NORTH, Array, sizes, standing, units

_AROUND, _ALONG = 96, 18
_CROPS = np.array([colour(c) for c in ("74b857", "58a552", "93c45e", "dcc468", "4c9858", "80bc5a")])
_STEEL, _HUB, _ROAD, _WATER = map(colour, ("c4ccdc", "fff4cf", "cfc8b4", "3f9fdc"))
_RIVER = 0.045  # Half its width, as a share of the length.


def _on_floor(turn: Array, z: Array, radius: float) -> Array:
    return np.stack(np.broadcast_arrays(np.cos(turn) * radius, np.sin(turn) * radius, z), axis=-1)


def _strip(turn: Array, z: Array, radius: float, shade: Any) -> Solid:
    grid = _on_floor(turn, z, radius)
    solid = Solid.of(grid.reshape(-1, 3), grid_faces(*grid.shape[:2]), shade).inside_out()
    return solid._replace(normals=units(solid.vertices * (-1.0, -1.0, 0.0)))


def _river_at(turn: Array) -> Array:
    return 0.22 + 0.12 * np.sin(3.0 * turn)


def _end_wall(radius: float) -> Solid:
    spoke = Solid.of(*gv.Box((2.0 * radius, 0.025 * radius, 0.02 * radius)).triangles(), _STEEL)
    ways = _on_floor(np.arange(6) * math.pi / 6.0, np.zeros(6), 1.0)
    hoops = [gv.Torus(share * radius, 0.018 * radius) for share in (1.0, 0.6)]
    return Solid.joined(
        *(spoke.turned(standing(NORTH, way)) for way in ways),
        *(Solid.of(*hoop.triangles(48), _STEEL) for hoop in hoops),
        Solid.of(*gv.Cylinder(0.14 * radius, 0.03 * radius).triangles(32), _HUB),
    )


def habitat(radius: float, length: float, metre: float, start: Array) -> Any:
    """No trees stand near `start`."""
    random = np.random.default_rng(3)
    turns, along = (
        np.linspace(0.0, math.tau, _AROUND + 1)[:, None],
        np.linspace(-0.5, 0.5, _ALONG + 1),
    )
    floor = _strip(turns, along * length, radius, _ROAD)
    grain = np.stack(np.broadcast_arrays(turns * radius, along * length), axis=-1).reshape(-1, 2)
    grain, floor = grain[floor.faces.ravel()] / (9.0 * metre), floor.unshared()
    around, across = np.indices((_AROUND, _ALONG)).reshape(2, -1).repeat(6, axis=1)
    plots = random.integers(len(_CROPS), size=(_AROUND, _ALONG))
    farmed = around % 16 != 5
    floor.colours[farmed, :3] = _CROPS[plots[(around + 2) % _AROUND // 4, across // 3]][farmed]
    node = floor.node(grain=grain)
    node.set_texture(textures.GRAIN, textures.speckle())

    banks = (_river_at(turns) + np.array([-_RIVER, _RIVER])) * length
    wall = _end_wall(radius)
    parts = [_strip(turns, banks, radius * 0.9995, _WATER)]
    parts += [wall.at(0, 0, side * (length + 0.03 * radius) / 2.0) for side in (-1, 1)]
    for model, count in ((scenery.PINE, 110), (scenery.MAPLE, 30)):
        turn, z = random.uniform(0.0, math.tau, count), random.uniform(-0.47, 0.47, count)
        dry = np.abs(z - _river_at(turn)) > 1.3 * _RIVER
        ups = -_on_floor(turn, 0.0 * z, 1.0)
        places = _on_floor(turn, z * length, radius)
        dry &= sizes(places - start) > 17.0 * metre
        parts.append(scenery.planted(model, places[dry], ups[dry], min(metre, radius / 30.0)))
    fittings = Solid.joined(*parts).node()
    fittings.set_texture_off(1)
    fittings.reparent_to(node)
    return node
