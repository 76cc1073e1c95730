"""Runs the sampling kernels for Python: checks arrays, and shares out the work."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.arrays import Table
from gravitate.core.interrupts import uninterrupted
from gravitate.core.lanes import WIDTH
from gravitate.core.threads import parallel
from gravitate.fields.sampling import measure_many, sample_many, step_many
from gravitate.fields.tables import Block, FieldRow, Fields, Node

Array = NDArray[np.float64]

NO_CUTS, NO_MASKS = np.zeros((0, 0)), np.zeros((0, 0), np.int64)
NO_NODES, NO_BLOCKS = Node.table(0), Block.table(0)
_NO_VELOCITIES = np.zeros((0, 3))
_GRAINS_A_BATCH = 1024  # Ctrl-C is heard between batches.


def alone(row: Table[FieldRow], nodes: Table[Node], blocks: Table[Block], turning: bool) -> Fields:
    """The tables for one field, which needs no index."""
    return Fields(row, NO_CUTS, NO_MASKS, nodes, blocks, False, turning, False)


def _run(kernel: Callable[..., Any], count: int, fields: Fields, *arguments: Any) -> bool:
    """Run a kernel over `count` rows. It is False if the kernel refused any."""
    nanoseconds = 100 if fields.sparse else 8 * len(fields.rows) + 8
    nanoseconds += 1000 * (len(fields.nodes) > 0)
    grain = WIDTH * max(1, 100_000 // (WIDTH * nanoseconds))
    if count < 2 * grain:
        return kernel(fields, *arguments, 0, count) is not False
    results = []
    for first in range(0, count, batch := grain * _GRAINS_A_BATCH):

        def work(start: int, stop: int, first: int = first) -> None:
            results.append(kernel(fields, *arguments, first + start, first + stop))

        parallel(work, min(batch, count - first), grain)
    return False not in results


def _rows(name: str, value: Any) -> tuple[Array, tuple[int, ...]]:
    """A point, or an array of them along its last axis, as rows. Also the shape that it had."""
    array = checks.unscanned_floats(name, value)
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.shape[-1:] not in ((2,), (3,)):
        raise ValueError(
            f"{name} must be 2 or 3 numbers, or an (n, 2) or (n, 3) array of them, "
            f"not {checks.shown(value)}."
        )
    return array.reshape(-1, array.shape[-1]), array.shape


def sample(fields: Fields, time: float, point: Any, velocity: Any, upward: bool) -> Array:
    points, shape = _rows("point", point)
    velocities = _NO_VELOCITIES
    if velocity is not None:
        velocities, given = _rows("velocity", checks.floats("velocity", velocity))
        if len(given) == 1:
            velocities = velocities.repeat(len(points), axis=0)
        elif given[:-1] != shape[:-1]:
            raise ValueError(f"velocity must be one vector, or one a point: {shape}, not {given}.")
    out = np.empty(shape)
    arguments = (time, points, velocities, upward, out.reshape(points.shape))
    if not _run(sample_many.ready(), len(points), fields, *arguments):
        checks.floats("point", point)
    return out


def measure(fields: Fields, time: float, point: Any) -> tuple[Any, Array]:
    """The distances to the first field's solid (a float for one point), and the normals."""
    points, shape = _rows("point", checks.floats("point", point))
    distances, normals = np.empty(len(points)), np.empty(points.shape)
    _run(measure_many.ready(), len(points), fields, time, points, distances, normals)
    found = distances.item() if len(shape) == 1 else distances.reshape(shape[:-1])
    return found, normals.reshape(shape)


def nearest(fields: Fields, time: float, point: Any) -> Array:
    """The nearest points of the first field's solid."""
    distances, normals = measure(fields, time, point)
    normals *= np.asarray(distances)[..., np.newaxis]
    return np.subtract(_rows("point", point)[0].reshape(normals.shape), normals, out=normals)


def step(
    fields: Fields, time: float, positions: Any, velocities: Any, dt: float, euler: bool
) -> None:
    """Step in place: all of it, or on an error none."""
    places, shape = _rows("positions", positions)
    speeds, given = _rows("velocities", velocities)
    if given != shape:
        raise ValueError(f"velocities must have the shape of positions, {shape}, not {given}.")
    _require_editable("positions", positions)
    _require_editable("velocities", velocities)
    arrays = isinstance(positions, np.ndarray) and isinstance(velocities, np.ndarray)
    if places.size and (
        positions is velocities or (arrays and np.shares_memory(positions, velocities))
    ):
        raise ValueError("positions and velocities are the same array. Pass one for each.")
    moved, sped = np.empty(places.shape), np.empty(places.shape)
    arguments = (time, dt, euler, places, speeds, moved, sped)
    if not _run(step_many.ready(), len(places), fields, *arguments):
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
    for index, value in enumerate(values):
        if not isinstance(value, list):
            target[index] = value
        elif isinstance(target[index], tuple):
            target[index] = tuple(value)
        else:
            _fill(target[index], value)
