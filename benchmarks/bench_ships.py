"""Ships in the solar system, against REBOUND."""

import itertools
import math

import numpy as np

import gravitate as gv
from benchmarks.bench_system import FRAME, in_rebound, peer_frame
from benchmarks.harness import Comparison, race

PEER = "REBOUND IAS15, copied and run to each point"


def peer_points(peer, seconds, count, centre):
    future = peer.copy()
    ship, centre = future.particles[-1], future.particles[centre]
    points = np.empty((count, 3))
    for index, time in enumerate(np.linspace(peer.t, peer.t + seconds, count).tolist()):
        future.integrate(time)
        points[index] = ship.x - centre.x, ship.y - centre.y, ship.z - centre.z
    return points


def to_the_moon():
    solar = gv.solar_system()
    earth, seconds = solar["Earth"], 5 * gv.DAY
    arrival = solar["Moon"].predict(seconds).position(4 * gv.DAY, relative_to=earth)
    heading = math.degrees(math.atan2(arrival[1], arrival[0]))
    ship = solar.add_ship(
        orbit=gv.Orbit(earth, altitude=2e5, apoapsis=4.1e8, argument=heading + 190)
    )
    peer = in_rebound(solar)

    def ours():
        return ship.predict(seconds).points(500, relative_to=earth)

    def theirs():
        return peer_points(peer, seconds, 500, earth.index)

    passes = ship.predict(seconds).closest_approach("Moon").distance
    apart = math.dist(ours()[-1], theirs()[-1])
    note = f"passes it at {passes / 1e3:,.0f} km; ends {apart:.1g} m apart"
    work = "Predict five days to the Moon and draw 500 points"
    return Comparison(work, PEER, *race(ours, theirs, rounds=5), 40, note)


def steering():
    solar = gv.solar_system()
    earth = solar["Earth"]
    ship = solar.add_ship(orbit=gv.Orbit(earth, altitude=4e5, e=0.01, inclination=50))
    peer, period = in_rebound(solar), ship.orbit().period
    thrusts, kicks = (itertools.cycle([0.01, -0.01]) for _ in range(2))

    def ours():
        ship.thrust = (next(thrusts), 0.0, 0.0)
        solar.advance(FRAME)
        ship.predict(period).points(200, relative_to=earth)

    def theirs():
        peer.particles[-1].vx += next(kicks) * FRAME
        peer.integrate(peer.t + FRAME)
        peer_points(peer, period, 200, earth.index)

    work = "A frame with new thrust, and a one-orbit prediction of 200 points"
    return Comparison(work, PEER, *race(ours, theirs, rounds=5), 20)


def thousand_ships():
    rng = np.random.default_rng(1)
    solar = gv.solar_system()
    for _ in range(1000):
        centre = solar[rng.choice(["Earth", "Moon", "Mars", "Jupiter"])]
        shape = {"periapsis": centre.radius * rng.uniform(1.1, 5), "e": rng.uniform(0, 0.3)}
        angles = {name: rng.uniform(0, 180) for name in ("inclination", "node", "mean_anomaly")}
        solar.add_ship(orbit=gv.Orbit(centre, **shape, **angles))
    solar.advance(gv.DAY)  # So that their steps fall due at all times.
    return solar


def coasting(solar, dt, work, target):
    def frame():
        solar.advance(dt)
        solar.positions()
        solar.ship_positions()

    times = race(frame, peer_frame(solar, "leapfrog", dt))
    return Comparison(work, "REBOUND leapfrog, as test particles", *times, target)


def warping(solar):
    def on_threads(count):
        gv.set_threads(count)
        solar.copy().advance(gv.DAY / 4)

    times = race(lambda: on_threads(None), lambda: on_threads(1), rounds=5)
    gv.set_threads(None)
    return Comparison("Six hours of them, on all threads", "one thread", *times, 0.9)


def rows():
    yield to_the_moon()
    yield steering()
    solar = thousand_ships()
    yield coasting(solar, FRAME, "A frame of 1,000 coasting ships, all read", 2)
    yield coasting(solar, 100 * FRAME, "The same at 100× warp", 1)
    yield warping(solar)
