"""Balls: many balls, read and changed as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.handles import GONE, Handle
from gravitate.core.readonly import Vector, read_only, sealed
from gravitate.fields.tables import NONE
from gravitate.world.balls.ball import SETTINGS, Ball, rotations_of
from gravitate.world.balls.drawing import blend_positions
from gravitate.world.tables import AWAKE

if TYPE_CHECKING:
    from gravitate.world.world import World


def vectors(name: str, value: Any, count: int | None, dimensions: int) -> NDArray[np.float64]:
    """Rows of three numbers. Given a count, one vector may stand for all."""
    array = checks.floats(name, value)
    if count is not None and array.ndim == 1 and array.size:
        return np.array([checks.vector(name, value, dimensions)])
    array = checks.as_points(name, array)
    if count is not None and len(array) != count:
        raise ValueError(f"{name} must have a row for each of {count:,} balls, not {len(array):,}.")
    if array.shape[1] == 2:
        return np.column_stack([array, np.zeros(len(array))])
    if dimensions == 2 and array[:, 2].any():
        raise ValueError(f"{name} must lie in the xy plane in 2D. Drop the column of z.")
    return array


def numbers(name: str, value: Any, count: int) -> Any:
    """A ball's setting: one number for all, or one each."""
    if not hasattr(value, "__len__") or isinstance(value, str):
        return SETTINGS[name](name, value)
    array = checks.floats(name, value)
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"{name} must be one number or {count:,} of them, not {checks.shown(array)}."
        )
    for extreme in (array.min(), array.max()) if array.size else ():
        SETTINGS[name](name, extreme)
    return array


def _vector_column(name: str, column: str, doc: str) -> Any:
    def read(self: Balls) -> Vector:
        return read_only(self._column(column)[:, : self._owner._dimensions])

    def write(self: Balls, value: Any) -> None:
        self._assign(column, vectors(name, value, len(self), self._owner._dimensions))

    return property(read, write, doc=doc)


def _number_column(column: str, doc: str) -> Any:
    def write(self: Balls, value: Any) -> None:
        self._assign(column, numbers(column, value, len(self)))

    return property(lambda self: read_only(self._column(column)), write, doc=doc)


class Balls(Handle):
    """The balls from one `add_balls` that are still in the world, in their order.

    An index gives a `Ball`, and a slice, a mask or several indices give a list of them. Each array
    has a row a ball, in game units, and can be set to one value for all.
    """

    __slots__ = ("_removed",)
    _owner: World
    _removed: bool

    positions = _vector_column("positions", "position", "Their centres. Setting them teleports.")
    velocities = _vector_column("velocities", "velocity", "In game units a second.")
    forces = _vector_column("forces", "force", "Pushes that hold until they are changed.")
    radii = _number_column("radius", "Their radii.")
    masses = _number_column("mass", "Their masses.")

    def _locate(self) -> int:
        if self._serial in self._owner._groups:
            self._removed = False
            return 0
        # The world forgets a group that is empty and has no name. Its handle lives on.
        forgotten = self._name is None and not self._removed and self._serial < self._roster._issued
        return 0 if forgotten else GONE

    def _rows(self) -> slice:
        self._row()
        engine = self._owner._engine
        engine.refresh()
        limits = (self._serial + 1, self._serial + 1 + self._owner._groups.get(self._serial, 0))
        return slice(*engine.balls.serials[: engine.balls.count].searchsorted(limits).tolist())

    def _column(self, name: str) -> NDArray[Any]:
        rows = self._rows()
        return self._owner._engine.balls.column(name)[rows]

    def _assign(self, name: str, values: Any) -> None:
        rows, herd = self._rows(), self._owner._engine.balls
        column = herd.column(name)[rows]
        differs = column != values
        changed = differs if differs.ndim == 1 else differs[:, 0] | differs[:, 1] | differs[:, 2]
        chosen = rows if changed.all() else np.flatnonzero(changed) + rows.start
        herd.wake(chosen)
        np.copyto(column, values, where=differs)
        if name == "position":
            herd.column("previous")[chosen] = herd.column("position")[chosen]
            herd.column("ground")[chosen] = NONE

    def impulse(self, impulses: Any) -> None:
        """Change each one's velocity at once, by its impulse / its mass."""
        given = vectors("impulses", impulses, len(self), self._owner._dimensions)
        after = self._column("velocity") + given / self._column("mass")[:, None]
        self._assign("velocity", checks.floats("The velocities after them", after))

    @property
    def smooth_positions(self) -> Vector:
        """Where to draw them: between their last two positions."""
        rows, world = self._rows(), self._owner
        blended = np.empty((rows.stop - rows.start, world._dimensions))
        blend_positions.ready()(world._engine.balls.tracks, rows.start, world._blend(), blended)
        return sealed(blended)

    @property
    def rotations(self) -> Vector:
        """Quaternions (x, y, z, w), at the last tick."""
        return sealed(rotations_of(self._owner, self._rows(), False))

    @property
    def smooth_rotations(self) -> Vector:
        """The rotations to draw them with."""
        return sealed(rotations_of(self._owner, self._rows(), True))

    @property
    def grounded(self) -> NDArray[np.bool_]:
        """Whether something held each up at the last tick."""
        return self._column("ground") != NONE

    @property
    def resting(self) -> NDArray[np.bool_]:
        """Whether each lies still on its ground."""
        return self._column("alarm") != AWAKE

    @property
    def names(self) -> list[str | None]:
        """The name of each, or None."""
        return list(map(self._roster.name_of, self._serials().tolist()))

    def _serials(self) -> NDArray[np.int64]:
        rows = self._rows()
        return self._owner._engine.balls.serials[rows]

    def __len__(self) -> int:
        rows = self._rows()
        return int(rows.stop - rows.start)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._serials()[index].tolist()
        if isinstance(chosen, int):
            return self._owner._handle(Ball, chosen)
        return [self._owner._handle(Ball, serial) for serial in chosen]

    def __iter__(self) -> Iterator[Ball]:
        return (self._owner._handle(Ball, serial) for serial in self._serials().tolist())

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}: {len(self):,}>" if self.alive else super().__repr__()


class AllBalls(Balls):
    """Every ball in a world, in the order of adding."""

    __slots__ = ()

    def __init__(self, world: World) -> None:
        self._owner, self._roster, self._name = world, world._engine.roster, None

    def _row_or_gone(self) -> int:
        return 0

    def _rows(self) -> slice:
        self._owner._engine.refresh()
        return slice(0, self._owner._engine.balls.count)
