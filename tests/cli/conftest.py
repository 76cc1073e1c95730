from typing import NamedTuple

import pytest

from gravitate.cli.main import execute


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def run(*arguments):
        status = execute(arguments)
        out, err = capsys.readouterr()
        return Result(status, out, "".join(x for x in err.splitlines(True) if "compiling" not in x))

    return run
