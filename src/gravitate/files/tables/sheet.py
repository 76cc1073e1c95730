"""A table's cells as numbers in known units, with a record of which columns were used."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction

from gravitate.core import checks
from gravitate.files import quantities, units
from gravitate.files.reading import located
from gravitate.files.tables.grid import Grid, Record
from gravitate.files.tables.headings import DIMENSIONS, Heading, folded, keys_of, meanings
from gravitate.files.tables.numerals import Numerals

Units = str | Mapping[str, str] | None
"""What `load` accepts as `units`."""

_BLANKS = {"", "-", "--", "–", "—", "n/a", "na", "n.a.", "none", "null"}
_BASES = (units.LENGTH, units.MASS, units.TIME, units.ANGLE)


class Sheet:
    """The rows of a grid, read by key."""

    def __init__(self, grid: Grid, given_units: Units) -> None:
        self._headings, self.records = list(grid.headings), list(grid.records)
        keys = keys_of(self._headings)
        if not self.records:
            raise ValueError("It has a header but no bodies.")
        first_cells = [record.cells[0] for record in self.records]
        if "name" not in keys and not keys[0] and not any(map(_is_number, first_cells)):
            keys[0] = "name"
        self._columns = {key: index for index, key in enumerate(keys) if key}
        self._take_units_row()
        self._bases: dict[units.Dimension, Fraction] = {}
        with located("units="):
            self._take_units(given_units)
        numeric = [index for key, index in self._columns.items() if DIMENSIONS[key]]
        cells = (record.cells[index] for record in self.records for index in numeric)
        self._numerals = Numerals(cells, grid.delimiter)
        self._used: set[int] = set()

    def _take_units_row(self) -> None:
        """Units may have a row of their own, under the header."""
        first = self.records[0]
        numeric = [key for key in self._columns if DIMENSIONS[key] and self.has(first, key)]
        cells = {key: first.cells[self._columns[key]] for key in numeric}
        unnamed = not self.has(first, "name") or self.name(first).lower() in ("unit", "units")
        if unnamed and cells and not any(map(_is_number, cells.values())):
            del self.records[0]
            for key, cell in cells.items():
                self._set_unit(self._columns[key], cell.strip("()[]"))

    def _set_unit(self, index: int, unit: str) -> None:
        self._headings[index] = self._headings[index]._replace(unit=unit)

    def _take_units(self, given: Units) -> None:
        if isinstance(given, str) and "=" in given:
            given = dict(pair.partition("=")[::2] for pair in given.split(","))
        if isinstance(given, str):
            for name in re.findall(r"[^\s,]+", "m kg s" if given.upper() == "SI" else given):
                size, dimension = units.parse(name)
                if dimension not in _BASES or dimension in self._bases:
                    raise ValueError('Give one unit each of length, mass or time, as in "au day".')
                self._bases[dimension] = size
        elif isinstance(given, Mapping):
            for column, unit in given.items():
                self._set_unit(self._index_of(str(column).strip()), str(unit).strip())
        elif given is not None:
            raise TypeError(f"It must be text or a dict, not {checks.shown(given)}.")

    def _index_of(self, column: str) -> int:
        for key in meanings(column):
            if key in self._columns:
                return self._columns[key]
        names = [heading.name for heading in self._headings]
        for index, name in enumerate(names):
            if folded(name) == folded(column):
                return index
        raise ValueError(f'There is no column "{column}". {checks.suggestion(column, names)}')

    def has_column(self, key: str) -> bool:
        return key in self._columns

    def has(self, record: Record, key: str) -> bool:
        return key in self._columns and record.cells[self._columns[key]].lower() not in _BLANKS

    def name(self, record: Record) -> str:
        """What the row calls its body, which may be nothing."""
        return record.cells[self._columns["name"]] if "name" in self._columns else ""

    def text(self, record: Record, key: str) -> str | None:
        return record.cells[self._columns[key]] if self.has(record, key) else None

    def number(self, record: Record, key: str) -> float:
        """A cell in metres, kilograms, seconds and degrees."""
        if key not in self._columns:
            raise ValueError(f'The table needs a column "{key}" too.')
        index, dimension = self._columns[key], DIMENSIONS[key] or units.NUMBER
        self._used.add(index)
        heading, cell = self._headings[index], record.cells[index]
        with located(f'"{heading.text}"'):
            if not self.has(record, key):
                raise ValueError("The cell is empty. Write a number, even if it is 0.")
            if cell.endswith(("*", "†", "‡", "?")):
                raise ValueError(
                    f'"{cell}" has a footnote, which may change its meaning. Write a plain number.'
                )
            number, unit = quantities.split(self._numerals.plain(cell))
            if re.fullmatch(r"[x×*] ?10\^?[-+0-9⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", unit):
                number, unit = number * units.unit(unit, units.NUMBER), ""
            size = units.unit(unit, dimension) if unit else self._size(heading, dimension)
            return quantities.rounded(number * size)

    def _size(self, heading: Heading, dimension: units.Dimension) -> Fraction:
        """The unit of a column's bare numbers."""
        if heading.unit.lower() not in _BLANKS:
            return units.unit(_with_plain_scale(heading.unit), dimension)
        bases = {units.ANGLE: Fraction(1), **self._bases}
        size = Fraction(1)
        for base, power in zip(_BASES, dimension, strict=True):
            if power and base not in bases:
                raise ValueError(
                    f'It has no unit. Name one, as in "{heading.name} ({units.example(dimension)})"'
                    ', or pass units="SI", units="au day" or the like for all bare numbers.'
                )
            size *= bases.get(base, Fraction(1)) ** power
        return size

    def unused(self) -> list[str]:
        """The headings of the columns that hold something which was never read."""
        read = self._used | {self._columns.get("name"), self._columns.get("around")}
        return [
            heading.text or f"column {index + 1}"
            for index, heading in enumerate(self._headings)
            if index not in read and any(record.cells[index] for record in self.records)
        ]


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+−]?[0-9.,]+([eE][-+]?[0-9]+)?", cell) is not None


def _with_plain_scale(unit: str) -> str:
    """Turns "1000 km" into "1e3 km", and stops at "1024 kg"."""
    if scale := re.fullmatch(r"[x×]? ?1(0+) ?([^\W\d].*)", unit):
        return f"1e{len(scale[1])} {scale[2]}"
    if scale := re.fullmatch(r"[x×]? ?10(-?[0-9]{1,2}) ?([^\W\d].*)", unit):
        raise ValueError(
            f'The unit "{unit}" looks like 10^{scale[1]} {scale[2]} with its superscript lost. '
            f'If so, write "1e{scale[1]} {scale[2]}".'
        )
    return unit
