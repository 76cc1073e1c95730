"""The colours and type of every picture."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Iterator

import matplotlib.style
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.font_manager import get_font_names
from matplotlib.patheffects import withStroke

from gravitate.files.export.looks import visible

PAGE, SKY, RULE = "#070a12", "#0c1120", "#232c45"
BRIGHT, DIM = "#eef1f8", "#8490ad"
SHADOW, GROUND, LIT, EDGE = "#121a2e", "#24324f", "#4a618c", "#7f97c7"
ARROW = "#7da2d9"
SPEEDS = LinearSegmentedColormap.from_list("speeds", ["#5b7cff", "#c98bf2", "#ff9d7a", "#fff0b8"])
"""For the dots of a swarm, from slow to fast."""
HALO = [withStroke(linewidth=2.5, foreground=SKY, alpha=0.8)]

# Matplotlib's own font has no Chinese, Japanese or Korean. These are the systems' usual ones.
_WIDER_FONTS = {
    *("Noto Sans CJK JP", "Droid Sans Fallback", "Arial Unicode MS"),
    *("Microsoft YaHei", "Malgun Gothic"),
}
_STYLE = {
    "font.family": ["DejaVu Sans", *sorted(_WIDER_FONTS.intersection(get_font_names()))],
    "figure.facecolor": PAGE,
    "axes.facecolor": SKY,
    "axes.edgecolor": RULE,
    "axes.labelcolor": DIM,
    "axes.labelsize": 9,
    "text.color": BRIGHT,
    "text.parse_math": False,  # A name such as "$x$" is not a formula.
    **{f"{axis}tick.color": RULE for axis in "xy"},
    **{f"{axis}tick.labelcolor": DIM for axis in "xy"},
    **{f"{axis}tick.labelsize": 8.5 for axis in "xy"},
}


@contextlib.contextmanager
def applied() -> Iterator[None]:
    """Draw in this theme, whatever the user's own Matplotlib settings."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def short(text: str, longest: int) -> str:
    text = visible(text)
    return text if len(text) <= longest else text[: longest - 1] + "…"
