"""Any run of public calls, good or bad, leaves a World and a Gravity whole and finite."""

import math
import pickle

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import gravitate as gv

BAD = [math.nan, math.inf, -1.0, 1e99, "1", None, (1, 2, 3, 4, 5), (0, math.nan)]
plain = st.sampled_from([0.0, 0.3, 1.0, 2.0, 7.0, 40.0])
numbers = st.one_of(plain, plain, plain, st.sampled_from([1e-60, 1e-9, 1e9, 1e60, *BAD]))
parts = st.sampled_from([0.0, 0.0, 0.5, -3.0, 5.0, 5.5, -20.0, 1e4, -1e60])
pairs = st.tuples(parts, parts)
vectors = st.one_of(pairs, pairs, st.tuples(parts, parts, parts), st.sampled_from(BAD))
names = st.sampled_from([None, None, "a", "b", 3])
picks = st.integers(0, 11)
values = st.one_of(numbers, vectors, st.booleans(), st.sampled_from(["linear", "add"]))

FIELDS = [
    lambda **options: gv.Planet(5, **options),
    lambda **options: gv.Hollow(30, **options),
    lambda **options: gv.Habitat(25, **options),
    lambda **options: gv.Uniform(direction=(0, -1), **options),
    lambda **options: gv.Field(gv.Plane((0, 1)), **options),
    lambda **options: gv.Field(gv.Box((10, 10, 10)), reach=9, fade=2, **options),
    lambda **options: gv.Field(gv.Torus(5, 1), priority=1, **options),
    lambda **options: gv.Field(gv.Disk(6), **options),
    lambda **options: gv.Field(gv.Wire([(0, 0), (5, 0), (5, 5)], 1), **options),
    lambda **options: gv.Field(gv.Mesh(*gv.Box((9, 9, 9)).triangles()), **options),
]


def properties(thing):
    kind = type(thing)
    found = {name: getattr(kind, name) for name in dir(kind) if not name.startswith("_")}
    return {name: value for name, value in found.items() if hasattr(value, "__set__")}


def is_finite(value):
    return not isinstance(value, float | np.ndarray) or np.isfinite(value).all()


class Calls(RuleBasedStateMachine):
    """What a World and a Gravity share. `self.owner` is either."""

    def begin(self, owner, gravity, add_field):
        self.owner, self.gravity, self.add_field = owner, gravity, add_field
        self.handles, self.snapshot = list(gravity), owner.copy()

    def attempt(self, call, *arguments, **options):
        """A call may be refused, and then it changes nothing."""
        before = self.owner.checksum()
        try:
            result = call(*arguments, **options)
        except (ValueError, TypeError):
            assert self.owner.checksum() == before
            return None
        assert is_finite(result)
        if hasattr(result, "alive"):
            self.handles.append(result)
        return result

    def pick(self, index):
        return self.handles[-1 - index % len(self.handles)]

    @rule(make=st.sampled_from(FIELDS), g=numbers, position=vectors, spin=plain, name=names)
    def add_a_field(self, make, **options):
        self.attempt(lambda: self.add_field(make(**options)))

    @rule(index=picks, data=st.data(), value=values)
    def edit(self, index, data, value):
        thing = self.pick(index)
        settable = [name for name, it in properties(thing).items() if getattr(it, "fset", True)]
        self.attempt(setattr, thing, data.draw(st.sampled_from(settable)), value)

    @rule(index=picks)
    def remove(self, index):
        self.attempt(self.owner.remove, self.pick(index))

    @rule(point=vectors, velocity=vectors)
    def ask(self, point, velocity):
        self.attempt(self.gravity.at, point, velocity)
        self.attempt(self.gravity.up, [point] * 5)

    @rule()
    def save(self):
        self.snapshot = pickle.loads(pickle.dumps(self.owner))
        assert self.snapshot.checksum() == self.owner.checksum()

    @rule()
    def roll_back(self):
        self.owner.restore(self.snapshot)
        assert self.owner.checksum() == self.snapshot.checksum()

    @invariant()
    def all_that_can_be_read_is_finite(self):
        for thing in self.handles:
            for name in properties(thing).keys() - {"bounds"} if thing.alive else ():
                assert is_finite(getattr(thing, name)), name


class GravityCalls(Calls):
    @initialize(dimensions=st.sampled_from([2, 3]), combine=st.sampled_from(["sum", "nearest"]))
    def make(self, **options):
        gravity = gv.Gravity([gv.Planet(5)], **options)
        self.begin(gravity, gravity, gravity.add)

    @rule(name=st.sampled_from(["time", "units_per_meter", "combine"]), value=numbers)
    def configure(self, name, value):
        self.attempt(setattr, self.gravity, name, value)

    @rule(place=pairs, speed=pairs, dt=numbers, count=st.sampled_from([(), (6,)]))
    def step(self, place, speed, dt, count):
        positions, velocities = np.tile(place, (*count, 1)), np.tile(speed, (*count, 1))
        try:
            self.gravity.step(positions, velocities, dt)
        except (ValueError, TypeError):
            assert (positions == place).all()
            assert (velocities == speed).all()
        assert np.isfinite([positions, velocities]).all()


class WorldCalls(Calls):
    @initialize(dimensions=st.sampled_from([2, 3]), metre=st.sampled_from([1, 0.01, 32]))
    def make(self, dimensions, metre):
        world = gv.World([gv.Planet(5)], units_per_meter=metre, dimensions=dimensions)
        self.begin(world, world.gravity, world.add_field)
        self.handles += [world.add_ball((5.5, 0), radius=0.5), world.add_walker((0, 5))]

    @rule(position=vectors, velocity=vectors, radius=numbers, name=names)
    def add_a_ball(self, **options):
        self.attempt(self.owner.add_ball, **options)

    @rule(positions=st.lists(pairs, max_size=6), mass=numbers, name=names)
    def add_balls(self, **options):
        self.attempt(self.owner.add_balls, **options)

    @rule(position=vectors, height=numbers, name=names)
    def add_a_walker(self, **options):
        self.attempt(self.owner.add_walker, **options)

    @rule(index=picks, number=numbers, vector=vectors)
    def steer(self, index, number, vector):
        thing = self.pick(index)
        calls = {"move": (0, number), "turn": (number,), "jump": (), "fits": (number,)}
        for name, arguments in {**calls, "push": (vector,), "impulse": (vector,)}.items():
            if hasattr(thing, name):
                self.attempt(getattr(thing, name), *arguments)

    @rule(point=vectors, way=vectors, size=numbers)
    def look(self, point, way, size):
        hit = self.attempt(self.owner.raycast, point, way, radius=size, things=True)
        assert hit is None or np.isfinite([*hit.position, *hit.normal, hit.distance]).all()
        self.attempt(self.owner.near, point, size)
        self.attempt(self.owner.predict, point, way, 0.1, radius=size)

    @rule(dt=st.sampled_from([0.004, 0.02, 0.3, 0.3, *BAD]))
    def advance(self, dt):
        twin = self.owner.copy()
        events = self.attempt(self.owner.advance, dt)
        if events is not None:
            assert np.isfinite([*events.positions.flat, *events.speeds]).all()
            assert len(twin.advance(dt)) == len(events)
            assert twin.checksum() == self.owner.checksum()


TestGravity, TestWorld = GravityCalls.TestCase, WorldCalls.TestCase
TestGravity.settings = settings(max_examples=15, stateful_step_count=30)
TestWorld.settings = settings(max_examples=20, stateful_step_count=40)
