"""The kernel cache, through real processes and a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gravitate

CALLER = """
from gravitate.core.kernel import kernel
from gravitate.helper import FACTOR, offset

@kernel
def answer(x: float) -> float:
    return x * FACTOR + offset()
"""
HELPER = """
from gravitate.core.kernel import kernel

FACTOR = {factor}

@kernel
def offset() -> float:
    return {offset}
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "gravitate"
    core = Path(gravitate.__file__).parent / "core"
    shutil.copytree(core, folder / "core", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "__init__.py").touch()
    (folder / "caller.py").write_text(CALLER)
    (folder / "helper.py").write_text(HELPER.format(factor=2.0, offset=1.0))
    return folder


def run(package, **environment):
    """The kernel's answer, and whether the process said that it was compiling."""
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    done = subprocess.run(
        [sys.executable, "-B", "-c", "from gravitate.caller import answer; print(answer(10))"],
        cwd=package.parent,
        env={**inherited, **environment},
        capture_output=True,
        text=True,
        check=True,
    )
    return float(done.stdout), "compiling" in done.stderr


def test_a_kernel_compiles_once_and_again_when_another_file_changes(package):
    assert run(package) == (21, True)
    assert run(package) == (21, False)
    (package / "helper.py").write_text(HELPER.format(factor=3.0, offset=5.0))
    assert run(package) == (35, True)


def test_a_cut_off_cache_file_is_replaced(package):
    run(package)
    (file,) = package.glob("__pycache__/*.kernel")
    file.write_bytes(file.read_bytes()[:-100])
    assert run(package) == (21, True)
    assert run(package) == (21, False)


def test_kernels_run_with_no_writable_folder(package):
    # A file in a folder's place blocks even the superuser.
    blocked = package / "__pycache__"
    blocked.touch()
    assert run(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (21, True)


def test_a_frozen_program_compiles_once_wherever_it_is_unpacked(package, tmp_path):
    def run_frozen(unpacked):
        folder = shutil.copytree(package, tmp_path / unpacked / "gravitate")
        (folder / "__init__.py").write_text("import sys; sys.frozen = True")
        return run(folder, HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))

    assert run_frozen("first") == (21, True)
    assert run_frozen("second") == (21, False)
