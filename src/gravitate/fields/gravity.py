"""Gravity: many fields, combined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from gravitate.core import checks
from gravitate.core.handles import GONE, row_of
from gravitate.core.interrupts import uninterrupted
from gravitate.core.state import State, Stateful
from gravitate.fields import state, stepping
from gravitate.fields.field import Field, FieldT
from gravitate.fields.presets import PRESETS
from gravitate.fields.source import Source
from gravitate.fields.store import FieldStore
from gravitate.fields.tables import Fields

_COMBINES = ("sum", "nearest")
_METHODS = ("verlet", "euler")


class Gravity(Stateful, Source):
    """Fields that act together, and tell which way is down.

    Fields of equal priority add, or with `combine="nearest"` the nearest surface wins.
    `units_per_meter` turns each field's `g` into game units. With `dimensions=2` the fields'
    positions and velocities are read in two numbers.
    """

    __slots__ = ("_owner", "_view", "_view_of")
    _owner: FieldStore  # Named as it is on a Field, since both are a Source.

    def __init__(
        self,
        fields: Iterable[Field] | Field = (),
        units_per_meter: float = 1.0,
        combine: str = "sum",
        dimensions: int = 3,
    ) -> None:
        self._set_up()
        self._owner.dimensions = checks.integer("dimensions", dimensions, 2, 3)
        self.units_per_meter, self.combine = units_per_meter, combine
        self._add_all(list(fields) if isinstance(fields, Iterable) else [fields])

    def _set_up(self) -> None:
        self._owner, self._view_of = FieldStore(), GONE

    def _state(self) -> State:
        return state.state_of(self._owner)

    def _load(self, saved: State) -> None:
        state.load(self._owner, saved)

    def _own_tables(self) -> Fields:
        return self._owner.tables()

    def _field(self, row: int) -> Field:
        """The handle for a row."""
        store = self._owner
        serial, kind = int(store.rows["serial"][row]), PRESETS[store.settings[row].preset]
        held = store.roster._handles.get(serial)
        if held is not None and held._preset == kind._preset:  # It may be a game's own subclass.
            return held
        field = store.roster.handle(kind, store, serial)
        field._view_of = GONE
        return field

    def _add_all(self, fields: list[Any]) -> None:
        store, seen = self._owner, set()
        for field in fields:
            if not isinstance(field, Field):
                raise TypeError(
                    f"A field must be a Field, such as Planet(50) or Field(Box((4, 4, 4))), "
                    f"not {checks.shown(field)}."
                )
            row = field._row()
            if not field._owner.private or field in seen:
                raise ValueError(f"{field._label()} already has an owner. Add its copy() instead.")
            store.roster.check_name(field.name)
            if field.name in (store.world() or ()):
                raise ValueError(f'The name "{field.name}" is taken in its World. Choose another.')
            if field.name is not None and field.name in seen:
                raise ValueError(f'The name "{field.name}" is given to two fields. Change one.')
            store.check(field._settings(), field._owner.movement(row))
            seen |= {field, field.name}
        with uninterrupted():
            for field in fields:
                field._join(store, field._settings(), field._owner.movement(0), field.name)

    def add(self, field: FieldT) -> FieldT:
        """Take in a field that has no owner, and return it. Its pose is its pose now."""
        self._add_all([field])
        return field

    def remove(self, field: Field | str) -> None:
        """Take out a field, given itself or its name. It cannot be used afterwards."""
        found = self[field] if isinstance(field, str) else field
        if not isinstance(found, Field):
            raise TypeError(f"field must be a Field or a name, not {checks.shown(field)}.")
        row = found._row()
        if found._owner is not self._owner:
            raise ValueError(f"{found._label()} is not one of these fields, so it cannot leave.")
        with uninterrupted():
            self._owner.remove(row)

    def __getitem__(self, name: str) -> Field:
        return self._field(row_of(self._owner.rows["serial"], self._owner.roster.find(name)))

    def __contains__(self, field: object) -> bool:
        if isinstance(field, Field):
            return field._owner is self._owner and field.alive
        return isinstance(field, str) and self._owner.roster.has(field)

    def __iter__(self) -> Iterator[Field]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self._owner.settings)

    @property
    def fields(self) -> tuple[Field, ...]:
        """Its fields, in the order in which they were added."""
        return tuple(map(self._field, range(len(self))))

    @property
    def dimensions(self) -> int:
        """How many numbers the fields' positions are read in: 2 or 3."""
        return self._owner.dimensions

    @property
    def units_per_meter(self) -> float:
        """How many game units make a metre. In a World it is fixed."""
        return self._owner.metre

    @units_per_meter.setter
    def units_per_meter(self, value: float) -> None:
        metre = checks.positive("units_per_meter", value)
        if metre != self._owner.metre:
            self._require_no_world("units_per_meter", "Pass it when the World is made.")
            with uninterrupted():
                self._owner.configure(metre, self._owner.nearest)

    @property
    def combine(self) -> str:
        """What fields of equal priority do: "sum", or "nearest"."""
        return _COMBINES[self._owner.nearest]

    @combine.setter
    def combine(self, value: str) -> None:
        nearest = checks.choice("combine", value, _COMBINES) == "nearest"
        self._owner.configure(self._owner.metre, nearest)

    @property
    def time(self) -> float:
        """The seconds for which moving fields are posed. A World sets it; without one, you do."""
        return self._owner.time

    @time.setter
    def time(self, value: float) -> None:
        time = checks.number("time", value)
        if time != self._owner.time:
            self._require_no_world("time", "Advance the World instead.")
            self._owner.time = time
            self._owner.tables()

    def _require_no_world(self, what: str, mend: str) -> None:
        if self._owner.listener is not None:
            raise ValueError(f"This Gravity's {what} belongs to its World. {mend}")

    def restore(self, snapshot: Gravity) -> None:
        """Go back to an earlier `copy`. Fields that the snapshot holds keep working."""
        self._require_no_world("state", "Restore the World instead.")
        super().restore(snapshot)

    def step(self, positions: Any, velocities: Any, dt: float, method: str = "verlet") -> None:
        """Move a game's own objects on by `dt` seconds, in place. It leaves `time` alone.

        They are one vector each, or arrays or lists of them, in game units. "verlet" keeps orbits
        and jumps true; "euler" (velocity, then position) matches Bullet, Box2D and Unity.
        """
        dt, euler = (
            checks.non_negative("dt", dt),
            checks.choice("method", method, _METHODS) == "euler",
        )
        stepping.step(self._owner.tables(), self._owner.time, positions, velocities, dt, euler)

    def __repr__(self) -> str:
        count = f"{len(self)} field{'' if len(self) == 1 else 's'}"
        options = f"combine={self.combine!r}, units_per_meter={self.units_per_meter:g}"
        return f"<Gravity of {count}, {options}>"
