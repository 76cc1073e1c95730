"""Runs a Panda3D or Ursina example in a real window, and plays it with xdotool."""

import math
import subprocess
import sys
import types
from pathlib import Path

from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject, Filename, load_prc_file_data

example, picture = map(Path, sys.argv[1:])


def frames(count):
    for _ in range(count):
        game.base.task_mgr.step()


def xdotool(*words):
    subprocess.run(["xdotool", *words], check=True)
    frames(3)


def panda_bullet():
    def heights():
        return sorted(game.gravity.fields[0].distance([tuple(c.get_pos()) for c in game.crates]))

    frames(120)
    assert heights()[0] > 0.3, heights()
    assert heights()[-1] < 3, heights()
    xdotool("key", "space")
    frames(12)
    assert heights()[10] > 2, heights()


def ursina_walker():
    hero = game.hero
    xdotool("keydown", "w")
    frames(40)
    xdotool("keyup", "w")
    assert hero.position.y > 5, hero.position
    assert math.dist(game.figure.position, hero.smooth_position[[0, 2, 1]]) < 1e-4
    xdotool("keydown", "a")
    xdotool("keyup", "a")
    assert hero.forward.x < -0.1, hero.forward
    xdotool("key", "f")
    xdotool("key", "space")
    assert len(game.world.balls) == 1
    assert not hero.grounded


def run(app):
    game.base = app
    clock = ClockObject.get_global_clock()
    clock.mode, clock.dt = ClockObject.M_non_real_time, 1 / 30
    frames(3)
    window = app.win.get_properties()
    xdotool("mousemove", str(window.get_x_origin() + 200), str(window.get_y_origin() + 200))
    PLAYERS[example.stem]()
    app.win.save_screenshot(Filename.from_os_specific(str(picture)))
    print("Played to the end", flush=True)
    xdotool("key", "Escape")
    raise AssertionError("Escape did not quit.")


PLAYERS = {"panda_bullet": panda_bullet, "ursina_walker": ursina_walker}
load_prc_file_data("", "audio-library-name null")
ShowBase.run = run
# Ursina looks for `update` and `input` in the main module, and for assets beside argv[0].
tester, game = sys.modules["__main__"], types.ModuleType("__main__")
sys.modules["__main__"], sys.argv, game.__file__ = game, [str(example)], str(example)
exec(compile(example.read_text(encoding="utf-8"), example, "exec"), vars(game))
