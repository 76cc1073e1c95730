"""How an object's name and colour appear, alike in every output."""

from __future__ import annotations

import unicodedata

# Neighbours differ in hue, and all stand out on black.
_COLORS = (
    *("#ffd166", "#b9a2ff", "#f9a3c4", "#45b4ff", "#ff6f5e"),
    *("#ffab5c", "#e3dca4", "#5fe3d4", "#7f8dff", "#d5dae3", "#8fe07a"),
)


def color(row: int) -> str:
    """The sRGB colour of the object in a row."""
    return _COLORS[row % len(_COLORS)]


def visible(text: str) -> str:
    """Text on one line, with what does not print written as escapes, such as "\\x1b"."""
    if text.isprintable():
        return text
    return "".join(
        letter
        if letter.isprintable() or unicodedata.category(letter) == "Zs"
        else ascii(letter)[1:-1]
        for letter in text
    )
