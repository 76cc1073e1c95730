"""SIMD lanes with exact arithmetic: four doubles at once, each with the bits of the scalar code.

In a kernel, `Lanes` take `+ - * /`, `abs`, `min`, `max` and `math.sqrt`, with each other and with
floats. Comparisons give a `Mask`, which takes `& | ~`. `Vec(x, y, z)` of lanes is four vectors.
`fma`, `where`, `any_lane` and `all_lanes` serve plain floats too, so that a `@formula` can do both.
The functions here exist only inside kernels.
"""

from __future__ import annotations

import functools
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gravitate.core.jit.operators import call_llvm, componentwise, gather, widest
from gravitate.core.jit.values import (
    LANES_IR,
    ComponentsType,
    join,
    lanes_type,
    mask_type,
    split,
)
from gravitate.core.jit.values import WIDTH as WIDTH
from gravitate.core.vectors import Vec

Lanes = Annotated[Any, lanes_type]
Mask = Annotated[Any, mask_type]
VecLanes = Annotated[Any, ComponentsType(Vec, lanes_type)]
Real = Any
"""In a `@formula`: a float or lanes."""


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c with one rounding, for floats, lanes and vectors."""
    return widest([a, b, c])(a, b, c), componentwise(functools.partial(call_llvm, "fma"))


@intrinsic
def where(_: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen` where a bool or mask holds, else `otherwise`. Both are always worked out."""
    given = [condition, chosen, otherwise]
    return widest(given)(*given), componentwise(ir.IRBuilder.select)


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """A number or a vector, repeated in every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(value, ComponentsType):
            parts = split(builder, values[0])
            return join(builder, [gather(builder, [part] * WIDTH) for part in parts])
        return gather(builder, [context.cast(builder, values[0], value, types.float64)] * WIDTH)

    return widest([value, lanes_type])(value), lower


@intrinsic
def lanes_of(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Four floats as lanes, or four vectors as a vector of lanes."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(a, ComponentsType):
            columns = zip(*(split(builder, value) for value in values), strict=True)
            return join(builder, [gather(builder, column) for column in columns])
        return gather(builder, values)

    return widest([a, lanes_type])(*[widest([a])] * WIDTH), lower


@intrinsic
def lane(_: Any, value: Any, index: Any) -> Any:
    """One lane of lanes, of a mask or of a vector of lanes."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if isinstance(value, ComponentsType):
            parts = split(builder, values[0])
            return join(builder, [builder.extract_element(part, values[1]) for part in parts])
        return builder.extract_element(*values)

    if isinstance(value, ComponentsType):
        return value.python_class.kernel_type()(value, types.int64), lower
    return (types.boolean if value == mask_type else types.float64)(value, types.int64), lower


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum across lanes, always as (0 + 2) + (1 + 3). A vector of lanes sums to a vector."""

    def add_up(builder: Any, lanes: Any) -> Any:
        a, b, c, d = (builder.extract_element(lanes, ir.IntType(32)(i)) for i in range(WIDTH))
        return builder.fadd(builder.fadd(a, c), builder.fadd(b, d))

    vector = isinstance(value, ComponentsType)
    result = value.python_class.kernel_type() if vector else types.float64
    return result(value), componentwise(add_up)


def _reduce_mask(condition: Any, combine: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if condition != mask_type:
            return values[0]
        bits = (builder.extract_element(values[0], ir.IntType(32)(i)) for i in range(WIDTH))
        return functools.reduce(functools.partial(combine, builder), bits)

    return types.boolean(condition), lower


@intrinsic
def any_lane(_: Any, condition: Any) -> Any:
    """Whether a mask holds in some lane. A bool passes through."""
    return _reduce_mask(condition, ir.IRBuilder.or_)


@intrinsic
def all_lanes(_: Any, condition: Any) -> Any:
    """Whether a mask holds in every lane. A bool passes through."""
    return _reduce_mask(condition, ir.IRBuilder.and_)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, values[0])
    is_tuple = isinstance(index_type, types.BaseTuple)
    indices = cgutils.unpack_tuple(builder, values[1]) if is_tuple else [values[1]]
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, indices)
    return builder.bitcast(pointer, LANES_IR.as_pointer())


def _index_type(array: Any) -> Any:
    return types.int64 if array.ndim == 1 else types.UniTuple(types.int64, array.ndim)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Four neighbours along a float array's last axis, from an index or a tuple of indices."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return lanes_type(array, _index_type(array)), lower


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write lanes where `load` would read them."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.none(array, _index_type(array), lanes_type), lower
