"""Any order of public calls, good and bad, leaves no NaN and no half-made change."""

import math
import pickle

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import gravitate as gv

BAD = [math.nan, math.inf, -1.0, 1e300, "far", (1, 2, 3, 4, 5)]
picks = st.integers(0, 11)
names = st.sampled_from([None, None, None, None, "A", "B", "C", "", 7])
sizes = st.sampled_from([0.0, 1e-9, 0.01, 0.3, 1.0, 2.0] * 6 + BAD)
spans = st.sampled_from([0.0, 1e-9, 0.125, 0.5, 2.0] * 6 + BAD)
coordinates = st.sampled_from([0.0, 0.1, -0.5, 1.0, 2.5, -4.0])
vectors = st.tuples(coordinates, coordinates) | st.sampled_from(
    [(3, 0), (0, -2), (1, 1), (0, 0, 2)] * 3 + [(math.nan, 0), (1,), "up"]
)
stops = st.sampled_from([None, None, "merge", ("impact", "liftoff"), "burn", "empty", "crash"])


def pick(things, index):
    return things[index % len(things)] if len(things) else None


def small_system(dimensions):
    system = gv.System(G=1, dimensions=dimensions)
    star = system.add_body(mass=1, radius=0.5, spin=20)
    system.add_body(mass=0.01, radius=0.2, orbit=gv.Orbit(star, a=3, e=0.3))
    system.add_ship(orbit=gv.Orbit(star, altitude=0.3), mass=2, fuel=1, isp=0.1)
    return system


def told(events):
    return [(event.time, event.kind, event.speed) for event in events]


class Play(RuleBasedStateMachine):
    """A galaxy and a lone system. Handles are kept, and used, after their things are gone."""

    @initialize(dimensions=st.sampled_from([2, 3]))
    def start(self, dimensions):
        self.lone, self.galaxy = small_system(dimensions), gv.Galaxy([small_system(3)])
        self.systems = [self.lone, self.galaxy[0]]
        self.bodies = [body for system in self.systems for body in system.bodies]
        self.ships = [ship for system in self.systems for ship in system.ships]
        self.burns, self.worlds = [], []
        self.snapshots = self.lone.copy(), self.galaxy.copy()

    def checksums(self):
        return [thing.checksum() for thing in (self.galaxy, *self.systems)]

    def attempt(self, call, *arguments, keep=None, **keywords):
        before = self.checksums()
        try:
            result = call(*arguments, **keywords)
        except (ValueError, TypeError) as error:
            assert str(error).endswith((".", "?")), "the message is not one of ours"  # noqa: PT017
            assert self.checksums() == before  # noqa: PT017
            return None
        if keep is not None:
            keep.insert(0, result)
        return result

    @rule(i=picks, name=names, mass=sizes, radius=sizes, place=vectors, pace=vectors)
    def add_body(self, i, name, mass, radius, place, pace):
        start = {"position": place, "velocity": pace}
        add = pick(self.systems, i).add_body
        self.attempt(add, name, mass=mass, radius=radius, spin=30, **start, keep=self.bodies)

    @rule(i=picks, name=names, mass=sizes, e=sizes)
    def add_moon(self, i, name, mass, e):
        body = pick(self.bodies, i)
        if orbit := self.attempt(gv.Orbit, body, altitude=0.7, e=e):
            self.attempt(body.system.add_body, name, mass=mass, orbit=orbit, keep=self.bodies)

    @rule(i=picks, name=names, place=vectors, landed=st.booleans(), fuel=sizes)
    def add_ship(self, i, name, place, landed, fuel):
        body = pick(self.bodies, i)
        start = {"on": body} if landed else {"position": place, "relative_to": body}
        tank = {"mass": 2, "fuel": fuel, "isp": 0.2}
        self.attempt(body.system.add_ship, name, **start, **tank, keep=self.ships)

    @rule(i=picks, name=st.sampled_from(["mass", "g", "radius", "spin"]), value=sizes)
    def change_body(self, i, name, value):
        self.attempt(setattr, pick(self.bodies, i), name, value)

    @rule(i=picks, name=st.sampled_from(["mass", "fuel", "isp"]), value=sizes)
    def refit(self, i, name, value):
        self.attempt(setattr, pick(self.ships, i), name, value)

    @rule(i=picks, name=st.sampled_from(["position", "velocity"]), value=vectors)
    def move(self, i, name, value):
        self.attempt(setattr, pick(self.ships[:2] + self.bodies, i), name, value)

    @rule(i=picks, value=vectors)
    def thrust(self, i, value):
        self.attempt(setattr, pick(self.ships, i), "thrust", value)

    @rule(i=picks, j=picks, place=vectors)
    def jump(self, i, j, place):
        self.attempt(pick(self.ships, i).move_to, pick(self.systems, j), position=place)

    @rule(i=picks, delay=st.sampled_from([-1, 0, 0.125, 1]), speed=sizes, duration=sizes)
    def burn(self, i, delay, speed, duration):
        ship = pick(self.ships, i)
        at = ship.system.time + delay
        self.attempt(ship.burn, at, prograde=speed, duration=duration, keep=self.burns)

    @rule(i=picks, name=st.sampled_from(["at", "radial", "duration"]), value=sizes)
    def change_burn(self, i, name, value):
        if burn := pick(self.burns, i):
            self.attempt(setattr, burn, name, value) if i % 3 else self.attempt(burn.cancel)

    @rule(i=picks, place=vectors)
    def start_world(self, i, place):
        body = pick(self.bodies, i)
        if world := self.attempt(body.system.world, body, tick=1 / 16, keep=self.worlds):
            self.attempt(world.add_ball, position=place, radius=0.05)

    @rule(i=picks, j=picks)
    def rebase(self, i, j):
        if world := pick(self.worlds, i):
            self.attempt(world.rebase, pick(self.bodies, j))

    @rule(i=picks, j=picks)
    def remove(self, i, j):
        thing = pick(pick([self.bodies, self.ships, self.worlds], i), j)
        self.attempt(pick(self.systems, i // 3).remove, thing)

    @rule(i=picks, name=names, place=vectors, joining=st.booleans())
    def join_or_leave(self, i, name, place, joining):
        system = pick(self.systems[1:], i)
        if not joining:
            self.attempt(self.galaxy.remove, system)
        elif self.attempt(self.galaxy.add, system, place, name=name) is None and i < 4:
            self.systems.append(self.galaxy.add(self.lone.copy()))

    @rule(back=st.booleans())
    def roll(self, back):
        if not back:
            self.snapshots = self.lone.copy(), self.galaxy.copy()
        for thing, snapshot in zip((self.lone, self.galaxy), self.snapshots, strict=True):
            thing.restore(snapshot)
            assert thing.checksum() == snapshot.checksum()

    @rule(whole=st.booleans(), dt=spans, stop_on=stops, budget=st.sampled_from([None, 0]))
    def advance(self, whole, dt, stop_on, budget):
        thing = self.galaxy if whole else self.lone
        twin, start = pickle.loads(pickle.dumps(thing)), thing.time
        events = self.attempt(thing.advance, dt, stop_on=stop_on, budget=budget)
        if events is not None:
            assert start <= thing.time <= start + dt
            events += thing.advance_to(start + dt)
            assert sorted(told(events)) == sorted(told(twin.advance_to(start + dt)))
            assert thing.checksum() == twin.checksum()

    @rule(i=picks, j=picks, duration=spans)
    def predict(self, i, j, duration):
        thing, before = pick(self.ships[:3] + self.bodies, i), self.checksums()
        if path := self.attempt(thing.predict, duration):
            assert np.isfinite(path.points(9)).all()
            assert all(path.start <= event.time <= path.end for event in path.events)
            if closest := self.attempt(path.closest_approach, pick(self.bodies, j)):
                assert np.isfinite([*closest[:3], *closest.other_position]).all()
        if orbit := self.attempt(thing.orbit):
            assert not np.isnan([orbit.a, orbit.e, orbit.period, orbit.time_to_periapsis]).any()
        assert self.checksums() == before

    @invariant()
    def all_reads_are_finite_and_agree(self):
        rows, offsets = self.galaxy.positions(), self.galaxy.offsets
        for index, system in enumerate(self.galaxy):
            own = rows[offsets[index] : offsets[index + 1], : system.dimensions]
            assert (own == system.positions()).all()
        for system in self.systems:
            reads = [system.positions(), system.velocities(), system.rotations(), system.energy()]
            reads += [system.ship_positions(), system.ship_velocities()]
            reads += [ball.position for world in system.worlds for ball in world.balls]
            assert all(np.isfinite(read).all() for read in reads)
        for ship in self.ships:
            assert not ship.alive or ship.system.ships[ship.index] is ship


TestPlay = Play.TestCase
TestPlay.settings = settings(max_examples=30, stateful_step_count=40)
