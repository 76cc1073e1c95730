"""Numbers as spreadsheets write them: "12,104", "0,25" or "1 433,5"."""

from __future__ import annotations

import re
from collections.abc import Iterable

_NUMERAL = re.compile(r"([-+−]?)([0-9.,]*[0-9](?:[ '’][0-9]{3}(?![0-9]))*[0-9.,]*)(.*)", re.S)
_OTHER_MARK = {".": ",", ",": "."}


def _readings(cell: str) -> dict[str, str]:
    """The cell with a plain number, under each decimal mark with which it makes sense."""
    parts = _NUMERAL.match(cell[:400])
    if not parts:
        return {}
    sign, digits, rest = parts[1], parts[2], cell[parts.start(3) :]
    readings = {}
    for mark, other in _OTHER_MARK.items():
        whole, _, fraction = digits.partition(mark)
        grouped = re.fullmatch(rf"[1-9][0-9]{{0,2}}([{other} '’])[0-9]{{3}}(\1[0-9]{{3}})*", whole)
        # No one groups thousands before an exponent.
        grouped = None if re.match(r"[eE][-+]?[0-9]| ?[x×*] ?10", rest) else grouped
        if (grouped or re.fullmatch("[0-9]*", whole)) and re.fullmatch("[0-9]*", fraction):
            readings[mark] = f"{sign}{re.sub('[^0-9]', '', whole)}.{fraction}0{rest}"
    return readings


class Numerals:
    """Reads one table's numbers. Whether "1,234" is a thousand or one follows from the others."""

    def __init__(self, cells: Iterable[str], delimiter: str) -> None:
        marks = {mark for found in map(_readings, cells) if len(found) == 1 for mark in found}
        # Semicolons come from countries with either mark.
        self._marks = marks or ({"."} if delimiter != ";" else set())
        self._proven = bool(marks)

    def plain(self, cell: str) -> str:
        """The cell with a decimal point and no grouping."""
        readings = _readings(cell)
        if len(set(readings.values())) < 2:
            return next(iter(readings.values()), cell)
        if len(self._marks) == 1 and (self._proven or "," not in cell):
            return readings[next(iter(self._marks))]
        raise ValueError(
            f'The mark in "{cell}" could be a decimal mark, or could group thousands. '
            "Add a zero after the decimals, or leave the mark out."
        )
