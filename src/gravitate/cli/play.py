"""`gravitate play`."""

# ruff: noqa: UP007 (Typer 0.12 cannot read `str | None`.)

import math
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Optional

import typer

from gravitate.cli import terminal
from gravitate.core import checks
from gravitate.files import atomic, loading

_BUDGET = 0.010  # Real seconds of a frame that a warp may take.
_SMALLEST, _LARGEST = 64, 2048  # Pixels a side. The software renderer draws twice that.
_MOST_FRAMES = 1_000_000


def play(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SCENE",
            help="A built-in scene's name, such as voyage, or a scene, a save or a table.",
            show_default=False,
        ),
    ],
    frames: Annotated[
        Optional[int],
        typer.Option(metavar="N", help="Stop after so many frames.", show_default=False),
    ] = None,
    screenshot: Annotated[
        Optional[Path],
        typer.Option(
            metavar="FILE",
            help="Open no window, play --frames at 60 a second, and write the last as a .png.",
            show_default=False,
        ),
    ] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
) -> None:
    """Play a scene or a save in a 3D window. The keys are on screen."""
    if find_spec("panda3d") is None:
        raise ValueError(
            'Playing needs Panda3D. Run pip install "panda3d>=1.10.14,<1.11", '
            'or in Gravitate\'s folder: pip install ".[play]"'
        )
    pixels = _pixels(size, _LARGEST if screenshot else 8 * _LARGEST)
    if frames is not None:
        checks.integer("--frames", frames, 0, _MOST_FRAMES)
    if screenshot is not None and screenshot.suffix.lower() != ".png":
        raise ValueError(f'--screenshot is "{screenshot}". End the name with ".png".')

    from gravitate.view.player.drawing.window import Offscreen, Window
    from gravitate.view.player.logic.game import Game
    from gravitate.view.player.logic.quicksave import slot_for

    loaded = loading.read(*sources)
    for note in loaded.notes:
        terminal.say(note)
    title, slot = Path(sources[0]).name, slot_for(sources[0], loaded.paths)
    budget = math.inf if screenshot else _BUDGET
    game = Game(loaded.simulation, title, loaded.description, slot, budget)
    if screenshot is None:
        with Window(game, pixels) as window:
            window.run(frames)
        return
    with atomic.replacing(screenshot) as file, Offscreen(game, pixels) as screen:
        for _ in range(frames or 0):
            screen.step()
        screen.image().save(file, "PNG")


def _pixels(size: str, largest: int) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", size)):
        raise ValueError(f"--size must be a width and a height, as in 1280x720, not {size!r}.")
    width, height = (checks.integer("--size", int(n), _SMALLEST, largest) for n in match.groups())
    return width, height
