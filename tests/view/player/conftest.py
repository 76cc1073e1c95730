import pytest

from gravitate.files import loading
from gravitate.view.player.logic.game import Game


class Hands:
    """Plays a game by key events alone, at a steady frame rate."""

    def __init__(self, game, fps):
        self.game, self.fps, self.step = game, fps, game.update

    @property
    def subject(self):
        return self.game.mode.subject

    def frames(self, seconds):
        for _ in range(max(round(seconds * self.fps), 1)):
            self.step(1 / self.fps)
            yield

    def wait(self, seconds):
        for _ in self.frames(seconds):
            pass

    def tap(self, *keys):
        for key in keys:
            self.game.press(key)
            self.game.release(key)
            self.wait(0)

    def hold(self, key, seconds):
        self.game.press(key)
        self.wait(seconds)
        self.game.release(key)


@pytest.fixture
def play(tmp_path):
    """Starts a built-in scene by its name, or a simulation."""

    def start(scene, fps=60, **options):
        simulation = loading.load(scene) if isinstance(scene, str) else scene
        return Hands(Game(simulation, "test", "", tmp_path / "quick.grav", **options), fps)

    return start
