"""Calls a herd's kernel over some ticks: on one thread or on all, and until its log is read."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core.interrupts import uninterrupted
from gravitate.core.lanes import WIDTH
from gravitate.core.threads import get_threads, parallel
from gravitate.fields.tables import Fields
from gravitate.world.herd import Herd
from gravitate.world.tables import MOST_PLANES, EventRow, Plane, Progress
from gravitate.world.watching import most_events

Logs = list[NDArray[Any]]

_LOG_ROWS = 1024
_SMALL = 64  # A herd of fewer is never worth timing, or sharing out.
_GRAIN_SECONDS = 200e-6


def new_scratch(fields: Fields) -> tuple[Any, Any, Any]:
    """The planes, log and progress that one thread's kernel needs."""
    log = np.empty(_LOG_ROWS + WIDTH * most_events(len(fields.rows)), EventRow.dtype)
    return Plane.table(MOST_PLANES), log, Progress.table(1)


class Runner:
    """Runs one herd. It holds only scratch, so drop it when the clock goes back or fields come."""

    __slots__ = ("_cost", "_kernel", "_walkers", "herd", "scratch")

    def __init__(
        self, herd: Herd, kernel: Callable[..., Any], fields: Fields, walkers: bool
    ) -> None:
        self.herd, self._kernel, self._walkers = herd, kernel, walkers
        self._cost = 1e-6 if walkers else 2e-8  # Seconds a row a tick, as last measured.
        self.scratch = new_scratch(fields)

    def run(
        self, inputs: tuple[Any, ...], begin: int, end: int, stop_kinds: int, logs: Logs
    ) -> int:
        """Tick from `begin`, add to the logs, and return the tick reached. A repeat does nothing.

        `inputs` are the kernel's arguments as far as its scratch.
        """
        herd = self.herd
        if herd.count < _SMALL:
            end, herd.due = self._work(
                inputs, self.scratch, 0, herd.count, begin, end, stop_kinds, logs
            )
            return end
        progress = self.scratch[2]
        if stop_kinds:  # One thread cannot know that another has stopped.
            end = begin + 1
        grain = WIDTH * int(_GRAIN_SECONDS / (self._cost * (end - begin) * WIDTH) + 1)
        dues, spent = [], []

        def share(start: int, stop: int, scratch: Any = None) -> None:
            started, scratch = time.thread_time(), scratch or new_scratch(inputs[0])
            dues.append(self._work(inputs, scratch, start, stop, begin, end, 0, logs)[1])
            spent.append(time.thread_time() - started)

        begun = progress["tick"][0] > begin or progress["row"][0] > 0
        if begun or min(get_threads(), herd.count // grain) < 2:
            share(0, herd.count, self.scratch)
        else:
            with uninterrupted():
                parallel(share, herd.count, grain)
                progress["tick"], progress["due"] = end, min(dues)
        herd.due = min(dues)
        self._cost = max(sum(spent) / (herd.count * (end - begin)), 1e-9)
        return end

    def _work(
        self,
        inputs: tuple[Any, ...],
        scratch: tuple[Any, Any, Any],
        start: int,
        stop: int,
        begin: int,
        end: int,
        stop_kinds: int,
        logs: Logs,
    ) -> tuple[int, int]:
        while True:
            tick, end, due, logged = self._kernel(
                *inputs, *scratch, start, stop, begin, end, stop_kinds
            )
            if logged:
                log = scratch[1][:logged].view(np.uint8).copy().view(EventRow.dtype)
                log["subject"], log["walker"] = self.herd.serials[log["subject"]], self._walkers
                logs.append(log)
            if tick >= end:
                return end, due
