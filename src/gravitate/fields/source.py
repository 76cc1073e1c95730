"""`at` and `up`, which one field and a whole Gravity answer alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from gravitate.core.checks import VectorLike
from gravitate.fields import calls
from gravitate.fields.calls import Array
from gravitate.fields.sampling import sample_one
from gravitate.fields.tables import Fields


def _first_sample(*arguments: Any) -> Array | None:
    global _sample_one
    _sample_one = sample_one.ready()
    return _sample_one(*arguments)


_sample_one: Callable[..., Array | None] = _first_sample


class Source:
    """Something that pulls. It keeps `_view`, its tables, for as long as its owner's last."""

    __slots__ = ()
    _owner: Any
    _view: Fields
    _view_of: object

    def _own_tables(self) -> Fields:
        raise NotImplementedError

    def _fresh_view(self: Any) -> Fields:
        self._view = self._own_tables()
        self._view_of = self._owner.current
        return self._view

    # For one point, a shared helper would add a fifth to the time of each of these.

    def at(self, point: VectorLike, velocity: VectorLike = None) -> Array:
        """The acceleration at a point, or at each of an array, in game units a second².

        It has as many components as the point. `velocity` (one, or one a point) adds a Habitat's
        Coriolis pull.
        """
        store = self._owner
        fields = self._view if self._view_of is store.current else self._fresh_view()
        pull = _sample_one(fields, store.time, point, velocity, False)
        return calls.sample(fields, store.time, point, velocity, False) if pull is None else pull

    def up(self, point: VectorLike) -> Array:
        """The unit vector against the pull at a point, or at each of an array.

        It is zero where nothing pulls.
        """
        store = self._owner
        fields = self._view if self._view_of is store.current else self._fresh_view()
        up = _sample_one(fields, store.time, point, None, True)
        return calls.sample(fields, store.time, point, None, True) if up is None else up
