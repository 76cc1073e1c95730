"""Handles, and the roster that names them and keeps them valid through removals and rollback."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from gravitate.core import checks
from gravitate.core.state import State

HandleT = TypeVar("HandleT", bound="Handle")

GONE = -1
"""The row of something that its owner no longer holds."""


class Handle:
    """A lasting reference to one thing in a simulation. Its data stays in its owner's tables."""

    __slots__ = ("__weakref__", "_known_row", "_layout", "_name", "_owner", "_roster", "_serial")
    _known_row: int
    _layout: int
    _name: str | None
    _owner: Any
    _roster: Roster
    _serial: int

    def _locate(self) -> int:
        """Find the row that has this handle's serial number in the owner's table, or `GONE`."""
        raise NotImplementedError

    def _row_or_gone(self) -> int:
        if self._layout != self._roster.layout:
            self._known_row = GONE if self._serial == GONE else self._locate()
            self._layout = self._roster.layout
        return self._known_row

    def _row(self) -> int:
        """This thing's row in its owner's table. It raises once the thing has been removed."""
        row = self._known_row if self._layout == self._roster.layout else self._row_or_gone()
        if row == GONE:
            raise ValueError(f"{self._label()} has been removed. Check .alive before using it.")
        return row

    def _label(self) -> str:
        """How messages refer to this thing."""
        kind = type(self).__name__
        return f"This {kind.lower()}" if self._name is None else f'{kind} "{self._name}"'

    @property
    def name(self) -> str | None:
        """The name that it was given, or None."""
        return self._name

    @property
    def alive(self) -> bool:
        """Whether it is still part of its simulation."""
        return self._row_or_gone() != GONE

    def __repr__(self) -> str:
        name = "" if self._name is None else f" {self._name!r}"
        return f"<{type(self).__name__}{name}{'' if self.alive else ', gone'}>"


class Roster:
    """Gives one owner's things their serial numbers and names, and one handle each.

    Serial numbers are state, and rise in the order of adding. Handles are not: they are made on
    demand, so a million balls or a copy cost none.
    """

    __slots__ = ("_handles", "_issued", "_names", "_serials", "layout")

    def __init__(self) -> None:
        self.layout = 0
        self._issued = 0
        self._names: dict[int, str] = {}
        self._serials: dict[str, int] = {}
        self._handles: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def rows_moved(self) -> None:
        """Have every handle find its row afresh."""
        self.layout += 1

    def check_name(self, name: object) -> None:
        """Refuse a name that is not None, or text that nothing else has."""
        if name is not None and not isinstance(name, str):
            raise TypeError(f"name must be text, not {checks.shown(name)}.")
        if name == "":
            raise ValueError("name cannot be empty. Leave it out, or pass some text.")
        if name in self._serials:
            raise ValueError(f'The name "{name}" is taken. Choose another, or remove that first.')

    def issue(self, name: str | None = None, count: int = 1) -> int:
        """The first of `count` new serial numbers, which takes the name. Check all else first."""
        self.check_name(name)
        first = self._issued
        self._issued += count
        if name is not None:
            self._names[first] = name
            self._serials[name] = first
        # After a rollback, a handle from the abandoned future must not stand for a newcomer.
        reused = range(first, self._issued) if count < len(self._handles) else list(self._handles)
        for serial in reused:
            if first <= serial < self._issued and serial in self._handles:
                self._disown(serial)
        return first

    def _disown(self, serial: int) -> None:
        stale = self._handles.pop(serial, None)
        if stale is not None:
            stale._serial = GONE
            self.rows_moved()

    def retire(self, serials: Iterable[int]) -> None:
        """Free the names of things that have left their owner's tables."""
        for serial in serials:
            if serial in self._names:
                del self._serials[self._names.pop(serial)]
        self.rows_moved()

    def name_of(self, serial: int) -> str | None:
        return self._names.get(serial)

    def has(self, name: object) -> bool:
        return name in self._serials

    def find(self, name: str) -> int:
        """The serial number that has this name."""
        if not isinstance(name, str):
            raise TypeError(f"Things are found by name, not by {checks.shown(name)}.")
        if name not in self._serials:
            raise UnknownName(
                f'Nothing is named "{name}". {checks.suggestion(name, self._serials)}'
            )
        return self._serials[name]

    def handle(self, kind: Callable[..., HandleT], owner: object, serial: int) -> HandleT:
        """The one handle for a serial number, made without calling its class's `__init__`."""
        handle: HandleT | None = self._handles.get(serial)
        if handle is None or type(handle) is not kind:
            self._disown(serial)
            handle = object.__new__(kind)  # type: ignore[arg-type]
            self.adopt(handle, owner, serial)
        return handle

    def adopt(self, handle: Handle, owner: object, serial: int) -> None:
        """Make an existing object the handle for a serial number."""
        handle._owner, handle._roster, handle._serial = owner, self, serial
        handle._name, handle._layout = self._names.get(serial), self.layout - 1
        self._handles[serial] = handle

    def state(self) -> State:
        serials = np.array([self._issued, *self._names], np.int64)
        return {"issued": serials[:1], "named": serials[1:], "names": tuple(self._names.values())}

    def load(self, state: State) -> None:
        self._issued = int(state["issued"][0])
        named = state["named"].tolist()
        names = dict(zip(named, state["names"], strict=True))
        if names != self._names:
            self._names, self._serials = names, dict(zip(state["names"], named, strict=True))
            # The snapshot may come from another history, where a number meant something else.
            for serial, handle in list(self._handles.items()):
                if serial in names and names[serial] != handle._name:
                    self._disown(serial)
        self.rows_moved()


class UnknownName(KeyError, ValueError):  # noqa: N818
    """Raised by `owner[name]` when nothing has the name."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would wrap the message in quotes.


def row_of(serials: Any, serial: int) -> int:
    """Where a serial number stands in an ascending column of them, or `GONE`."""
    row = int(serials.searchsorted(serial))
    return row if row < len(serials) and serials[row] == serial else GONE
