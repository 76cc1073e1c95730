import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

import gravitate as gv
from gravitate.cli.main import execute

PLAY = [sys.executable, "-m", "gravitate", "play"]


@pytest.fixture
def environment(tmp_path):
    """With no display, and a home of its own for quick saves."""
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return {**kept, "XDG_CONFIG_HOME": str(tmp_path / "config")}


def test_a_screenshot_of_a_save_needs_no_display(tmp_path, environment):
    gv.save(gv.load("planet"), tmp_path / "game.grav")
    command = [
        *PLAY,
        "game.grav",
        "--frames",
        "180",
        "--screenshot",
        "out.png",
        "--size",
        "400x240",
    ]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    picture = np.asarray(Image.open(tmp_path / "out.png"))
    assert picture.shape == (240, 400, 3)
    assert picture[190, 300].argmax() == 1  # Grass
    assert picture[70, 300].argmax() == 2  # Sky


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_a_window_is_refused_in_one_line(environment):
    done = subprocess.run([*PLAY, "hollow"], env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "--screenshot" in done.stderr


def test_without_panda3d_one_line_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "panda3d", None)
    assert execute(["play", "planet"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert 'pip install ".[play]"' in line


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("planit", "planet"),
        ("planet --frames -1", "--frames"),
        ("planet --size big", "1280x720"),
        ("planet --size 9999x9999 --screenshot a.png", "--size"),
        ("planet --screenshot scene.toml", ".png"),
        ("planet --screenshot nowhere/a.png", "nowhere"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(arguments, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert execute(["play", *arguments.split()]) == 1
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.fixture
def display(environment):
    """The environment, with an X server of its own."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {**environment, "DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


def test_a_real_window_takes_keys_and_the_mouse(display, tmp_path):
    slot = tmp_path / "config" / "gravitate" / "quicksaves" / "planet.grav"

    def xdotool(*words):
        subprocess.run(["xdotool", *words], env=display, check=True, timeout=180)

    def hero_once(holds):
        """Quick saves are how the test sees into the game."""
        deadline = time.monotonic() + 60
        while not (slot.exists() and holds(hero := gv.load(slot)["Hero"])):
            assert game.poll() is None
            assert time.monotonic() < deadline
            xdotool("key", "F5", "sleep", "0.1")
        return hero

    with subprocess.Popen([*PLAY, "planet", "--size", "320x240"], env=display) as game:
        try:
            xdotool(
                *("search", "--sync", "--onlyvisible", "--name", "Gravitate: planet"),
                *("windowfocus", "--sync", "mousemove", "--window", "%1", "160", "120"),
            )
            assert hero_once(lambda hero: hero.resting).position.y > -0.1
            xdotool("keydown", "w")
            hero_once(lambda hero: hero.position.y < -3)
            xdotool("keyup", "w", "mousedown", "1")
            hero_once(lambda hero: hero.resting)
            xdotool("mousemove_relative", "90", "0")  # 60 degrees, in a window of this height.
            hero = hero_once(lambda hero: abs(hero.forward.z) > 0.1)
            assert hero.forward.z == pytest.approx(np.sin(np.radians(60)), abs=0.02)
            xdotool("mouseup", "1", "key", "Escape")
            assert game.wait(30) == 0
        finally:
            game.kill()
