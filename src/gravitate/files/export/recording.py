"""Runs a stage to its end, and stops the clock for each recorder at the times that it asks for."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import BinaryIO

from gravitate.core.clock import Event
from gravitate.files.export.stage import Stage
from gravitate.world.tables import ticks_in

_PAUSE = 0.05  # Seconds of real time between reports to the caller.


@dataclass(frozen=True, slots=True)
class Plan:
    """What is asked of a run. Times are on the simulation's clock, and None leaves a default."""

    start: float
    end: float
    title: str = ""
    description: str = ""
    every: float | None = None
    """Seconds between the samples of a table."""
    playback: float | None = None
    """Seconds of real time that an animation lasts."""
    true_size: bool = False
    """Whether a model keeps objects that are too small to see at their real size."""

    @property
    def duration(self) -> float:
        return self.end - self.start


class Recorder(ABC):
    """Makes one file of a run. Whatever it can refuse, it refuses when it is made."""

    def __init__(self, stage: Stage, plan: Plan, path: Path) -> None:
        self.stage, self.plan, self.path = stage, plan, path
        self.due = math.inf  # When it next wants `take` to be called.
        self.helpers: Sequence[Recorder] = ()  # Others that must sample the run for it.

    def begin(self, file: BinaryIO) -> None:
        self.file = file

    def take(self) -> None:
        """Sample the stage, and move `due` on."""
        raise NotImplementedError

    @abstractmethod
    def finish(self) -> None:
        """Write whatever is left, now that the run has ended."""


class Sampler(Recorder):
    """A recorder that samples at the start, at equal steps from there, and at the end."""

    def sample_every(self, step: float) -> None:
        """Set the step, which in a world is rounded to whole ticks."""
        tick, plan, duration = self.stage.tick, self.plan, self.plan.duration
        if tick:
            step = max(round(step / tick), 1) * tick
            duration = (ticks_in(plan.end, tick) - ticks_in(plan.start, tick)) * tick
        self._step = step
        # A step that misses the end only by rounding is the last.
        self.count = 1 + (math.ceil(duration / step * (1.0 - 1e-13)) if duration else 0)
        self.taken, self.due = 0, self.plan.start

    @abstractmethod
    def sample(self) -> None: ...

    def take(self) -> None:
        self.sample()
        self.taken += 1
        if self.taken < self.count - 1:
            self.due = min(self.plan.start + self.taken * self._step, self.plan.end)
        else:
            self.due = self.plan.end if self.taken < self.count else math.inf


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on, or of their tenths."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= value * 0.999999)


def record(
    stage: Stage, end: float, recorders: Sequence[Recorder] = ()
) -> Iterator[Sequence[Event]]:
    """Advance to `end`, and yield the events in small batches, often enough to show progress.

    It only ever calls `advance_to` and reads, so the result has the bits of one long call.
    """
    recorders = [each for recorder in recorders for each in (recorder, *recorder.helpers)]
    now = stage.time
    stride = (end - now) * 1e-12
    while True:
        for recorder in recorders:
            while recorder.due <= now:
                recorder.take()
        if now >= end:
            return
        pause = max(now + stride, math.nextafter(now, math.inf))
        now = min(end, pause, *(recorder.due for recorder in recorders))
        began = perf_counter()
        events = stage.advance_to(now)
        if perf_counter() - began > _PAUSE:
            stride /= 2.0
        elif now == pause:
            stride = 2.0 * max(stride, math.ulp(now))
        yield events
