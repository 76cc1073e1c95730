import os
import signal
import threading
import time

import numpy as np
import pytest

import gravitate as gv


def mixed(make):
    empty, lone = gv.System(), gv.System()
    lone.add_body(mass=1, velocity=(1, 0, 0))
    return [*map(make.toy, range(40)), make.fall(70), empty, lone, *map(make.with_ships, range(3))]


def told(event):
    return event.time, event.kind, event.subject.name, event.speed


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("frames", [1, 7, 900])
def test_systems_have_the_bits_and_events_that_they_have_alone(make, threads, frames):
    gv.set_threads(threads)
    galaxy = gv.Galaxy(mixed(make))
    events = [e for t in np.linspace(0, 300, frames + 1)[1:] for e in galaxy.advance_to(t)]
    assert {event.kind for event in events} == {"merge", "impact", "burn"}
    assert [event.time for event in events] == sorted(event.time for event in events)
    positions, velocities = (
        np.split(rows, galaxy.offsets[1:-1]) for rows in (galaxy.positions(), galaxy.velocities())
    )
    for index, alone in enumerate(mixed(make)):
        expected = alone.advance_to(300)
        assert [told(e) for e in events if e.system is galaxy[index]] == list(map(told, expected))
        assert positions[index].tolist() == alone.positions().tolist()
        assert velocities[index].tolist() == alone.velocities().tolist()
        assert galaxy[index].checksum() == alone.checksum()


def test_ships_leave_the_bodies_bits_alone(make):
    galaxy, alone = gv.Galaxy([make.toy(1), make.with_ships(1)]), make.toy(1)
    for frame in range(1, 200):
        galaxy.advance_to(frame * 1.5)
        galaxy[1]["Kestrel"].thrust = (0, 0.01 * (frame % 3), 0)
    alone.advance_to(galaxy.time)
    assert galaxy[0].positions().tolist() == galaxy[1].positions().tolist()
    assert galaxy[0].positions().tolist() == alone.positions().tolist()


def test_edits_between_frames_have_the_effect_that_they_have_alone(make):
    galaxy, alone = gv.Galaxy(map(make.toy, range(3))), make.toy(1)
    edits = {
        40: lambda system: system.add_body("New", mass=1e9, position=(0, 0, 9e3)),
        90: lambda system: setattr(system["New"], "velocity", (9, 0, 0)),
        130: lambda system: setattr(system.bodies[1], "spin", 7),
        170: lambda system: system.add_ship("S", orbit=gv.Orbit(system.bodies[1], altitude=5)),
        220: lambda system: system.remove("New"),
        260: lambda system: system.remove("S"),
    }
    for frame in range(1, 400):
        for clock, system in ((galaxy, galaxy[1]), (alone, alone)):
            clock.advance_to(frame * 0.7)
            edits.get(frame, id)(system)
        rows = galaxy.positions()[galaxy.offsets[1] : galaxy.offsets[2]]
        assert rows.tolist() == alone.positions().tolist()
    assert galaxy[1].checksum() == alone.checksum()


def test_a_late_joiner_keeps_its_own_time_and_events_are_on_the_galaxys(make):
    galaxy, system = gv.Galaxy(), make.fall(70)
    galaxy.advance(1e6 + 0.1)
    system.advance(30.3)
    assert galaxy.add(system).time == 30.3
    (event,) = galaxy.advance(100, stop_on="merge")
    assert system.time == pytest.approx(70, rel=1e-9)
    assert event.time == galaxy.time == pytest.approx(1e6 + 0.1 + 39.7, abs=1e-6)


@pytest.mark.parametrize("dt", [0.37, 1e4])
def test_stop_on_ends_the_call_at_each_event_with_every_system_there(make, dt):
    def build():
        ships = [make.with_ships(seed, height) for seed, height in enumerate([9, 2, 30, 5])]
        return gv.Galaxy([make.fall(50), *ships, make.toy(9), make.fall(1.5), make.fall(49)])

    whole = build()
    expected = [told(e) for e in whole.advance_to(60) if e.kind != "burn"]
    galaxy, seen = build(), []
    while galaxy.time < 60:
        events = galaxy.advance_to(min(galaxy.time + dt, 60), stop_on=("merge", "impact"))
        assert {system.time for system in galaxy} == {galaxy.time}
        seen += [told(e) for e in events if e.kind != "burn"]
        assert all(e.time == galaxy.time for e in events if e.kind != "burn")
    assert seen == expected
    assert len(seen) == 7
    assert galaxy.checksum() == whole.checksum()


def test_a_budget_ends_the_call_early_and_changes_no_bit(make):
    galaxy, whole = (gv.Galaxy(map(make.toy, range(50))) for _ in range(2))
    calls = 0
    while galaxy.time < 2000:
        galaxy.advance_to(2000, budget=0)
        calls += 1
    galaxy.advance(0)
    whole.advance_to(2000)
    assert calls > 10
    assert galaxy.checksum() == whole.checksum()


def test_a_very_tight_binary_stalls_and_the_others_go_on(make):
    galaxy, alone = gv.Galaxy([make.toy(0), make.binary(1e-9), make.fall(5)]), make.toy(0)
    stall, merge = galaxy.advance(100)
    assert (stall.kind, stall.system, merge.kind) == ("stall", galaxy[1], "merge")
    assert galaxy.stalled == (galaxy[1],)
    assert galaxy.copy().advance(100) == galaxy.advance(100) == []
    alone.advance(200)
    assert galaxy[0].checksum() == alone.checksum()
    assert galaxy[1].checksum() == make.binary(1e-9).checksum()
    assert np.isfinite(galaxy.positions()).all()

    galaxy.resume(1)
    galaxy.advance(2.0**-20)
    assert (galaxy.stalled, galaxy[1].time) == ((), 2.0**-20)
    galaxy.advance(1, stop_on="stall")
    assert galaxy.time == 200 + 2.0**-20
    galaxy[1].remove("B")
    galaxy.advance(1)
    assert (galaxy.stalled, galaxy[1].time) == ((), 1 + 2.0**-20)


def test_a_ship_in_a_very_tight_orbit_stalls_its_system(make):
    dense = gv.System(G=1)
    dense.add_ship(orbit=gv.Orbit(dense.add_body(mass=1), period=1e-9))
    galaxy = gv.Galaxy([dense, make.toy(0)])
    assert [event.kind for event in galaxy.advance(100)] == ["stall"]
    assert galaxy[1].time == 100


def test_a_brief_close_pass_is_no_stall(make):
    comet = gv.System(G=1)
    comet.add_body(mass=0, orbit=gv.Orbit(comet.add_body(mass=1), a=1, e=1 - 1e-9))
    galaxy = gv.Galaxy([comet, make.toy(0)])
    assert galaxy.advance(100) == []
    assert comet.time == 100


def test_systems_that_are_all_as_slow_never_stall(make):
    galaxy = gv.Galaxy([make.binary(1), make.binary(2)], max_steps=100)
    assert galaxy.advance(1000) == []


def test_a_collapsing_cluster_leaves_its_neighbour_alone(make):
    cluster = gv.System(G=1)
    for point in np.random.default_rng(1).normal(size=(20, 3)):
        cluster.add_body(mass=1, radius=0.05, position=point)
    galaxy, alone = gv.Galaxy([cluster.copy(), make.toy(0)]), make.toy(0)
    assert len(galaxy.advance(20)) == len(cluster.advance(20)) > 3
    alone.advance(20)
    assert [system.checksum() for system in galaxy] == [cluster.checksum(), alone.checksum()]


def test_ctrl_c_leaves_a_galaxy_that_runs_on_with_the_same_bits_and_loses_no_event(make):
    galaxy, whole = (gv.Galaxy([*map(make.toy, range(20)), make.fall(1)]) for _ in range(2))
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        galaxy.advance(1e7)
    end = galaxy.time + 10
    assert list(map(told, galaxy.advance_to(end))) == list(map(told, whole.advance_to(end)))
    assert galaxy.checksum() == whole.checksum()


def test_python_threads_may_share_a_galaxy_or_have_their_own(make):
    shared, whole, *own = (gv.Galaxy(map(make.toy, range(60))) for _ in range(5))

    def play(mine):
        for _ in range(50):
            shared.advance(4.0)
            mine.advance(12.0)
            shared.positions()
            with shared.lock:
                shared[3].positions()

    threads = [threading.Thread(target=play, args=[mine]) for mine in own]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    whole.advance(600)
    assert {galaxy.checksum() for galaxy in [shared, *own]} == {whole.checksum()}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_runs_on_with_the_same_bits_even_if_a_thread_was_advancing(make):
    gv.set_threads(2)
    galaxy, whole = (gv.Galaxy(map(make.toy, range(60))) for _ in range(2))
    whole.advance_to(9000)
    busy = threading.Thread(target=galaxy.advance_to, args=[8000])
    busy.start()
    while galaxy.time == 0:
        time.sleep(0.001)
    if (child := os.fork()) == 0:
        try:
            signal.alarm(20)
            galaxy.advance_to(9000)
            os._exit(int(galaxy.checksum() != whole.checksum()))
        finally:
            os._exit(2)
    busy.join()
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_calls_leaves_each_system_as_its_twin_alone(make, seed):
    """Times are multiples of 1/8, so that clocks that start apart round alike."""
    random, galaxy, twins = np.random.default_rng(seed), gv.Galaxy(), []
    makers = [make.toy, make.with_ships, lambda number: make.fall(number + 0.3)]
    for _ in range(150):
        action, row = random.integers(10), random.integers(max(len(twins), 1))
        if action < 2 or not twins:
            twins.append(makers[random.integers(3)](int(random.integers(50))))
            galaxy.add(twins[-1].copy())
        elif action == 2:
            assert galaxy.remove(row).checksum() == twins.pop(row).checksum()
        elif action == 3:
            galaxy.restore(galaxy.copy())
        elif action == 4:
            for system in (galaxy[row], twins[row]):
                next(body for body in system.bodies if body.alive).velocity += (0, 0, 0.01)
        else:
            dt = 2.0 ** random.integers(-3, 7)
            end, count = galaxy.time + dt, 0
            options = [{}, {"budget": 0}, {"stop_on": ("merge", "impact", "burn")}][action % 3]
            while galaxy.time < end:
                count += len(galaxy.advance_to(end, **options))
            count += len(galaxy.advance(0))
            expected = sum(len(twin.advance(dt)) for twin in twins)
            assert count == expected
    assert [system.checksum() for system in galaxy] == [twin.checksum() for twin in twins]
