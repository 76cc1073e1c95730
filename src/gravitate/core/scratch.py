"""Stack space and raw bits, for use inside kernels only."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array


def _on_stack(element: Any, count: Any) -> Any:
    if not isinstance(count, types.IntegerLiteral):
        return None
    array_type = types.Array(element, 1, "C")

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data_type = context.get_data_type(element)
        size = context.get_constant(types.intp, context.get_abi_sizeof(data_type))
        array = context.make_array(array_type)(context, builder)
        with builder.goto_entry_block():
            block = builder.alloca(ir.ArrayType(data_type, count.literal_value))
        shape = [context.get_constant(types.intp, count.literal_value)]
        data = cgutils.gep_inbounds(builder, block, 0, 0)
        populate_array(array, data=data, shape=shape, strides=[size], itemsize=size, meminfo=None)
        return array._getvalue()

    return array_type(count), lower


@intrinsic(prefer_literal=True)
def stack_floats(_: Any, count: Any) -> Any:
    """A constant number of unset floats, which last until the function returns."""
    return _on_stack(types.float64, count)


@intrinsic(prefer_literal=True)
def stack_ints(_: Any, count: Any) -> Any:
    """A constant number of unset integers, which last until the function returns."""
    return _on_stack(types.int64, count)


@intrinsic
def float_bits(_: Any, value: Any) -> Any:
    """The bits of a float, as an integer."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.IntType(64))

    return types.int64(types.float64), lower


@intrinsic
def float_from_bits(_: Any, bits: Any) -> Any:
    """The float that has these bits."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.DoubleType())

    return types.float64(types.int64), lower
