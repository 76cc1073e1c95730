"""Imports an engine, or says how to get it."""

from __future__ import annotations

import functools
import importlib
from typing import Any

MENDS = {
    "pymunk": 'Install it with: pip install "pymunk>=6.8,<7"',
    "panda3d": 'Install it with: pip install "panda3d>=1.10.14,<1.11"',
    "ursina": 'Install it with: pip install "ursina>=7,<8"',
    "bge": "It is part of UPBGE, and pip cannot install it. Get UPBGE from https://upbge.org, "
    "and run this in a game there.",
}


def imported(module: str) -> Any:
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != package:
            raise
        message = f"This adapter needs {package}. {MENDS[package]}"
        raise ModuleNotFoundError(message, name=package) from None


engine = functools.cache(imported)
"""`imported`, for calls in every frame. Not for `bge`, which UPBGE replaces between games."""
