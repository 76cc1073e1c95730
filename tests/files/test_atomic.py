import subprocess
import sys

import pytest

from gravitate.files.atomic import replacing


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "slot.grav"
    path.write_bytes(b"old")
    return path


def write(path, data):
    with replacing(path) as file:
        file.write(data)


def run_while_writing(path, statement):
    program = (
        "import os, sys; from gravitate.files.atomic import replacing\n"
        f"with replacing(sys.argv[1]) as file:\n    {statement}"
    )
    return subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True)


def test_a_crash_in_mid_write_leaves_the_old_file(old):
    assert run_while_writing(old, "file.write(b'new'); file.flush(); os._exit(9)").returncode == 9
    assert old.read_bytes() == b"old"


def test_running_out_of_room_leaves_the_old_file_and_no_litter(old):
    pytest.importorskip("resource")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert "OSError" in run_while_writing(old, f"{limit}; file.write(bytes(1000))").stderr
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_new_file_keeps_the_permissions_and_links_of_the_old(old):
    old.chmod(0o600)
    link = old.with_name("latest.grav")
    link.symlink_to(old)
    write(link, b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    assert old.stat().st_mode & 0o777 == 0o600


def test_errors_name_the_path_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.slot.grav"):
        write(tmp_path / "missing" / "slot.grav", b"")
    with pytest.raises(ValueError, match="is not a file"):
        write(tmp_path, b"")
