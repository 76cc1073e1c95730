import pickle

import pytest

import gravitate as gv


def ridden(seed, height):
    system = gv.generate(seed, scale="toy")
    planet = system.bodies[1]
    world = system.world(at=planet)
    world.add_ball(position=(0, 0, planet.radius + height), bounce=0, name="Ball")
    world.add_ball(position=(0, 0, -3 * planet.radius), velocity=(8, 0, 0), name="Moonlet")
    return system


@pytest.mark.parametrize("options", [{}, {"stop_on": "impact"}, {"budget": 0}])
def test_riding_worlds_have_the_bits_and_events_that_they_have_alone(make, options):
    galaxy = gv.Galaxy([ridden(0, 9), make.toy(1), ridden(2, 3), make.with_ships(3)])
    events = []
    while galaxy.time < 4:
        found = galaxy.advance_to(4, **options)
        if "stop_on" in options and galaxy.time < 4:
            assert galaxy.time == pytest.approx(found[-1].time, abs=1 / 120)
            assert {system.time for system in galaxy} == {galaxy.time}
        events += found
    events += galaxy.advance(0)
    for system, alone in ((galaxy[0], ridden(0, 9)), (galaxy[2], ridden(2, 3))):
        expected = [(event.time, event.kind, event.subject.name) for event in alone.advance_to(4)]
        assert [(e.time, e.kind, e.subject.name) for e in events if e.system is system] == expected
        assert expected
        assert system.checksum() == alone.checksum()


def test_a_galaxy_with_worlds_copies_pickles_saves_and_restores(make):
    galaxy = gv.Galaxy([make.toy(1), ridden(0, 9), ridden(2, 3)])
    ball = galaxy[1].worlds[0]["Ball"]
    galaxy.advance(0.5)
    twins = [galaxy.copy(), pickle.loads(pickle.dumps(galaxy)), gv.loads(gv.dumps(galaxy))]
    then = ball.position.tolist()
    galaxy.advance(1)
    galaxy.restore(twins[0])
    assert ball.position.tolist() == then
    for each in (galaxy, *twins):
        each.advance(3)
    assert {twin.checksum() for twin in twins} == {galaxy.checksum()}


def test_under_a_budget_the_galaxy_keeps_pace_with_a_busy_world(make):
    galaxy = gv.Galaxy([gv.generate(1), ridden(0, 9)])
    galaxy.advance(1e5, budget=0.002)
    assert galaxy.time < 1e3
