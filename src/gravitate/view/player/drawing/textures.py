"""Noise, and the few small textures that are made from it."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import numpy as np
from panda3d import core as p3d

from gravitate.view.player.space import Array, ramp

_LATTICE = np.random.default_rng(1).uniform(-1.0, 1.0, (32, 32, 32))

GRAIN = p3d.TextureStage("grain")
"""A second texture, which repeats finely and darkens the first."""
GRAIN.set_texcoord_name("grain")
GRAIN.set_sort(1)


def colour(code: str) -> Array:
    """Red, green and blue from 0 to 1, from six hexadecimal digits."""
    return np.array(list(bytes.fromhex(code))) / 255.0


def noise(points: Array, octaves: int = 4) -> Array:
    """Smooth, from about -1 to 1, with features a unit across. It repeats every 32."""
    total = np.zeros(points.shape[:-1])
    for octave in range(octaves):
        scaled = points * 2.0**octave + 7.3 * octave
        cell = np.floor(scaled).astype(np.int64)
        far = ramp(scaled - cell, 0.0, 1.0)
        weights, corners = (1.0 - far, far), (cell & 31, (cell + 1) & 31)
        for i, j, k in itertools.product((0, 1), repeat=3):
            value = _LATTICE[corners[i][..., 0], corners[j][..., 1], corners[k][..., 2]]
            total += (
                value * weights[i][..., 0] * weights[j][..., 1] * weights[k][..., 2] / 2**octave
            )
    return total


def texture(pixels: Array, repeats: bool) -> Any:
    """From rows of red, green, blue and perhaps alpha."""
    height, width, channels = pixels.shape
    made = p3d.Texture()
    layout = p3d.Texture.F_rgba if channels == 4 else p3d.Texture.F_rgb
    made.setup_2d_texture(width, height, p3d.Texture.T_unsigned_byte, layout)
    levels = np.rint(np.clip(pixels, 0.0, 1.0) * 255.0).astype(np.uint8)
    made.set_ram_image_as(levels.tobytes(), "RGBA"[:channels])
    sampler = p3d.SamplerState
    made.wrap_u = made.wrap_v = sampler.WM_repeat if repeats else sampler.WM_clamp
    made.magfilter = sampler.FT_linear
    made.minfilter = sampler.FT_linear_mipmap_linear if repeats else sampler.FT_linear
    # No anisotropic filter: with multisampling it can hang Mesa's llvmpipe at a planet's limb.
    made.quality_level = p3d.Texture.QL_best
    return made


def _square(side: int) -> Array:
    steps = (np.arange(side) + 0.5) / side
    return np.stack([*np.meshgrid(steps, steps), np.zeros((side, side))], axis=-1)


def _grey(shades: Array) -> Any:
    return texture(np.repeat(shades[..., None], 3, axis=-1), repeats=True)


@functools.cache
def speckle() -> Any:
    """Fine, uneven ground."""
    return _grey(0.94 + 0.055 * noise(_square(256) * 32.0, 3))


@functools.cache
def tiles() -> Any:
    """Two tiles by two, with joints."""
    at = _square(256)[..., :2] * 2.0
    joint = ramp(np.abs(at % 1.0 - 0.5).max(axis=-1), 0.47, 0.49)
    return _grey(1.0 - 0.11 * (np.floor(at).sum(axis=-1) % 2.0) - 0.16 * joint)
