import pytest

import gravitate as gv


@pytest.mark.parametrize("start", [0, 1, 2])
def test_a_ships_handle_follows_restores_to_before_and_after_its_moves(make, start):
    galaxy = gv.Galaxy([make.toy(0), make.toy(1), make.toy(2)])
    ship = galaxy[start].add_ship("Kestrel", on=galaxy[start].bodies[1])
    burn, visits = ship.burn(at=50, prograde=1), []
    for system in (galaxy[1], galaxy[0], galaxy[2]):
        visits.append((galaxy.copy(), ship.system, ship.position))
        ship.move_to(system, on=system.bodies[1])
        galaxy.advance(1)
    for index in (0, 2, 1, 0):
        snapshot, system, position = visits[index]
        galaxy.restore(snapshot)
        assert system["Kestrel"] is ship
        assert (ship.position == position).all()
        assert burn.alive == (index == 0)


def test_a_ship_stays_where_it_went_if_only_the_system_that_it_left_is_restored(make):
    here, there = make.toy(0), make.toy(0)
    ship = here.add_ship("Kestrel", on=here.bodies[1])
    burn, snapshot = ship.burn(at=50, prograde=1), here.copy()
    ship.move_to(there, on=there.bodies[1])
    here.restore(snapshot)
    assert there["Kestrel"] is ship
    assert here["Kestrel"] is not ship
    assert not burn.alive
