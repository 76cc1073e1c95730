"""`gravitate run`."""

# ruff: noqa: UP007 (Typer 0.12 cannot read `str | None`.)

import contextlib
import re
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any, Optional

import typer

from gravitate.cli import outputs, terminal
from gravitate.cli.reports import Json, Summary
from gravitate.core import checks
from gravitate.core.interrupts import uninterrupted
from gravitate.files import atomic, loading, quantities
from gravitate.files.export.recording import Plan, record
from gravitate.files.export.stage import Stage
from gravitate.view.measures import time_unit

_OUTPUT, _TABLES = "Files", "For a table of bodies"
_LONGEST_PLAYBACK = 3600.0


def _option(name: str, metavar: str | None, text: str, panel: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


def run(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...",
            help="A built-in scene's name, a scene, a save, a table of bodies, or Horizons files.",
            show_default=False,
        ),
    ],
    duration: Annotated[
        Optional[str],
        _option("--for", "TIME", "How long, such as 60s or 10y. A scene may have a default."),
    ] = None,
    as_json: Annotated[
        bool, _option("--json", None, "Print every object and event as JSON, and nothing else.")
    ] = False,
    out: Annotated[
        Optional[list[Path]],
        _option("--out", "FILE", f"Write a {', '.join(outputs.FORMATS)}. Repeatable.", _OUTPUT),
    ] = None,
    every: Annotated[
        Optional[str], _option("--every", "TIME", "The step of a .csv or .npz.", _OUTPUT)
    ] = None,
    playback: Annotated[
        Optional[str], _option("--playback", "TIME", "How long a .gif or .glb plays.", _OUTPUT)
    ] = None,
    true_size: Annotated[
        bool, _option("--true-size", None, "In a .glb, never enlarge small bodies.", _OUTPUT)
    ] = False,
    overwrite: Annotated[
        bool, _option("--overwrite", None, "Let --out replace an input of this run.", _OUTPUT)
    ] = False,
    around: Annotated[
        Optional[str], _option("--around", "NAME", "The central body, if it has none.", _TABLES)
    ] = None,
    units: Annotated[
        Optional[str],
        _option("--units", "TEXT", 'Of bare numbers: "SI", "au day", "mass=1e24 kg".', _TABLES),
    ] = None,
    constant: Annotated[
        Optional[float], _option("--G", "NUMBER", "Newton's constant in its units.", _TABLES)
    ] = None,
) -> None:
    """Run a simulation, print where things end up, and write pictures or data."""
    paths = out or []
    outputs.check(paths)
    seconds = None if duration is None else quantities.duration("--for", duration)
    if seconds:
        checks.positive("--for", seconds)
    step = _span("--every", every, paths, ".csv", ".npz")
    length = _span("--playback", playback, paths, ".gif", ".glb")
    if length is not None:
        checks.between("--playback, in seconds,", length, 0.1, _LONGEST_PLAYBACK)
    if true_size:
        outputs.require_format("--true-size", paths, ".glb")

    loaded = _read(sources, around=around, units=units, G=constant)
    if not overwrite:
        outputs.spare_inputs(paths, loaded.paths)
    seconds = loaded.duration if seconds is None else seconds
    if seconds is None:
        raise ValueError(f"Say how long to run {sources[0]}, as in --for 60s or --for 10y.")
    stage = Stage(loaded.simulation)
    end = checks.number("The time plus --for", stage.time + seconds)
    title = ", ".join(Path(source).name for source in sources)
    plan = Plan(stage.time, end, title, loaded.description, step, length, true_size)

    with contextlib.ExitStack() as stack:
        spool = stack.enter_context(tempfile.TemporaryFile("w+")) if as_json else None
        report: Json | Summary = Json(stage, spool) if spool else Summary(stage, plan)
        _perform(stage, plan, paths, report, loaded.notes)
        report.print()
    for path in paths:
        terminal.say(f"Wrote {path}")


def _read(sources: list[str], **keywords: Any) -> loading.Loaded:
    """Load, with any advice about the keywords of `load` put in terms of our options."""
    try:
        return loading.read(*sources, **keywords)
    except ValueError as error:
        message = re.sub(r'\b(around|units)=(?=")', r"--\1 ", str(error))
        if "units=" in message or "--around" in message:
            message = re.sub(r"\b(around|units|G)=", r"--\1", message)
        raise ValueError(message) from None


def _span(option: str, text: str | None, paths: list[Path], *suffixes: str) -> float | None:
    """The seconds of an option that some formats take."""
    if text is None:
        return None
    outputs.require_format(option, paths, *suffixes)
    return checks.positive(option, quantities.duration(option, text))


def _perform(
    stage: Stage, plan: Plan, paths: list[Path], report: Json | Summary, notes: tuple[str, ...]
) -> None:
    """Run to the end. Only once every file is whole does any take the place of an old one."""
    recorders = [outputs.recorder(stage, plan, path) for path in paths]
    clock, told = time_unit(plan.end, stage.units_per_meter), 0.0
    with contextlib.ExitStack() as drafts:
        for recorder in recorders:
            recorder.begin(drafts.enter_context(atomic.replacing(recorder.path)))
        for note in notes:
            terminal.say(f"Note: {note}")
        try:
            with terminal.progress() as tell:
                for events in record(stage, plan.end, recorders):
                    report.note(events)
                    if perf_counter() > told + 0.05:
                        share, told = (stage.time - plan.start) / plan.duration, perf_counter()
                        tell(share, f"t = {clock.show(stage.time, 3)} of {clock.show(plan.end)}")
                for recorder in recorders:
                    tell(None, f"Writing {recorder.path}")
                    recorder.finish()
                    recorder.file.flush()
        except KeyboardInterrupt:
            now = time_unit(stage.time, stage.units_per_meter).show(stage.time)
            unchanged = " No file was changed." if paths else ""
            raise KeyboardInterrupt(f"Stopped at t = {now}.{unchanged}") from None
        with uninterrupted():
            drafts.close()
