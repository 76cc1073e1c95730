"""A riding world is part of its system's state."""

import pickle

import numpy as np
import pytest

import gravitate as gv


def populate(system):
    world = system.world(at="Home")
    world.add_field(gv.Field(gv.Box((4, 4, 4)), g=0, position=(0, 0, 31), name="Hut"), on="Home")
    world.add_walker(world.surface_point("Home", 10, 20), name="Hero").move(forward=1)
    world.add_walker(world.surface_point("Rock", 40, 0), name="Idler")
    world.add_ball(position=(1, 0, 36), name="Dropped")
    world.add_belt("Home", 45, 55, 70, name="Belt")
    return world


def play(system, step):
    """Fifteen seconds with inputs at set times, in frames of any length."""
    world = system.worlds[0]
    inputs = [
        (2.004, lambda: world["Hero"].jump()),
        (3.3333, lambda: world.rebase("Rock")),
        (5.01, lambda: setattr(system["Rock"], "g", 2.5)),
        (6.0, lambda: world.remove(["Belt", "Hero"])),
        (13.002, lambda: world["Idler"].move(right=1)),
        (15.0, lambda: None),
    ]
    events = []
    for time, act in inputs:
        while system.time + step < time:
            events += system.advance(step)
        events += system.advance_to(time)
        act()
    return [(event.time, event.kind) for event in events], system.checksum()


@pytest.mark.parametrize("step", [1 / 144, 1 / 24, 0.77])
def test_the_bits_are_the_same_at_any_frame_rate(toy, step):
    populate(toy)
    assert play(toy.copy(), step) == play(toy, 100.0)


def test_the_bits_are_the_same_on_any_number_of_threads(toy):
    toy.world(at="Home").add_belt("Home", 40, 60, 30_000)
    sums = []
    for threads in (1, 3):
        gv.set_threads(threads)
        twin = toy.copy()
        twin.advance(0.2)
        sums.append(twin.checksum())
    gv.set_threads(None)
    assert sums[0] == sums[1]


def test_a_world_changes_no_bit_of_the_bodies_or_ships(toy):
    toy.add_ship(orbit=gv.Orbit(toy["Home"], altitude=10))
    bare = toy.copy()
    world = populate(toy)
    toy.advance_to(7.003)
    world.rebase("Sun")
    world["Dropped"].predict(20)
    for system in (toy, bare):
        system.advance_to(30)
    assert np.array_equal(toy.positions(), bare.positions())
    assert np.array_equal(toy.ship_positions(), bare.ship_positions())


@pytest.mark.parametrize(
    "through",
    [gv.System.copy, lambda s: pickle.loads(pickle.dumps(s)), lambda s: gv.loads(gv.dumps(s))],
    ids=["copy", "pickle", "save"],
)
def test_a_twin_runs_on_with_the_same_bits(toy, through):
    populate(toy)
    toy.world(at="Rock", tick=0.1).add_ball(position=(0, 0, 20))
    toy.advance_to(1.234)
    twin = through(toy)
    assert twin.checksum() == toy.checksum()
    assert play(twin, 1.0) == play(toy, 1.0)


def test_restore_keeps_handles_and_brings_back_a_removed_world(toy):
    world = populate(toy)
    hero = world["Hero"]
    toy.advance_to(1.234)
    snapshot, place = toy.copy(), hero.position
    toy.advance(2.0)
    toy.remove(world)
    later = toy.world(at="Sun")
    assert not world.alive
    toy.restore(snapshot)
    assert toy.worlds == (world,)
    assert not later.alive
    assert np.array_equal(hero.position, place)
    assert play(toy, 1.0) == play(snapshot, 1.0)


def test_a_copy_of_a_world_rides_a_copy_of_its_system(toy):
    world = populate(toy)
    for twin in (world.copy(), pickle.loads(pickle.dumps(world))):
        assert twin.checksum() == world.checksum()
        twin.system.advance(1.0)
        assert (twin.time, world.time) == (1.0, 0.0)


def test_only_the_system_can_be_advanced_restored_or_saved(toy):
    world = toy.world(at="Home")
    for call in (
        lambda: world.advance(1.0),
        lambda: world.advance_to(1.0),
        lambda: world.restore(world.copy()),
        lambda: gv.dumps(world),
    ):
        with pytest.raises(ValueError, match=r"world\.system"):
            call()


def test_a_world_gives_the_same_bits_in_a_galaxy_and_in_its_save(toy):
    populate(toy)
    alone = toy.copy()
    galaxy = gv.Galaxy([gv.generate(1), toy])
    events = [event for _ in range(90) for event in galaxy.advance(1 / 60)]
    galaxy.advance_to(1.5)
    twins = [galaxy, galaxy.copy(), gv.loads(gv.dumps(galaxy))]
    assert [event.time for event in events] == [event.time for event in alone.advance_to(1.5)] != []
    assert toy.worlds[0].time == 1.5
    alone.worlds[0].rebase("Rock")
    alone.advance_to(9)
    for twin in twins:
        twin[1].worlds[0].rebase("Rock")
        twin.advance_to(9)
        assert twin[1].checksum() == alone.checksum()


def test_a_scene_builds_a_riding_world(tmp_path):
    (tmp_path / "scene.toml").write_text("""
        [[body]]
        name = "Home"
        radius = 30
        g = 9.8
        [world]
        at = "Home"
        tick = "10 ms"
        [[field]]
        name = "Hut"
        shape = { kind = "box", size = [2, 2, 2] }
        g = 0
        position = [0, 0, 31]
        on = "Home"
        [[walker]]
        position = [0, 0, 32]
        [[belt]]
        around = "Home"
        inner = "0.05 km"
        outer = 60
        count = 7
    """)
    (world,) = gv.load(tmp_path / "scene.toml").worlds
    assert (world.at.name, world.tick, len(world.balls)) == ("Home", 0.01, 7)
    assert world.walkers[0].ground is world["Hut"]
    assert world.body_of(world["Hut"]) is world.at
