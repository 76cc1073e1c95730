"""Runs the tests in guests/, which need a process of their own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

GUESTS = Path(__file__).resolve().parent / "guests"
BLENDER_SCRIPTS = GUESTS.parents[2] / ".venv" / "blender"


def check(guest, command, folder, **environment):
    report = folder / "report.json"
    result = subprocess.run(
        [*command, guest, report],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert report.exists(), result.stdout + result.stderr
    failures = json.loads(report.read_text(encoding="utf-8"))
    source = (GUESTS / f"{guest}.py").read_text(encoding="utf-8")
    assert list(failures) == re.findall(r"^def (test_\w+)", source, re.M)
    if any(failures.values()):
        pytest.fail("\n".join(filter(None, failures.values())), pytrace=False)


def test_the_ursina_adapter_works_in_ursina(tmp_path):
    check("in_ursina", [sys.executable, GUESTS / "runner.py"], tmp_path)


@pytest.mark.skipif(
    os.environ.get("CI") != "true" and not (shutil.which("blender") and BLENDER_SCRIPTS.is_dir()),
    reason="needs Blender, and `make test-tools`",
)
def test_the_upbge_adapter_and_example_work_in_blender(tmp_path):
    command = ["blender", "--background", "--python", GUESTS / "runner.py", "--"]
    folders = {"BLENDER_USER_SCRIPTS": str(BLENDER_SCRIPTS), "BLENDER_USER_CONFIG": str(tmp_path)}
    check("in_blender", command, tmp_path, **folders)
