"""What subcommands show: notes, tables and progress. Users' text is never read as markup."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from time import perf_counter

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from gravitate.files.export.looks import visible

_PATIENCE = 0.5  # Seconds before a progress bar appears.


def say(message: str) -> None:
    """One line on stderr, which leaves stdout to the result."""
    print(visible(message), file=sys.stderr)


def show(line: str, style: str = "") -> None:
    """One line of the result."""
    Console().print(Text(visible(line), style), soft_wrap=True)


def show_table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], words: int | None = None
) -> None:
    """A table of the result. Columns after the first `words` hold numbers, which never wrap."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        if words is None or index < words:
            table.add_column(heading, overflow="fold")
        else:
            table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*(Text(visible(cell)) if isinstance(cell, str) else cell for cell in row))
    Console().print(table)


@contextlib.contextmanager
def progress() -> Iterator[Callable[[float | None, str], None]]:
    """Gives a function to tell the share done and what is going on, for a bar on a terminal.

    The bar appears once the work has taken a while, or at once for work whose share is unknown.
    """
    console, began = Console(stderr=True), perf_counter()
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    known, unknown = bar.add_task("", total=1.0), bar.add_task("", total=None, visible=False)

    def tell(share: float | None, doing: str) -> None:
        bar.update(known, completed=share, description=visible(doing), visible=share is not None)
        bar.update(unknown, description=visible(doing), visible=share is None)
        if console.is_terminal and (share is None or perf_counter() - began > _PATIENCE):
            bar.live.start(refresh=True)

    try:
        yield tell
    finally:
        bar.live.stop()
