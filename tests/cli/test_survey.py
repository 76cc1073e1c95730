import json
import sys
from pathlib import Path

import pytest

import gravitate as gv

FALL = """
[scene]
duration = 10
[system]
G = 1
[[body]]
name = "[red]A"
mass = 1
[[body]]
name = "B"
mass = 1
position = [4, 0]
"""


def test_seeds_are_surveyed_as_in_python_and_a_second_run_adds_only_the_rest(command):
    options = ["--for", "1h", "--scale", "toy", "--first-seed", "3", "--out", "out.jsonl"]
    assert command("survey", "--count", "2", *options).out == "2 of 2 stable\n"
    printed = json.loads(command("survey", "--count", "4", "--json", *options).out)
    assert [gv.Outcome(**row) for row in printed] == gv.survey(range(3, 7), 3600, scale="toy")
    assert len(Path("out.jsonl").read_text().splitlines()) == 5


def test_a_scene_is_surveyed_for_its_own_duration(command):
    Path("fall.toml").write_text(FALL)
    out = command("survey", "fall.toml").out
    assert "B merged into [red]A" in out
    assert "6.283" in out  # pi / 2 * sqrt(4**3 / 4)
    assert out.endswith("0 of 1 stable, 1 merged\n")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--for"),
        (["--for", "0"], "--for"),
        (["--for", "1y", "--count", "0"], "--count"),
        (["--for", "1y", "--scale", "tiny"], "--scale"),
        (["solar", "--count", "3"], "for seeds"),
        (["hollow"], "is a World"),
        (["solar", "--out", "."], "not a file"),
        (["solar", "--scheduler", ""], "empty"),
    ],
)
def test_bad_input_gets_one_line(command, arguments, words):
    status, out, err = command("survey", *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert words in err


def test_without_dask_the_scheduler_option_says_what_to_install(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = command("survey", "--for", "1y", "--scheduler", "tcp://127.0.0.1:8786")
    assert status == 1
    assert 'pip install ".[cluster]"' in err
