"""Tables of positions and velocities, as .csv and .npz. Both go to disk as the run goes."""

from __future__ import annotations

import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from gravitate.core.constants import DAY, YEAR
from gravitate.files.export.looks import visible
from gravitate.files.export.recording import Plan, Sampler, round_up
from gravitate.files.export.stage import Stage

_USUAL_SAMPLES = 2000
_USUAL_ROWS = 250_000
_ROWS_AT_ONCE = 4096
# Where decimals have commas, a spreadsheet starts a new cell at each semicolon.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-=+@])""")


class _Table(Sampler):
    _bytes_a_number: int

    def __init__(self, stage: Stage, plan: Plan, path: Path) -> None:
        super().__init__(stage, plan, path)
        self.sample_every(plan.every or _usual_step(plan.duration, len(stage)))
        size = self.count * (1 + len(stage) * 2 * stage.dimensions) * self._bytes_a_number
        free = shutil.disk_usage(path.parent).free
        if size > free:
            raise ValueError(
                f"{path} would need about {size / 1e9:.3g} GB, but {free / 1e9:.3g} GB is free. "
                "Sample less often, with a longer --every."
            )


def _usual_step(duration: float, objects: int) -> float:
    """A round number of seconds, minutes, hours, days or years."""
    step = (duration or 1.0) / min(_USUAL_SAMPLES, max(_USUAL_ROWS // max(objects, 1), 1))
    unit = next((unit for unit in (YEAR, DAY, 3600.0, 60.0) if step > unit / 2.0), 1.0)
    return round_up(step / unit) * unit


def cell(name: str) -> str:
    """A name as a CSV cell that no spreadsheet takes for a formula."""
    text = _FORMULA.sub("'", visible(name))
    return text if re.fullmatch(r"\w+( \w+)*", text) else '"' + text.replace('"', '""') + '"'


class Csv(_Table):
    """A row for each living object at each sample, in numbers that read back to the same bits."""

    _bytes_a_number = 22

    def begin(self, file: BinaryIO) -> None:
        super().begin(file)
        self._cells = np.array([cell(name) for name in self.stage.names], object)
        axes = "xyz"[: self.stage.dimensions]
        header = ",".join(["time", "name", *axes, *(f"v{axis}" for axis in axes)]) + "\n"
        # Excel reads UTF-8 only after a byte-order mark, which other readers are better without.
        file.write(header.encode("utf-8" if all(map(str.isascii, self._cells)) else "utf-8-sig"))

    def sample(self) -> None:
        time, positions, velocities = self.stage.read()
        size, living = self.stage.dimensions, np.flatnonzero(self.stage.alive)
        line = f"{time!r},%s{',%r' * 2 * size}\n"
        for first in range(0, len(living), _ROWS_AT_ONCE):
            rows = living[first : first + _ROWS_AT_ONCE]
            columns = *positions[rows, :size].T.tolist(), *velocities[rows, :size].T.tolist()
            lines = map(line.__mod__, zip(self._cells[rows], *columns, strict=True))
            self.file.write("".join(lines).encode())

    def finish(self) -> None:
        pass


class Npz(_Table):
    """Arrays whose first axis is the sample, which `numpy.load` reads without pickles."""

    _bytes_a_number = 20  # Each is on disk twice for a while.

    def begin(self, file: BinaryIO) -> None:
        super().begin(file)
        # A zip file takes one member at a time, so they wait in files without names. Those are
        # beside the output, since the system's folder for them may be held in memory.
        self._spools: dict[str, Any] = {
            name: tempfile.TemporaryFile(dir=self.path.parent) for name in self._now()
        }

    def _now(self) -> dict[str, Any]:
        stage, (time, positions, velocities) = self.stage, self.stage.read()
        return {
            "times": np.array(time),
            "positions": positions[:, : stage.dimensions],
            "velocities": velocities[:, : stage.dimensions],
            "radii": stage.radii,
            "alive": stage.alive,
        }

    def sample(self) -> None:
        for name, array in self._now().items():
            self._spools[name].write(array.tobytes())

    def finish(self) -> None:
        with zipfile.ZipFile(self.file, "w") as archive:
            for name, words in (("names", self.stage.names), ("kinds", self.stage.kinds)):
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, np.array(words, str))
            for name, array in self._now().items():
                shape = (self.taken, *array.shape)
                header = {"descr": array.dtype.str, "fortran_order": False, "shape": shape}
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array_header_1_0(member, header)  # type: ignore[no-untyped-call]
                    with self._spools[name] as spool:
                        spool.seek(0)
                        shutil.copyfileobj(spool, member)
