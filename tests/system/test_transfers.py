import math

import numpy as np
import pytest

import gravitate as gv


def kerbol(dimensions=3):
    """Kerbal Space Program's sun, with two of its planets and their moons."""
    system, tilt = gv.System(dimensions=dimensions), dimensions - 2
    system.add_body("Sun", gm=1.1723328e18, radius=261.6e6)
    for name, gm, radius, parent, elements in [
        ("Kerbin", 3.5316e12, 600e3, "Sun", {"a": 13_599_840_256, "mean_anomaly": 180}),
        ("Mun", 6.5138398e10, 200e3, "Kerbin", {"a": 12e6, "mean_anomaly": 97}),
        ("Minmus", 1.7658e9, 60e3, "Kerbin", {"a": 47e6, "inclination": 6 * tilt, "node": 78}),
        ("Duna", 3.0136321e11, 320e3, "Sun", {"a": 20_726_155_264, "e": 0.051, "node": 315}),
        ("Ike", 1.8568369e10, 130e3, "Duna", {"a": 3.2e6, "e": 0.03}),
    ]:
        system.add_body(name, gm=gm, radius=radius, orbit=gv.Orbit(system[parent], **elements))
    return system


def hohmann(gm, near, far):
    """The two changes of speed."""
    a = (near + far) / 2
    return [abs(math.sqrt(gm * (2 / r - 1 / a)) - math.sqrt(gm / r)) for r in (near, far)]


def from_circle(body, altitude, excess):
    """The burn between a circle and a hyperbola."""
    square = body.gm / (body.radius + altitude)
    return math.sqrt(excess**2 + 2 * square) - math.sqrt(square)


def down_to_moon(moon, start, altitude):
    planet = moon.primary
    leaving, excess = hohmann(planet.gm, planet.radius + start, moon.orbit().a)
    return leaving + from_circle(moon, altitude, excess)


def across(home, start, target, altitude):
    leaving, arriving = hohmann(home.primary.gm, home.orbit().a, target.orbit().a)
    return from_circle(home, start, leaving) + from_circle(target, altitude, arriving)


def fly(ship, to, altitude, within):
    """Transfer, check the arrival and the next turns, and return the whole delta-v."""
    system = ship.system
    burns = ship.transfer(to=to, altitude=altitude)
    assert ship.burns[-len(burns) :] == burns
    events = system.advance_to(burns[-1].at)
    assert {event.kind for event in events if event.subject is ship} == {"burn"}
    assert ship.primary is system[to]
    assert ship.altitude == pytest.approx(altitude, abs=within)
    path = ship.predict(3 * ship.orbit().period)
    heights = np.linalg.norm(path.points(200, relative_to=to), axis=1) - system[to].radius
    assert heights == pytest.approx(altitude, abs=within)
    return sum(burn.magnitude for burn in burns)


def parked(system, around, **elements):
    return system.add_ship(orbit=gv.Orbit(system[around], **elements))


def test_a_change_of_height_is_vallados_hohmann_transfer(reference):
    book = reference["hohmann"]
    system = gv.System(G=1)
    earth = system.add_body("Earth", gm=book["mu"], radius=6378.137)
    ship = parked(system, "Earth", a=book["r1"])
    first, last = ship.transfer(to=earth, altitude=book["r2"] - earth.radius)
    assert first.at == 0
    assert first.magnitude + last.magnitude == pytest.approx(book["dv_total"], rel=book["rtol"])
    assert last.at / 3600 == pytest.approx(book["time_h"], rel=book["rtol"])


@pytest.mark.parametrize(
    ("date", "inclination"),
    [("2000-01-09", 0), ("2001-07-20", 28), ("2003-11-02", 90), ("1998-03-15", 150)],
)
def test_low_earth_orbit_leads_to_a_100_km_lunar_orbit(date, inclination):
    system = gv.solar_system(date)
    ship = parked(system, "Earth", altitude=200e3, inclination=inclination)
    figure = down_to_moon(system["Moon"], 200e3, 100e3)
    assert fly(ship, "Moon", 100e3, within=1e3) == pytest.approx(figure, rel=0.07)


@pytest.mark.parametrize(("date", "inclination"), [("2000-06-01", 0), ("2005-01-01", 28)])
def test_low_earth_orbit_leads_to_mars(date, inclination):
    system = gv.solar_system(date)
    ship = parked(system, "Earth", altitude=200e3, inclination=inclination)
    figure = across(system["Earth"], 200e3, system["Mars"], 400e3)
    assert fly(ship, "Mars", 400e3, within=1e3) == pytest.approx(figure, rel=0.2)


def test_the_way_back_from_the_moon_costs_as_much_as_the_way_there():
    system = gv.solar_system()
    ship = parked(system, "Moon", altitude=100e3)
    figure = down_to_moon(system["Moon"], 300e3, 100e3)
    assert fly(ship, "Earth", 300e3, within=1e3) == pytest.approx(figure, rel=0.03)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("inclination", [0, 180])
def test_kerbin_leads_to_mun(dimensions, inclination):
    system = kerbol(dimensions)
    ship = parked(system, "Kerbin", altitude=80e3, inclination=inclination)
    figure = down_to_moon(system["Mun"], 80e3, 20e3)
    cost = fly(ship, "Mun", 20e3, within=500)
    assert cost == pytest.approx(figure, rel=0.2 if inclination else 0.03)


def test_an_eccentric_orbit_leaves_for_less_than_a_circle():
    system = kerbol()
    ship = parked(system, "Kerbin", altitude=80e3, e=0.6, inclination=10, argument=40)
    assert fly(ship, "Mun", 20e3, within=500) < 0.6 * down_to_moon(system["Mun"], 80e3, 20e3)


@pytest.mark.parametrize(("home", "target"), [("Mun", "Minmus"), ("Duna", "Kerbin")])
def test_a_ship_crosses_to_a_sibling(home, target):
    system = kerbol()
    figure = across(system[home], 50e3, system[target], 30e3)
    cost = fly(parked(system, home, altitude=50e3), target, 30e3, within=500)
    assert cost == pytest.approx(figure, rel=0.2)


@pytest.mark.parametrize("home", ["Kerbin", "Mun"])
def test_a_moon_of_another_planet_costs_little_more_than_that_planet(home):
    system = kerbol()
    figure = across(system["Kerbin"], 80e3, system["Duna"], 50e3)
    assert fly(parked(system, home, altitude=80e3), "Ike", 20e3, within=2e3) < 1.1 * figure


def test_a_ship_leaves_the_moon_for_mars_by_a_dive_past_earth():
    system = gv.solar_system("2003-03-01")
    earth, moon, mars = system["Earth"], system["Moon"], system["Mars"]
    # It comes down nearly at escape speed, so it saves most of what a low orbit would need.
    fall = hohmann(earth.gm, earth.radius + 200e3, moon.orbit().a)
    figure = across(earth, 200e3, mars, 400e3) - fall[0] + from_circle(moon, 100e3, fall[1])
    cost = fly(parked(system, "Moon", altitude=100e3), "Mars", 400e3, within=1e3)
    assert cost == pytest.approx(figure, rel=0.15)


@pytest.mark.parametrize("share", [0.3, 0.7, 0.95])
def test_a_ship_on_course_needs_only_a_small_correction(share):
    system = kerbol()
    ship = parked(system, "Kerbin", altitude=80e3)
    first, last = ship.transfer(to="Mun", altitude=20e3)
    system.advance_to(first.at + share * (last.at - first.at))
    last.cancel()
    assert fly(ship, "Mun", 30e3, within=500) == pytest.approx(last.magnitude, rel=0.1)


@pytest.mark.parametrize("delay", [0, 13, 170, 555])
def test_a_toy_moon_is_reached_by_default_and_keeps_its_ship(toy, delay):
    toy.advance(delay)
    ship = parked(toy, "Home", altitude=10)
    burns = ship.transfer(to=toy["Rock"])
    assert sum(burn.magnitude for burn in burns) < 1.3 * down_to_moon(toy["Rock"], 10, 2)
    toy.advance_to(burns[-1].at)
    assert ship.altitude == pytest.approx(2, abs=1e-3)
    assert not toy.advance(1000)
    assert ship.primary is toy["Rock"]


def test_a_toy_ship_goes_there_and_back(toy):
    ship = parked(toy, "Home", altitude=10)
    ship.transfer(to="Rock")
    fly(ship, "Home", 10, within=1.5)


@pytest.mark.parametrize("duration", [0, 5])
def test_a_transfer_follows_the_burns_already_planned(toy, duration):
    ship = parked(toy, "Home", altitude=10)
    earlier = ship.burn(at=60, prograde=2, duration=duration)
    fly(ship, "Rock", 2, within=1.5)
    assert (earlier.at, earlier.prograde) == (60, 2)


def test_planning_is_the_same_for_a_copy_and_leaves_the_flight_alone():
    system = kerbol()
    ship = parked(system, "Kerbin", altitude=80e3)
    system.advance(100)
    twin, idle = system.copy(), system.copy()
    first = ship.transfer(to="Mun")[0]
    twin.ships[0].transfer(to="Mun")
    assert system.checksum() == twin.checksum()
    for each in (system, idle):
        each.advance_to(first.at - 1)
    assert (ship.position == idle.ships[0].position).all()


def test_a_transfer_uses_the_fuel_that_its_burns_add_up_to():
    system = kerbol()
    orbit = gv.Orbit(system["Kerbin"], altitude=80e3)
    ship = system.add_ship(orbit=orbit, mass=1000, fuel=400, isp=300)
    before = ship.delta_v
    spent = fly(ship, "Mun", 20e3, within=500)
    assert ship.delta_v == pytest.approx(before - spent)


def refused(ship, message, call, *args, **keywords):
    before = ship.system.checksum()
    with pytest.raises((ValueError, TypeError), match=message):
        call(*args, **keywords)
    assert ship.system.checksum() == before


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"to": "Rock", "altitude": 50}, "outside the sphere of influence"),
        ({"to": "Rock", "altitude": -1}, "altitude"),
        ({"to": "Rock", "altitude": math.nan}, "altitude"),
        ({"to": 3}, "to must be a body"),
        ({"to": "Dust"}, "has no mass"),
    ],
)
def test_an_impossible_goal_is_refused(toy, keywords, message):
    toy.add_body("Dust", gm=0, radius=1, orbit=gv.Orbit(toy["Sun"], a=9000))
    ship = parked(toy, "Home", altitude=10)
    refused(ship, message, ship.transfer, **keywords)


def test_a_ship_that_cannot_go_is_told_why(toy):
    orbit = gv.Orbit(toy["Home"], altitude=10)
    doomed = toy.add_ship(orbit=orbit)
    doomed.burn(prograde=-10)
    doomed.burn(at=100, radial=-1)
    for ship, message in [
        (toy.add_ship(on="Home"), "from the ground"),
        (toy.add_ship(orbit=orbit, thrust=(0, 0, 1)), "under thrust"),
        (toy.add_ship(orbit=orbit, mass=100, fuel=0.01, isp=300), "needs a delta-v of"),
        (doomed, "will have hit"),
    ]:
        refused(ship, message, ship.transfer, to="Rock")


@pytest.mark.parametrize(
    ("at", "radius"), [("apoapsis", 3e6), ("periapsis", 1e6), (None, None), (1234.5, None)]
)
def test_circularize_makes_a_circle_where_it_is_told(kerbin, at, radius):
    orbit = gv.Orbit(kerbin, periapsis=1e6, apoapsis=3e6, inclination=40, mean_anomaly=70)
    ship = kerbin.system.add_ship(orbit=orbit)
    burn = ship.circularize(at)
    kerbin.system.advance_to(burn.at)
    assert ship.orbit().e < 1e-9
    assert ship.orbit().inclination == pytest.approx(40)
    assert ship.orbit().a == pytest.approx(radius or np.linalg.norm(orbit.state(at or 0)[0]))


def test_a_burn_and_circularize_at_apoapsis_make_a_hohmann_transfer(kerbin):
    ship = kerbin.system.add_ship(orbit=gv.Orbit(kerbin, a=1e6))
    first, second = hohmann(kerbin.gm, 1e6, 4e6)
    ship.burn(at=50, prograde=first)
    assert ship.circularize("apoapsis").prograde == pytest.approx(second)


def test_circularize_captures_a_flyby_at_its_periapsis(kerbin):
    orbit = gv.Orbit(kerbin, periapsis=8e5, e=2, time_since_periapsis=-900)
    burn = kerbin.system.add_ship(orbit=orbit).circularize("periapsis")
    assert burn.at == pytest.approx(900)
    assert burn.prograde == pytest.approx((1 - math.sqrt(3)) * math.sqrt(kerbin.gm / 8e5))


def test_circularize_refuses_what_it_cannot_do(kerbin):
    system = kerbin.system
    leaving = system.add_ship(orbit=gv.Orbit(kerbin, periapsis=8e5, e=2, true_anomaly=30))
    falling = system.add_ship(position=(2e6, 0, 0), velocity=(-10, 100, 0))
    circling = system.add_ship(orbit=gv.Orbit(kerbin, a=1e6))
    for ship, at, message in [
        (leaving, "apoapsis", "no apoapsis"),
        (leaving, "periapsis", "no periapsis"),
        (falling, "periapsis", "will have hit"),
        (circling, "apogee", "apoapsis"),
        (circling, -5, "in the past"),
        (circling, 1e15, "too many orbits"),
        (system.add_ship(on=kerbin), None, "from the ground"),
    ]:
        refused(ship, message, ship.circularize, at)
