import math

import pytest
from numpy.testing import assert_allclose

import gravitate as gv

EXHAUST = 300 * 9.80665


@pytest.fixture
def ship(kerbin):
    return kerbin.system.add_ship("Kestrel", orbit=gv.Orbit(kerbin, a=700e3))


@pytest.fixture
def rocket():
    return gv.System().add_ship(mass=1000, fuel=600, isp=300)


def test_two_burns_make_the_textbook_hohmann_transfer(reference):
    case = reference["hohmann"]
    known = case["computed_here"]
    system = gv.System()
    ship = system.add_ship(orbit=gv.Orbit(system.add_body(gm=case["mu"]), a=case["r1"]))
    ship.burn(at=100 + known["time_h"] * 3600, prograde=known["dv2"])
    ship.burn(at=100, prograde=known["dv1"])
    events = system.advance(gv.DAY)
    assert sum(event.speed for event in events) == pytest.approx(case["dv_total"], rel=1e-5)
    assert (ship.orbit().a, ship.orbit().e) == pytest.approx((case["r2"], 0), abs=1e-8)
    assert ship.burns == ()


def test_a_burn_has_the_usual_three_axes(ship):
    before = ship.velocity
    ship.burn(prograde=1, normal=2, radial=3)
    ship.system.advance(0)
    assert_allclose(ship.velocity - before, (3, 1, 2))


@pytest.mark.parametrize(("named", "about"), [(None, "Home"), ("Sun", "Sun")])
def test_prograde_is_about_the_body_that_dominates_unless_one_is_named(toy, named, about):
    ship = toy.add_ship(orbit=gv.Orbit(toy["Home"], altitude=10, mean_anomaly=90))
    before = ship.velocity_from(about)
    ship.burn(prograde=math.hypot(*before), relative_to=named)
    assert toy.advance(0)[0].other is toy[about]
    assert_allclose(ship.velocity_from(about), 2 * before)


def test_a_lasting_burn_is_spread_evenly_and_can_be_stopped():
    system = gv.System()
    ship = system.add_ship()
    first, second = (ship.burn(at=t, delta_v=(10, 0), duration=5) for t in (1, 10))
    system.advance_to(12)
    assert (first.alive, first.at, second.burning, ship.burns) == (False, 1, True, (second,))
    with pytest.raises(ValueError, match="has started"):
        second.duration = 9
    second.cancel()
    system.advance_to(20)
    assert (ship.velocity.x, ship.position.x) == (14, 25 + 40 + 24 + 8 * 14)


def test_an_edited_burn_flies_as_if_planned_so_and_a_cancelled_one_as_if_never(ship):
    system, twin = ship.system, ship.system.copy()
    twin["Kestrel"].burn(at=70, radial=5, duration=3)
    burn, dropped = ship.burn(at=50, prograde=9), ship.burn(at=60, normal=4)
    system.advance(10.0)
    burn.at, burn.prograde, burn.radial, burn.duration = 70, 0, 5, 3
    assert ship.burns == (dropped, burn)
    dropped.cancel()
    for each in (system, twin):
        each.advance_to(500)
    assert (system.ship_positions() == twin.ship_positions()).all()


def test_restore_brings_a_burn_back(ship):
    burn = ship.burn(at=5, prograde=1, duration=10)
    ship.system.advance(8)
    snapshot = ship.system.copy()
    ship.system.advance_to(50)
    ship.system.restore(snapshot)
    assert burn.burning
    for system in (ship.system, snapshot):
        system.advance_to(50)
    assert ship.system.checksum() == snapshot.checksum()


@pytest.mark.parametrize("duration", [0, 40])
def test_burns_follow_the_rocket_equation(rocket, duration):
    rocket.burn(at=1, delta_v=(1000, 0), duration=duration)
    rocket.system.advance(50)
    assert rocket.mass == pytest.approx(1000 * math.exp(-1000 / EXHAUST), rel=1e-13)
    assert rocket.fuel == pytest.approx(rocket.mass - 400)
    assert rocket.delta_v == pytest.approx(EXHAUST * math.log(2.5) - 1000)


@pytest.mark.parametrize("duration", [0, 40])
def test_a_burn_ends_when_the_tank_is_dry(rocket, duration):
    rocket.burn(delta_v=(9000, 0), duration=duration)
    assert [event.kind for event in rocket.system.advance(39)] == ["burn", "empty"]
    assert rocket.velocity.x == pytest.approx(EXHAUST * math.log(2.5), rel=1e-13)
    assert (rocket.fuel, rocket.mass, rocket.burns) == (0, 400, ())


def test_held_thrust_stops_with_the_fuel_and_resumes_with_more(rocket):
    rocket.thrust = (0, 10, 0)
    (event,) = rocket.system.advance(1e4)
    assert (event.kind, event.time) == ("empty", pytest.approx(EXHAUST * math.log(2.5) / 10))
    rocket.fuel = 400
    rocket.system.advance(1e4)
    assert rocket.velocity.y == pytest.approx(EXHAUST * math.log(5))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"at": 5, "prograde": 1}, "in the past"),
        ({"prograde": math.nan}, "prograde must be finite"),
        ({"prograde": 1, "duration": -1}, "duration must be zero or more"),
        ({"prograde": 1, "delta_v": (1, 0)}, "both delta_v and prograde"),
        ({"delta_v": 5}, "delta_v must be 2 or 3 numbers"),
        ({"prograde": 1, "relative_to": "Kestrel"}, "must be a body"),
    ],
)
def test_a_bad_burn_is_explained_and_changes_nothing(ship, keywords, message):
    ship.system.advance(10)
    before = ship.system.checksum()
    with pytest.raises((ValueError, TypeError), match=message):
        ship.burn(**keywords)
    assert ship.system.checksum() == before
