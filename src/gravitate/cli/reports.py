"""What a run prints at its end: tables for people, or JSON for programs."""

from __future__ import annotations

import json
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

import numpy as np
from rich.text import Text

from gravitate.cli.terminal import show, show_table
from gravitate.core.clock import Event
from gravitate.files.export.looks import visible
from gravitate.files.export.recording import Plan
from gravitate.files.export.stage import Stage
from gravitate.view.measures import counted, length_unit, speed_unit, time_unit
from gravitate.world import Events

_MOST_OBJECTS, _MOST_EVENTS = 20, 8


class Summary:
    """The first objects and events, and how many there are of each."""

    def __init__(self, stage: Stage, plan: Plan) -> None:
        self._stage, self._plan = stage, plan
        self._counts: Counter[str] = Counter()
        self._first: list[Event] = []

    def note(self, events: Sequence[Event]) -> None:
        # A world has very many, and makes each only if it is read.
        kinds = events.kinds.tolist() if isinstance(events, Events) else [e.kind for e in events]
        self._counts.update(kinds)
        self._first += events[: _MOST_EVENTS - len(self._first)]

    def print(self) -> None:
        stage, plan = self._stage, self._plan
        clock = time_unit(plan.end, stage.units_per_meter)
        cast = ", ".join(counted(count, kind) for kind, count in Counter(stage.kinds).items())
        show(f"{plan.title}: {cast or 'no objects'} at t = {clock.show(plan.end, 6)}", "bold")
        if len(stage):
            show("")
            self._print_objects()
        if self._first:
            show("")
            tally = ", ".join(f"{count:,} {kind}" for kind, count in self._counts.most_common())
            cut = f"; the first {_MOST_EVENTS}" if self._counts.total() > _MOST_EVENTS else ""
            show(f"{counted(self._counts.total(), 'event')} ({tally}){cut}", "bold")
            show("")
            show_table(
                ["Event", "Subject", "Other", "Time", "Speed"], map(self._row, self._first), 3
            )

    def _row(self, event: Event) -> list[str]:
        stage, metre = self._stage, self._stage.units_per_meter
        return [
            event.kind,
            *(stage.name_of(handle) or "" for handle in (event.subject, event.other)),
            time_unit(event.time, metre).show(event.time, 6),
            speed_unit(event.speed, metre).show(event.speed),
        ]

    def _print_objects(self) -> None:
        stage, metre = self._stage, self._stage.units_per_meter
        rows = np.sort(np.argsort(~stage.named, kind="stable")[:_MOST_OBJECTS])
        _, positions, velocities = stage.read()
        places, speeds = (
            positions[rows, : stage.dimensions],
            np.linalg.norm(velocities[rows], axis=1),
        )
        length, speed = length_unit(np.abs(places).max(), metre), speed_unit(speeds.max(), metre)
        headings = map(length.heading, "xyz"[: stage.dimensions])
        cells = np.column_stack([_aligned(places / length.size), _aligned(speeds / speed.size)])
        lines = [
            [
                Text.assemble(("● ", stage.color(row)), visible(stage.names[row])),
                *(numbers if stage.alive[row] else ["merged"]),
            ]
            for row, numbers in zip(rows, cells.tolist(), strict=True)
        ]
        show_table(["Name", *headings, speed.heading("Speed")], lines, 1)
        if len(stage) > len(rows):
            show(f"and {len(stage) - len(rows):,} more, which --json lists.", "dim")


def _aligned(numbers: Any) -> Any:
    """As text with one number of decimals, which gives the largest six digits."""
    digits = int(np.floor(np.log10(np.abs(numbers).max() or 1.0))) + 1
    style = f",.{max(6 - digits, 0)}f" if -3 <= digits <= 10 else ".5e"
    text = np.vectorize(lambda number: format(number, style))(numbers)
    return np.where(np.char.strip(text, "-0.") == "", np.char.lstrip(text, "-"), text)


class Json:
    """Every object and event. Events wait in a file, since a long run may have very many."""

    def __init__(self, stage: Stage, spool: TextIO) -> None:
        self._stage, self._spool, self._comma = stage, spool, ""

    def note(self, events: Sequence[Event]) -> None:
        name_of = self._stage.name_of
        for event in events:
            entry = {
                "time": event.time,
                "kind": event.kind,
                "subject": name_of(event.subject),
                "other": name_of(event.other),
                "position": event.position.tolist(),
                "speed": event.speed,
            }
            self._spool.write(f"{self._comma}\n  {json.dumps(entry)}")
            self._comma = ","

    def _objects(self) -> Iterable[dict[str, Any]]:
        stage = self._stage
        _, positions, velocities = stage.read()
        for row, name in enumerate(stage.names):
            yield {
                "name": name,
                "kind": stage.kinds[row],
                "position": positions[row, : stage.dimensions].tolist(),
                "velocity": velocities[row, : stage.dimensions].tolist(),
                "radius": float(stage.radii[row]),
                "alive": bool(stage.alive[row]),
            }

    def print(self) -> None:
        sys.stdout.write(f'{{"time": {self._stage.time!r}, "objects": [')
        for row, entry in enumerate(self._objects()):
            sys.stdout.write(f"{',' if row else ''}\n  {json.dumps(entry)}")
        sys.stdout.write('\n], "events": [')
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, sys.stdout)
        sys.stdout.write("\n]}\n")
