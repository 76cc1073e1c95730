"""Takes one point from Python into a kernel, and its answer back as a new array.

Checking the point and making the array in Python would take as long as all the rest of
`gravity.at`. Here they are a few instructions around the call, while the GIL is still held.
"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, box, intrinsic, models, register_model, unbox

from gravitate.core.jit.signatures import numba_type
from gravitate.core.jit.values import join, split
from gravitate.core.readonly import Vector
from gravitate.core.vectors import Vec

# Found by name when a kernel is loaded, so that cached code holds no addresses.
_OBJECTS: dict[str, Any] = {
    "doubles": np.dtype(np.float64),
    **{kind.__name__: kind for kind in (np.ndarray, Vector, bytes, type(None), Exception)},
    **{kind.__name__: kind for kind in (float, int, np.float64, np.float32, np.int64)},
}
for _name, _object in _OBJECTS.items():
    binding.add_symbol(f"gravitate_{_name}", id(_object))

_BYTES, _WORD, _INT = cgutils.voidptr_t, cgutils.intp_t, cgutils.int32_t
# The start of every NumPy array, which is part of NumPy's stable binary interface.
# Its first two members start every Python object.
_ARRAY = ir.LiteralStructType(
    [_WORD, _BYTES, _BYTES, _INT, *[_WORD.as_pointer()] * 2, *[_BYTES] * 2]
)
_TYPE, _DATA, _NDIM, _SHAPE, _STRIDES, _DTYPE = 1, 2, 3, 4, 5, 7


ABSENT = -1
"""The size of a point that was given as None."""


class Point(NamedTuple):
    """A vector, and how many numbers Python has for it: 2, 3, or 0 if it is not plainly a point."""

    vector: Vec
    size: int


class _CrossingType(types.Type):
    """A `Point` that Python sees as any sequence of numbers, or an array, or None for size 0."""


_crossing_type, _point_type = _CrossingType("Crossing"), numba_type(Point)
register_model(_CrossingType)(lambda manager, _: models.TupleModel(manager, _point_type))
Crossing = Annotated[Any, _crossing_type]


@intrinsic
def arrived(_: Any, crossing: Any) -> Any:
    return _point_type(crossing), lambda context, builder, signature, values: values[0]


@intrinsic
def leaving(_: Any, point: Any) -> Any:
    return _crossing_type(point), lambda context, builder, signature, values: values[0]


def _is_one_of(c: Any, value: Any, *names: str) -> Any:
    found = cgutils.false_bit
    for name in names:
        known = c.pyapi.get_c_object(f"gravitate_{name}")
        found = c.builder.or_(found, c.builder.icmp_unsigned("==", value, known))
    return found


def _call(c: Any, name: str, returned: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(returned, [argument.type for argument in arguments])
    return c.builder.call(cgutils.get_or_insert_function(c.builder.module, kind, name), arguments)


def _member(c: Any, array: Any, index: int) -> Any:
    header = c.builder.bitcast(array, _ARRAY.as_pointer())
    return c.builder.load(cgutils.gep_inbounds(c.builder, header, 0, index))


def _read_array(c: Any, array: Any, numbers: Any, size: Any) -> None:
    b = c.builder
    with b.if_then(b.icmp_signed("==", _member(c, array, _NDIM), _INT(1))):
        count, stride = (b.load(_member(c, array, part)) for part in (_SHAPE, _STRIDES))
        with b.if_then(b.icmp_unsigned("<", b.sub(count, _WORD(2)), _WORD(2))):
            b.store(count, size)
            with cgutils.for_range(b, count) as loop:
                item = b.gep(_member(c, array, _DATA), [b.mul(loop.index, stride)])
                number = b.load(b.bitcast(item, numbers.type), align=1)
                b.store(number, b.gep(numbers, [loop.index]))


def _read_sequence(c: Any, sequence: Any, numbers: Any, size: Any) -> None:
    b = c.builder
    count = _call(c, "PySequence_Size", _WORD, sequence)
    with b.if_then(b.icmp_unsigned("<", b.sub(count, _WORD(2)), _WORD(2))):
        b.store(count, size)
        with cgutils.for_range(b, count) as loop:
            item = _call(c, "PySequence_GetItem", _BYTES, sequence, loop.index)
            with b.if_then(cgutils.is_null(b, item), likely=False):
                b.store(_WORD(0), size)
                loop.do_break()
            plain = _is_one_of(
                c, _member(c, item, _TYPE), "float", "int", "float64", "float32", "int64"
            )
            with b.if_else(plain) as (then, otherwise):
                with then:
                    b.store(c.pyapi.float_as_double(item), b.gep(numbers, [loop.index]))
                with otherwise:
                    b.store(_WORD(0), size)
            c.pyapi.decref(item)
    with b.if_then(c.pyapi.c_api_error(), likely=False):
        b.store(_WORD(0), size)
        # The full checks will find it again. A Ctrl-C in a sequence's own code must get through.
        ordinary = c.pyapi.get_c_object("gravitate_Exception")
        matches = _call(c, "PyErr_ExceptionMatches", _INT, ordinary)
        with b.if_then(b.icmp_signed("!=", matches, _INT(0))):
            c.pyapi.err_clear()


@unbox(_CrossingType)
def _from_python(_: Any, value: Any, c: Any) -> Any:
    b = c.builder
    numbers, size = (
        cgutils.alloca_once(b, ir.DoubleType(), 3),
        cgutils.alloca_once_value(b, _WORD(0)),
    )
    for axis in range(3):
        b.store(ir.DoubleType()(0.0), b.gep(numbers, [_WORD(axis)]))
    with b.if_then(_is_one_of(c, _member(c, value, _TYPE), "NoneType")):
        b.store(_WORD(ABSENT), size)
    kind, doubles = _member(c, value, _TYPE), cgutils.alloca_once_value(b, cgutils.false_bit)
    with b.if_then(_is_one_of(c, kind, "ndarray", "Vector")):
        b.store(_is_one_of(c, _member(c, value, _DTYPE), "doubles"), doubles)
    with b.if_else(b.load(doubles)) as (then, otherwise):
        with then:
            _read_array(c, value, numbers, size)
        with otherwise, b.if_then(b.not_(_is_one_of(c, kind, "bytes", "NoneType"))):
            _read_sequence(c, value, numbers, size)
    vector = join(b, [b.load(b.gep(numbers, [_WORD(axis)])) for axis in range(3)])
    count = c.context.cast(b, b.load(size), types.intp, types.int64)
    return NativeValue(join(b, [vector, count]), is_error=c.pyapi.c_api_error())


@box(_CrossingType)
def _to_python(_: Any, value: Any, c: Any) -> Any:
    b = c.builder
    vector, count = split(b, value)
    size = cgutils.alloca_once_value(b, c.context.cast(b, count, types.int64, types.intp))
    result = cgutils.alloca_once(b, _BYTES)
    with b.if_else(b.icmp_signed("==", count, count.type(0))) as (then, otherwise):
        with then:
            b.store(c.pyapi.make_none(), result)
        with otherwise:
            # Given no data, Numba's wrapper around PyArray_New has NumPy allocate it.
            layout = (_INT(1), size, size.type(None), _BYTES(None), _INT(_OBJECTS["doubles"].num))
            array = _call(c, "numba_ndarray_new", _BYTES, *layout, _INT(8))
            b.store(array, result)
            with b.if_then(cgutils.is_not_null(b, array)):
                data = b.bitcast(_member(c, array, _DATA), ir.DoubleType().as_pointer())
                for axis, number in enumerate(split(b, vector)):
                    with b.if_then(b.icmp_signed(">", count, count.type(axis))):
                        b.store(number, b.gep(data, [_WORD(axis)]))
    return b.load(result)
