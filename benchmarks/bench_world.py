"""Balls, walkers and whole worlds, beside pymunk, Bullet, REBOUND and pytreegrav."""

import collections
import gc
import itertools
import time

import numpy as np
import psutil
import pymunk
import pytreegrav
import rebound
from panda3d import bullet
from panda3d.core import NodePath, TransformState, Vec3

import gravitate as gv
from benchmarks.harness import Comparison, Figure, duration, race

TICK = 1 / 120


def circles(rng, radii, gm):
    """Positions and velocities on circular orbits in the xy plane."""
    angles = rng.uniform(0, 2 * np.pi, len(radii))
    outward = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return outward * radii[:, None], np.cross((0, 0, 1), outward) * np.sqrt(gm / radii)[:, None]


def leapfrog(masses, positions, velocities, dt):
    simulation = rebound.Simulation()
    simulation.integrator, simulation.dt = "leapfrog", dt
    for row in range(len(masses)):
        simulation.add(x=row)
    simulation.set_serialized_particle_data(m=masses, xyz=positions, vxvyvz=velocities)
    return simulation


def flying_balls(rng):
    positions, velocities = circles(rng, rng.uniform(100, 1000, 10_000), 9.8 * 50**2)
    world = gv.World([gv.Planet(50, g=9.8)])
    world.add_balls(positions, velocities, radius=0.1)
    space = pymunk.Space()
    for position, velocity in zip(positions.tolist(), velocities.tolist(), strict=True):
        body = pymunk.Body(1, 1)
        body.position, body.velocity = position[:2], velocity[:2]
        space.add(body, pymunk.Circle(body, 0.1))
    times = race(lambda: world.advance(TICK), lambda: space.step(TICK), calls=20)
    note = "pymunk has no gravity callback, and also looks for contact between its circles"
    return Comparison("One tick of 10,000 flying balls", "pymunk", *times, 5, note)


def crowd(rng, count):
    """Walkers on top of a box, each on its own heading."""
    world = gv.World([gv.Field(gv.Box((2000, 2000, 20)), position=(0, 0, -10))])
    places = [(x, y, 0) for x, y in itertools.product(range(-800, 800, 50), repeat=2)][:count]
    angles = rng.uniform(0, 2 * np.pi, count)
    headings = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]).tolist()
    for place, heading in zip(places, headings, strict=True):
        world.add_walker(place, forward=heading).move(forward=1)
    return world, places, headings


def walkers(rng):
    world, places, headings = crowd(rng, 1000)
    physics, ground = bullet.BulletWorld(), bullet.BulletRigidBodyNode()
    physics.setGravity(Vec3(0, 0, -9.8))
    ground.addShape(bullet.BulletBoxShape(Vec3(1000, 1000, 10)))
    NodePath(ground).setZ(-10)
    physics.attach(ground)
    characters = []
    for (x, y, _), heading in zip(places, headings, strict=True):
        capsule = bullet.BulletCapsuleShape(0.3, 1.2, bullet.ZUp)
        characters.append(NodePath(bullet.BulletCharacterControllerNode(capsule, 0.4)))
        characters[-1].setPos(x, y, 0.9)
        characters[-1].node().setLinearMovement(Vec3(*heading) * 5, False)
        physics.attach(characters[-1].node())

    def peer():
        physics.doPhysics(TICK, 1, TICK)
        TransformState.garbageCollect()

    times = race(lambda: world.advance(TICK), peer, calls=10)
    for hero, character in zip(world.walkers, characters, strict=True):
        assert hero.grounded
        assert np.linalg.norm(hero.position[:2] - character.getPos().xy) < 0.5
    return Comparison("One tick of 1,000 walkers on a box", "Bullet's characters", *times, 20)


def rollback(rng):
    world = crowd(rng, 100)[0]
    world.advance(1)
    simulation = leapfrog(np.ones(10), rng.normal(size=(10, 3)), np.zeros((10, 3)), 0.01)
    times = race(lambda: world.restore(world.copy()), simulation.copy)
    return Comparison("Copy and restore 100 walkers", "REBOUND's copy of ten bodies", *times, 0.5)


def belt(rng):
    masses = np.array([1, *[1e-4] * 9, *[0] * 100_000])
    radii = np.array([1e-3, *np.geomspace(0.4, 30, 9), *rng.uniform(2, 3.5, 100_000)])
    positions, velocities = circles(rng, radii, 1)
    velocities[0] = 0
    bodies = zip(masses[:10], positions, velocities, strict=False)
    planets = [gv.Planet(1e-3, m * 1e6, position=p, velocity=v) for m, p, v in bodies]
    world = gv.World(planets, tick=1e-3)
    world.add_balls(positions[10:], velocities[10:], radius=0)
    simulation = leapfrog(masses, positions, velocities, 1e-3)
    simulation.N_active = 10
    times = race(lambda: world.advance(1e-3), simulation.step, calls=8)
    work = "One tick of 100,000 rocks among ten moving planets"
    return Comparison(work, "REBOUND's leapfrog", *times, 3)


def cluster(rng, count):
    """A Plummer sphere at rest."""
    outward = rng.normal(size=(count, 3))
    radii = (rng.uniform(0, 1, count) ** (-2 / 3) - 1) ** -0.5
    positions = outward * (radii / np.linalg.norm(outward, axis=1))[:, None]
    world = gv.World(mutual=True, G=1, tick=1e-5)
    return world, world.add_balls(positions, radius=0, mass=1 / count), positions


def direct_sum(rng):
    world, stars, positions = cluster(rng, 2000)
    simulation = leapfrog(stars.masses.copy(), positions, 0 * positions, world.tick)
    times = race(lambda: world.advance(world.tick), simulation.step, calls=3)
    return Comparison("One tick of 2,000 balls that attract", "REBOUND's direct sum", *times, 3)


def tree(rng):
    world, stars, positions = cluster(rng, 100_000)
    masses = stars.masses.copy()

    def peer():
        return pytreegrav.Accel(positions, masses, theta=0.7, parallel=True, method="tree")

    exact = pytreegrav.AccelTarget(positions[:1000], positions, masses, method="bruteforce")

    def error(pulls):
        squares = ((pulls[:1000] - exact) ** 2).sum(axis=1) / (exact**2).sum(axis=1)
        return np.sqrt(squares.mean())

    world.advance(world.tick)
    ours, theirs = error(stars.velocities / world.tick), error(peer())
    times = race(lambda: world.advance(world.tick), peer, rounds=3, calls=1)
    yield Comparison("One tick of 100,000 balls that attract", "pytreegrav", *times, 3)
    yield Figure("Its RMS error", f"{ours:.1e}; pytreegrav's is {theirs:.1e}", ours <= theirs)


def landing(rng):
    world = gv.World([gv.Uniform(), gv.Field(gv.Plane(), g=0)])
    world.add_balls(rng.uniform((-99, -99, 0.51), (99, 99, 0.51), (10_000, 3)), (0, 0, -9))
    started = time.perf_counter()
    events = world.advance(TICK)
    spent = time.perf_counter() - started
    return Figure("The tick in which 10,000 balls land", duration(spent), len(events) == 10_000)


def a_million_frames(rng):
    """Balls come and go every ten frames, and a group, a walker and a field every hundred."""
    world = gv.World([gv.Planet(5, spin=10)])
    world.add_walker((5, 0, 0)).move(forward=1)
    balls, others, memory = collections.deque(), [], []
    for frame in range(1_000_000):
        if frame % 10 == 0:
            balls.append(world.add_ball((0, 0, 6), rng.normal(size=3), name=f"ball {frame}"))
            if len(balls) > 4:
                world.remove(balls.popleft())
        if frame % 100 == 0:
            world.remove(others)
            crate = world.add_field(gv.Field(gv.Box((1, 1, 1)), position=(0, 9, 0), reach=2))
            others = [crate, world.add_walker((0, 0, -5)), *world.add_balls([(0, 11, 0)] * 2)]
        world.advance(TICK)
        if frame in (99_999, 999_999):
            gc.collect()
            memory.append(psutil.Process().memory_info().rss)
    growth = (memory[1] - memory[0]) / 2**20
    work = "Memory gained over a world's million frames, with things coming and going"
    return Figure(work, f"{growth:.2f} MiB after the first 100,000", growth < 1)


def rows():
    rng = np.random.default_rng(1)
    for row in (flying_balls, landing, walkers, rollback, belt, direct_sum, a_million_frames):
        yield row(rng)
    yield from tree(rng)
