import math

import numpy as np
import pytest
from numpy.linalg import norm
from numpy.testing import assert_allclose

import gravitate as gv


def test_a_landed_ship_rides_the_turning_ground(toy):
    home = toy["Home"]
    lander = toy.add_ship(on=home, latitude=60, longitude=90)
    assert toy.advance(30 + 120 * 50) == []
    assert (lander.landed, lander.altitude) == (home, 0)
    assert_allclose(lander.position_from(home), (-15, 0, 15 * math.sqrt(3)), atol=1e-10)
    assert_allclose(lander.velocity_from(home), (0, -15 * math.radians(3), 0), atol=1e-10)


def test_an_impacts_speed_is_against_the_moving_ground(kerbin):
    kerbin.spin = math.degrees(1000 / 600e3)
    kerbin.system.add_ship(position=(1e6, 0, 0))
    (event,) = kerbin.system.advance(500)
    assert event.speed == pytest.approx(math.hypot(2169.977, 1000), abs=1e-3)


def test_thrust_lifts_a_ship_only_if_it_beats_gravity(kerbin):
    system = kerbin.system
    ship = system.add_ship(on=kerbin, thrust=(9.8, 0, 0))
    assert system.advance(100) == []
    ship.thrust = (11.81, 0, 0)
    assert [(event.kind, event.time) for event in system.advance(1)] == [("liftoff", 100)]
    assert (ship.landed, ship.altitude) == (None, pytest.approx(1, rel=1e-4))
    ship.thrust = 0
    assert [event.kind for event in system.advance(10)] == ["impact"]


def test_a_held_thrust_lifts_a_ship_when_the_ground_has_turned_far_enough():
    system = gv.System()
    planet = system.add_body(radius=50, g=10, spin=3)
    system.add_ship(on=planet, thrust=(0, 20, 0))
    (event,) = system.advance(1000, stop_on="liftoff")
    weight = 10 - 50 * math.radians(3) ** 2
    assert event.time == pytest.approx(math.degrees(math.asin(weight / 20)) / 3, abs=1e-6)


def test_no_lift_off_reports_an_impact(toy):
    rng = np.random.default_rng(3)
    toy.advance(12.3)
    for latitude, longitude in rng.uniform(-90, 90, (100, 2)):
        ship = toy.add_ship(on="Home", latitude=latitude, longitude=2 * longitude)
        ship.thrust = ship.position_from("Home") * (10.5 / 30)
    assert [event.kind for event in toy.advance(1)] == ["liftoff"] * 100


def test_an_instant_burn_lifts_a_ship_unless_it_points_down(kerbin):
    system = kerbin.system
    ship = system.add_ship(on=kerbin)
    ship.burn(at=1, radial=-5)
    ship.burn(at=2, radial=9.81)
    events = system.advance(10)
    assert [event.kind for event in events] == ["burn", "burn", "liftoff", "impact"]
    assert (events[-1].time, events[-1].speed) == pytest.approx((4, 9.81), rel=1e-4)


def test_ships_come_through_a_merge(toy):
    home, rock = toy["Home"], toy["Rock"]
    landers = [toy.add_ship(on=body, latitude=90) for body in (home, rock)]
    flyer = toy.add_ship(position=(0, 0, 400), velocity=(0, 0, 5), relative_to=rock)
    rock.velocity = home.velocity
    path = flyer.predict(20)
    (event,) = toy.advance(20, stop_on="merge")
    assert_allclose(flyer.position, path.position(event.time - 1e-9), atol=1e-6)
    toy.advance_to(20)
    assert (flyer.position == path.position(20)).all()
    for lander in landers:
        assert lander.landed is home
        assert norm(lander.position_from(home)) == pytest.approx(home.radius)


def test_a_ship_that_a_body_swallows_is_set_on_its_surface(kerbin):
    ship = kerbin.system.add_ship(orbit=gv.Orbit(kerbin, altitude=1e5))
    kerbin.radius = 800e3
    assert [(event.kind, event.time) for event in kerbin.system.advance(1)] == [("impact", 0)]
    assert norm(ship.position) == pytest.approx(800e3)
