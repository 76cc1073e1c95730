"""What balls and walkers share: a place, a velocity and a ground."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.handles import Handle
from gravitate.core.readonly import Vector, sealed
from gravitate.core.vectors import Vec
from gravitate.fields import Field
from gravitate.fields.tables import NONE
from gravitate.world.herd import Herd

if TYPE_CHECKING:
    from gravitate.world.world import World

Check = Callable[[str, Any], float]


def share(name: str, value: Any) -> float:
    return checks.between(name, value, 0.0, 1.0)


def setting(name: str, known: dict[str, Check], doc: str) -> Any:
    """A property for one number in a thing's row."""

    def read(self: Thing) -> float:
        return self._herd.column(name).item(self._row())

    def write(self: Thing, value: Any) -> None:
        self._set(name, known[name](name, value))

    return property(read, write, doc=doc)


class Thing(Handle):
    """A ball or a walker."""

    __slots__ = ()
    _owner: World

    def __init__(self, *_: object, **__: object) -> None:
        kind = type(self).__name__
        raise TypeError(f"A {kind} is made by its World: call world.add_{kind.lower()}().")

    @property
    def _herd(self) -> Herd:
        raise NotImplementedError

    def _locate(self) -> int:
        return self._herd.find(self._serial)

    def _vec(self, name: str) -> Vec:
        return Vec(*self._herd.column(name)[self._row()].tolist())

    def _read(self, name: str) -> Vector:
        return sealed(self._herd.column(name)[self._row(), : self._owner._dimensions].copy())

    def _checked(self, name: str, value: VectorLike) -> Vec:
        return checks.vector(name, value, self._owner._dimensions)

    def _set(self, name: str, value: Any) -> bool:
        """Change a column and wake the thing, unless it has that value. Tell whether it changed."""
        herd, row = self._herd, self._row()
        column = herd.column(name)
        if isinstance(value, tuple):
            if column[row].tolist() == list(value):
                return False
        elif column.item(row) == value:
            return False
        herd.wake(row)
        column[row] = value
        return True

    def _teleport(self, position: Vec) -> None:
        raise NotImplementedError

    def _launch(self, velocity: Vec) -> None:
        self._set("velocity", velocity)

    @property
    def position(self) -> Vector:
        """A ball's centre or a walker's feet, at the last tick. Setting it is a teleport."""
        return self._read("position")

    @position.setter
    def position(self, value: VectorLike) -> None:
        position = self._checked("position", value)
        if self._set("position", position):
            self._teleport(position)

    @property
    def velocity(self) -> Vector:
        """In game units a second, at the last tick. It includes the motion of its ground."""
        return self._read("velocity")

    @velocity.setter
    def velocity(self, value: VectorLike) -> None:
        self._launch(self._checked("velocity", value))

    @property
    def smooth_position(self) -> Vector:
        """Where to draw it: between its last two positions, by the time left over from ticks."""
        return self._owner._shown(self._smooth_place())

    def _smooth_place(self) -> Vec:
        before = self._vec("previous")
        return before + (self._vec("position") - before) * self._owner._blend()

    @property
    def grounded(self) -> bool:
        """Whether something held it up at the last tick."""
        return self._herd.column("ground").item(self._row()) != NONE

    @property
    def ground(self) -> Field | None:
        """The field that held it up at the last tick, or None."""
        row = self._herd.column("ground").item(self._row())
        return None if row == NONE else self._owner.gravity._field(row)

    @property
    def resting(self) -> bool:
        """Whether it lies still on its ground, and costs nothing."""
        self._owner._engine.refresh()
        return bool(self._herd.column("alarm").item(self._row()))
