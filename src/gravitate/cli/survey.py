"""`gravitate survey`."""

# ruff: noqa: UP007 (Typer 0.12 cannot read `str | None`.)

import collections
import contextlib
import dataclasses
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Optional

import typer

from gravitate import galaxy
from gravitate.cli import terminal
from gravitate.core import checks, constants
from gravitate.files import loading, quantities
from gravitate.galaxy.generation import SCALES
from gravitate.galaxy.surveying.running import MOST_SYSTEMS
from gravitate.system import System
from gravitate.view.measures import time_unit

_USUAL_COUNT = 100
_MOST_ROWS = 40
_CONNECT_SECONDS = 10


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def survey(
    source: Annotated[
        Optional[str],
        typer.Argument(
            metavar="[SOURCE]",
            help="A scene or a save, of a System or a Galaxy. Without one, systems are generated.",
            show_default=False,
        ),
    ] = None,
    duration: Annotated[
        Optional[str],
        _option("--for", "TIME", "How long, such as 100y. A scene may have a default."),
    ] = None,
    count: Annotated[
        Optional[int], _option("--count", "N", f"How many seeds. {_USUAL_COUNT} by default.")
    ] = None,
    first_seed: Annotated[
        Optional[int], _option("--first-seed", "N", "The seed to start from. 0 by default.")
    ] = None,
    scale: Annotated[
        Optional[str], _option("--scale", "real|toy", "Of generated systems. Real by default.")
    ] = None,
    out: Annotated[
        Optional[Path],
        _option("--out", "FILE", "Write each result as a line of JSON, and resume from there."),
    ] = None,
    as_json: Annotated[
        bool, _option("--json", None, "Print every result as JSON, and nothing else.")
    ] = False,
    scheduler: Annotated[
        Optional[str], _option("--scheduler", "ADDRESS", "Run on this Dask scheduler.")
    ] = None,
) -> None:
    """Find which systems stay stable, and for the others what merged or escaped, and when."""
    seconds = None if duration is None else quantities.duration("--for", duration)
    systems: Any
    if source is None:
        start = checks.integer("--first-seed", first_seed or 0)
        count = checks.integer("--count", _USUAL_COUNT if count is None else count, 1, MOST_SYSTEMS)
        systems, in_seconds = range(start, start + count), True
    else:
        if not (count is None and first_seed is None and scale is None):
            raise ValueError(
                "--count, --first-seed and --scale are for seeds. Drop them or SOURCE."
            )
        systems, usual = _loaded(source)
        seconds = usual if seconds is None else seconds
        in_seconds = all(system.G == constants.G for system in systems)
    if seconds is None:
        raise ValueError("Say how long the systems should last, as in --for 100y.")
    seconds = checks.positive("--for", seconds)
    scale = checks.choice("--scale", scale or "real", SCALES)

    fates = collections.Counter[str]()
    try:
        with _client(scheduler) as client, terminal.progress() as tell:

            def note(outcome: galaxy.Outcome) -> None:
                fates[outcome.fate] += 1
                tell(sum(fates.values()) / len(systems), _tally(fates, len(systems)))

            outcomes = galaxy.survey(
                systems, seconds, scale=scale, out=out, client=client, progress=note
            )
    except KeyboardInterrupt:
        mend = "Run it again to resume." if out else "With --out, a survey can resume."
        raise KeyboardInterrupt(
            f"Stopped at {sum(fates.values()):,} of {len(systems):,}. {mend}"
        ) from None
    if as_json:
        print(json.dumps([dataclasses.asdict(outcome) for outcome in outcomes]))
    else:
        _show(outcomes, in_seconds)
        terminal.show(_tally(fates, len(systems)), "bold")


def _loaded(source: str) -> tuple[list[System], float | None]:
    """The systems in a file, and the duration that it suggests."""
    loaded = loading.read(source)
    for note in loaded.notes:
        terminal.say(f"Note: {note}")
    thing = loaded.simulation
    if not isinstance(thing, System | galaxy.Galaxy):
        raise ValueError(f"{source} is a {type(thing).__name__}. Give a System or a Galaxy.")
    return [thing] if isinstance(thing, System) else list(thing), loaded.duration


@contextlib.contextmanager
def _client(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    if not address.strip():
        raise ValueError("--scheduler is empty. Give an address, such as tcp://127.0.0.1:8786.")
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ValueError(
            '--scheduler needs Dask. Run pip install "dask[distributed]>=2024.6,<2024.8", '
            'or in Gravitate\'s folder: pip install ".[cluster]"'
        ) from None
    with Client(address, timeout=_CONNECT_SECONDS) as client:  # type: ignore[no-untyped-call]
        if not client.nthreads():
            terminal.say("Waiting for a worker to join the cluster.")
        try:
            yield client
        except KilledWorker as error:
            raise ConnectionError(str(error)) from None


def _tally(fates: collections.Counter[str], total: int) -> str:
    others = "".join(f", {n:,} {fate}" for fate, n in sorted(fates.items()) if fate != "stable")
    return f"{fates['stable']:,} of {total:,} stable{others}"


def _show(outcomes: Sequence[galaxy.Outcome], in_seconds: bool) -> None:
    rows = []
    for outcome in outcomes:
        if not outcome.stable:
            what = {
                "merged": f"{outcome.body} merged into {outcome.other}",
                "escaped": f"{outcome.body} escaped from {outcome.other or 'the system'}",
                "undecided": "It would take too many steps",
            }[outcome.fate]
            number = outcome.index if outcome.seed is None else outcome.seed
            when = time_unit(outcome.time, 1.0 if in_seconds else None).show(outcome.time)
            rows.append((str(number), outcome.name or "", what, when))
    if rows:
        first = "System" if outcomes[0].seed is None else "Seed"
        terminal.show_table([first, "Name", "What happened", "After"], rows[:_MOST_ROWS], words=3)
    if rows[_MOST_ROWS:]:
        terminal.show(f"And {len(rows) - _MOST_ROWS:,} more, which --json or --out lists.")
