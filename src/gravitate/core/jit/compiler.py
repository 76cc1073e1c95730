"""Compiles kernels, optimising each once, as a whole, at the point where Python calls it.

Numba would optimise and emit every helper on its own, and again inside each of its callers.
Here a helper is only lowered to LLVM, which keeps the first run short.
"""

from __future__ import annotations

import functools
import gc
from collections.abc import Callable
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.config import BOUNDSCHECK
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate

from gravitate.core.interrupts import uninterrupted
from gravitate.core.jit.signatures import signature_of


class _Pipeline(compiler.CompilerBase):
    """Only the passes that kernels need: they have no closures, exceptions or array expressions."""

    def define_pipelines(self) -> list[Any]:
        manager = PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]


class _HelperLibrary(JITCodeLibrary):
    """The LLVM code of one function, which an entry library links in."""

    def finalize(self) -> None:
        self._finalized = True


class _EntryLibrary(JITCodeLibrary):
    """Machine code for one kernel that Python calls, with all its helpers."""

    def finalize(self) -> None:
        # Linking each helper once, here, spares copying it into every caller on the way up.
        # Callers go first, since the linker drops what nothing calls yet.
        order: list[Any] = []

        def visit(library: Any) -> None:
            for callee in library._linking_libraries:
                if callee not in order:
                    visit(callee)
                    order.append(callee)

        visit(self)
        self._linking_libraries = order[::-1]
        super().finalize()

    def _optimize_final_module(self) -> None:
        # Private helpers can be inlined freely, and cannot clash with another kernel's copy.
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        self._codegen._mpm_full.run(self._final_module)

    def _finalize_final_module(self) -> None:
        # LLVM calls back into Python here, where a Ctrl-C would be dropped along with the code.
        with uninterrupted():
            super()._finalize_final_module()


def _compile(
    function: Callable[..., Any], arguments: Any, returned: Any, *, entry: bool, inline: bool
) -> Any:
    flags = compiler.Flags()
    flags.error_model = "numpy"
    flags.release_gil = True
    # Without reference counts a kernel cannot allocate, and passing an array costs nothing.
    flags.nrt = False
    flags.no_cfunc_wrapper = True
    flags.no_cpython_wrapper = flags.no_compile = not entry
    flags.forceinline = inline
    flags.boundscheck = bool(BOUNDSCHECK)
    target = cpu_target.target_context
    library_class: Any = _EntryLibrary if entry else _HelperLibrary
    library = library_class(target.codegen(), function.__qualname__)
    library.enable_object_caching()
    pipeline = _Pipeline(cpu_target.typing_context, target, library, arguments, returned, flags, {})
    return pipeline.compile_extra(function)


def compile_entry(function: Callable[..., Any]) -> Any:
    """Compile a function for Python to call, and return Numba's compile result."""
    # Compiling makes millions of objects, which the collector would scan over and over.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _compile(function, *signature_of(function), entry=True, inline=False)
    finally:
        if collecting:
            gc.enable()


def helper_type(function: Callable[..., Any], *, generic: bool) -> Any:
    """The Numba type through which kernels call a function.

    A generic function is compiled for whatever types it is given, and is always inlined.
    """

    @functools.cache
    def compiled(arguments: tuple[Any, ...], returned: Any) -> Any:
        return _compile(function, arguments, returned, entry=False, inline=generic)

    def compiled_for(given: tuple[Any, ...]) -> Any:
        if generic:
            return compiled(tuple(types.unliteral(argument) for argument in given), None)
        return compiled(*signature_of(function))

    class Call(AbstractTemplate):
        key = function

        def generic(self, given: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            signature = compiled_for(given).signature
            fits = len(given) == len(signature.args) and all(
                self.context.can_convert(actual, formal)
                and not (isinstance(actual, types.Float) and isinstance(formal, types.Integer))
                for actual, formal in zip(given, signature.args, strict=True)
            )
            return signature if fits and not keywords else None

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = compiled_for(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, values)

    return types.Function(Call)
