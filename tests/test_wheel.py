"""What a newcomer installs, and what PyInstaller takes from it."""

import configparser
import pkgutil
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the checkout, since a build leaves files behind and reuses them."""
    folder = tmp_path_factory.mktemp("project")
    litter = shutil.ignore_patterns("__pycache__", "*.egg-info", ".*")
    shutil.copytree(ROOT / "src", folder / "src", ignore=litter)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(project):
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=project, check=True, capture_output=True)
    (path,) = project.glob("dist/*.whl")
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_the_wheel_holds_every_module_and_data_file(project, wheel):
    source = project / "src"
    files = filter(Path.is_file, source.glob("gravitate/**/*"))
    packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {file.relative_to(source).as_posix() for file in files}
    assert "gravitate/scenes/solar.csv" in packed


def test_the_wheel_names_the_command_and_a_hook_for_pyinstaller(wheel):
    (listing,) = (name for name in wheel.namelist() if name.endswith("entry_points.txt"))
    points = configparser.ConfigParser()
    points.read_string(wheel.read(listing).decode())
    assert callable(pkgutil.resolve_name(points["console_scripts"]["gravitate"]))
    (folder,) = pkgutil.resolve_name(points["pyinstaller40"]["hook-dirs"])()
    assert Path(folder, "hook-gravitate.py").is_file()
