"""Runs the sampling kernels for Python: checks arrays, and shares out the work."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.arrays import Table
from gravitate.core.lanes import WIDTH
from gravitate.core.threads import parallel
from gravitate.fields import index
from gravitate.fields.pull import part_at
from gravitate.fields.sampling import measure_many, sample_many, sample_one, step_many, step_one
from gravitate.fields.tables import Block, FieldRow, Fields, Node

Array = NDArray[np.float64]

NO_CUTS, NO_MASKS = np.zeros((0, 0)), np.zeros((0, 0), np.int64)
NO_NODES, NO_BLOCKS = Node.table(0), Block.table(0)
_NO_VELOCITIES = np.zeros((0, 3))
_QUICK_ROWS = (float, int, tuple, list, np.ndarray, bytes, str, dict, set)


@functools.cache
def ready() -> None:
    """Load all that fields may call, so that no frame compiles."""
    samplers: tuple[Any, ...] = (sample_one, sample_many, step_one, step_many, measure_many)
    for kernel in (part_at, index.refile, *samplers):
        kernel.ready()


def alone(row: Table[FieldRow], nodes: Table[Node], blocks: Table[Block], turning: bool) -> Fields:
    """The tables for one field, which needs no index."""
    return Fields(row, NO_CUTS, NO_MASKS, nodes, blocks, False, turning, False)


def run_over(kernel: Callable[..., Any], count: int, fields: Fields, *arguments: Any) -> bool:
    """Run a kernel over `count` rows. It is False if the kernel refused any."""
    nanoseconds = 100 if fields.sparse else 8 * len(fields.rows) + 8
    nanoseconds += 1000 * (len(fields.nodes) > 0)
    grain = WIDTH * max(1, 100_000 // (WIDTH * nanoseconds))
    if count < 2 * grain:
        return kernel(fields, *arguments, 0, count) is not False
    results, first = [], 0

    def work(start: int, stop: int) -> None:
        results.append(kernel(fields, *arguments, first + start, first + stop))

    # Ctrl-C is heard between batches. What a mesh costs varies a thousandfold, so they adapt.
    grains = 4 if len(fields.nodes) else 256
    while first < count:
        began, batch = perf_counter(), min(grains * grain, count - first)
        parallel(work, batch, grain)
        first += batch
        grains = grains * 4 if perf_counter() - began < 0.01 else max(4, grains // 2)
    return False not in results


def as_rows(name: str, value: Any) -> tuple[Array, tuple[int, ...]]:
    """A point, or an array of them along its last axis, as rows. Also the shape that it had."""
    if type(value) is list and value and type(value[0]) not in _QUICK_ROWS:
        with contextlib.suppress(TypeError):  # NumPy is slow to read an engine's vectors.
            value = [tuple(item) if type(item) is type(value[0]) else item for item in value]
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
    points, shape = as_rows("point", point)
    velocities = _NO_VELOCITIES
    if velocity is not None:
        velocities, given = as_rows("velocity", checks.floats("velocity", velocity))
        if len(given) == 1:
            velocities = velocities.repeat(len(points), axis=0)
        elif given[:-1] != shape[:-1]:
            raise ValueError(f"velocity must be one vector, or one a point: {shape}, not {given}.")
    out = np.empty(shape)
    arguments = (time, points, velocities, upward, out.reshape(points.shape))
    if not run_over(sample_many.ready(), len(points), fields, *arguments):
        checks.floats("point", point)
    return out


def measure(fields: Fields, time: float, point: Any) -> tuple[Any, Array]:
    """The distances to the first field's solid (a float for one point), and the normals."""
    points, shape = as_rows("point", checks.floats("point", point))
    distances, normals = np.empty(len(points)), np.empty(points.shape)
    run_over(measure_many.ready(), len(points), fields, time, points, distances, normals)
    found = distances.item() if len(shape) == 1 else distances.reshape(shape[:-1])
    return found, normals.reshape(shape)


def nearest(fields: Fields, time: float, point: Any) -> Array:
    """The nearest points of the first field's solid."""
    distances, normals = measure(fields, time, point)
    normals *= np.asarray(distances)[..., np.newaxis]
    return np.subtract(as_rows("point", point)[0].reshape(normals.shape), normals, out=normals)
