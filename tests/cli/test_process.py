"""What only a process of its own can show: signals, terminals, pipes and imports."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gravitate as gv

pty = pytest.importorskip("pty")
resource = pytest.importorskip("resource")


@pytest.fixture
def start(tmp_path):
    gv.load("solar")  # Any compiling is done here.
    environment = {**os.environ, "PYTHONPATH": str(Path(gv.__file__).parents[1]), "TERM": "xterm"}
    started = []

    def run(*arguments, python=("-m", "gravitate"), **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        line = [sys.executable, *python, *arguments]
        started.append(subprocess.Popen(line, cwd=tmp_path, env=environment, **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_ends_in_one_line_and_leaves_the_old_file(start, tmp_path, ending):
    old = tmp_path / "old.csv"
    old.write_text("precious")
    process = start("run", "solar", "--for", "1e9y", "--every", "1e5y", "--out", "old.csv")
    while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
        time.sleep(0.02)
    time.sleep(0.2)
    process.send_signal(ending)
    out, err = process.communicate(timeout=10)
    assert (process.returncode, out) == (130, b"")
    assert err.startswith(b"gravitate: Stopped at t = ")
    assert err.count(b"\n") == 1
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "precious"


CTRL_C_IN_A_CALLBACK = """
import ctypes, signal, time
from gravitate.cli.main import app, main

@app.command()
def wait():
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
    for _ in range(1000):
        time.sleep(0.01)

main()
"""


def test_ctrl_c_is_not_lost_in_a_callback_from_c(start):
    process = start("wait", python=("-c", CTRL_C_IN_A_CALLBACK))
    assert process.communicate()[1] == b"gravitate: Stopped.\n"


def test_a_write_that_fails_leaves_every_old_file(start, tmp_path):
    for name in ("old.grav", "old.csv"):
        (tmp_path / name).write_text("precious")

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    process = start("run", "solar", "--out", "old.grav", "--out", "old.csv", preexec_fn=fill_disk)
    _, err = process.communicate()
    assert (process.returncode, err.count(b"\n")) == (1, 1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"] * 2


def test_a_long_run_shows_its_progress_on_a_terminal(start):
    ours, theirs = pty.openpty()
    process = start("run", "solar", "--for", "1e9y", "--json", stderr=theirs)
    os.close(theirs)
    shown = b""
    while b"%" not in shown:
        shown += os.read(ours, 4096)
    process.send_signal(signal.SIGINT)
    while b"Stopped" not in shown:
        shown += os.read(ours, 4096)
    os.close(ours)
    assert b"of 1e+09 y" in shown
    assert b"\x1b[?25h" in shown  # The cursor is back.
    assert process.communicate(timeout=10)[0] == b""


def test_a_run_with_no_picture_loads_no_heavy_library(start):
    python = ("-X", "importtime", "-m", "gravitate")
    process = start("run", "solar", "--for", "1y", "--out", "a.csv", python=python)
    loaded = {
        line.split("|")[-1].strip() for line in process.communicate()[1].decode().splitlines()
    }
    assert "typer" in loaded
    assert not loaded & {"matplotlib", "pint", "trimesh", "PIL"}


def test_a_reader_that_leaves_early_causes_no_complaint(start):
    process = start("run", "solar", "--for", "1d", "--json")
    process.stdout.close()
    assert process.stderr.read() == b""
