"""Worlds that ride the solar system: belts beside REBOUND, and what a walker costs."""

import time
import tracemalloc

import numpy as np
import rebound

import gravitate as gv
from benchmarks.harness import Comparison, Figure, duration, race

BELTS = {
    "belt rocks": ("Sun", 2.1 * gv.AU, 3.3 * gv.AU, gv.DAY),
    "rocks in Saturn's rings": ("Saturn", 7.4e7, 1.4e8, 60.0),
}


def belted(kind, count):
    around, inner, outer, tick = BELTS[kind]
    system = gv.solar_system()
    system.world(at=around, tick=tick).add_belt(around, inner, outer, count, e=0.1, inclination=5)
    system.advance(50 * tick)  # By now each rock is on its own schedule of checks for contact.
    return system, tick


def leapfrog(system):
    (world,) = system.worlds
    positions = np.vstack([system.positions(world.at), world.balls.positions])
    velocities = np.vstack([system.velocities(world.at), world.balls.velocities])
    simulation = rebound.Simulation()
    simulation.integrator, simulation.dt = "leapfrog", world.tick
    for row in range(len(positions)):
        simulation.add(x=row)
    masses = np.zeros(len(positions))
    masses[: len(system.bodies)] = [body.gm for body in system.bodies]
    simulation.set_serialized_particle_data(m=masses, xyz=positions, vxvyvz=velocities)
    simulation.N_active = len(system.bodies)
    return simulation


def belt():
    system, tick = belted("belt rocks", 100_000)
    peer = leapfrog(system)
    for threads, label in ((1, "one thread"), (None, "all threads")):
        gv.set_threads(threads)
        times = race(lambda: system.advance(tick), peer.step, calls=20)
        work = f"One tick of 100,000 belt rocks among ten bodies, {label}"
        yield Comparison(work, "REBOUND leapfrog", *times, 3, "REBOUND looks for no impacts")


def ring():
    """Close to a planet, rocks must look for contact every few ticks."""
    system, tick = belted("rocks in Saturn's rings", 100_000)
    gv.set_threads(1)
    own, peer = race(lambda: system.advance(tick), leapfrog(system).step, calls=20)
    gv.set_threads(None)
    value = f"{duration(own)}, {peer / own:.2f} times as fast as REBOUND leapfrog"
    return Figure("One tick of 100,000 rocks in Saturn's rings, one thread", value)


def growth():
    costs = []
    for count in (100_000, 1_000_000):
        tracemalloc.start()
        system, tick = belted("belt rocks", count)
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        (seconds,) = race(lambda system=system, tick=tick: system.advance(tick), calls=5)
        costs.append((seconds / count, size / count))
    (small, small_size), (large, large_size) = costs
    work = "A rock among a million, against one among 100,000"
    value = f"{large / small:.2f} times the time, {large_size:.0f} bytes against {small_size:.0f}"
    return Figure(work, value, large < 1.5 * small and large_size < 1.1 * small_size)


def walker():
    system = gv.solar_system()
    world = system.world(at="Earth")
    hero = world.add_walker(world.surface_point("Earth", 45, 10))
    started = time.perf_counter()
    system.advance(gv.YEAR)
    yield Figure("A year of standing on Earth", duration(time.perf_counter() - started))
    hero.move(forward=1)
    throw = (hero.position + 2 * hero.up, hero.velocity + 20 * hero.up, 3.0)
    (aim,) = race(lambda: world.predict(*throw))
    frame, warp = race(lambda: system.advance(1 / 60), lambda: system.advance(10.0))
    yield Figure("A frame of walking on Earth", duration(frame))
    yield Figure("The greatest warp while walking", f"{10 / warp:,.0f} times")
    yield Figure("Predict a three-second throw there", duration(aim))


def rows():
    yield from belt()
    yield ring()
    yield growth()
    yield from walker()
