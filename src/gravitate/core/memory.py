"""Arrays that are not NumPy's own: a column of several numbers, and floats at an address."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array


def several(kind: type, count: int) -> Any:
    """The type of a column of so many ints or floats, as in `Annotated[Any, several(int, 4)]`."""
    return types.NestedArray(types.int64 if kind is int else types.float64, (count,))


def floats_at(address_column: str, count_column: str) -> Callable[[Any], Any]:
    """A function for kernels, which gives the floats that a row points to. Keep them alive."""
    array_type = types.float64[::1]

    def floats(_: Any, row: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address, count = (
                context.get_getattr(row, name)(context, builder, row, values[0], name)
                for name in (address_column, count_column)
            )
            array = context.make_array(array_type)(context, builder)
            data, size = builder.inttoptr(address, array.data.type), count.type(8)
            populate_array(array, data, shape=[count], strides=[size], itemsize=size, meminfo=None)
            return array._getvalue()

        return array_type(row), lower

    return intrinsic(floats)
