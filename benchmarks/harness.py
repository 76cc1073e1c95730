"""Times two pieces of work in turns, so that both meet the same machine."""

import statistics
import timeit
from collections.abc import Callable
from dataclasses import dataclass

Work = Callable[[], object]


@dataclass
class Comparison:
    """One row of the report. It holds if `peer_seconds / seconds` is at least `target`."""

    work: str
    peer: str
    seconds: float
    peer_seconds: float
    target: float
    note: str = ""

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds


@dataclass
class Figure:
    """A measurement that has no peer, such as memory or accuracy."""

    work: str
    value: str
    holds: bool = True


def race(*works: Work, rounds: int = 9, calls: int | None = None) -> list[float]:
    """The median seconds a call of each work, after one call to warm it up.

    A round makes `calls` calls, or by default enough to last about 30 ms.
    """
    timers = [timeit.Timer(work) for work in works]
    for work in works:
        work()
    counts = [calls or _calls_to_fill(timer, 0.03) for timer in timers]
    samples = [
        [timer.timeit(count) / count for timer, count in zip(timers, counts, strict=True)]
        for _ in range(rounds)
    ]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def _calls_to_fill(timer: timeit.Timer, seconds: float) -> int:
    count = 1
    while (spent := timer.timeit(count)) < seconds / 4:
        count *= 4
    return max(1, round(count * seconds / spent))


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
