"""The decorators that turn annotated Python into machine code.

Kernels release the GIL, never use fastmath and cannot allocate: they write into arrays that the
caller owns, and take small scratch space from `gravitate.core.scratch`.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

from numba.core.compiler_lock import global_compiler_lock

from gravitate.core.jit.cache import CacheFile
from gravitate.core.jit.compiler import compile_entry, helper_type
from gravitate.core.jit.signatures import require_layout

P = ParamSpec("P")
R = TypeVar("R")


@functools.cache
def _announce_compiling() -> None:
    if sys.stderr is not None:  # A windowed program has no stderr.
        print("Gravitate is compiling its kernels. This happens once.", file=sys.stderr, flush=True)


class Kernel(Generic[P, R]):
    """A function compiled for the one signature that its annotations give, on first use."""

    def __init__(self, function: Callable[P, R]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._file = CacheFile(function)
        self._compiled: Any = None
        self._numba_type_ = helper_type(function, generic=False)

    def ready(self) -> Callable[P, R]:
        """Load or compile now, so that no frame has to, and return the bare machine code.

        It skips the check of array layouts, which makes it the quickest to call. Give it only
        arrays that the package made itself.
        """
        if self._compiled is None:
            with global_compiler_lock:
                self._compiled = self._compiled or self._load_or_compile()
        entry: Callable[P, R] = self._compiled.entry_point
        return entry

    def _load_or_compile(self) -> Any:
        result = self._file.load()
        if result is None:
            _announce_compiling()
            result = compile_entry(self._function)
            self._file.save(result)
        return result

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        entry = self.ready()
        for value, expected in zip(args, self._compiled.signature.args, strict=True):
            require_layout(value, expected, self._function.__name__)
        return entry(*args, **kwargs)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Compile a function, for Python and for other kernels to call with positional arguments."""
    return Kernel(function)


def formula(function: Callable[P, R]) -> Callable[P, R]:
    """Share a function between Python, which runs it as it is, and kernels, which inline it.

    In a kernel its types follow its arguments, so one text serves both floats and lanes.
    """
    function._numba_type_ = helper_type(function, generic=True)  # type: ignore[attr-defined]
    return function
