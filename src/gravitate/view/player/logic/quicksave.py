"""Quick saves: one for each scene, in a folder that is the player's own."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import gravitate as gv
from gravitate.files.saves.container import MAGIC


def slot_for(name: str, files: Sequence[Path]) -> Path:
    """Where the quick save of a built-in scene goes, or that of some files.

    A file's whole path counts, so two of one name never share a slot, and a quick save that is
    itself being played is not written over.
    """
    if files:
        whole = b"\0".join(os.fsencode(file.resolve()) for file in files)
        stem = re.sub(r"[^\w-]", "_", files[0].stem, flags=re.ASCII)[:40]
        name = f"{stem}-{hashlib.sha256(whole).hexdigest()[:12]}"
    return Path(click.get_app_dir("gravitate")) / "quicksaves" / f"{name}.grav"


def write(simulation: Any, slot: Path) -> None:
    if slot.is_symlink() or (slot.exists() and not _is_save(slot)):
        raise ValueError(f"{slot} is not a quick save, so it is left alone. Move it away.")
    slot.parent.mkdir(parents=True, exist_ok=True)
    gv.save(simulation, slot)


def read(slot: Path) -> Any:
    if not slot.is_file():
        raise ValueError("There is no quick save of this scene yet. F5 makes one.")
    return gv.loads(slot.read_bytes())


def _is_save(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC
