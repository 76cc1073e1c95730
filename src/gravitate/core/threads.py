"""Fans kernels out over one pool of threads.

Numba's `prange` is no use here: its OpenMP layer kills a forked child, and its workqueue layer
aborts under two Python threads.
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from gravitate.core import checks
from gravitate.core.interrupts import uninterrupted

_MOST_THREADS = 256
_CAN_STEER = hasattr(os, "sched_setaffinity")
_current_core = ctypes.PyDLL(None).sched_getcpu if _CAN_STEER else None


class _Pool:
    """Worker threads, started when first needed and kept off the caller's core."""

    def __init__(self) -> None:
        self.cores = os.sched_getaffinity(0) if _CAN_STEER else set(range(os.cpu_count() or 1))
        self._workers: list[int] = []
        self._avoided: tuple[int, int] | None = None
        self.executor = ThreadPoolExecutor(_MOST_THREADS, "gravitate", self._enrol)

    def _enrol(self) -> None:
        self._workers.append(threading.get_native_id())

    def steer(self) -> None:
        """After a frame's sleep Linux wakes a worker on the caller's core, where it only waits."""
        if _current_core is None:
            return
        core = _current_core()
        if self._avoided != (core, len(self._workers)):
            self._avoided = (core, len(self._workers))
            for worker in self._workers:
                with contextlib.suppress(OSError):  # A sandbox may forbid it.
                    os.sched_setaffinity(worker, self.cores - {core} or self.cores)


_pool = _Pool()
_threads: int | None = None


def _forget_pool() -> None:
    global _pool
    _pool = _Pool()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_pool)


def get_threads() -> int:
    """How many threads share large jobs, the caller's included."""
    return _threads or min(len(_pool.cores), _MOST_THREADS)


def set_threads(count: int | None) -> None:
    """Share large jobs among this many threads, or with None one a core. No result changes."""
    global _threads
    _threads = None if count is None else checks.integer("count", count, 1, _MOST_THREADS)


def parallel(work: Callable[[int, int], object], count: int, grain: int) -> None:
    """Call `work(start, stop)` over `range(count)`, on all threads if the job is worth it.

    `grain` is the fewest items worth a thread (about 50 µs of work), and every `start` is a
    multiple of it. The cuts depend on the thread count, so no result may. Ctrl-C waits for the end.
    """
    grains = count // grain
    threads = min(get_threads(), grains)
    if threads < 2:
        work(0, count)
        return
    # Several pieces a thread, so that a late or slow one leaves its share to the others.
    pieces = max(threads, min(4 * threads, grains // 2))
    cuts = [grain * (grains * piece // pieces) for piece in range(pieces)] + [count]
    waiting = iter(list(zip(cuts, cuts[1:], strict=False)))

    def drain() -> None:
        for start, stop in waiting:
            work(start, stop)

    with uninterrupted():
        _pool.steer()
        helpers = [_pool.executor.submit(drain) for _ in range(threads - 1)]
        try:
            drain()
        finally:
            # A helper that never started has nothing left to do.
            errors = [helper.exception() for helper in helpers if not helper.cancel()]
    for error in filter(None, errors):
        raise error
