"""Seeded runs of random calls, with sizes from the tiny to the absurd."""

import pickle

import numpy as np
import pytest

import gravitate as gv

SIZES = [0, 1e-200, 1e-9, 0.3, 1, 1, 1, 5, 5, 20, 1e4, 1e12, 1e50]


def calls(world, rng):
    """Things that a game might do, of which any may be refused."""
    dimensions = world.dimensions

    def size():
        return float(rng.choice(SIZES))

    def vector():
        return rng.choice([-1, 0, 0, 1, 0.37], dimensions) * size()

    def one(things):
        return things[rng.integers(len(things))]

    def field():
        shape = one([gv.Sphere(1 + size()), gv.Box((3, 1 + size(), 2)), gv.Plane(), gv.Disk(4)])
        spin, inside = size() * rng.integers(2), shape.closed and rng.random() < 0.3
        options = {"position": vector(), "velocity": vector() * rng.integers(2), "spin": spin}
        return gv.Field(shape, size(), inside=inside, reach=one([None, 5]), **options)

    yield lambda: world.add_field(field())
    yield lambda: world.add_field(gv.Planet(size(), size(), position=vector()))
    yield lambda: world.add_ball(vector(), vector(), size(), size(), rng.random(), size())
    yield lambda: world.add_walker(vector(), speed=size(), jump_height=size(), height=size())
    yield lambda: world.add_walker(vector()).move(right=1)
    yield lambda: world.raycast(vector(), vector(), radius=size(), things=True)
    yield lambda: world.restore(pickle.loads(pickle.dumps(world)))
    for things in (world.fields, world.balls, world.walkers):
        if len(things):
            yield lambda things=things: world.remove(one(things))
            yield lambda things=things: setattr(one(things), "position", vector())
            yield lambda things=things: setattr(one(things), "velocity", vector())
    if world.walkers:
        yield lambda: one(world.walkers).jump()
        yield lambda: one(world.walkers).move(right=rng.normal())
        yield lambda: gv.Camera(one(world.walkers), size(), size()).update(size())


@pytest.mark.parametrize("seed", range(24))
def test_no_run_of_calls_gives_nan_or_a_state_that_cannot_be_loaded(seed):
    rng = np.random.default_rng(seed)
    world = gv.World(dimensions=2 + seed % 2)
    for _ in range(60):
        choices, before = list(calls(world, rng)), world.checksum()
        try:
            choices[rng.integers(len(choices))]()
        except ValueError:
            assert world.checksum() == before
        assert np.isfinite(world.advance(0.03).positions).all()
        for thing in (*world.balls, *world.walkers):
            assert np.isfinite([*thing.position, *thing.velocity, *thing.smooth_rotation]).all()
    assert pickle.loads(pickle.dumps(world)).checksum() == world.checksum()
