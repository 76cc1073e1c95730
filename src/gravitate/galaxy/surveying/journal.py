"""The file of a survey's results: a line of JSON for its settings, then one for each outcome."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from gravitate.core import checks
from gravitate.core.interrupts import uninterrupted
from gravitate.galaxy.surveying.trial import FATES, Outcome

_MARK = "gravitate_survey"
_VERSION = 1
_LONGEST_HEADING = 1000
_MEND = "Name another file, or delete this one to start again."


def line_of(record: dict[str, Any]) -> bytes:
    return json.dumps(record).encode() + b"\n"


class Journal:
    """An open file. Nothing in it changes before `begin`."""

    def __init__(self, file: BinaryIO, name: str, settings: dict[str, Any]) -> None:
        self._file, self._name, self._whole = file, name, 0
        self._heading = line_of({_MARK: _VERSION, **settings})

    def refusal(self, reason: str) -> ValueError:
        return ValueError(f"{self._name} {reason}. {_MEND}")

    def earlier(self) -> Iterator[Outcome]:
        """The outcomes that it holds. A last line that was cut short is passed over."""
        self._file.seek(0)
        first = self._file.readline(_LONGEST_HEADING)
        if first != self._heading:
            if self._heading.startswith(first):
                return
            raise self._difference(first)
        self._whole = len(first)
        for number, line in enumerate(self._file, 2):
            if line.endswith(b"\n"):
                try:
                    outcome = _parsed(line)
                except (ValueError, TypeError, RecursionError):
                    raise self.refusal(f"is damaged at line {number}") from None
                self._whole += len(line)
                yield outcome

    def _difference(self, heading: bytes) -> ValueError:
        with contextlib.suppress(ValueError, RecursionError):
            theirs = json.loads(heading)
            if isinstance(theirs, dict) and _MARK in theirs:
                for key, value in json.loads(self._heading).items():
                    if theirs.get(key) != value:
                        setting = f"{key}={checks.shown(theirs.get(key))}"
                        return self.refusal(f"is of a survey with {setting}, not {value!r}")
        return ValueError(f"{self._name} is not the file of a survey. Name another file.")

    def begin(self) -> None:
        self._file.truncate(self._whole)
        if not self._whole:
            self._write(self._heading)

    def add(self, outcome: Outcome) -> None:
        self._write(line_of(dataclasses.asdict(outcome)))

    def _write(self, line: bytes) -> None:
        with uninterrupted():
            self._file.write(line)
            self._file.flush()


def _parsed(line: bytes) -> Outcome:
    outcome = Outcome(**json.loads(line))
    checks.integer("index", outcome.index, 0)
    checks.choice("fate", outcome.fate, FATES)
    checks.non_negative("time", outcome.time)
    return outcome


@contextlib.contextmanager
def opened(path: Any, settings: dict[str, Any]) -> Iterator[Journal]:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"out must be the name of a file, not {checks.shown(path)}.")
    name = str(os.fspath(path))
    if Path(name).exists() and not Path(name).is_file():
        raise ValueError(f"{name} is not a file. Give the name of a file to write.")
    with Path(name).open("a+b") as file:
        try:
            _lock(file)
        except (BlockingIOError, PermissionError):
            raise ValueError(
                f"Another survey is writing {name}. Wait for it, or name another file."
            ) from None
        yield Journal(file, name, settings)


def _lock(file: BinaryIO) -> None:
    """Keep other surveys out until the file closes, even if that is by a crash."""
    if sys.platform == "win32":
        import msvcrt

        file.seek(0)
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
