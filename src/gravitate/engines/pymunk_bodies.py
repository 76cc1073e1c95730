"""Reads all the bodies of a pymunk space at once, and adds to their forces.

`pymunk.batch` gives no masses or centres of gravity, which a game may change at any time, and
asking each body costs more than all the rest of a step. So it only lists the bodies, and their
numbers are reached where Chipmunk keeps them. Only forces are written there.
"""

from __future__ import annotations

import functools
import math
import threading
from typing import Any

import numpy as np

from gravitate.engines.loading import MENDS, engine
from gravitate.fields.calls import Array

# In doubles, from the start of `struct cpBody` in chipmunk_structs.h.
_MASS, _CENTER, _VELOCITY, _FORCE = 2, 8, 10, 12

_thread = threading.local()


def _listed(space: Any) -> bytes:
    """The packed ids of a space's bodies."""
    batch = engine("pymunk.batch")
    if not hasattr(_thread, "buffer"):
        _thread.buffer = batch.Buffer()  # pymunk never frees one, so it is kept.
    _thread.buffer.clear()
    batch.get_space_bodies(space, batch.BodyFields.BODY_ID, _thread.buffer)
    return _thread.buffer.int_buf()[:]


def _address(body: Any) -> int:
    return int(engine("pymunk._chipmunk_cffi").ffi.cast("uintptr_t", body._body))


def _locate(addresses: Any) -> tuple[Any, Any]:
    """The memory that spans some bodies, and where each starts in it.

    It reads as a complex number at every double: NumPy gathers those far faster than rows of two.
    """
    ffi, first = engine("pymunk._chipmunk_cffi").ffi, int(addresses.min())
    starts = (addresses - first) // 8
    count = int(starts.max()) + _FORCE + 1
    span = ffi.buffer(ffi.cast("double *", first), 8 * (count + 1))
    return np.ndarray(count, np.complex128, span, strides=(8,)), starts


def _rows(pairs: Any) -> Array:
    return pairs.view(np.float64).reshape(-1, 2)


@functools.cache
def _require_known_layout() -> None:
    pymunk = engine("pymunk")
    probe = pymunk.Body(3.0, 5.0)
    probe.center_of_gravity, probe.position = (7.0, 11.0), (100.0, 200.0)
    probe.velocity, probe.force = (13.0, 17.0), (19.0, 23.0)
    pairs, _ = _locate(np.array([_address(probe)]))
    found = [pairs[_MASS].real, *pairs[[_CENTER, _VELOCITY, _FORCE]]]
    if found != [3.0, 107 + 211j, 13 + 17j, 19 + 23j]:
        raise ImportError(f"pymunk {pymunk.version} is not supported. {MENDS['pymunk']}")


class Bodies:
    """The bodies of one space, in the order that `pymunk.batch` last listed them."""

    __slots__ = ("_addresses", "_ids", "_known", "_pairs", "_starts")

    def __init__(self) -> None:
        _require_known_layout()
        self._ids, self._addresses = b"", np.zeros(0, np.int64)
        # Holding a body keeps its memory alive, and its id from going to another.
        self._known: dict[int, tuple[Any, int]] = {}

    def follow(self, space: Any) -> bool:
        """Catch up with added and removed bodies, and tell whether there are any."""
        ids = _listed(space)
        if ids and ids != self._ids:
            self._update(space, ids)
        return bool(ids)

    def motion(self) -> tuple[Array, Array]:
        """Their centres of gravity, and their velocities."""
        pairs, starts = self._pairs, self._starts
        return _rows(pairs[_CENTER:][starts]), _rows(pairs[_VELOCITY:][starts])

    def accelerate(self, pulls: Array) -> None:
        """Add the force that gives each dynamic body its row of accelerations."""
        masses = self._pairs.real[_MASS:][self._starts]
        masses[masses == math.inf] = 0.0  # A static or a kinematic body's.
        self._pairs[_FORCE:][self._starts] += pulls.view(np.complex128)[:, 0] * masses

    def _update(self, space: Any, ids: bytes) -> None:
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
        pairs, starts = _locate(addresses)
        self._ids, self._addresses, self._pairs, self._starts = ids, addresses, pairs, starts
        for gone in {*old[moved].tolist(), *old[shared:].tolist()}.difference(arrived):
            del known[gone]
