"""A System's bodies, against REBOUND."""

import gc
import tracemalloc

import numpy as np
import rebound

import gravitate as gv
from benchmarks.harness import Comparison, Figure, duration, race

FRAME = 1 / 60


def in_rebound(system, integrator="ias15"):
    """The same bodies, and the ships as test particles."""
    peer = rebound.Simulation()
    for thing in (*system.bodies, *system.ships):
        (x, y, z), (vx, vy, vz) = thing.position, thing.velocity
        peer.add(m=getattr(thing, "gm", 0.0), x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    if system.ships:
        peer.N_active = len(system.bodies)
    peer.integrator = integrator
    return peer


def peer_frame(system, integrator, dt):
    """One step, and the quickest way that REBOUND has to read positions."""
    peer = in_rebound(system, integrator)
    peer.dt = dt
    positions = np.empty((peer.N, 3))

    def frame():
        peer.step()
        peer.serialize_particle_data(xyz=positions)

    return frame


def long_run(work, system, seconds, target, rounds=5):
    peer, ends = in_rebound(system), {}

    def ours():
        ends["ours"] = system.copy()
        ends["ours"].advance(seconds)

    def theirs():
        ends["theirs"] = peer.copy()
        ends["theirs"].integrate(seconds)

    times = race(ours, theirs, rounds=rounds, calls=1)
    expected = [particle.xyz for particle in ends["theirs"].particles]
    apart = np.linalg.norm(ends["ours"].positions() - expected, axis=1).max()
    return Comparison(work, "REBOUND IAS15", *times, target, f"{apart:.2g} m apart"), apart


def star_with_planets(count):
    rng = np.random.default_rng(count)
    system = gv.System()
    star = system.add_body(mass=2e30, radius=7e8)
    for a in np.geomspace(0.5, 30, count - 1):
        shape = {"a": a * gv.AU, "e": rng.uniform(0, 0.2), "inclination": rng.uniform(0, 5)}
        angles = {name: rng.uniform(0, 360) for name in ("node", "argument", "mean_anomaly")}
        mass = 10 ** rng.uniform(22, 26)
        system.add_body(mass=mass, radius=5e6, orbit=gv.Orbit(star, **shape, **angles))
    return system


def churn(system):
    """Replace a moon and a ship, with its burn and its path."""
    for name in ("Moon", "Ship"):
        if name in system:
            system.remove(name)
    planet = system.bodies[1]
    system.add_body("Moon", mass=1, orbit=gv.Orbit(planet, altitude=20))
    ship = system.add_ship("Ship", orbit=gv.Orbit(planet, altitude=10))
    ship.burn(at=system.time + 1, prograde=0.1, duration=1)
    ship.predict(5).points(20)


def memory_over(work, frames, clock, change):
    """Bytes held after a tenth of the frames and after all, with a change every 250."""
    tracemalloc.start()
    held = []
    for count in (frames // 10, frames - frames // 10):
        for frame in range(count):
            if frame % 250 == 0:
                change()
            clock.advance(FRAME)
            clock.positions()
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    value = f"{held[0] / 1e3:.0f} kB after a tenth, {held[1] / 1e3:.0f} kB after all"
    return Figure(f"Memory over {frames:,} frames, {work}", value, held[1] < held[0] + 50e3)


def rows():
    solar = gv.solar_system()
    row, apart = long_run("The solar system for ten years", solar, 10 * gv.YEAR, 5)
    yield row
    yield Figure(
        "Its furthest body from IAS15's, at most 25 cm", f"{100 * apart:.1f} cm", apart < 0.25
    )

    def frame():
        solar.advance(FRAME)
        solar.positions()

    peers = {name: peer_frame(solar, name, FRAME) for name in ("leapfrog", "whfast", "ias15")}
    ours, *theirs = race(frame, *peers.values())
    best, name = min(zip(theirs, peers, strict=True))
    yield Comparison("One frame of it: advance, read positions", f"REBOUND {name}", ours, best, 5)

    for count, years in ((2, 100), (30, 5), (300, 0.2)):
        work = f"{count} bodies for {years:g} years"
        yield long_run(work, star_with_planets(count), years * gv.YEAR, 1, rounds=3)[0]
    few, many = race(lambda: star_with_planets(100), lambda: star_with_planets(1000), rounds=3)
    each = f"{duration(few / 100)} each for 100, {duration(many / 1000)} for 1,000"
    yield Figure("Adding bodies by orbit", each)
    toy = gv.generate(1, scale="toy", moons=False)
    yield memory_over("as moons and ships come and go", 1_000_000, toy, lambda: churn(toy))
