import json
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import gravitate as gv

# The first example may wait for a compile, so no example is timed.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside data files, which stands beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the outside data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def reference(shared_data):
    """Published answers."""
    return json.loads((shared_data / "reference.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def _default_threads():
    yield
    gv.set_threads(None)


@pytest.fixture(autouse=True)
def _ctrl_c_works():
    """A job in the background starts with Ctrl-C ignored, and a test of it would never end."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
