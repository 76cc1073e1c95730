"""Finds the table in a text: its delimiter, its header, and which way round it lies."""

from __future__ import annotations

import csv
import io
import itertools
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from gravitate.files.tables.headings import Heading, heading, meanings

_HEADER_WITHIN = 100  # Rows, and columns.
_MOST_CELLS = 200_000
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


class Record(NamedTuple):
    """One body's cells, as many as there are headings."""

    place: str
    cells: list[str]


class Grid(NamedTuple):
    headings: list[Heading]
    records: list[Record]
    delimiter: str


def find_grid(text: str) -> Grid:
    """The reading of the text under which the most headings are known."""
    text = unicodedata.normalize("NFC", text).translate(_FROM_FULL_WIDTH)
    best = (1, ",", 0, False)
    for delimiter in ",;\t|":
        rows = [cells for _, cells in itertools.islice(_rows(text, delimiter), _HEADER_WITHIN)]
        readings = [(_known(cells), delimiter, index, False) for index, cells in enumerate(rows)]
        readings.append(
            (_known([cells[0] for cells in rows if any(cells[1:])]), delimiter, 0, True)
        )
        best = max([best, *readings], key=lambda reading: reading[0])
    known, delimiter, header_index, sideways = best
    if known < 2:
        raise ValueError(
            "It is not a scene, a save or a Horizons file, and no row of it is the header of a "
            'table of bodies, such as "name, mass (kg), radius (km), around, a (AU), e".'
        )
    lines = list(_rows(text, delimiter))[header_index:]
    if len(lines[-1][1]) < len(lines[0][1]) and not text.endswith("\n"):
        raise ValueError(f"It seems cut off in line {lines[-1][0]}, which has too few cells.")
    titles, records = _sideways(lines) if sideways else _upright(lines)
    return Grid([heading(title) for title in titles], records, delimiter)


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    count = 0
    try:
        for row in reader:
            count += len(row) + 1
            _require_room(count)
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} cannot be read as CSV: {error}.") from None


def _known(titles: list[str]) -> int:
    return len({meanings(heading(title).name) for title in titles[:_HEADER_WITHIN]} - {()})


def _padded(line: int, cells: list[str], width: int) -> list[str]:
    if any(cells[width:]):
        raise ValueError(
            f"Line {line} has {len(cells)} cells, but the header has {width}. "
            "Put quotes round a cell that holds the delimiter."
        )
    return (cells + [""] * width)[:width]


def _width(header: list[str]) -> int:
    return max(index for index, title in enumerate(header) if title) + 1


def _upright(lines: list[tuple[int, list[str]]]) -> tuple[list[str], list[Record]]:
    (_, header), *body = lines
    width = _width(header)
    _require_room(width * len(body))
    return header[:width], [
        Record(f"line {line}", _padded(line, cells, width))
        for line, cells in body
        if cells != header and not cells[0].startswith("# ")
    ]


def _sideways(lines: list[tuple[int, list[str]]]) -> tuple[list[str], list[Record]]:
    """Each body is a column, and the first full row has the names."""
    lines = [(line, cells) for line, cells in lines if any(cells[1:])]
    width = _width(lines[0][1])
    _require_room(width * len(lines))
    titles, *bodies = zip(*(_padded(line, cells, width) for line, cells in lines), strict=True)
    records = [
        Record(f"column {n}", list(cells)) for n, cells in enumerate(bodies, 2) if any(cells)
    ]
    return list(titles), records


def _require_room(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise ValueError(f"It has over {_MOST_CELLS:,} cells, the limit for a table.")
