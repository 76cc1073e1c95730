"""Keeps compiled kernels on disk, and never hands back stale or damaged code.

Numba's own cache misses a change to a helper in another file, and raises on a cut-off file or
where no folder is writable.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import CompileResultCacheImpl
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.misc.appdirs import user_cache_dir

from gravitate.core.interrupts import uninterrupted

_OWN_IMPORT = re.compile(r"^(?:from|import) (gravitate[\w.]*)(?: import (\([^)]*\)|.*))?", re.M)
_SEAL_BYTES = hashlib.sha256().digest_size
_FROZEN = getattr(sys, "frozen", False)  # Packaged as a program, as by PyInstaller.


@functools.cache
def _source(module: str) -> str:
    """A module's text. A frozen program has none, so its executable's date and size stand in."""
    if _FROZEN:
        program = Path(sys.executable).stat()
        return f"{program.st_mtime_ns} {program.st_size}"
    return Path(sys.modules[module].__file__ or "").read_text(encoding="utf-8")


@functools.cache
def _imports(module: str) -> set[str]:
    """The modules of this package that a module imports."""
    found = set()
    for origin, names in _OWN_IMPORT.findall(_source(module)):
        found |= {origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))}
    return found & sys.modules.keys()


@functools.cache
def _fingerprint(module: str) -> bytes:
    """A hash of a module's source and of all the sources that it reaches."""
    reached, waiting = set(), {module}
    while waiting:
        reached |= waiting
        waiting = set().union(*map(_imports, waiting)) - reached
    return hashlib.sha256("".join(map(_source, sorted(reached))).encode()).digest()


def _folder(function: Callable[..., Any]) -> str | Path:
    """Beside the source, or else among the user's caches, where a frozen program has its own."""
    if not _FROZEN:
        return CompileResultCacheImpl(function).locator.get_cache_path()
    # Numba's choice would change with the working folder, and a new one means compiling again.
    program = hashlib.sha256(os.fsencode(sys.executable)).hexdigest()[:16]
    folder = Path(numba.config.CACHE_DIR or user_cache_dir("gravitate", False), program)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class CacheFile:
    """One kernel's file: a seal over its sources, its processor and its code, then the code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        # Taken on import: by the first call, an upgrade may have replaced the files.
        self._sources = _fingerprint(function.__module__)

    @functools.cached_property
    def _path(self) -> Path | None:
        try:
            folder = _folder(self._function)
        except (RuntimeError, OSError):  # No folder is writable.
            return None
        name = f"{self._function.__module__}.{self._function.__name__}"
        return Path(folder, f"{name}.{sys.implementation.cache_tag}.kernel")

    def _seal(self, code: bytes) -> bytes:
        processor = cpu_target.target_context.codegen().magic_tuple()
        compiler = (numba.__version__, numba.config.BOUNDSCHECK, processor)
        return hashlib.sha256(self._sources + repr(compiler).encode() + code).digest()

    def load(self) -> Any:
        """The stored compile result, or None unless it is whole and current."""
        if self._path is None:
            return None
        try:
            stored = self._path.read_bytes()
        except OSError:
            return None
        seal, code = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
        if seal != self._seal(code):
            return None
        with uninterrupted():  # LLVM asks Python for the code, and cannot do without an answer.
            cpu_target.target_context.refresh()
            return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))

    def save(self, result: Any) -> None:
        """Store a compile result. A failed or torn write only costs a later compile."""
        if self._path is not None:
            code = serialize.dumps(result._reduce())
            with contextlib.suppress(OSError):
                self._path.write_bytes(self._seal(code) + code)
