"""Ten minutes of random input on each shape."""

import numpy as np
import pytest
import trimesh

import gravitate as gv


def rock():
    mesh = trimesh.creation.icosphere(2, 6)
    bumps = np.random.default_rng(3).uniform(0.92, 1.08, (len(mesh.vertices), 1))
    return gv.Mesh(mesh.vertices * bumps, mesh.faces)


def crate():
    mesh = trimesh.creation.box((8, 9, 10))
    return gv.Mesh(mesh.vertices, mesh.faces)


CLOSED = {
    "sphere": lambda: gv.Sphere(6),
    "box": lambda: gv.Box((8, 9, 10)),
    "rounded box": lambda: gv.Box((8, 9, 10), 1),
    "capsule": lambda: gv.Capsule(4, 8),
    "cylinder": lambda: gv.Cylinder(5, 8),
    "torus": lambda: gv.Torus(10, 4),
    "rock": rock,
    "crate": crate,
}
OPEN = {
    "plane": gv.Plane,
    "disk": lambda: gv.Disk(6),
    "wire": lambda: gv.Wire([(-8, 0, 0), (0, 0, 0), (3, 8, 0), (3, 8, 9)], 1.5),
    "sheet": lambda: gv.Mesh(
        [(-6, -6, 0), (6, -6, 0), (6, 6, 3), (-6, 6, 0)], [(0, 1, 2), (0, 2, 3)]
    ),
}
CASES = [(name, False) for name in CLOSED | OPEN] + [(name, True) for name in CLOSED]


@pytest.mark.parametrize(("name", "inside"), CASES)
def test_a_walker_never_sinks_sticks_or_is_thrown_off(name, inside):
    shape, side = (CLOSED | OPEN)[name](), -1 if inside else 1
    world, rng = gv.World([gv.Field(shape, inside=inside)]), np.random.default_rng(7)
    start = (10 if name == "torus" else 0.5, 0.2, 0.1 if inside else 8)
    hero = world.add_walker(start)
    world.advance(3)
    feet, ups, stalls, airborne = [], [], 0, 0
    for _ in range(1200):
        pace, before = rng.choice([0, 0.3, 1, 1]), hero.position
        hero.turn(rng.uniform(-90, 90))
        hero.move(*(pace * np.array([[1, 0], [0.6, 0.8], [0, -1]][rng.integers(3)])))
        if rng.random() < 0.15:
            hero.jump()
        covered = 0.0
        for _ in range(5):
            world.advance(0.1)
            feet.append(hero.position)
            ups.append(hero.up)
            covered, before = covered + np.linalg.norm(feet[-1] - before), feet[-1]
            airborne = 0 if hero.grounded else airborne + 0.1
            assert airborne < 4
        stalls = stalls + 1 if covered < 0.1 * pace else 0
        assert stalls < 2
    for height in (0.3, 0.9, 1.5):
        gaps = side * shape.distance(np.array(feet) + height * np.array(ups)) - 0.3
        assert gaps.min() > -0.02
        assert gaps.max() < 3 + height
