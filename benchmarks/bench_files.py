"""Saving and loading."""

import pickle
import tempfile
from pathlib import Path

import numpy as np
import rebound

import gravitate as gv
from benchmarks.harness import Comparison, Figure, duration, race


def solar_save():
    system = gv.solar_system()
    peer = rebound.Simulation()
    peer.G = system.G
    for body in system.bodies:
        names = ("x", "y", "z", "vx", "vy", "vz")
        state = dict(zip(names, [*body.position, *body.velocity], strict=True))
        peer.add(m=body.mass, r=body.radius, **state)
    # Both are in mid-run, so each has its integrator's state to carry.
    system.advance(30 * gv.DAY)
    peer.integrate(30 * gv.DAY)
    times = race(lambda: gv.loads(gv.dumps(system)), lambda: pickle.loads(pickle.dumps(peer)))
    sizes = f"{len(gv.dumps(system)):,} bytes against {len(pickle.dumps(peer)):,}"
    return Comparison(
        "`dumps` and `loads` of the solar system", "REBOUND's pickle", *times, 1 / 3, sizes
    )


def world_save(count):
    world = gv.World([gv.Planet(50)])
    world.add_balls(np.random.default_rng(1).uniform(60, 200, (count, 3)))
    world.advance(0.1)
    (seconds,) = race(lambda: gv.loads(gv.dumps(world)), rounds=5)
    value = f"{duration(seconds)}, {len(gv.dumps(world)):,} bytes"
    return Figure(f"`dumps` and `loads` of a world with {count:,} balls", value)


def galaxy_save():
    seconds = {}
    for count in (1000, 10_000):
        galaxy = gv.Galaxy(gv.generate(seed) for seed in range(count))
        galaxy.advance(gv.DAY)
        (seconds[count],) = race(lambda g=galaxy: gv.loads(gv.dumps(g)), rounds=3, calls=1)
    growth = seconds[10_000] / seconds[1000]
    value = f"{duration(seconds[10_000])}, {growth:.1f}× the time of 1,000"
    return Figure("`dumps` and `loads` of a galaxy of 10,000 systems", value, growth < 15)


def reading(work, name, text, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_text(text)
        (seconds,) = race(lambda: gv.load(path, **options), rounds=3)
    return Figure(work, duration(seconds))


def rows():
    yield solar_save()
    yield world_save(10)
    yield world_save(100_000)
    yield galaxy_save()
    balls = (f'[[ball]]\nposition = ["{n} km", 0, 0]\nradius = "10 cm"\n' for n in range(1000))
    yield reading("A scene of 1,000 balls, with units", "balls.toml", "".join(balls))
    table = "name,mass (kg),a (AU),e\n" + "".join(f"R{n},1e15,2.{n:03},0.1\n" for n in range(999))
    yield reading("A table of 999 bodies, by orbit", "rocks.csv", table, around="Sun")
