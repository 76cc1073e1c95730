"""The end of a run as a save, from which another can go on."""

from __future__ import annotations

from gravitate.files import dumps
from gravitate.files.export.recording import Recorder


class Grav(Recorder):
    def finish(self) -> None:
        self.file.write(dumps(self.stage.simulation))
