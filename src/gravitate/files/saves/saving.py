"""`save`, `dumps` and `loads`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from gravitate.core import checks
from gravitate.core.state import Stateful
from gravitate.files.atomic import replacing
from gravitate.files.saves import container
from gravitate.files.saves.soundness import KINDS, restored


def dumps(thing: Stateful) -> bytes:
    """The whole state of a World, System, Galaxy or Gravity, as bytes for `loads`."""
    for name, kind in KINDS.items():
        if isinstance(thing, kind.maker):
            return container.pack(name, thing._state())
    raise TypeError(f"thing must be one of {', '.join(KINDS)}, not {checks.shown(thing)}.")


def loads(data: bytes) -> Any:
    """What `dumps` was given, ready to run on with the same bits. Reading runs no code."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(
            f"data must be the bytes that dumps gave, not {checks.shown(data)}. "
            "For a file, use load."
        )
    return restored(*container.unpack(bytes(data)))


def save(thing: Stateful, path: str | os.PathLike[str]) -> None:
    """Write `dumps(thing)` to a file, such as "slot1.grav". If that fails, the old file stays."""
    data = dumps(thing)
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be the name of a file, not {checks.shown(path)}.")
    if Path(path).suffix.lower() in (".toml", ".json", ".csv", ".tsv"):
        raise ValueError(
            f'path is "{os.fspath(path)}", but a save is not a scene or a table, and would '
            'replace one. End the name with ".grav".'
        )
    with replacing(path) as file:
        file.write(data)
