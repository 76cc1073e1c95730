"""Annotations for the arrays that kernels take, and tables with named columns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, overload

import numpy as np
from numba import types
from numba.np.numpy_support import as_dtype
from numpy.typing import NDArray

from gravitate.core.jit.signatures import annotations_of, numba_type
from gravitate.core.jit.values import WIDTH, ComponentsType, RowType, lanes_type
from gravitate.core.kernel import formula
from gravitate.core.vectors import Vec

Floats = Annotated[NDArray[np.float64], types.float64[::1]]
Floats2D = Annotated[NDArray[np.float64], types.float64[:, ::1]]
Ints = Annotated[NDArray[np.int64], types.int64[::1]]
Ints2D = Annotated[NDArray[np.int64], types.int64[:, ::1]]
# These accept read-only arrays as well.
InputFloats = Annotated[NDArray[np.float64], types.Array(types.float64, 1, "C", readonly=True)]
InputFloats2D = Annotated[NDArray[np.float64], types.Array(types.float64, 2, "C", readonly=True)]


def _column_dtype(annotation: Any) -> np.dtype[Any]:
    kind = numba_type(annotation)
    if isinstance(kind, types.Record):
        return np.dtype(annotation.dtype)
    shape: tuple[int, ...] = ()
    if isinstance(kind, ComponentsType):
        shape, kind = (len(kind.python_class._fields),), kind.component
    if kind == lanes_type:
        shape, kind = (*shape, WIDTH), types.float64
    return np.dtype((as_dtype(kind), shape))


class Row:
    """Describes a table's columns by annotation: float, int, bool, Vec, Quat, lanes or a Row.

    A kernel reads and writes them as attributes, as in `ball.position += step`. Python sees an
    ordinary structured array of this `dtype`. Put bools last: there are no gaps between columns,
    so that equal tables have equal bytes.
    """

    dtype: ClassVar[np.dtype[np.void]]
    _record: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        hints = {k: v for k, v in annotations_of(cls).items() if k not in Row.__annotations__}
        columns = [(name, _column_dtype(hint)) for name, hint in hints.items()]
        if spare := -np.dtype(columns).itemsize % 8:
            columns.append(("spare", np.dtype((np.uint8, (spare,)))))
        cls.dtype = np.dtype(columns)
        offsets = {name: field[1] for name, field in (cls.dtype.fields or {}).items()}
        if any(offsets[name] % min(8, dtype.base.itemsize) for name, dtype in columns):
            raise TypeError(f"{cls.__name__} must list its bool columns last.")
        fields = [(k, {"type": numba_type(v), "offset": offsets[k]}) for k, v in hints.items()]
        cls._record = RowType(fields, cls.dtype)

    @classmethod
    def kernel_type(cls) -> Any:
        return cls._record

    @classmethod
    def table(cls: type[RowT], count: int) -> Table[RowT]:
        """A table of zeroed rows."""
        return np.zeros(count, cls.dtype)  # type: ignore[return-value]


RowT = TypeVar("RowT", bound=Row)

if TYPE_CHECKING:

    class Table(np.ndarray[Any, np.dtype[np.void]], Generic[RowT]):
        @overload  # type: ignore[override]
        def __getitem__(self, index: int) -> RowT: ...
        @overload
        def __getitem__(self, index: str) -> NDArray[Any]: ...
        @overload
        def __getitem__(self, index: slice | NDArray[Any]) -> Table[RowT]: ...
        def __getitem__(self, index: Any) -> Any: ...

else:

    class Table(Generic[RowT]):
        """The annotation for a one-dimensional array of rows, as in `Table[BallRow]`."""

        @staticmethod
        def kernel_type(row):
            return types.Array(row.kernel_type(), 1, "C")


ArrayT = TypeVar("ArrayT", bound=NDArray[Any])


def with_room(array: ArrayT, rows: int) -> ArrayT:
    """The array itself if it has this many rows, or else a zero-padded copy with room to grow."""
    if rows <= len(array):
        return array
    larger = np.zeros((max(rows, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger  # type: ignore[return-value]


@formula
def read_point(points: InputFloats2D, row: int) -> Vec:
    """A row of an (n, 2) or (n, 3) array."""
    return Vec(points[row, 0], points[row, 1], points[row, 2] if points.shape[1] == 3 else 0.0)


@formula
def write_point(points: Floats2D, row: int, value: Vec) -> None:
    """Set a row of an (n, 2) or (n, 3) array."""
    points[row, 0] = value.x
    points[row, 1] = value.y
    if points.shape[1] == 3:
        points[row, 2] = value.z
