"""Trees, flowers and stones, which show speed and size. Nothing bumps into them."""

from __future__ import annotations

import numpy as np

from gravitate.view.player.drawing.meshes import Solid, lathed
from gravitate.view.player.drawing.sketch import tinted
from gravitate.view.player.drawing.textures import colour
from gravitate.view.player.space import Array, units

# Profiles, in metres.
_TRUNK = lathed([(0.18, -0.2), (0.14, 1.1)], colour("7a5636"), 4)
_BOUGHS = [(0.0, 0.9), (1.15, 0.8), (0.45, 2.1), (0.85, 2.05), (0.0, 3.9)]
_CROWN = [(0.0, 0.9), (1.0, 1.3), (1.25, 2.1), (0.75, 2.9), (0.0, 3.1)]

PINE = Solid.joined(_TRUNK, lathed(_BOUGHS, colour("2f8a55"), 6)).faceted()
MAPLE = Solid.joined(_TRUNK, lathed(_CROWN, colour("f0a23c"), 6)).faceted()
FLOWER = lathed([(0.0, 0.0), (0.02, 0.2), (0.12, 0.3), (0.0, 0.33)], colour("fff2a8"), 3).faceted()
STONE = lathed([(0.3, -0.1), (0.36, 0.1), (0.2, 0.3), (0.0, 0.34)], colour("a5a6ae"), 5).faceted()


def planted(model: Solid, places: Array, ups: Array, metre: float) -> Solid:
    """Copies that differ a little in heading, size and shade."""
    random = np.random.default_rng(len(places))
    right = units(np.cross(ups, random.normal(size=ups.shape)))
    axes = np.stack([right, np.cross(ups, right), ups], axis=1)
    axes *= random.uniform(0.6, 1.3, (len(ups), 1, 1)) * metre
    shades = tinted(random.uniform(0.8, 1.0, (len(ups), 1)) * np.ones(3), 1.0)
    return model.scattered(places, axes, shades)
