"""A hint to the processor, for use inside kernels only."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LINE_BYTES = 64
"""How much one `prefetch` fetches, at least."""

_READ, _KEEP_IN_SECOND_LEVEL, _DATA = 0, 2, 1


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Start to bring the memory at an address into the cache. Any address is safe."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer, flag = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0i8")
        flags = map(flag, (_READ, _KEEP_IN_SECOND_LEVEL, _DATA))
        builder.call(function, [builder.inttoptr(values[0], pointer), *flags])

    return types.none(types.int64), lower
