import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

pytestmark = pytest.mark.skipif(
    os.environ.get("CI") != "true" and not (shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs Xvfb and xdotool",
)


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


@pytest.mark.parametrize("name", ["panda_bullet.py", "ursina_walker.py"])
def test_a_3d_example_plays_by_real_keys_in_a_real_window(name, display, tmp_path):
    result = subprocess.run(
        [
            sys.executable,
            HERE / "in_a_window.py",
            ROOT / "examples" / name,
            tmp_path / "screen.png",
        ],
        env={**os.environ, "DISPLAY": display, "PYTHONPATH": str(ROOT / "src")},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    assert "Played to the end" in result.stdout
