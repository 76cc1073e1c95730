import math

import numpy as np
import pytest
from numpy.linalg import norm
from numpy.testing import assert_allclose

import gravitate as gv


@pytest.fixture
def mun(kerbin):
    orbit = gv.Orbit(kerbin, a=12e6, mean_anomaly=126)
    return kerbin.system.add_body("Mun", gm=6.51383975207807e10, radius=200e3, orbit=orbit)


@pytest.fixture
def ellipse(kerbin):
    return kerbin.system.add_ship(orbit=gv.Orbit(kerbin, a=7e6, e=0.9, mean_anomaly=90))


def test_the_flight_is_the_prediction_bit_for_bit(kerbin, mun):
    system = kerbin.system
    ship = system.add_ship(orbit=gv.Orbit(kerbin, a=700e3), mass=9, fuel=5, isp=300)
    system.advance(3.3)
    ship.burn(at=1950, prograde=850, duration=60)
    before = system.checksum()
    path = ship.predict(gv.DAY)
    assert system.checksum() == before
    rng, events = np.random.default_rng(8), []
    while system.time < path.end:
        events += system.advance_to(min(path.end, system.time + rng.exponential(90)))
        assert (ship.position == path.position(system.time)).all()
        assert (ship.velocity_from(mun) == path.velocity(system.time, mun)).all()
    foreseen = [(e.time, e.kind) for e in path.events if e.kind in ("burn", "impact")]
    assert [(e.time, e.kind) for e in events] == foreseen


def test_a_bodys_path_is_its_future_whatever_becomes_of_the_system(toy):
    rock, twin = toy["Rock"], toy.copy()
    path = rock.predict(500)
    toy.remove("Home")
    twin.advance(321.0)
    assert (path.position(321, relative_to="Home") == twin["Rock"].position_from("Home")).all()
    assert {event.other.name for event in path.events} == {"Home"}


def test_apsides_come_when_kepler_says(ellipse, kerbin):
    period = ellipse.orbit().period
    path = ellipse.predict(2 * period)
    assert [event.kind for event in path.events] == ["apoapsis", "periapsis"] * 2
    assert_allclose([e.time / period for e in path.events], [0.25, 0.75, 1.25, 1.75], rtol=1e-11)
    assert_allclose([norm(e.position) for e in path.events], [13.3e6, 7e5] * 2, rtol=1e-12)
    assert path.orbit(period, kerbin).e == pytest.approx(0.9)
    assert path.closest_approach(kerbin, after=period).time == pytest.approx(1.75 * period)


def test_a_circle_has_no_apsides(kerbin):
    assert kerbin.system.add_ship(orbit=gv.Orbit(kerbin, a=7e5)).predict(1e5).events == ()


def test_a_flyby_enters_and_leaves_laplaces_sphere(kerbin, mun):
    ship = kerbin.system.add_ship(orbit=gv.Orbit(kerbin, periapsis=7e5, apoapsis=12e6))
    path = ship.predict(4e4)
    entering, nearest, leaving = (event for event in path.events if event.other is mun)
    assert (entering.kind, nearest.kind, leaving.kind) == ("enter", "periapsis", "exit")
    for event in (entering, leaving):
        assert norm(path.position(event.time, mun)) == pytest.approx(2_429_559.1, rel=1e-6)
    closest = path.closest_approach(mun)
    assert closest.time == pytest.approx(nearest.time)
    densely = norm(path.position(np.linspace(0, 4e4, 40_001), mun), axis=1)
    assert densely.min() - 1 < closest.distance <= densely.min()


def test_points_lie_on_the_path_and_crowd_where_it_bends(ellipse):
    path = ellipse.predict(ellipse.orbit().period)

    def worst_stray(times):
        ends = path.position(times)
        middles = path.position((times[1:] + times[:-1]) / 2) - ends[:-1]
        chords = np.diff(ends, axis=0)
        return (norm(np.cross(middles, chords), axis=1) / norm(chords, axis=1)).max()

    times = path.times(100)
    assert (times[0], times[-1]) == (path.start, path.end)
    assert (path.points(100) == path.position(times)).all()
    assert worst_stray(times) < worst_stray(np.linspace(path.start, path.end, 100)) / 30


def test_a_trojan_stands_still_in_the_turning_frame(kerbin, mun):
    turn = np.array([[0.5, -math.sqrt(0.75), 0], [math.sqrt(0.75), 0.5, 0], [0, 0, 1]])
    position, velocity = turn @ mun.position_from(kerbin), turn @ mun.velocity_from(kerbin)
    ship = kerbin.system.add_ship(position=position, velocity=velocity, relative_to=kerbin)
    points = ship.predict(3e5).points(50, relative_to=(kerbin, mun))
    assert_allclose(points, [(6e6, 12e6 * math.sqrt(0.75), 0)] * 50, atol=1e-3)


def test_a_path_goes_on_along_the_ground_but_is_drawn_to_the_impact(kerbin):
    kerbin.spin = 0.09
    ship = kerbin.system.add_ship(position=(1e6, 0, 0), thrust=(20, 0, 0))
    assert ship.predict(2000).impact is None
    path = ship.predict(2000, thrust=0)
    assert (path.end, path.impact.time) == (2000, pytest.approx(441.97284))
    assert_allclose(path.points(9)[-1], (6e5, 0, 0), atol=1e-6)
    assert_allclose(path.position(path.impact.time + 1000), (0, 6e5, 0), atol=1e-6)
    assert path.closest_approach(kerbin).time == path.impact.time
    assert ship.thrust.x == 20


def test_two_ships_pass_as_geometry_says():
    system = gv.System(dimensions=2)
    first = system.add_ship(velocity=(1, 0))
    second = system.add_ship(position=(10, 3), velocity=(-1, 0))
    path = first.predict(20)
    assert path.closest_approach(second)[:3] == pytest.approx((5, 3, 2))
    assert_allclose(path.points(3), [(0, 0), (10, 0), (20, 0)])


def test_a_path_of_no_duration_is_one_place(ellipse):
    path = ellipse.predict(0)
    assert (path.points(2) == ellipse.position).all()
    assert path.events == ()


def test_a_path_is_never_cut_short_or_stretched_in_silence(ellipse):
    with pytest.raises(ValueError, match="outside the path"):
        ellipse.predict(10).position(11)
    with pytest.raises(ValueError, match="too long to predict"):
        ellipse.predict(1e15)
    with pytest.raises(ValueError, match="duration must be zero or more"):
        ellipse.predict(-1)


def test_a_path_keeps_the_masses_that_it_was_predicted_with(toy):
    home, rock = toy["Home"], toy["Rock"]
    path, expected = rock.predict(50), rock.orbit()
    home.mass, home.radius = 2 * home.mass, 35
    toy.remove(rock)
    orbit = path.orbit(0, home)
    assert (orbit.around, orbit.a, orbit.altitude) == (home, expected.a, expected.altitude)


def test_an_approach_tells_where_both_are(toy):
    ship, rock = toy.add_ship(orbit=gv.Orbit(toy["Home"], altitude=10)), toy["Rock"]
    closest = ship.predict(60).closest_approach(rock)
    toy.advance_to(closest.time)
    assert (closest.position == ship.position).all()
    assert closest.other_position == pytest.approx(rock.position, rel=1e-14)
