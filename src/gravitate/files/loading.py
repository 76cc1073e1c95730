"""`load`: tells what kind of file it has, and hands it to that kind's reader."""

from __future__ import annotations

import errno
import os
import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from gravitate.core import checks
from gravitate.files import reading
from gravitate.files.export.looks import visible
from gravitate.files.horizons.placing import read_horizons
from gravitate.files.reading import MEGABYTE, located
from gravitate.files.saves import container, saving
from gravitate.files.scene import building, documents
from gravitate.files.tables.bodies import read_table
from gravitate.files.tables.sheet import Units
from gravitate.scenes import catalog

Source = str | os.PathLike[str]

_SAVE, _HORIZONS, _TOML, _JSON, _TABLE = "save", "Horizons", "TOML", "JSON", "table"
_SUFFIXES = {".toml": _TOML, ".json": _JSON, ".csv": _TABLE, ".tsv": _TABLE}
_FROM_HORIZONS = re.compile("JPL/HORIZONS|JPL Horizons API|USA +/ Horizons")  # Even with no table.
_LARGEST_TEXT = 256 * MEGABYTE
_LARGEST = {
    _HORIZONS: _LARGEST_TEXT,
    _TOML: 16 * MEGABYTE,
    _JSON: 64 * MEGABYTE,
    _TABLE: 4 * MEGABYTE,
}


class Loaded(NamedTuple):
    """A simulation, and what its file said besides."""

    simulation: Any
    description: str = ""
    duration: float | None = None
    """How many seconds a run should last, if a scene says."""
    notes: tuple[str, ...] = ()
    """What the reader left out, for the user to see."""
    paths: tuple[Path, ...] = ()
    """Every file that was read, meshes included."""


class _File(NamedTuple):
    name: str
    kind: str
    content: Any
    path: Path | None


def load(
    *sources: Source, around: str | None = None, units: Units = None, G: float | None = None
) -> Any:
    """The World, System or Galaxy in a scene, a save, a table of bodies or Horizons files.

    A source is a path or a built-in scene's name. Only Horizons files can be several at once.
    The keywords are for tables, whose unused columns are reported in a warning:

    - `around` names the central body, and takes it from the solar system if the table lacks it.
    - `units` says what bare numbers are in: "SI", base units such as "au day", or a dict of
      columns such as {"mass": "1e24 kg"}.
    - `G` is the System's. With it, bare numbers are in the units that fit it.
    """
    loaded = read(*sources, around=around, units=units, G=G)
    for note in loaded.notes:
        warnings.warn(note, stacklevel=2)
    return loaded.simulation


def read(
    *sources: Source, around: str | None = None, units: Units = None, G: float | None = None
) -> Loaded:
    """`load`, with the scene's description and duration, and notes in place of warnings."""
    if not sources:
        raise TypeError(f"Give a file, or a built-in scene: {', '.join(catalog.names())}.")
    files = [_opened(source) for source in sources]
    for file in files:
        with located(file.name):
            if len(files) > 1 and file.kind != _HORIZONS:
                raise ValueError("Only Horizons files can be loaded together. Load this one alone.")
            if file.kind != _TABLE and not (around is None and units is None and G is None):
                raise ValueError("around=, units= and G= are only for tables. Leave them out.")
    name, kind, content, _ = files[0]
    paths = tuple(file.path for file in files if file.path)
    if kind == _HORIZONS:
        system, notes = read_horizons([(file.name, file.content) for file in files])
        return Loaded(system, notes=tuple(map(visible, notes)), paths=paths)
    with located(name):
        if kind == _SAVE:
            return Loaded(saving.loads(content), paths=paths)
        if kind == _TABLE:
            system, notes = read_table(content, around, units, G)
            notes = [visible(f"{name}: {note}") for note in notes]
            return Loaded(system, notes=tuple(notes), paths=paths)
        document = documents.from_toml(content) if kind == _TOML else documents.from_json(content)
        simulation, about, meshes = building.build(document, Path(name).parent)
        return Loaded(simulation, *about, paths=(*paths, *meshes))


def _opened(source: Source) -> _File:
    if not isinstance(source, str | os.PathLike):
        mend = "For bytes, use loads." if isinstance(source, bytes) else "Pass each on its own."
        raise TypeError(f"A source must be a path or a name, not {checks.shown(source)}. {mend}")
    name, path = os.fspath(source), Path(source)
    if name in catalog.names() and not path.is_file():
        return _File(name, _TOML, catalog.text(name), None)
    if not path.exists() and not path.suffix:
        hint = checks.suggestion(name, catalog.names())
        raise FileNotFoundError(errno.ENOENT, f'There is no file or scene "{name}". {hint}')
    with path.open("rb") as file, located(name):
        size, start = os.fstat(file.fileno()).st_size, file.read(64)
        if start.startswith(container.MAGIC[:5]) or path.suffix.lower() == ".grav":
            container.require_whole(start, size)
            file.seek(0)
            return _File(name, _SAVE, file.read(size), path)
        reading.require_size(size, _LARGEST_TEXT, "a text file")
        data = start + file.read(_LARGEST_TEXT)  # A pipe does not tell its size.
        kind, text = _recognised(reading.decoded(data), _SUFFIXES.get(path.suffix.lower()))
        reading.require_size(len(data), _LARGEST[kind], f"a {kind} file")
        return _File(name, kind, text, path)


def _recognised(text: str, by_suffix: str | None) -> tuple[str, str]:
    """The kind of a text, and the part of it to read."""
    start = text[:100_000].lstrip()
    if not start:
        raise ValueError("It is empty.")
    if start.startswith("{"):
        # The Horizons API wraps its text in JSON, unless it is asked not to.
        answer = documents.from_json(text) if "NASA/JPL Horizons API" in text else {}
        if "signature" in answer:
            return _HORIZONS, str(answer.get("result"))
        return _JSON, text
    if (by_suffix != _TOML and "$$SOE" in start) or (
        not by_suffix and _FROM_HORIZONS.search(start)
    ):
        return _HORIZONS, text
    looks_like_toml = re.search(r"^[ \t]*\[\[?\w+\]", start, re.M)
    return by_suffix or (_TOML if looks_like_toml else _TABLE), text
