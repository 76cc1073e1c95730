"""Kernels that other kernels call through a pointer, and so need not compile with themselves."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any, Generic

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate

from gravitate.core.jit.signatures import signature_of
from gravitate.core.kernel import Kernel, P, R


class Deferred(Generic[P, R]):
    """A large helper that is compiled once, by `ready`, and not into each of its callers.

    Whatever makes the data that leads a kernel to it must call `ready` first.
    """

    def __init__(self, function: Callable[P, R]) -> None:
        self._kernel, self._address = Kernel(function), ctypes.c_void_p()
        # Found by name when a caller is loaded, so that cached code holds no addresses.
        symbol = f"{function.__module__}.{function.__name__}.address"
        binding.add_symbol(symbol, ctypes.addressof(self._address))
        arguments, returned = signature_of(function)

        class Call(AbstractTemplate):
            key = self

            def generic(self, given: Any, keywords: Any) -> Any:
                return returned(*arguments)

        @lower_builtin(self, types.VarArg(types.Any))
        def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            convention, module = context.call_conv, builder.module
            pointer = convention.get_function_type(returned, arguments).as_pointer()
            address = module.globals.get(symbol) or ir.GlobalVariable(module, pointer, symbol)
            status, result = convention.call_function(
                builder, builder.load(address), returned, arguments, values
            )
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return result

        self._numba_type_ = types.Function(Call)

    def ready(self) -> None:
        """Load or compile it, and point its callers at it."""
        self._kernel.ready()
        compiled = self._kernel._compiled
        self._address.value = compiled.library.get_pointer_to_function(
            compiled.fndesc.llvm_func_name
        )

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._kernel(*args, **kwargs)
