"""The adapters, beside the loops that games write by hand."""

import math

import numpy as np
import pymunk
from panda3d.bullet import BulletRigidBodyNode, BulletSphereShape, BulletWorld
from panda3d.core import NodePath, Point3, Vec3

import gravitate as gv
from benchmarks.harness import Comparison, duration, race
from gravitate import engines

BODIES, DT = 2000, 1 / 60
RADIUS, G = 100.0, 9.8
GM = G * RADIUS**2


def orbiting_space(center, circles):
    """Bodies in orbits of their own, so that the work stays the same from step to step."""
    space = pymunk.Space()
    for index, angle in enumerate(np.random.default_rng(1).uniform(0, math.tau, BODIES)):
        offset = pymunk.Vec2d(200 + 3 * index, 0).rotated(angle)
        body = pymunk.Body(1, 1)
        body.position = center + offset
        body.velocity = offset.perpendicular_normal() * math.sqrt(GM / offset.length)
        space.add(body, *([pymunk.Circle(body, 1)] if circles else []))
    return space


def pymunk_step(circles):
    center = pymunk.Vec2d(400, 300)

    def fall(body, _, damping, dt):
        offset = center - body.position
        pymunk.Body.update_velocity(body, offset * GM / offset.length**3, damping, dt)

    ours, theirs, bare = (orbiting_space(center, circles) for _ in range(3))
    for body in theirs.bodies:
        body.velocity_func = fall
    gravity = gv.Gravity([gv.Planet(RADIUS, g=G, position=center)])
    *times, floor = race(
        lambda: engines.pymunk.step(ours, gravity, DT),
        lambda: theirs.step(DT),
        lambda: bare.step(DT),
        calls=20,
    )
    work = f"A pymunk step of {BODIES:,} bodies, {'each a circle' if circles else 'with no shapes'}"
    note = f"with no gravity at all it takes {duration(floor)}"
    return Comparison(work, "a velocity_func", *times, 25, note)


def bullet_gravity(fields, target):
    world, root, paths = BulletWorld(), NodePath("root"), []
    rng = np.random.default_rng(2)
    for position in rng.uniform(-2000, 2000, (BODIES, 3)):
        body = BulletRigidBodyNode("body")
        body.add_shape(BulletSphereShape(0.5))
        body.set_mass(1)
        paths.append(root.attach_new_node(body))
        paths[-1].set_pos(*position)
        world.attach(body)
    centers = [Point3(*center) for center in rng.uniform(-1000, 1000, (fields, 3))]
    gravity = gv.Gravity([gv.Planet(RADIUS, g=G, position=center) for center in centers])
    bodies = [(path, path.node()) for path in paths]

    def by_hand():
        for path, body in bodies:
            if body.is_static():
                continue
            position, pull = path.get_pos(), Vec3()
            for center in centers:
                offset = center - position
                pull += offset * (GM / offset.length() ** 3)
            body.set_gravity(pull)
            body.set_active(True)

    times = race(lambda: engines.panda.apply(gravity, world), by_hand)
    work = f"Gravity for {BODIES:,} Bullet bodies, {fields} field{'s' * (fields > 1)}"
    return Comparison(work, "a hand-written loop", *times, target, "without doPhysics")


def rows():
    yield pymunk_step(circles=False)
    yield pymunk_step(circles=True)
    yield bullet_gravity(8, 3)
    yield bullet_gravity(1, 1)
