"""Describes a table's columns as text, so that a save says what each of its bytes is."""

from __future__ import annotations

import functools
import json
from typing import Any

import numpy as np

Dtype = np.dtype[Any]

PLAIN: dict[str, Dtype] = {
    code: np.dtype(f"<{code}") for code in "f8 f4 i8 i4 i2 i1 u8 u4 u2 u1 b1".split()
}
"""Every type of number that a save may hold. None of them can refer to an object."""

CODES = {dtype: code for code, dtype in PLAIN.items()}


@functools.cache
def described(dtype: Dtype) -> str:
    """JSON that lists each column's name, type and shape. A type may be such a list too."""
    return json.dumps(_columns(dtype), separators=(",", ":"))


def _columns(dtype: Dtype) -> Any:
    if dtype.names is None:
        return CODES[dtype]
    return [[name, _columns(dtype[name].base), *dtype[name].shape] for name in dtype.names]


@functools.lru_cache(maxsize=256)
def from_description(text: str) -> Dtype:
    return _dtype(json.loads(text))


def _dtype(columns: Any) -> Dtype:
    if isinstance(columns, str):
        return PLAIN[columns]
    return np.dtype([(str(name), _dtype(kind), tuple(shape)) for name, kind, *shape in columns])
