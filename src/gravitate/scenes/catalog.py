"""The built-in scenes: the TOML files in this folder."""

from __future__ import annotations

from importlib import resources

import tomli

from gravitate.core import checks

_FOLDER = resources.files("gravitate.scenes")


def names() -> list[str]:
    """The names that `load` accepts in place of a file, in alphabetical order."""
    files = [file.name for file in _FOLDER.iterdir()]
    return sorted(file.removesuffix(".toml") for file in files if file.endswith(".toml"))


def text(name: str) -> str:
    """A built-in scene as TOML, comments included."""
    checks.choice("The scene's name", name, names())
    return _FOLDER.joinpath(f"{name}.toml").read_text(encoding="utf-8")


def descriptions() -> dict[str, str]:
    """One line on each built-in scene, by name."""
    return {name: tomli.loads(text(name))["scene"]["description"] for name in names()}
