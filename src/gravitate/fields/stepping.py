"""Steps a game's own objects in place, whatever holds their numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.core.interrupts import uninterrupted
from gravitate.fields.calls import Array, as_rows, run_over
from gravitate.fields.sampling import step_many, step_one
from gravitate.fields.tables import Fields


def step(
    fields: Fields, time: float, positions: Any, velocities: Any, dt: float, euler: bool
) -> None:
    """Step in place: all of it, or on an error none."""
    if _takes_numbers(positions) and _takes_numbers(velocities) and positions is not velocities:
        sound, position, velocity = step_one.ready()(fields, time, dt, euler, positions, velocities)
        if sound:
            for axis in range(len(positions)):
                positions[axis], velocities[axis] = position[axis], velocity[axis]
            return
    places, shape = as_rows("positions", positions)
    speeds, given = as_rows("velocities", velocities)
    if given != shape:
        raise ValueError(f"velocities must have the shape of positions, {shape}, not {given}.")
    if len(shape) > 2 and not (
        isinstance(positions, np.ndarray) and isinstance(velocities, np.ndarray)
    ):
        raise TypeError("positions and velocities must be flat lists of vectors, or else arrays.")
    _require_editable("positions", positions)
    _require_editable("velocities", velocities)
    arrays = isinstance(positions, np.ndarray) and isinstance(velocities, np.ndarray)
    if places.size and (
        positions is velocities or (arrays and np.shares_memory(positions, velocities))
    ):
        raise ValueError("positions and velocities are the same array. Pass one for each.")
    moved, sped = np.empty(places.shape), np.empty(places.shape)
    arguments = (time, dt, euler, places, speeds, moved, sped)
    if not run_over(step_many.ready(), len(places), fields, *arguments):
        checks.floats("positions", positions)
        checks.floats("velocities", velocities)
        raise ValueError(f"dt={dt!r} would throw something past ±{checks.LARGEST:g}. Pass less.")
    results = (
        (positions, _narrowed("positions", positions, moved.reshape(shape))),
        (velocities, _narrowed("velocities", velocities, sped.reshape(shape))),
    )
    if len(places) < 1000:  # Too brief to be worth the guard.
        _write_back(results)
    else:
        with uninterrupted():
            _write_back(results)


def _takes_numbers(target: Any) -> bool:
    """Whether it may be one vector, into which any result can be written."""
    if isinstance(target, np.ndarray):
        return target.ndim == 1 and target.dtype.char == "d" and target.flags.writeable
    return hasattr(target, "__setitem__")


def _require_editable(name: str, target: Any) -> None:
    if isinstance(target, np.ndarray):
        if target.dtype.kind == "f" and target.flags.writeable:
            return
        fault = f"an array of {target.dtype}" if target.flags.writeable else "a read-only array"
    elif hasattr(target, "__setitem__"):
        if isinstance(target, list):
            for item in target:
                if isinstance(item, np.ndarray):
                    _require_editable(name, item)
        return
    else:
        fault = f"a {type(target).__name__}"
    raise TypeError(
        f"{name} is changed in place, so it cannot be {fault}. Pass np.array({name}, float)."
    )


def _narrowed(name: str, target: Any, values: Array) -> Array:
    """The values, once it is known that a narrower array can hold them."""
    narrow = isinstance(target, np.ndarray) and target.itemsize < 8 and values.size
    if narrow and np.abs(values).max() > np.finfo(target.dtype).max:
        raise ValueError(f"{name} would overflow its {target.dtype}. Pass a float64 array.")
    return values


def _write_back(results: tuple[tuple[Any, Array], ...]) -> None:
    for target, values in results:
        if isinstance(target, np.ndarray):
            target[...] = values
        else:
            _fill(target, values.tolist())


def _fill(target: Any, values: list[Any]) -> None:
    """Write into a list or an engine's vector, keeping each object that can be edited."""
    if values and not isinstance(values[0], list):
        for axis, number in enumerate(values):
            target[axis] = number
        return
    for index, value in enumerate(values):
        if isinstance(item := target[index], tuple):
            target[index] = tuple(value)
        else:
            _fill(item, value)
