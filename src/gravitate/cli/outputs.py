"""The files that `--out` names: which recorder makes each, and what is refused beforehand."""

from __future__ import annotations

import os
import pkgutil
from collections.abc import Sequence
from pathlib import Path

from gravitate.files.export.recording import Plan, Recorder
from gravitate.files.export.stage import Stage

# By name, so that Matplotlib is loaded only for a picture.
FORMATS = {
    ".png": "gravitate.view.pictures:Png",
    ".gif": "gravitate.view.pictures:Gif",
    ".csv": "gravitate.files.export.samples:Csv",
    ".npz": "gravitate.files.export.samples:Npz",
    ".glb": "gravitate.files.export.model:Glb",
    ".grav": "gravitate.files.export.resume:Grav",
}


def check(paths: Sequence[Path]) -> None:
    """Refuse what could not be written."""
    for path in paths:
        if path.suffix.lower() not in FORMATS:
            raise ValueError(f'--out "{path}" must end in one of {", ".join(FORMATS)}.')
        if not path.parent.is_dir():
            raise ValueError(f'--out "{path}" is in a folder that does not exist. Make it first.')
        if path.exists() and not os.access(path, os.W_OK):
            raise ValueError(f'--out "{path}" is read-only. Choose another name.')
    if len({os.path.realpath(path) for path in paths}) < len(paths):
        raise ValueError("--out names one file twice. Give each its own name.")


def require_format(option: str, paths: Sequence[Path], *suffixes: str) -> None:
    """Refuse an option that would have no effect."""
    if not any(path.suffix.lower() in suffixes for path in paths):
        wanted = " or ".join(suffixes)
        raise ValueError(f"{option} is only for a {wanted}. Add one with --out, or leave it out.")


def spare_inputs(paths: Sequence[Path], inputs: Sequence[Path]) -> None:
    for path in filter(Path.exists, paths):
        if any(map(path.samefile, inputs)):
            raise ValueError(
                f'--out "{path}" is an input of this run. Choose another name, or add --overwrite.'
            )


def recorder(stage: Stage, plan: Plan, path: Path) -> Recorder:
    return pkgutil.resolve_name(FORMATS[path.suffix.lower()])(stage, plan, path)
