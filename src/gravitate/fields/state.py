"""A Gravity's state: the settings as given, the poses, and the meshes' vertices and faces."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.core.state import State
from gravitate.core.vectors import Vec
from gravitate.fields import settings, shapes
from gravitate.fields.mesh.shapes import Mesh, Wire
from gravitate.fields.shape import Shape
from gravitate.fields.store import FieldStore, Movement
from gravitate.fields.tables import WIRE, FieldRow


class _LiveState(dict[str, Any]):
    """A state that still knows its store, whose checked rows and built trees a copy can take."""

    __slots__ = ("store",)
    store: FieldStore

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def state_of(store: FieldStore) -> State:
    rows = store.tables().rows
    state = _LiveState(
        options=np.array([store.metre, store.nearest, store.dimensions, store.time]),
        settings=rows["given"],
        motions=rows["motion"],
        meshes=store.library.state,
        roster=store.roster.state(),
    )
    state.store = store
    return state


def load(store: FieldStore, state: State) -> None:
    store.become(state.store if isinstance(state, _LiveState) else _rebuilt(state))
    store.roster.load(state["roster"])


def _rebuilt(state: State) -> FieldStore:
    """A store made from plain arrays, which may come from a file, so every value is checked."""
    store, given, motions = FieldStore(), state["settings"], state["motions"]
    if state["options"].shape != (4,) or len(given) != len(motions):
        raise ValueError("The fields' tables have the wrong sizes.")
    metre, nearest, dimensions, time = state["options"].tolist()
    store.metre, store.nearest = checks.positive("units_per_meter", metre), bool(nearest)
    store.dimensions, store.time = 2 if dimensions == 2 else 3, checks.number("time", time)
    serials = given["serial"].tolist()
    limits = zip([-1, *serials], [*serials, int(state["roster"]["issued"][0])], strict=True)
    if any(low >= high for low, high in limits):
        raise ValueError("The fields' serial numbers are out of order.")

    shape_from = _shape_maker(state["meshes"])
    table = FieldRow.table(len(given))
    for row, serial in enumerate(serials):
        store.settings.append(settings.from_given(given[row], shape_from))
        position, velocity, rotation, spin, epoch = motions[row].item()
        movement = Movement(
            checks.vector("position", position),
            checks.vector("velocity", velocity),
            checks.rotation("rotation", rotation),
            checks.vector("spin", spin),
            checks.number("epoch", epoch),
        )
        table[row] = settings.row_for(store.settings[row], serial, movement, store.metre)
    store.use(table, len(table))
    return store


def _shape_maker(meshes: State) -> Callable[[Any], Shape]:
    """Turns `GivenShape` rows into shapes, and builds a mesh only once however many share it."""
    sizes, vertices, faces = meshes["sizes"], meshes["vertices"], meshes["faces"]
    totals = [len(vertices), len(faces)]
    if sizes.shape[1:] != (2,) or (sizes < 0).any() or sizes.sum(axis=0).tolist() != totals:
        raise ValueError("The meshes' tables have the wrong sizes.")
    starts = np.cumsum([(0, 0), *sizes.tolist()], axis=0).tolist()

    @functools.cache
    def made(kind: int, size: Vec, extra: float, mesh: int) -> Shape:
        if kind < WIRE:
            return shapes.from_given(kind, size, extra)
        checks.integer("A mesh's number", mesh, 0, len(sizes) - 1)
        (first_vertex, first_face), (stop_vertex, stop_face) = starts[mesh : mesh + 2]
        points = vertices[first_vertex:stop_vertex]
        if kind == WIRE:
            return Wire(points, extra, size.x)
        return Mesh(points, faces[first_face:stop_face], size.x)

    def shape_from(row: Any) -> Shape:
        kind, size, extra, mesh = row.item()
        return made(kind, Vec(*size.tolist()), extra, mesh)

    return shape_from
