"""What `advance` returns: a list of events that makes each only when it is read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.clock import Event
from gravitate.core.readonly import Vector, read_only
from gravitate.world.balls.ball import Ball
from gravitate.world.runner import Logs
from gravitate.world.tables import EVENT_KINDS, EventRow
from gravitate.world.walkers.walker import Walker

if TYPE_CHECKING:
    from gravitate.world.world import World

_FEW = 16
_NO_ROWS = EventRow.table(0)


class Events(Sequence[Event]):
    """Events in order of time. It reads like a list, and gives columns for when there are many."""

    __slots__ = ("_dimensions", "_fields", "_made", "_table", "_world")

    def __init__(self, world: World | None, logs: Logs, dimensions: int) -> None:
        self._world, self._dimensions = world, dimensions
        self._table: Any = _NO_ROWS
        self._made: dict[int, Event] = {}
        self._fields: dict[int, Any] = {}
        if world is None:
            return
        rows = np.concatenate([log.view(np.uint8) for log in logs]).reshape(
            -1, EventRow.dtype.itemsize
        )
        table = rows.view(EventRow.dtype)[:, 0]
        if len(table) > 1:
            order = np.lexsort((table["subject"], table["time"], table["tick"]))
            table = rows.take(order, axis=0).view(EventRow.dtype)[:, 0]
        self._table = table
        # A field's row may have changed by the time that an event is read.
        met = np.flatnonzero(np.bincount(table["other"])).tolist()
        self._fields = {row: world.gravity._field(row) for row in met}
        if len(table) <= _FEW:
            self._made = dict(enumerate(self))

    def _event(self, index: int) -> Event:
        if index not in self._made:
            time, _, kind, serial, row, position, speed, walker, _ = self._table[index].item()
            assert self._world is not None
            subject = self._world._handle(Walker if walker else Ball, serial)
            place = read_only(position[: self._dimensions])
            self._made[index] = Event(
                time, EVENT_KINDS[kind], subject, self._fields[row], place, speed
            )
        return self._made[index]

    def __len__(self) -> int:
        return len(self._table)

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> list[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | list[Event]:
        chosen = range(len(self))[index]
        return self._event(chosen) if isinstance(chosen, int) else list(map(self._event, chosen))

    def __iter__(self) -> Iterator[Event]:
        return map(self._event, range(len(self._table)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, list | tuple | Events)
            and len(self) == len(other)
            and list(self) == list(other)
        )

    def __add__(self, other: Iterable[Event]) -> list[Event]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Event]) -> list[Event]:
        return [*other, *self]

    def __repr__(self) -> str:
        return repr(list(self)) if len(self) <= _FEW else f"<{len(self):,} events>"

    def of(self, kind: str) -> list[Event]:
        """Those of one kind, such as "impact"."""
        code = EVENT_KINDS.index(checks.choice("kind", kind, EVENT_KINDS))
        return list(map(self._event, np.flatnonzero(self._table["kind"] == code).tolist()))

    @property
    def kinds(self) -> NDArray[np.str_]:
        """The kind of each."""
        return np.array(EVENT_KINDS)[self._table["kind"]]

    @property
    def times(self) -> Vector:
        """The time of each, in seconds."""
        return read_only(self._table["time"])

    @property
    def positions(self) -> Vector:
        """The position of each, in game units."""
        return read_only(self._table["position"][:, : self._dimensions])

    @property
    def speeds(self) -> Vector:
        """The speed of each, in game units a second."""
        return read_only(self._table["speed"])


NO_EVENTS = {dimensions: Events(None, [], dimensions) for dimensions in (2, 3)}
