"""The masses and centres of gravity of a space's bodies, which `pymunk.batch` does not give.

A game may change either at any time, and asking each body costs more than all the rest of a step.
So they are read where Chipmunk keeps them. Nothing is written there.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from gravitate.engines.loading import MENDS, engine

_MASS, _CENTER = 2, 8  # In doubles, from the start of `struct cpBody` in chipmunk_structs.h.
_COLUMNS = np.array([[_MASS], [_CENTER], [_CENTER + 1]])


def _address(body: Any) -> int:
    return int(engine("pymunk._chipmunk_cffi").ffi.cast("uintptr_t", body._body))


def _locate(addresses: Any) -> tuple[Any, Any]:
    """Doubles that span some bodies, and the indices in them that are safe and wanted."""
    ffi, first = engine("pymunk._chipmunk_cffi").ffi, int(addresses.min())
    indices = (addresses - first) // 8 + _COLUMNS
    span = ffi.buffer(ffi.cast("double *", first), 8 * (int(indices.max()) + 1))
    return np.frombuffer(memoryview(span).toreadonly()), indices


@functools.cache
def _require_known_layout() -> None:
    pymunk = engine("pymunk")
    probe = pymunk.Body(3.0, 5.0)
    probe.center_of_gravity, probe.position = (7.0, 11.0), (100.0, 200.0)
    doubles, indices = _locate(np.array([_address(probe)]))
    if doubles[indices[:, 0]].tolist() != [3.0, 107.0, 211.0]:
        raise ImportError(f"pymunk {pymunk.version} is not supported. {MENDS['pymunk']}")


class Bodies:
    """The bodies of one space, in the order that `pymunk.batch` last listed them."""

    __slots__ = ("_addresses", "_doubles", "_ids", "_indices", "_known")

    def __init__(self) -> None:
        _require_known_layout()
        self._ids, self._addresses = b"", np.zeros(0, np.int64)
        # Holding a body keeps its memory alive, and its id from going to another.
        self._known: dict[int, tuple[Any, int]] = {}

    def read(self, space: Any, ids: bytes) -> Any:
        """The masses, and the x and the y of the centres, of the bodies with these packed ids.

        A static or kinematic body's mass is infinite.
        """
        if ids != self._ids:
            self._follow(space, ids)
        return self._doubles[self._indices]

    def _follow(self, space: Any, ids: bytes) -> None:
        """Bring the rows that differ up to date. Adding or removing a body changes one or two."""
        old, new = np.frombuffer(self._ids, np.uintp), np.frombuffer(ids, np.uintp)
        shared = min(len(old), len(new))
        moved = np.flatnonzero(old[:shared] != new[:shared]).tolist()
        rows, known = [*moved, *range(shared, len(new))], self._known
        arrived = new[rows].tolist()
        missing, candidates = set(arrived).difference(known), space.bodies
        for _ in range(len(candidates) + 1):
            if not missing:
                break
            # The newest are last, and the space's own static body is not listed.
            body = candidates.pop() if candidates else space.static_body
            known[body.id] = (body, _address(body))
            missing.discard(body.id)
        addresses = np.resize(self._addresses, len(new))
        addresses[rows] = [known[key][1] for key in arrived]
        doubles, indices = _locate(addresses)
        self._ids, self._addresses, self._doubles, self._indices = ids, addresses, doubles, indices
        for gone in {*old[moved].tolist(), *old[shared:].tolist()}.difference(arrived):
            del known[gone]
