import _thread
import math
import pickle
import threading

import numpy as np
import pytest
import rebound
from numpy.linalg import norm
from numpy.testing import assert_allclose

import gravitate as gv


def add_swarm(system, count):
    """Ships about the toy planet, of which many crash."""
    rng = np.random.default_rng(count)
    for _ in range(count):
        shape = {"apoapsis": rng.uniform(45, 80), "periapsis": rng.uniform(20, 44)}
        orbit = gv.Orbit(system["Home"], **shape, mean_anomaly=180, argument=rng.uniform(0, 360))
        system.add_ship(orbit=orbit)


def summary(events):
    return [(e.time, e.kind, e.subject.index, e.speed, *e.position) for e in events]


@pytest.mark.parametrize("frame", [0.7, 100.0, 4354.8515])
def test_warp_does_not_move_a_periapsis(frame):
    system = gv.System()
    mun = system.add_body(gm=6.51383975207807e10, radius=200e3)
    ship = system.add_ship(
        position=(2e6, 0, 0), velocity=(-383.5683419398085, 89.51940896993712, 0)
    )
    closest = ship.predict(6000).closest_approach(mun)
    assert (closest.time, closest.distance) == pytest.approx((4354.8515, 214_320), abs=1e-3)
    while system.time + frame < 4354.8515:
        system.advance(frame)
    system.advance_to(4354.8515)
    assert norm(ship.position) == pytest.approx(214_320, abs=1e-3)


def test_warp_does_not_pass_through_a_planet(kerbin):
    ship = kerbin.system.add_ship(position=(1e6, 0, 0))
    (event,) = kerbin.system.advance(1e5)
    assert (event.kind, event.subject, event.other) == ("impact", ship, kerbin)
    assert event.time == pytest.approx(441.97284, abs=1e-5)
    assert event.speed == pytest.approx(2169.977, abs=1e-3)
    assert ship.landed is kerbin
    assert_allclose([ship.position, event.position], [(600e3, 0, 0)] * 2)


def test_warp_does_not_change_an_orbit(kerbin):
    system = kerbin.system
    ship = system.add_ship(orbit=gv.Orbit(kerbin, a=700e3))
    warped, end = system.copy(), 100 * 1958.128436
    warped.advance_to(end)
    for frame in range(1, 10_000):
        system.advance_to(end * frame / 10_000)
    system.advance_to(end)
    assert system.checksum() == warped.checksum()
    overshoot = (end - 100 * math.tau * math.sqrt(700e3**3 / kerbin.gm)) * ship.velocity.y
    assert norm(ship.position - (700e3, overshoot, 0)) < 1e-4


def test_ships_leave_the_bodies_bits_alone(toy):
    alone = toy.copy()
    toy.advance(1.5)
    add_swarm(toy, 5)
    toy.ships[0].burn(at=3, prograde=4, duration=2)
    toy.advance(7.0)
    toy.ships[1].thrust = (1, 2, 3)
    toy.ships[2].predict(50)
    for system in (toy, alone):
        system.advance_to(200)
    assert (toy.positions() == alone.positions()).all()
    assert (toy.velocities() == alone.velocities()).all()


def test_two_ships_at_neptune_keep_a_smooth_gap():
    system = gv.System()
    sun = system.add_body(gm=1.327e20, radius=7e8)
    neptune = system.add_body(gm=6.8365e15, radius=2.46e7, orbit=gv.Orbit(sun, a=30 * gv.AU))
    first = system.add_ship(orbit=gv.Orbit(neptune, a=3e7))
    second = system.add_ship(orbit=gv.Orbit(neptune, a=3e7, true_anomaly=math.degrees(10 / 3e7)))
    predicted = second.predict(40_000).position(np.arange(1, 401) * 100.0, relative_to=first)
    gaps = []
    for _ in range(400):
        system.advance(100.0)
        gaps.append(second.position_from(first))
    assert_allclose(norm(gaps, axis=1), 10, atol=1e-5, rtol=0)
    assert_allclose(predicted, gaps, atol=1e-6)
    assert (system.ship_positions(origin=first)[1] == gaps[-1]).all()


@pytest.mark.parametrize("extra_bodies", [0, 9])
def test_a_ship_flies_as_ias15s_test_particle_does(toy, extra_bodies):
    for index in range(extra_bodies):
        orbit = gv.Orbit(toy["Sun"], a=5000 + 900 * index, mean_anomaly=100 * index)
        toy.add_body(radius=10, g=3, orbit=orbit)
    ship = toy.add_ship(orbit=gv.Orbit(toy["Home"], periapsis=50, e=0.9, inclination=40))
    peer = rebound.Simulation()
    for thing in (*toy.bodies, ship):
        (x, y, z), (vx, vy, vz) = thing.position, thing.velocity
        peer.add(m=getattr(thing, "gm", 0), x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    peer.integrate(300)
    assert toy.advance(300) == []
    assert ship.primary is toy["Sun"]
    assert_allclose(ship.position, peer.particles[-1].xyz, atol=1e-8, rtol=0)


def test_thrust_in_empty_space_draws_a_parabola():
    system = gv.System(dimensions=2)
    ship = system.add_ship(velocity=(1, 0), thrust=(0, 2))
    system.advance(3)
    ship.thrust = (0, 0)
    system.advance(1)
    assert system.ship_positions().tolist() == [[4, 15]]
    assert system.ship_velocities().tolist() == [[1, 6]]


def test_frames_threads_stops_and_copies_change_no_bit(toy):
    add_swarm(toy, 60)
    toy.ships[3].burn(at=2, radial=3, duration=30)
    toy.add_ship(on="Home", longitude=180, thrust=(12, 0, 0))
    framed, stopped = toy.copy(), toy.copy()
    gv.set_threads(3)
    events = toy.advance_to(100)
    assert {"impact", "liftoff", "burn"} <= {event.kind for event in events}
    gv.set_threads(1)
    seen = []
    for frame in range(1, 301):
        seen += summary(framed.advance_to(frame / 3))
        framed = pickle.loads(pickle.dumps(framed)) if frame % 10 == 0 else framed
    assert seen == summary(events)
    for event in events:
        assert summary(stopped.advance_to(100, stop_on=("impact", "liftoff", "burn"))) == summary(
            [event]
        )
        assert stopped.time == event.time
    stopped.advance_to(100)
    assert framed.checksum() == stopped.checksum() == toy.checksum()


def test_a_budget_and_ctrl_c_leave_all_ships_at_one_time(kerbin):
    system = kerbin.system
    for altitude in (1e5, 1e6, 1e7):
        system.add_ship(orbit=gv.Orbit(kerbin, altitude=altitude))
    twin = system.copy()
    system.advance(1e15, budget=0.01)
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        system.advance(1e15, budget=5)
    assert 0 < system.time < 1e15
    twin.advance_to(system.time)
    assert twin.checksum() == system.checksum()


def test_a_ship_that_falls_on_a_point_mass_comes_to_rest():
    system = gv.System(G=1)
    point = system.add_body(mass=2)
    ship = system.add_ship(position=(1, 0, 0))
    (event,) = system.advance(10)
    assert event.time == pytest.approx(math.pi / 4, abs=1e-12)
    assert ship.landed is point


def test_editing_a_body_does_not_move_the_ships_that_fly_about_it(toy):
    home = toy["Home"]
    ship, lander = toy.add_ship(orbit=gv.Orbit(home, altitude=20)), toy.add_ship(on=home)
    toy.advance(1.0)
    position, velocity = ship.position, ship.velocity
    home.position += (0, 0, 5)
    home.velocity += (1, 0, 0)
    home.radius = 35
    assert norm(lander.position_from(home)) == pytest.approx(35)
    toy.remove(home)
    assert lander.landed is None
    assert_allclose([ship.position, ship.velocity], [position, velocity], atol=1e-12)
    assert toy.advance(1.0) == []


def test_ships_can_be_moved_and_removed(toy):
    first, second = toy.add_ship("A", on="Home"), toy.add_ship("B", on="Rock")
    second.burn(at=9, radial=1)
    toy.advance(1.0)
    before = toy.checksum()
    for name in ("position", "velocity", "thrust", "mass", "fuel"):
        setattr(first, name, getattr(first, name))
    assert toy.checksum() == before
    second.position = (0, 0, 900)
    toy.remove("A")
    assert (toy.ships, toy["B"], second.landed, len(second.burns)) == ((second,), second, None, 1)
    assert toy.ship_positions().tolist() == [[0, 0, 900]]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "inside <Body 'Sun'>"),
        ({"position": (29, 0, 0), "relative_to": "Home"}, "inside <Body 'Home'>"),
        ({"on": "Home", "position": (1, 0, 0)}, "both on="),
        ({"on": "Home", "latitude": 91}, "latitude must be from -90 to 90"),
        ({"position": (900, 0), "longitude": 5}, "Pass on="),
        ({"on": "Home", "fuel": 5}, "all of mass=, fuel= and isp="),
        ({"on": "Home", "fuel": 5, "mass": 5, "isp": 300}, "includes the fuel"),
        ({"on": "Home", "thrust": 3}, "thrust must be 2 or 3 numbers"),
        ({"on": "Home", "name": "Rock"}, "taken"),
    ],
)
def test_a_bad_ship_is_explained_and_changes_nothing(toy, keywords, message):
    before = toy.checksum()
    with pytest.raises((ValueError, TypeError), match=message):
        toy.add_ship(**keywords)
    assert toy.checksum() == before


def test_a_ship_moves_between_systems_with_its_handle_and_its_fuel(toy, kerbin):
    ship = toy.add_ship("Kestrel", position=(0, 0, 900), thrust=(1, 0), mass=9, fuel=5, isp=30)
    burn = ship.burn(at=50, prograde=1)
    toy.advance(2.0)
    fuel, before = ship.fuel, toy.checksum()
    with pytest.raises(ValueError, match="inside"):
        ship.move_to(kerbin.system)
    assert toy.checksum() == before
    ship.move_to(kerbin.system, orbit=gv.Orbit(kerbin, a=7e5))
    assert (toy.ships, kerbin.system["Kestrel"], ship.fuel, burn.alive) == ((), ship, fuel, False)
    ship.move_to(kerbin.system, on=kerbin)
    assert (kerbin.system.ships, ship.landed, ship.thrust.x) == ((ship,), kerbin, 1)
