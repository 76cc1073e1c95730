"""The arrays that properties return: snapshots that refuse edits which would go nowhere."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def _component(index: int) -> Any:
    def read(self: Vector) -> Any:
        if self.ndim == 0 or index >= self.shape[-1]:
            raise AttributeError(f"An array of shape {self.shape} has no {'xyzw'[index]}.")
        return self.item(index) if self.ndim == 1 else self[..., index]

    def refuse(self: Vector, value: float) -> None:
        raise AttributeError(_READ_ONLY)

    return property(read, refuse)


def _rebinding(operation: np.ufunc) -> Callable[..., Any]:
    """An in-place operator that makes a new array if it must, for the property to be set to."""

    def apply(self: Vector, other: Any) -> Any:
        return operation(self, other, out=self if self.flags.writeable else None)

    return apply


_READ_ONLY = (
    "This is a read-only copy, so the change would be lost. "
    "Assign the whole property, as in ball.position = (x, y, z)."
)


class Vector(np.ndarray[Any, np.dtype[np.float64]]):
    """A NumPy array with `.x`, `.y`, `.z` and `.w`, for which `owner.velocity += kick` works."""

    __slots__ = ()

    x, y, z, w = map(_component, range(4))
    __iadd__ = _rebinding(np.add)
    __isub__ = _rebinding(np.subtract)
    __imul__ = _rebinding(np.multiply)
    __itruediv__ = _rebinding(np.true_divide)

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError(_READ_ONLY)
        self.view(np.ndarray)[index] = value

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # Sums and norms should be numbers, and comparisons plain arrays.
        if array.ndim == 0:
            return array[()]
        return array.view(Vector if array.dtype == np.float64 else np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def read_only(values: Any) -> Vector:
    """A read-only float64 copy of a vector, or of many."""
    return sealed(np.array(values, np.float64, order="C"))


def sealed(fresh: Any) -> Vector:
    """`read_only` without the copy, for an array that nothing else refers to."""
    view: Vector = fresh.view(Vector)
    view.setflags(False)
    return view
