import gc
import pickle
import tracemalloc

import numpy as np
import pytest

import gravitate as gv


def test_systems_come_and_go_while_it_runs(make):
    galaxy, alone = gv.Galaxy(map(make.toy, range(4))), make.toy(1)
    galaxy.advance(50)
    newcomer, last = galaxy.add(make.toy(9), (1, 2, 3), name="Nine"), galaxy[3]
    leaver = galaxy.remove(1)
    assert (len(galaxy), galaxy.index("Nine"), galaxy.index(last)) == (4, 3, 2)
    assert galaxy["Nine"] is galaxy[-1] is newcomer
    assert galaxy.name_of(newcomer) == "Nine"
    assert leaver not in galaxy
    galaxy.advance(30)
    leaver.advance(30)
    alone.advance(80)
    assert (newcomer.time, last.time, leaver.checksum()) == (30, 80, alone.checksum())
    assert galaxy.positions().tolist() == np.vstack([s.positions() for s in galaxy]).tolist()
    galaxy.remove("Nine")
    assert "Nine" not in galaxy


def test_an_empty_galaxy_runs():
    galaxy = gv.Galaxy().copy()
    assert (galaxy.advance(5), galaxy.time, galaxy.positions().shape) == ([], 5, (0, 3))


def test_a_far_place_costs_no_precision(make):
    places = [(3e20, 0, 0), (3e20, 4e16, 0)]
    galaxy, alone = gv.Galaxy([make.toy(0), make.toy(0)], places), make.toy(0)
    galaxy.advance(100)
    alone.advance(100)
    near, far = np.split(galaxy.positions(origin=0), 2)
    assert near.tolist() == alone.positions().tolist()
    assert far.tolist() == (alone.positions() + (0, 4e16, 0)).tolist()
    galaxy.move(1, (5, 6))
    galaxy.places += 1
    assert galaxy.place_of(1).tolist() == [6, 7, 1]


def test_it_answers_in_two_numbers_only_if_all_systems_do(make):
    galaxy = gv.Galaxy([make.fall(9, dimensions=2)], [(1, 2)])
    assert (galaxy.positions(origin=0).shape, galaxy.places.shape) == ((2, 2), (1, 2))
    galaxy.add(make.fall(9))
    assert galaxy.positions().shape == (4, 3)


def test_a_ship_moves_to_another_system_and_keeps_its_handle(make):
    galaxy = gv.Galaxy([make.with_ships(0), make.toy(1)])
    ship, planet = galaxy[0]["Kestrel"], galaxy[1].bodies[1]
    galaxy.advance(10)
    ship.move_to(galaxy[1], position=(0, 0, planet.radius + 3), relative_to=planet)
    assert "Kestrel" not in galaxy[0]
    (event,) = galaxy.advance(10)
    assert (event.kind, event.subject, event.system) == ("impact", ship, galaxy[1])


@pytest.mark.parametrize("twin_of", [gv.Galaxy.copy, lambda g: pickle.loads(pickle.dumps(g))])
def test_a_twin_runs_on_with_the_same_bits(make, twin_of):
    galaxy = gv.Galaxy([make.toy(0), make.with_ships(1), make.fall(40)], max_steps=5000)
    galaxy.advance(10.1)
    galaxy.add(make.toy(5), (1, 2, 3), name="Late")
    twin = twin_of(galaxy)
    assert (twin.checksum(), twin.max_steps) == (galaxy.checksum(), 5000)
    assert len(twin.advance(100)) == 2
    assert twin.checksum() != galaxy.checksum()
    galaxy.advance(100)
    assert twin.checksum() == galaxy.checksum()
    assert (twin["Late"].time, twin.place_of("Late").z) == (galaxy["Late"].time, 3)


def test_restore_keeps_handles_brings_back_the_removed_and_frees_the_added(make):
    galaxy = gv.Galaxy([make.toy(0), make.fall(40), make.toy(2)])
    first, body = galaxy[0], galaxy[1]["B"]
    galaxy.advance(10)
    snapshot = galaxy.copy()
    galaxy.advance(50)
    galaxy.remove(first)
    added = galaxy.add(make.toy(3))
    assert not body.alive
    galaxy.restore(snapshot)
    assert (galaxy[0], body.alive, first.time) == (first, True, 10)
    assert added.advance(1) == []
    galaxy.advance(50)
    snapshot.advance(50)
    assert galaxy.checksum() == snapshot.checksum()


def test_one_system_may_be_restored_and_runs_on_from_there(make):
    galaxy, alone = gv.Galaxy([make.toy(0)]), make.toy(0)
    galaxy.advance(16)
    snapshot = galaxy[0].copy()
    galaxy.advance(100)
    galaxy[0].restore(snapshot)
    galaxy.advance(48)
    alone.advance(64)
    assert galaxy[0].checksum() == alone.checksum()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda g: g[0].advance(1), ValueError, "time of its Galaxy"),
        (lambda g: g.add(g[0]), ValueError, "already in a galaxy"),
        (lambda g: gv.Galaxy([g[0]]), ValueError, r"systems\[0\] is already"),
        (lambda g: gv.Galaxy([gv.System()] * 2), ValueError, "twice"),
        (lambda g: gv.Galaxy([gv.System()], [(0, 0)] * 2), ValueError, "places has 2 rows"),
        (lambda g: gv.Galaxy(gv.System()), TypeError, "list of Systems"),
        (lambda g: g.add(7), TypeError, r"generate\(seed\)"),
        (lambda g: g.add(gv.System(), (0, np.nan)), ValueError, "place"),
        (lambda g: g.add(gv.System(), name="Home"), ValueError, "taken"),
        (lambda g: g.remove(gv.System()), ValueError, "not in this galaxy"),
        (lambda g: g["Hoem"], KeyError, 'Did you mean "Home"'),
        (lambda g: g[1], IndexError, "has 1"),
        (lambda g: g[0.0], TypeError, "index"),
        (lambda g: g.advance(-1), ValueError, "dt"),
        (lambda g: g.advance(1e30), ValueError, "never finish"),
        (lambda g: g.advance_to(-1), ValueError, "past"),
        (lambda g: g.advance(1, stop_on="merj"), ValueError, '"merge"'),
        (lambda g: g.advance(1, budget=-1), ValueError, "budget"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(make, call, error, words):
    galaxy = gv.Galaxy()
    galaxy.add(make.toy(0), name="Home")
    before = galaxy.checksum()
    with pytest.raises(error, match=words):
        call(galaxy)
    assert galaxy.checksum() == before


def test_a_ten_body_system_takes_at_most_32_kb_and_is_freed_with_its_galaxy():
    solar = gv.solar_system()
    gv.Galaxy([solar.copy()]).advance(gv.YEAR)
    gc.disable()
    tracemalloc.start()
    try:
        galaxy = gv.Galaxy(solar.copy() for _ in range(300))
        galaxy.advance(5 * gv.DAY)
        held = tracemalloc.get_traced_memory()[0]
        del galaxy
        left = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held / 300 < 32_000
    assert left < held / 20
