import pytest

from gravitate.files.export.recording import Plan, record
from gravitate.files.export.stage import Stage


@pytest.fixture
def export(tmp_path):
    """Run a simulation for some seconds into a file, and give the file's path."""

    def run(kind, simulation, seconds, **options):
        stage, path = Stage(simulation), tmp_path / f"run.{kind.__name__.lower()}"
        plan = Plan(stage.time, stage.time + seconds, "run", **options)
        recorder = kind(stage, plan, path)
        with path.open("wb") as file:
            recorder.begin(file)
            for _ in record(stage, plan.end, [recorder]):
                pass
            recorder.finish()
        return path

    return run
