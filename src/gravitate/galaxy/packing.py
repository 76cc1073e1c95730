"""Packs the states of many systems into as many arrays as one has, and back."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np

from gravitate.core.state import State

_ABSENT = -1


def packed(states: list[State], blank: State) -> State:
    """Each part becomes its `values`, end to end, and the `shapes` that they had.

    The result has every part that `blank` has, even with no states. A state may lack a part.
    """
    models = dict(blank)
    for state in states:
        if not state.keys() <= models.keys():
            models = state | models
    result: State = {}
    for name, model in models.items():
        if isinstance(model, dict):
            inner = [state.get(name, {}) for state in states]
            result[name] = packed(inner, blank.get(name, {}))
        else:
            result[name] = _joined([state.get(name) for state in states], model)
    return result


def _joined(parts: list[Any], model: Any) -> State:
    present = [part for part in parts if part is not None]
    values: Any
    if isinstance(model, tuple):
        rank, values = 1, tuple(itertools.chain.from_iterable(present))
        shapes = [(_ABSENT if part is None else len(part),) for part in parts]
    else:
        # np.concatenate compares the columns of every table, which takes far longer than this.
        joined = bytearray().join(part.tobytes() for part in present)
        rank, values = model.ndim, np.frombuffer(joined, model.dtype)
        shapes = [(_ABSENT,) * rank if part is None else part.shape for part in parts]
    return {"values": values, "shapes": np.array(shapes, np.int64).reshape(len(parts), rank)}


def unpacked(state: State, count: int) -> list[State]:
    """The `count` states that were packed. Their arrays are views."""
    states: list[State] = [{} for _ in range(count)]
    for name, part in state.items():
        is_leaf = isinstance(part.get("shapes"), np.ndarray)
        pieces = _split(name, count, **part) if is_leaf else unpacked(part, count)
        for own, piece in zip(states, pieces, strict=True):
            if piece is not None and (is_leaf or piece):
                own[name] = piece
    return states


def _split(name: str, count: int, values: Any, shapes: Any) -> list[Any]:
    pieces: list[Any] = []
    start = 0
    for shape in shapes.tolist():
        if min(shape) < 0:
            pieces.append(None)
            continue
        stop = start + math.prod(shape)
        piece, start = values[start:stop], stop
        pieces.append(piece if len(shape) == 1 else piece.reshape(shape))
    if start != len(values) or len(pieces) != count:
        raise ValueError(f'The systems\' "{name[:80]}" do not add up.')
    return pieces
