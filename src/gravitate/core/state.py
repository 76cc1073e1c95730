"""One description of a simulation's state, from which copies, checksums and pickles derive."""

from __future__ import annotations

import hashlib
import json
from abc import ABC, abstractmethod
from typing import Any, TypeVar

import numpy as np

from gravitate.core import checks
from gravitate.core.interrupts import uninterrupted

State = dict[str, Any]
"""Named parts, each an array, a tuple of strings, or the `State` of something inside."""

StatefulT = TypeVar("StatefulT", bound="Stateful")


class Stateful(ABC):
    """Something whose whole future follows from its `State`."""

    __slots__ = ()

    @abstractmethod
    def _state(self) -> State:
        """Held inputs and leftover time included, caches excluded. Arrays may be live views."""

    @abstractmethod
    def _set_up(self) -> None:
        """Make what is not state, such as an empty roster, on an instance that has nothing yet."""

    @abstractmethod
    def _load(self, state: State) -> None:
        """Become this state, copying each array that may later change, and keeping handles."""

    @classmethod
    def _from_state(cls: type[StatefulT], state: State) -> StatefulT:
        thing = cls.__new__(cls)
        thing._set_up()
        thing._load(state)
        return thing

    def copy(self: StatefulT) -> StatefulT:
        """An independent twin with its own handles, which runs on with the same bits."""
        return self._from_state(self._state())

    def restore(self: StatefulT, snapshot: StatefulT) -> None:
        """Go back to an earlier `copy`. Handles keep working for all that the snapshot holds."""
        if type(snapshot) is not type(self):
            kind = type(self).__name__
            raise TypeError(
                f"snapshot must be a {kind}, not {checks.shown(snapshot)}. Make one with copy()."
            )
        if snapshot is not self:
            with uninterrupted():
                self._load(snapshot._state())

    def checksum(self) -> str:
        """A short hash of the whole state. Two runs that agree on it have the same future."""
        digest = hashlib.sha256()
        _digest(self._state(), digest)
        return digest.hexdigest()[:32]

    def __copy__(self: StatefulT) -> StatefulT:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_state, (self._state(),)


def _digest(part: Any, digest: Any) -> None:
    if isinstance(part, dict):
        digest.update(json.dumps(sorted(part)).encode())
        for name in sorted(part):
            _digest(part[name], digest)
    elif isinstance(part, tuple):
        digest.update(json.dumps(part).encode())
    else:
        digest.update(repr((part.shape, part.itemsize)).encode())
        digest.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8))
