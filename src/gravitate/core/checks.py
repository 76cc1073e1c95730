"""Checks and converts what users pass in. Each error names the argument, the value and the mend."""

from __future__ import annotations

import difflib
import math
import numbers
import reprlib
from collections.abc import Collection, Iterable, Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core.vectors import Quat, Vec, normalized

LARGEST = 1e60
"""No number may be larger, which keeps the cubes and products of any of them finite."""

VectorLike = Any
"""Two or three numbers: a tuple, an array, or a pygame, Panda3D or mathutils vector."""

_NOT_NUMBERS = (str, bytes, bool, np.bool_, complex, np.complexfloating)


def shown(value: object) -> str:
    """A value as it should appear in a message: on one line, and short."""
    if isinstance(value, np.ndarray) and value.size > 4:
        return f"an array of shape {value.shape}"
    return reprlib.repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)


def suggestion(word: str, options: Iterable[str]) -> str:
    """A sentence that offers the nearest option, or lists some if none is near."""
    by_lower_case = {option.lower(): option for option in options}
    for nearest in difflib.get_close_matches(word.lower(), by_lower_case, n=1):
        return f'Did you mean "{by_lower_case[nearest]}"?'
    listed = [f'"{option}"' for option in by_lower_case.values()]
    if not listed:
        return "There are none to choose from."
    return f"Choose from {', '.join(listed[:20])}{', ...' if listed[20:] else '.'}"


def number(name: str, value: Any) -> float:
    """A finite float."""
    if type(value) is not float:
        if isinstance(value, _NOT_NUMBERS) or not hasattr(value, "__float__") or np.ndim(value):
            raise TypeError(f"{name} must be a number, not {shown(value)}.")
        # A huge integer would overflow; it is refused just below.
        value = float(value) if abs(value) < 1e308 or isinstance(value, np.generic) else value
    if not -LARGEST <= value <= LARGEST:
        raise ValueError(f"{name} must be finite and within ±{LARGEST:g}, not {shown(value)}.")
    result: float = value
    return result


def non_negative(name: str, value: Any) -> float:
    result = number(name, value)
    if result < 0.0:
        raise ValueError(f"{name} must be zero or more, not {shown(value)}.")
    return result


def positive(name: str, value: Any) -> float:
    """A float that is safe to divide by."""
    result = number(name, value)
    if result < 1.0 / LARGEST:
        least = "more than zero" if result <= 0.0 else f"at least {1.0 / LARGEST:g}"
        raise ValueError(f"{name} must be {least}, not {shown(value)}.")
    return result


def between(name: str, value: Any, low: float, high: float) -> float:
    result = number(name, value)
    if not low <= result <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {shown(value)}.")
    return result


def integer(name: str, value: Any, low: int = -(2**62), high: int = 2**62) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {shown(value)}.")
    if not low <= int(value) <= high:
        bound = f"at least {low:,}" if int(value) < low else f"at most {high:,}"
        raise ValueError(f"{name} must be {bound}, not {shown(value)}.")
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {shown(value)}.")
    return bool(value)


def choice(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} cannot be {shown(value)}. {suggestion(str(value), options)}")
    return value


def vector(name: str, value: VectorLike, dimensions: int = 3) -> Vec:
    """Two or three finite numbers. With `dimensions=2` a third must be zero."""
    components = _numbers(name, value, (2, 3), "2 or 3 numbers, such as (0, 1, 0)")
    z = components[2] if len(components) == 3 else 0.0
    if dimensions == 2 and z != 0.0:
        raise ValueError(f"{name} must lie in the xy plane in 2D, not {shown(value)}. Drop its z.")
    return Vec(components[0], components[1], z)


def direction(name: str, value: VectorLike, dimensions: int = 3) -> Vec:
    """A vector of any length but zero, made a unit vector."""
    given = vector(name, value, dimensions)
    if not any(given):
        raise ValueError(f"{name} must point somewhere, not {shown(value)}. Try (0, 1, 0).")
    scaled = given / max(map(abs, given))  # Its square could underflow.
    return scaled / math.sqrt(scaled.x * scaled.x + scaled.y * scaled.y + scaled.z * scaled.z)


def spin(name: str, value: Any) -> Vec:
    """Degrees a second: three numbers, or one about z."""
    if isinstance(value, numbers.Number):
        return Vec(0.0, 0.0, number(name, value))
    return Vec(*_numbers(name, value, (3,), "degrees a second: one number about z, or three"))


def rotation(name: str, value: Any) -> Quat:
    """A quaternion (x, y, z, w), made unit unless it is so already."""
    given = Quat(*_numbers(name, value, (4,), "a quaternion (x, y, z, w), such as (0, 0, 0, 1)"))
    square = math.fsum(part * part for part in given)
    if square < 1.0 / LARGEST:
        raise ValueError(f"{name} cannot be {shown(value)}. For no rotation pass (0, 0, 0, 1).")
    # Leaving a unit quaternion's bits alone lets `x.rotation = x.rotation` change nothing.
    return given if abs(square - 1.0) < 1e-14 else normalized(given)


def _numbers(name: str, value: Any, sizes: tuple[int, ...], wanted: str) -> list[float]:
    if type(value) is not tuple:
        if isinstance(value, np.ndarray):
            value = value.tolist()
        if isinstance(value, str | bytes | Mapping | Set) or not hasattr(value, "__len__"):
            raise TypeError(f"{name} must be {wanted}, not {shown(value)}.")
    if len(value) not in sizes:
        raise ValueError(f"{name} must be {wanted}, not {shown(value)}.")
    return [
        float(item)
        if type(item) in (float, int) and -LARGEST <= item <= LARGEST
        else number(f"Each number in {name}", item)
        for item in value
    ]


def floats(name: str, value: Any) -> NDArray[np.float64]:
    """Any block of finite numbers, as a contiguous float64 array that may be the one given."""
    array = unscanned_floats(name, value)
    if array.size and not (array.min() >= -LARGEST and array.max() <= LARGEST):
        place = tuple(np.argwhere(~(np.abs(array) <= LARGEST))[0])
        number(f"{name}[{', '.join(map(str, place))}]" if place else name, array[place])
    return array


def unscanned_floats(name: str, value: Any) -> NDArray[np.float64]:
    """`floats` for a kernel that spots NaN and huge values itself, and so saves a pass."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of one length, not {shown(value)}.") from None
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold only numbers, not {shown(value)}.")
    return np.asarray(array, np.float64, order="C")


def points(name: str, value: Any) -> NDArray[np.float64]:
    """Finite points, as a contiguous (n, 2) or (n, 3) array that may be the one given."""
    return as_points(name, floats(name, value))


def as_points(name: str, array: NDArray[np.float64]) -> NDArray[np.float64]:
    """An array that has the shape of a list of points. An empty list counts."""
    if array.shape == (0,):
        return array.reshape(0, 3)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(f"{name} must have the shape (n, 2) or (n, 3), not {array.shape}.")
    return array
