import _thread
import pickle
import threading
import time
import tracemalloc

import numpy as np
import pytest

import gravitate as gv


@pytest.mark.parametrize("fps", [7, 60, 144])
def test_the_frame_rate_changes_no_bit(toy, fps):
    warped = toy.copy()
    for _ in range(30 * fps):
        toy.advance(1 / fps)
    toy.advance_to(30)
    warped.advance_to(30)
    assert toy.checksum() == warped.checksum()
    assert (toy.positions() == warped.positions()).all()


@pytest.mark.parametrize("clone", [gv.System.copy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_copy_runs_on_with_the_same_bits(pythagorean, clone):
    pythagorean.advance_to(10)
    twin = clone(pythagorean)
    assert (twin.positions() == pythagorean.positions()).all()
    for system in (pythagorean, twin):
        system.advance_to(70)
    assert twin.checksum() == pythagorean.checksum()


def test_restore_keeps_handles_through_merges_and_removals(toy):
    home, rock = toy["Home"], toy["Rock"]
    toy.advance(1.0)
    snapshot, place = toy.copy(), rock.position
    rock.velocity = home.velocity
    assert [event.kind for event in toy.advance(20.0)] == ["merge"]
    toy.remove("Sun")
    later = toy.add_body(mass=1)
    toy.restore(snapshot)
    assert (rock.alive, later.alive, toy.time) == (True, False, 1)
    assert (rock.position == place).all()
    assert toy.checksum() == snapshot.checksum()


def test_setting_a_value_to_what_it_is_changes_nothing(toy):
    toy.advance(1.234)
    before = toy.checksum()
    for name in ("position", "velocity", "mass", "gm", "g", "radius", "spin", "rotation"):
        setattr(toy["Home"], name, getattr(toy["Home"], name))
    assert toy.checksum() == before


def test_a_budget_stops_early_and_changes_no_bit(toy):
    twin = toy.copy()
    toy.advance(1e12, budget=0.01)
    assert 0 < toy.time < 1e12
    twin.advance_to(toy.time)
    assert twin.checksum() == toy.checksum()


def test_ctrl_c_leaves_a_valid_state_and_loses_no_event(toy):
    toy.add_body("Doomed", mass=1, position=(0, 0, 400))
    twin = toy.copy()
    threading.Timer(0.2, _thread.interrupt_main).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        toy.advance(1e15, budget=6)
    assert time.monotonic() - started < 5
    twin.advance_to(toy.time)
    assert twin.checksum() == toy.checksum()
    assert [event.subject.name for event in toy.advance(0.0)][:1] == ["Doomed"]


def test_memory_stays_flat(toy):
    def play(frames):
        for frame in range(frames):
            toy.advance(0.5)
            toy.positions()
            if frame % 20 == 0:
                toy.remove(toy.add_body("Guest", mass=1, position=(0, 0, 1e5)))
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    early, late = play(500), play(5000)
    tracemalloc.stop()
    assert late - early < 20_000


def test_systems_run_side_by_side_in_threads(toy):
    twins = [toy.copy() for _ in range(3)]
    threads = [threading.Thread(target=twin.advance, args=(2e4,)) for twin in twins]
    for thread in threads:
        thread.start()
    toy.advance(2e4)
    for thread in threads:
        thread.join()
    assert {twin.checksum() for twin in twins} == {toy.checksum()}
    assert np.isfinite(toy.positions()).all()
