"""Takes all of a galaxy's systems to a time, in slices after each of which it may stop."""

from __future__ import annotations

import math
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from gravitate.core.clock import Event
from gravitate.core.interrupts import uninterrupted
from gravitate.core.readonly import read_only
from gravitate.core.threads import parallel
from gravitate.galaxy import stalls, stepping
from gravitate.galaxy.schedule import Schedule, Seat
from gravitate.galaxy.stepping import Workload
from gravitate.galaxy.table import galaxy_time
from gravitate.system import System
from gravitate.system.advancing import take_events
from gravitate.system.bodies import segments
from gravitate.system.taylor.series import scratch_floats

_SLICE_SECONDS = 0.05  # Work between looks at Ctrl-C.
_SHORTEST_SLICE = 2e-4
_THREAD_SECONDS = 2e-4
_GRACE = 0.02  # Seconds past its budget that a call may take to bring all systems level.


@dataclass(frozen=True, slots=True, eq=False)
class GalaxyEvent(Event):
    """An `Event` of a galaxy. Its `time` is the galaxy's, and its `position` the system's."""

    system: System
    """The system that it happened in."""


Pending = list[tuple[float, int, GalaxyEvent]]
"""Events that no call has returned yet, each with its time and its system's serial number."""


def seat_of(system: System) -> Seat:
    seat: Any = system._owner
    return seat


class Advance:
    """One call of `Galaxy.advance`. The caller holds the lock."""

    __slots__ = ("_effort", "_events", "_schedule", "_stopped", "_stops", "_systems", "_target")

    def __init__(
        self,
        schedule: Schedule,
        systems: list[System],
        events: Pending,
        target: float,
        stops: frozenset[str],
    ) -> None:
        self._schedule, self._systems, self._events = schedule, systems, events
        self._target, self._stops, self._stopped = target, stops, False

    def run(self, budget: float, max_steps: float) -> None:
        schedule, deadline, moved = self._schedule, perf_counter() + budget, False
        # Slices follow from estimates, not from timing, so stalls do not depend on the threads.
        self._effort = max(min(_SLICE_SECONDS, budget / 8), _SHORTEST_SLICE)
        while (work := self._remaining()).count:
            late = perf_counter() - deadline
            refusing = not (moved or self._stops) and budget == math.inf
            worrying = min(max_steps, stalls.ENDLESS_STEPS if refusing else math.inf)
            if work.most_steps > worrying and self._stall(max_steps, refusing):
                continue
            if moved and late > (_GRACE if work.behind else 0.0):
                return
            end = schedule.time
            if not work.behind:
                end, moved = self._slice_end(work), True
            moved |= late > _GRACE
            with uninterrupted():
                if self._stops and not work.behind:
                    end = self._first_stop(end)
                elif end == self._target:
                    self._step(end, work)
                    continue
                self._step(end, self._gather(end))
        schedule.set_time(self._target)

    def _remaining(self) -> Workload:
        if self._stopped:  # The slice was cut at the event, or at the end of a world's tick.
            self._target = self._schedule.time
        return self._gather(self._target)

    def _gather(self, time: float) -> Workload:
        schedule = self._schedule
        now = schedule.time
        return stepping.gather.ready()(schedule.table, now, max(now, time), schedule.woken)

    def _slice_end(self, work: Workload) -> float:
        now = self._schedule.time
        if work.seconds <= self._effort or self._target <= now:
            return max(now, self._target)
        end = now + (self._target - now) * (self._effort / work.seconds)
        return min(max(end, math.nextafter(now, math.inf)), self._target)

    def _in_kernels(self, end: float, work: Workload, scouting: bool) -> float:
        """Step the woken systems on all threads, and return a time before which none merges."""
        schedule, step, clear = self._schedule, stepping.step.ready(), [end]
        needed = segments.scratch_needed(schedule.sizes.largest)
        effort = 2.0 * self._effort / max(work.count, 1)

        def some(start: int, stop: int) -> None:
            woken, scratch = schedule.woken[start:stop], scratch_floats(needed)
            clear.append(step(schedule.table, woken, end, effort, scratch, scouting))

        grain = work.count * _THREAD_SECONDS / max(work.seconds, _THREAD_SECONDS)
        parallel(some, work.count, max(1, int(grain)))
        return min(clear)

    def _python_rows(self, end: float, work: Workload) -> list[int]:
        """The woken systems that need Python to reach a time."""
        schedule = self._schedule
        found = stepping.left_to_python.ready()(schedule.table, schedule.woken[: work.count], end)
        rows: list[int] = schedule.woken[:found].tolist()
        return rows

    def _step(self, end: float, work: Workload) -> None:
        """Move the clock, and give each system a share of work. Some may be left behind."""
        self._schedule.set_time(end)
        self._in_kernels(end, work, scouting=False)
        rows = self._python_rows(end, work)
        for row in rows:
            self._in_python(row, end, frozenset(), 2.0 * self._effort / len(rows))

    def _in_python(self, row: int, end: float, stops: frozenset[str], effort: float) -> None:
        system = self._systems[row]
        seat = seat_of(system)
        seat.catch_up(system)
        _work(system, self._schedule.own_time(row, end), stops, effort)
        seat.note(system)
        for event in take_events(system):
            self._report(row, event)

    def _on_galaxy_clock(self, row: int, own: float) -> float:
        seat = self._schedule.table[row]
        return galaxy_time(float(seat["joined"]), float(seat["joined_own"]), own)

    def _report(self, row: int, event: Event) -> None:
        system, time = self._systems[row], self._on_galaxy_clock(row, event.time)
        details = (event.kind, event.subject, event.other, event.position, event.speed)
        self._events.append((time, seat_of(system).serial, GalaxyEvent(time, *details, system)))
        self._stopped |= event.kind in self._stops

    def _first_stop(self, end: float) -> float:
        """Cut a slice short at the first event that ends the call, found by running copies."""
        if "merge" in self._stops:
            end = self._in_kernels(end, self._gather(end), scouting=True)
        table = self._schedule.table
        rows = [row for row in self._python_rows(end, self._gather(end)) if table["tended"][row]]
        rows.sort(key=table["load"].__getitem__)  # The costliest to copy comes last.
        for row in rows:
            own, system = self._schedule.own_time(row, end), self._systems[row]
            if own < table["due"][row]:
                continue
            if row == rows[-1]:  # No other can stop sooner, so it needs no copy.
                self._in_python(row, end, self._stops, self._effort)
            else:
                system = system.copy()
                _work(system, own, self._stops, self._effort)
            if system._bodies.time < own:
                end = min(end, self._on_galaxy_clock(row, system._bodies.time))
        return max(end, self._schedule.time)

    def _stall(self, max_steps: float, refusing: bool) -> bool:
        """Stop the clocks of systems that would hold up the rest. Tells whether there were any."""
        table = self._schedule.table
        rows = stalls.too_slow(table, self._systems, self._target, max_steps, refusing)
        with uninterrupted():
            for row in rows:
                system = self._systems[row]
                origin = read_only(np.zeros(system.dimensions))
                self._report(row, Event(system.time, "stall", system, None, origin, 0.0))
                table["stalled"][row] = 1
                seat_of(system).note(system)
        return bool(rows)


def _work(system: System, target: float, stops: frozenset[str], effort: float) -> None:
    """Do a bounded piece of a system's work, and finish any instant that it stops at."""
    left = system._timeline.work_toward(target, stops, effort)
    while left is not None and left <= system._bodies.time < target:
        left = system._timeline.work_toward(left, stops, effort)
