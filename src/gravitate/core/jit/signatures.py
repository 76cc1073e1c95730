"""Turns a kernel's annotations into the one Numba signature that it is compiled for."""

from __future__ import annotations

import typing
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numba import types
from numba.np.numpy_support import as_dtype

_SCALARS = {float: types.float64, int: types.int64, bool: types.boolean, type(None): types.none}


def numba_type(annotation: Any) -> Any:
    """The Numba type that an annotation stands for."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return arguments[1]
    if origin is tuple:
        return types.BaseTuple.from_types([numba_type(item) for item in arguments])
    if hasattr(origin or annotation, "kernel_type"):
        return (origin or annotation).kernel_type(*arguments)
    if hasattr(annotation, "_fields"):
        members = annotations_of(annotation).values()
        return types.BaseTuple.from_types([numba_type(item) for item in members], annotation)
    if annotation not in _SCALARS:
        raise TypeError(f"A kernel cannot take or return {annotation!r}.")
    return _SCALARS[annotation]


def annotations_of(thing: Any) -> dict[str, Any]:
    """A function's or class's annotations, evaluated, with their `Annotated` extras."""
    return typing.get_type_hints(thing, include_extras=True)


def signature_of(function: Callable[..., Any]) -> tuple[tuple[Any, ...], Any]:
    """A function's argument types and return type."""
    resolved = {name: numba_type(hint) for name, hint in annotations_of(function).items()}
    returned = resolved.pop("return")
    return tuple(resolved.values()), returned


def require_layout(value: Any, expected: Any, kernel_name: str) -> None:
    """Refuse an array that compiled code would misread: it trusts the signature blindly."""
    if isinstance(expected, types.BaseTuple):
        for item, item_type in zip(value, expected, strict=True):
            require_layout(item, item_type, kernel_name)
    elif isinstance(expected, types.Array):
        if not hasattr(expected, "numpy_dtype"):  # Worked out once, as it is slow.
            is_row = isinstance(expected.dtype, types.Record)
            expected.numpy_dtype = expected.dtype.dtype if is_row else as_dtype(expected.dtype)
        fits = (
            isinstance(value, np.ndarray)
            and value.ndim == expected.ndim
            and value.dtype == expected.numpy_dtype
            and value.flags.c_contiguous
            and (value.flags.writeable or not expected.mutable)
        )
        if not fits:
            raise TypeError(f"Kernel {kernel_name} needs {expected}, not {value!r}.")
