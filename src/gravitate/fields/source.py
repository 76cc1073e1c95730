"""`at` and `up`, which one field and a whole Gravity answer alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from gravitate.core.readonly import Vector
from gravitate.core.vectors import Vec
from gravitate.fields import calls
from gravitate.fields.calls import Array
from gravitate.fields.sampling import sample_one
from gravitate.fields.tables import Fields

_NUMBERS = frozenset([float, int, np.float64, np.float32, np.int64])
_ARRAYS = frozenset([np.ndarray, Vector])
_sequences: set[type] = {tuple, list, Vec}  # An engine's vector joins once it has passed a check.
_empty = np.empty


def _first_sample(*arguments: Any) -> bool:
    global _sample_one
    _sample_one = sample_one.ready()
    return _sample_one(*arguments)


_sample_one: Callable[..., bool] = _first_sample


def _answer(upward: bool) -> Callable[..., Array]:
    """`at` or `up`. For one point, a call or a check more would be a tenth of the time."""

    def answer(self: Any, point: Any, velocity: Any = None) -> Array:
        store = self._owner
        fields = self._view if self._view_of is store.current else self._fresh_view()
        kind, numbers = type(point), point
        if kind in _ARRAYS and point.size < 4 and point.ndim == 1:
            kind, numbers = list, point.tolist()
        if kind in _sequences and velocity is None:
            size = len(numbers)
            if size == 3:
                x, y, z = numbers
            elif size == 2:
                (x, y), z = numbers, 0.0
            else:
                x = y = z = None
            if type(x) in _NUMBERS and type(y) in _NUMBERS and type(z) in _NUMBERS:
                out = _empty(size)
                if _sample_one(fields, store.time, x, y, z, upward, out):
                    return out
        result = calls.sample(fields, store.time, point, velocity, upward)
        if result.ndim == 1 and not isinstance(point, np.ndarray):
            _sequences.add(kind)
        return result

    return answer


class Source:
    """Something that pulls. It keeps `_view`, its tables, for as long as its owner's last."""

    __slots__ = ()

    def _own_tables(self) -> Fields:
        raise NotImplementedError

    def _fresh_view(self: Any) -> Fields:
        self._view = self._own_tables()
        self._view_of = self._owner.current
        return self._view

    at = _answer(False)
    at.__name__ = at.__qualname__ = "at"
    at.__doc__ = """The acceleration at a point, or at each of an array, in game units a second².

    It has as many components as the point. `velocity` (one, or one a point) adds a Habitat's
    Coriolis pull.
    """

    up = _answer(True)
    up.__name__ = up.__qualname__ = "up"
    up.__doc__ = """The unit vector against the pull at a point, or at each of an array.

    It is zero where nothing pulls. A passing Coriolis pull does not tilt it, whatever `velocity`.
    """
