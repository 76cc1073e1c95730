import csv
import math
import tracemalloc

import numpy as np
import pytest

import gravitate as gv
from gravitate.files.export.samples import Csv, Npz


def circle(*names, dimensions=3):
    """A light body on the unit circle, at one radian a second, and others far away."""
    system = gv.System(G=1, dimensions=dimensions)
    system.add_body("Star", mass=1)
    system.add_body("Dust", mass=0, position=(1, 0), velocity=(0, 1))
    for index, name in enumerate(names):
        system.add_body(name, mass=0, position=(1e6 + index, 0))
    return system


def collision():
    """Two unit masses that meet at about t = 0.76."""
    system = gv.System(G=1)
    system.add_body("Left", mass=2, radius=0.1, position=(-0.5, 0))
    system.add_body("Right", mass=1, radius=0.1, position=(0.5, 0))
    return system


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_csv_follows_a_circular_orbit_from_start_to_end(export):
    rows = [row for row in rows_of(export(Csv, circle(), 2.5, every=1)) if row["name"] == "Dust"]
    assert [row["time"] for row in rows] == ["0.0", "1.0", "2.0", "2.5"]
    for row in rows:
        cos, sin = math.cos(float(row["time"])), math.sin(float(row["time"]))
        found = [float(row[column]) for column in ("x", "y", "z", "vx", "vy", "vz")]
        assert found == pytest.approx([cos, sin, 0, -sin, cos, 0], abs=1e-12)


def test_the_numbers_of_a_csv_read_back_to_the_same_bits(export):
    system = circle()
    last = rows_of(export(Csv, system, 1.234))[-1]
    assert [float(last[axis]) for axis in "xyz"] == system["Dust"].position.tolist()


@pytest.mark.parametrize(("seconds", "every", "count"), [(0, None, 1), (0.9, 0.3, 4), (1, 5, 2)])
def test_the_end_is_sampled_once(export, seconds, every, count):
    assert len(np.load(export(Npz, circle(), seconds, every=every))["times"]) == count


def test_a_2d_run_has_no_z(export):
    assert list(rows_of(export(Csv, circle(dimensions=2), 1))[0]) == "time name x y vx vy".split()
    assert np.load(export(Npz, circle(dimensions=2), 1))["positions"].shape[1:] == (2, 2)


def test_no_name_in_a_csv_is_a_formula_or_breaks_its_row(export):
    written = {
        "=1+1": "'=1+1",
        "+A1": "'+A1",
        " -2": "' -2",
        "@SUM(A1)": "'@SUM(A1)",
        "a;=1": "a;'=1",
        'say "hi", Bob': 'say "hi", Bob',
        "\t=1\r\n\x1b": "\\t=1\\r\\n\\x1b",
        "Hale-Bopp 100%s": "Hale-Bopp 100%s",
        "Žemė": "Žemė",
    }
    rows = rows_of(export(Csv, circle(*written), 0))
    assert [row["name"] for row in rows[2:]] == list(written.values())


def test_only_a_csv_that_needs_one_has_a_byte_order_mark(export):
    assert export(Csv, circle(), 0).read_bytes().startswith(b"time,")
    assert export(Csv, circle("Žemė"), 0).read_bytes().startswith(b"\xef\xbb\xbftime,")


def test_a_world_is_sampled_at_its_ticks(export):
    world = gv.World([gv.Uniform(10)], tick=0.01)
    world.add_ball(position=(0, 0, 0))
    saved = np.load(export(Npz, world, 1.005, every=0.252))
    assert saved["times"] == pytest.approx([0, 0.25, 0.5, 0.75, 1])
    assert saved["positions"][:, 0, 2] == pytest.approx(-5 * saved["times"] ** 2)
    assert saved["names"].tolist() == ["ball #0"]


def test_a_merge_shows_in_both_tables(export):
    saved = np.load(export(Npz, collision(), 1, every=0.5))
    assert saved["alive"].tolist() == [[True, True], [True, True], [True, False]]
    assert saved["radii"][:, 0] == pytest.approx([0.1, 0.1, 0.1 * 2 ** (1 / 3)])
    rows = rows_of(export(Csv, collision(), 1, every=1))
    assert [row["name"] for row in rows] == ["Left", "Right", "Left"]


def test_an_npz_holds_names_exactly_and_needs_no_pickles(export):
    saved = np.load(export(Npz, circle("=1+1", "a\nb"), 3, every=1), allow_pickle=False)
    assert saved["names"].tolist() == ["Star", "Dust", "=1+1", "a\nb"]
    assert saved["kinds"].tolist() == ["body"] * 4
    assert saved["velocities"][:, 1, 1] == pytest.approx(np.cos(saved["times"]))


@pytest.mark.parametrize("kind", [Csv, Npz])
def test_memory_does_not_grow_with_the_length_of_a_run(export, kind):
    def peak(seconds):
        system = circle(*"abcdefgh")
        tracemalloc.start()
        path = export(kind, system, seconds, every=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most, path.stat().st_size

    peak(1)
    (short, _), (long, size) = peak(300), peak(2000)
    assert long - short < size / 20


def test_a_table_too_large_for_the_disk_is_refused_at_once(export):
    with pytest.raises(ValueError, match="GB is free.*--every"):
        export(Csv, circle(), 1e9, every=1e-9)
