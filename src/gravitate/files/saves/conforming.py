"""Holds a state from a file against a blank one: the same parts, types, columns and shapes."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from gravitate.core.state import State
from gravitate.files.saves.columns import Dtype


def conformed(state: Any, blank: State, path: str = "") -> State:
    """The state, with its tables' columns in this release's order.

    An array has the blank's length along each axis, unless that is zero.
    """
    if type(state) is not dict or state.keys() != blank.keys():
        odd = sorted(blank.keys() ^ state.keys()) if type(state) is dict else [""]
        raise ValueError(f'"{path}{odd[0][:80]}" is missing or unknown.')
    for name, model in blank.items():
        part = state[name]
        if isinstance(model, dict):
            conformed(part, model, f"{path}{name}/")
        elif type(part) is not (tuple if isinstance(model, tuple) else np.ndarray):
            raise ValueError(f'"{path}{name}" is the wrong kind of thing.')
        elif type(part) is np.ndarray:
            if part.shape != model.shape and not _fits(part.shape, model.shape):
                raise ValueError(f'"{path}{name}" has the wrong shape, {part.shape}.')
            if not _same(part.dtype, model.dtype):
                part = state[name] = _by_name(part, model.dtype, path + name)
            if part.size and _has_nan(part):
                raise ValueError(f'"{path}{name}" holds NaN.')
    return state


def _fits(shape: tuple[int, ...], blank: tuple[int, ...]) -> bool:
    return len(shape) == len(blank) and all(b in (0, a) for a, b in zip(shape, blank, strict=True))


@functools.lru_cache(maxsize=256)
def _same(first: Dtype, second: Dtype) -> bool:
    return first == second


def _by_name(table: Any, dtype: Dtype, path: str) -> Any:
    """The table with its columns found by name. A new format's defaults for old saves go here."""
    if not dtype.names or not table.dtype.names:
        if table.dtype != dtype:
            raise ValueError(f'"{path}" has the wrong type.')
        return table
    for name in sorted(set(dtype.names) ^ set(table.dtype.names)):
        raise ValueError(f'The column "{path}/{name[:80]}" is missing or unknown.')
    ordered = np.zeros(table.shape, dtype)
    for name in dtype.names:
        if table.dtype[name].shape != dtype[name].shape:
            raise ValueError(f'The column "{path}/{name}" has the wrong shape.')
        ordered[name] = _by_name(table[name], dtype[name].base, f"{path}/{name}")
    return ordered


@functools.cache
def _float_words(dtype: Dtype) -> Any:
    """Which of a row's 8-byte words are floats."""
    probe = np.zeros(1, dtype)

    def mark(column: Any) -> None:
        for name in column.dtype.names or ():
            mark(column[name])
        if column.dtype == np.float64:
            column[...] = 1.0

    mark(probe)
    return np.flatnonzero(probe.view(np.float64))


def floats_of(array: Any) -> Any:
    """Every float in an array or a table."""
    if not array.dtype.names:
        return array
    words: Any = np.ndarray((array.size, array.itemsize // 8), np.float64, array)
    return words.take(_float_words(array.dtype), axis=1)


def _has_nan(array: Any) -> bool:
    return array.dtype.kind in "fV" and np.count_nonzero(np.isnan(floats_of(array))) > 0
