import json
import math
import signal
import threading

import pytest

import gravitate as gv


def test_a_merge_is_told_with_its_bodies_and_time(make):
    system = make.fall(70)
    system.advance(30)
    before = system.checksum()
    short, long = (gv.survey([system], seconds)[0] for seconds in (39, 41))
    assert (short.fate, short.time, short.body) == ("stable", 39, None)
    assert (long.fate, long.body, long.other, long.name) == ("merged", "B", "A", "A")
    assert long.time == pytest.approx(40, rel=1e-9)
    assert system.checksum() == before


def test_a_body_escapes_when_it_is_unbound_and_three_times_as_far_as_any_began():
    def launched(speed):
        system = gv.System(G=1)
        system.add_body(mass=1)
        system.add_body(mass=0, position=(1, 0), velocity=(0, speed))
        return system

    bound, free = gv.survey([launched(1.4), launched(2)], 1e4)
    assert bound.stable
    assert (free.fate, free.body, free.other) == ("escaped", "body 1", None)
    anomaly = math.acosh(7 / 3)  # a = -1/2 and e = 3, at r = 3.
    assert free.time == pytest.approx((3 * math.sinh(anomaly) - anomaly) / 8**0.5, rel=1e-9)


def test_a_moon_too_far_out_escapes_from_its_planet():
    def with_moon(hill_radii):
        system = gv.System(G=1)
        orbit = gv.Orbit(system.add_body("Sun", mass=1), a=1)
        planet = system.add_body("Planet", mass=3e-6, orbit=orbit)
        system.add_body("Moon", mass=0, orbit=gv.Orbit(planet, a=0.01 * hill_radii))
        return system

    near, far = gv.survey([with_moon(0.3), with_moon(0.58)], 300)
    assert near.stable
    assert (far.fate, far.body, far.other) == ("escaped", "Moon", "Planet")


def test_the_lightest_body_of_the_pythagorean_problem_escapes_after_time_60():
    """Szebehely and Peters (1967)."""
    system = gv.System(G=1)
    for mass, position in ((3, (1, 3)), (4, (-2, -1)), (5, (1, -1))):
        system.add_body(str(mass), mass=mass, position=position)
    (outcome,) = gv.survey(system, 100)
    assert (outcome.fate, outcome.body) == ("escaped", "3")
    assert 60 < outcome.time < 70


def test_a_tight_binary_is_undecided_and_odd_systems_are_stable(make):
    lone = gv.System()
    lone.add_body(mass=0)
    galaxy = gv.Galaxy([make.binary(1e-9), gv.System(), lone, make.with_ships(0)])
    assert [o.fate for o in gv.survey(galaxy, 100)] == ["undecided", "stable", "stable", "stable"]


def test_the_thread_count_changes_nothing_and_a_seed_stands_for_its_system():
    gv.set_threads(1)
    outcomes = gv.survey(range(5, 25), gv.YEAR)
    gv.set_threads(3)
    assert gv.survey(range(5, 25), gv.YEAR) == outcomes
    assert [(o.index, o.seed) for o in outcomes] == list(enumerate(range(5, 25)))
    assert gv.survey([gv.generate(7)], gv.YEAR)[0].end == outcomes[2].end


def indices_in(path):
    return sorted(json.loads(line)["index"] for line in path.read_text().splitlines()[1:])


def test_an_interrupted_survey_has_written_what_it_found_and_resumes(tmp_path):
    path, seen = tmp_path / "out.jsonl", []

    def interrupt(outcome):
        seen.append(outcome.index)
        assert indices_in(path) == sorted(seen)
        if len(seen) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gv.survey(range(20), gv.YEAR, out=path, progress=interrupt)
    before = path.read_bytes()
    assert gv.survey(range(30), gv.YEAR, out=path) == gv.survey(range(30), gv.YEAR)
    assert path.read_bytes().startswith(before)
    assert indices_in(path) == list(range(30))


def test_ctrl_c_stops_the_threads():
    threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        gv.survey(range(20), 1e5 * gv.YEAR)
    assert not [thread for thread in threading.enumerate() if "survey" in thread.name]


def test_a_file_cut_off_anywhere_resumes_with_each_result_once(tmp_path):
    path = tmp_path / "out.jsonl"
    expected = gv.survey(range(3), gv.DAY, out=path)
    whole = path.read_bytes()
    ends = [at + step for at, byte in enumerate(whole) if byte == 10 for step in (-1, 0, 1)]
    for size in [*range(0, len(whole), 23), *ends]:
        path.write_bytes(whole[:size])
        assert gv.survey(range(3), gv.DAY, out=path) == expected
        assert indices_in(path) == [0, 1, 2]


@pytest.mark.parametrize(
    ("changes", "spoil", "words"),
    [
        ({"duration": 5}, bytes, "duration=86400.0, not 5.0"),
        ({"scale": "toy"}, bytes, "other systems"),
        ({"systems_or_seeds": range(1, 5)}, bytes, "other systems"),
        ({"systems_or_seeds": range(2)}, bytes, "more than 2"),
        ({}, lambda data: data + data.splitlines(True)[1], "two results"),
        ({}, lambda data: data.replace(b'"stable"', b"0", 1), "damaged at line 2"),
        ({}, lambda data: b"My notes", "not the file of a survey"),
    ],
)
def test_another_file_is_refused_and_left_as_it_is(tmp_path, changes, spoil, words):
    path = tmp_path / "out.jsonl"
    options = {"systems_or_seeds": range(3), "duration": gv.DAY, "out": path}
    gv.survey(**options)
    path.write_bytes(before := spoil(path.read_bytes()) + b'{"torn')
    with pytest.raises(ValueError, match=words):
        gv.survey(**options | changes)
    assert path.read_bytes() == before


def test_two_surveys_cannot_write_one_file(tmp_path):
    def second(_):
        gv.survey([0], 1, out=tmp_path / "out.jsonl")

    with pytest.raises(ValueError, match="Another survey"):
        gv.survey([0], 1, out=tmp_path / "out.jsonl", progress=second)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"systems_or_seeds": 100}, r"range\(100\)"),
        ({"systems_or_seeds": [0, 1.5]}, r"seeds\[1\]"),
        ({"duration": 0}, "duration"),
        ({"client": "tcp://127.0.0.1:8786"}, "Client"),
        ({"out": 3}, "out"),
    ],
)
def test_bad_input_is_named(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        gv.survey(**{"systems_or_seeds": [0], "duration": 1, **options})
