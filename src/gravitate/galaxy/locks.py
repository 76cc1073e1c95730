"""Locks that a fork waits for, so that a child never gets a galaxy in mid-step."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from typing import Any

_listing = threading.RLock()
_locks: weakref.WeakSet[Any] = weakref.WeakSet()
_forking = threading.local()


def new_lock() -> Any:
    lock = threading.RLock()
    with _listing:
        _locks.add(lock)
    return lock


def _take_all() -> None:
    _forking.held = held = contextlib.ExitStack()
    with _listing:
        locks = list(_locks)
    for lock in [*locks, _listing]:
        held.enter_context(lock)


def _release_all() -> None:
    _forking.held.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
