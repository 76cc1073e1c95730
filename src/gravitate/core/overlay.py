"""Lets a kernel see rows inside a flat array of floats, so that one array holds several tables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_cast

from gravitate.core.arrays import Floats, Row, RowT


def floats_in(row: type[Row]) -> int:
    """How many floats one row takes up."""
    return row.dtype.itemsize // 8


def overlay(row: type[RowT]) -> Callable[[Floats, int], RowT]:
    """A function for kernels, which gives the row that starts at an index of a float array."""
    record = row.kernel_type()

    def row_at(_: Any, array: Any, index: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            floats = context.make_array(array)(context, builder, values[0])
            if context.enable_boundscheck:
                size = cgutils.unpack_tuple(builder, floats.shape)[0]
                last = builder.add(values[1], values[1].type(floats_in(row) - 1))
                cgutils.do_boundscheck(context, builder, last, size)
            start = builder.gep(floats.data, [values[1]], inbounds=True)
            return builder.bitcast(start, context.get_value_type(record))

        return record(array, types.int64), lower

    return intrinsic(row_at)


@lower_cast(types.NestedArray, types.Array)
def _column_as_array(context: Any, builder: Any, column: Any, array: Any, value: Any) -> Any:
    """Let a row's array column be passed as an array. Numba's own cast fails an assertion."""
    return value
