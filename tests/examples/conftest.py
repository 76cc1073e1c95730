import runpy
from pathlib import Path

import pygame
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture
def printed(capsys):
    """Run an example, and give its variables and what it prints."""
    return lambda name: (runpy.run_path(str(EXAMPLES / name)), capsys.readouterr().out)


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Run a pygame example at 60 frames a second, with no window and no waiting.

    The player is a generator that is given the game's variables. It yields once a frame: a key to
    press, minus a key to let go, another event, or None. The last frame is kept as screen.png.
    """
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.syspath_prepend(EXAMPLES)

    class Clock:
        def tick(self, fps):
            return 1000 / fps

    def run(name, player):
        game = {"__name__": "__main__"}
        moves = player(game)

        def after_frame():
            move = next(moves, pygame.K_ESCAPE)
            if move == pygame.K_ESCAPE:
                pygame.image.save(pygame.display.get_surface(), tmp_path / "screen.png")
            if isinstance(move, int):
                kind = pygame.KEYDOWN if move > 0 else pygame.KEYUP
                move = pygame.event.Event(kind, key=abs(move))
            if move is not None:
                pygame.event.post(move)

        monkeypatch.setattr(pygame.time, "Clock", Clock)
        monkeypatch.setattr(pygame.display, "flip", after_frame)
        exec(compile((EXAMPLES / name).read_text(encoding="utf-8"), name, "exec"), game)

    yield run
    pygame.display.quit()
