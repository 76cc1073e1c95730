"""`survey`."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from gravitate.core import checks
from gravitate.core.threads import get_threads
from gravitate.galaxy.generation import SCALES, checked_seed, generate
from gravitate.galaxy.surveying import journal
from gravitate.galaxy.surveying.trial import Case, Outcome, case_of, trial
from gravitate.system import System

MOST_SYSTEMS = 10_000_000
_PATIENCE = 0.2
_QUEUED_A_THREAD = 4
_FEWEST_QUEUED_ON_DASK = 256  # Workers may join later.


def survey(
    systems_or_seeds: Iterable[System | int | str],
    duration: float,
    *,
    scale: str = "real",
    out: str | os.PathLike[str] | None = None,
    client: Any = None,
    progress: bool | Callable[[Outcome], object] = True,
    max_steps: int = 1_000_000_000,
) -> list[Outcome]:
    """Run a copy of each system for `duration` seconds, or until something merges or escapes.

    Returns an `Outcome` for each, in order. Seeds are generated at this `scale`. Results go to the
    file `out` as they come, and a survey that finds some there does only the rest. It runs on all
    cores, or with the same bits on a Dask `client`. `progress` is whether to show a bar on a
    terminal, or a function to call with each outcome. A system that is on course to need over
    `max_steps` steps is left "undecided".

        outcomes = survey(range(200), 100 * YEAR, out="survey.jsonl")
    """
    duration = checks.positive("duration", duration)
    max_steps = checks.integer("max_steps", max_steps, 1)
    checks.choice("scale", scale, SCALES)
    if not callable(progress):
        checks.flag("progress", progress)
    if client is not None and not hasattr(client, "get_executor"):
        raise TypeError(f"client must be a dask.distributed.Client, not {checks.shown(client)}.")
    given = _listed(systems_or_seeds)

    def case(index: int) -> Case:
        item = given[index]
        if isinstance(item, System):
            return case_of(index, None, item)
        return case_of(index, item, generate(item, scale=scale))

    settings = {"duration": duration, "max_steps": max_steps}
    with contextlib.ExitStack() as stack:
        file = None if out is None else stack.enter_context(journal.opened(out, settings))
        done = {} if file is None else _resumed(file, case, len(given))
        tell = stack.enter_context(_telling(progress, len(given), list(done.values())))
        cases = (case(index) for index in range(len(given)) if index not in done)
        work = functools.partial(trial, duration=duration, max_steps=max_steps)
        for outcome in stack.enter_context(contextlib.closing(_outcomes(work, cases, client))):
            if file is not None:
                file.add(outcome)
            done[outcome.index] = outcome
            tell(outcome)
    return [done[index] for index in range(len(given))]


def _listed(items: Any) -> list[Any]:
    if isinstance(items, System):
        return [items]
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise TypeError(
            f"systems_or_seeds must be a list of Systems or seeds, or a Galaxy, not "
            f"{checks.shown(items)}. Try range(100)."
        )
    given = list(itertools.islice(items, MOST_SYSTEMS + 1))
    if len(given) > MOST_SYSTEMS:
        raise ValueError(f"A survey takes at most {MOST_SYSTEMS:,} systems. Split this one.")
    for index, item in enumerate(given):
        if not isinstance(item, System):
            given[index] = checked_seed(f"systems_or_seeds[{index}], if not a System,", item)
    return given


def _resumed(file: journal.Journal, case: Callable[[int], Case], count: int) -> dict[int, Outcome]:
    """The outcomes in a file, once each is known to be of the very system now asked about."""
    done: dict[int, Outcome] = {}
    for outcome in file.earlier():
        index = outcome.index
        if index >= count:
            raise file.refusal(f"is of a survey of more than {count:,} systems")
        if index in done:
            raise file.refusal(f"has two results for system {index}")
        asked = case(index)
        if (outcome.seed, outcome.start) != (asked.seed, asked.start):
            raise file.refusal(f"is of other systems: its system {index} is not this survey's")
        done[index] = outcome
    file.begin()
    return done


@contextlib.contextmanager
def _telling(
    progress: Any, total: int, earlier: list[Outcome]
) -> Iterator[Callable[[Outcome], object]]:
    """Gives what to call with each new outcome."""
    if callable(progress):
        for outcome in earlier:
            progress(outcome)
        yield progress
    elif progress and sys.stderr is not None and sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Surveying", total=total, completed=len(earlier))
            yield lambda _: bar.advance(task)
    else:
        yield lambda _: None


def _outcomes(work: Any, cases: Iterator[Case], client: Any) -> Any:
    """Yield each case's outcome as it comes. Closing this stops the work."""
    cancel = threading.Event()
    executor: Executor
    if client is None:
        executor = ThreadPoolExecutor(get_threads(), "gravitate-survey")
        work = functools.partial(work, cancelled=cancel.is_set)
        room = _QUEUED_A_THREAD * get_threads()
    else:
        # Dask runs a lost worker's tasks again, and each future here ends just once.
        executor = client.get_executor(pure=False)
        room = max(_QUEUED_A_THREAD * sum(client.nthreads().values()), _FEWEST_QUEUED_ON_DASK)
    finished: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
    running = 0

    def connected() -> bool:
        return client is None or client.status not in ("closing", "closed")

    try:
        while connected():
            for case in itertools.islice(cases, room - running):
                executor.submit(functools.partial(work, case)).add_done_callback(finished.put)
                running += 1
            if not running:
                return
            try:
                future = finished.get(timeout=_PATIENCE)  # A closed client's futures never end.
            except queue.Empty:
                continue
            running -= 1
            if future.cancelled():
                break
            yield future.result()
        raise ConnectionError("The cluster has gone, or has cancelled the survey's work.")
    finally:
        cancel.set()
        if connected():
            executor.shutdown(wait=client is None)
