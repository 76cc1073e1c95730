"""The `System` class."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from gravitate.core import checks, constants
from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.clock import Event, target_time
from gravitate.core.handles import Roster
from gravitate.core.interrupts import uninterrupted
from gravitate.core.state import State, Stateful
from gravitate.core.vectors import IDENTITY, Vec
from gravitate.orbits import Orbit
from gravitate.system import advancing, placing
from gravitate.system.bodies import readout
from gravitate.system.bodies.block import DUE, TIME, Bodies
from gravitate.system.bodies.body import Body
from gravitate.system.bodies.readout import POSITION, VELOCITY
from gravitate.system.layout import NOBODY
from gravitate.system.member import Member
from gravitate.system.motions import AT_ORIGIN, added
from gravitate.system.owner import Owner
from gravitate.system.placing import Berth
from gravitate.system.readying import ready_kernels
from gravitate.system.riding import boarding
from gravitate.system.riding.world import RidingWorld
from gravitate.system.ships import homes
from gravitate.system.ships.ship import Ship
from gravitate.system.timeline import Timeline

MOST_BODIES = 1000


class System(Stateful):
    """Bodies that move under Newton's law, and ships that fly among them.

    Units are SI, or any consistent ones given `G`. With `dimensions=2` all lies in the xy plane,
    and vectors come back with two numbers.

        system = System()
        sun = system.add_body("Sun", radius=200, g=50)
        home = system.add_body("Home", radius=30, g=9.8, orbit=Orbit(sun, a=3000))
        system.advance(1 / 60)
        system.positions()
    """

    __slots__ = (
        "__weakref__",
        "_bodies",
        "_constant",
        "_dimensions",
        "_owner",
        "_quiet_until",
        "_read_positions",
        "_roster",
        "_timeline",
        "_travellers",
    )

    def __init__(self, *, G: float = constants.G, dimensions: int = 3) -> None:
        self._constant = checks.positive("G", G)
        self._dimensions = checks.integer("dimensions", dimensions, 2, 3)
        self._set_up()

    def _set_up(self) -> None:
        self._read_positions = ready_kernels()
        self._roster = Roster()
        self._bodies = Bodies()
        self._timeline = Timeline(self._bodies)
        self._owner: Owner | None = None
        self._travellers: homes.Travellers | None = None
        # Before this time, and the end of the bodies' segment, `advance` only moves the clock.
        self._quiet_until = -math.inf

    def _state(self) -> State:
        return {
            "settings": np.array([self._constant, self._dimensions], np.float64),
            **self._now().state(),
            **self._timeline.fleet.state(),
            **self._roster.state(),
            **boarding.state_of(self),
        }

    def _load(self, state: State) -> None:
        self._constant, dimensions = state["settings"].tolist()
        self._dimensions = int(dimensions)
        self._bodies.load(state)
        self._timeline.fleet.load(state)
        self._roster.load(state)
        homes.recall(self)
        boarding.load(self, state)
        self._timeline.happenings.clear()
        self._changed()

    def _now(self) -> Bodies:
        """The bodies, up to date."""
        if self._owner is not None:
            self._owner.catch_up(self)
        return self._bodies

    @contextlib.contextmanager
    def _editing(self) -> Iterator[Timeline]:
        """Make a change that has already been checked."""
        with self._owner.lock if self._owner else contextlib.nullcontext(), uninterrupted():
            self._now()
            yield self._timeline
            self._changed()

    def _changed(self) -> None:
        self._quiet_until = -math.inf
        if self._owner is not None:
            self._owner.edited(self)

    def __repr__(self) -> str:
        ships = self._timeline.fleet.count
        return f"<System of {self._now().count} bodies and {ships} ships at time {self.time:g}>"

    @property
    def G(self) -> float:
        """Newton's constant in this system's units."""
        return self._constant

    @property
    def dimensions(self) -> int:
        """How many numbers its vectors have: 2 or 3."""
        return self._dimensions

    @property
    def time(self) -> float:
        """Seconds since it began."""
        return self._now().time

    def advance(
        self, dt: float, *, stop_on: Any = None, budget: float | None = None
    ) -> list[Event]:
        """Move on by `dt` seconds, however many, and return the events on the way.

        `stop_on` is a kind of event, or several, at which to stop early: "merge", "impact",
        "liftoff", "burn", "empty", or a world's "enter" or "exit". `budget` is the seconds of
        real time after which to stop early. Either way `time` tells how far it got.
        """
        if type(dt) is float and stop_on is None and budget is None:
            clock = self._bodies.floats
            target = clock[TIME] + dt
            if dt >= 0.0 and target < clock[DUE] and target < self._quiet_until:
                clock[TIME] = target
                return []
        dt = checks.non_negative("dt", dt)
        return advancing.advance(self, checks.number("time + dt", self.time + dt), stop_on, budget)

    def advance_to(
        self, t: float, *, stop_on: Any = None, budget: float | None = None
    ) -> list[Event]:
        """`advance` until `time` is exactly `t` seconds."""
        return advancing.advance(self, target_time(t, self.time), stop_on, budget)

    def add_body(
        self,
        name: str | None = None,
        *,
        mass: float | None = None,
        gm: float | None = None,
        g: float | None = None,
        radius: float = 0.0,
        orbit: Orbit | None = None,
        position: checks.VectorLike = None,
        velocity: checks.VectorLike = None,
        relative_to: Member | str | None = None,
        spin: Any = 0.0,
        rotation: Any = IDENTITY,
    ) -> Body:
        """Add a star, planet, moon or rock.

        Give its `mass` (kg), its `gm` (m³/s²), or its surface gravity `g` (m/s²) and `radius` (m).
        Place it by `orbit`, or by `position` (m) and `velocity` (m/s), which may be `relative_to`
        a body or ship; with none it rests at the origin. `spin` is degrees a second, about z or
        as a vector, and `rotation` is how it is turned now.

        Until the system first advances, `orbit=` also moves the body orbited, so that the
        barycentre of each family that the newcomer joins stays as it was.
        """
        self._roster.check_name(name)
        self._timeline.riders.check_name(name)
        label = "This body" if name is None else f'Body "{name}"'
        bodies = self._now()
        if bodies.count >= MOST_BODIES and np.count_nonzero(bodies.living()) >= MOST_BODIES:
            raise ValueError(
                f"A System holds at most {MOST_BODIES:,} bodies. For a swarm, use "
                "World(mutual=True); for things with no pull of their own, add_ship."
            )
        radius = placing.radius(radius)
        mass, gm = placing.mass_and_gm(label, self._constant, radius, mass=mass, gm=gm, g=g)
        spin = placing.spin(spin, self._dimensions)
        rotation = placing.rotation(rotation, self._dimensions)
        origin, motion = placing.start(self, label, gm, orbit, position, velocity, relative_to)
        if origin is not None:
            motion = added(origin._motion(), motion)
        placing.require_vacant(self, label, motion)
        parent = NOBODY if orbit is None or origin is None else origin._row()
        with self._editing() as timeline:
            serial = self._roster.issue(name)
            columns = {"mass": mass, "gm": gm, "radius": radius, "spin": spin, "rotation": rotation}
            timeline.add_body(motion, parent, serial=serial, **columns)
        return self._roster.handle(Body, self, serial)

    def add_ship(
        self,
        name: str | None = None,
        *,
        orbit: Orbit | None = None,
        position: checks.VectorLike = None,
        velocity: checks.VectorLike = None,
        relative_to: Member | str | None = None,
        on: Body | str | None = None,
        latitude: float = 0.0,
        longitude: float = 0.0,
        thrust: checks.VectorLike = 0,
        mass: float | None = None,
        fuel: float | None = None,
        isp: float | None = None,
    ) -> Ship:
        """Add a ship, a probe or anything else too light to pull.

        Place it by `orbit`; by `position` (m) and `velocity` (m/s), which may be `relative_to` a
        body or ship; or at rest `on` a body, at a `latitude` and `longitude` in degrees.
        Given its whole `mass` (kg), the `fuel` in that (kg) and its engine's `isp` (s), its
        `thrust` (m/s²) and burns use up fuel by the rocket equation.
        """
        self._roster.check_name(name)
        label = "This ship" if name is None else f'Ship "{name}"'
        tank = placing.tank(label, mass, fuel, isp)
        thrust = placing.thrust(thrust, self._dimensions)
        flying = (orbit, position, velocity, relative_to)
        berth = placing.berth(self, label, on, latitude, longitude, *flying)
        return self._roster.handle(Ship, self, self._launch(name, berth, thrust, tank))

    def _launch(self, name: str | None, berth: Berth, thrust: Vec, tank: dict[str, float]) -> int:
        """Add a ship that has been checked, and return its serial number."""
        with self._editing() as timeline:
            serial = self._roster.issue(name)
            columns = {"serial": serial, "anchor": berth.anchor, "landed": berth.landed, **tank}
            timeline.add_ship(berth.offset, thrust, **columns)
        return serial

    world = boarding.world

    def remove(self, thing: Member | RidingWorld | str) -> None:
        """Take out a body, with those merged into it, a ship or a world. Later rows move up."""
        if isinstance(thing, RidingWorld):
            return boarding.remove(self, thing)
        member = self._member("thing", thing)
        row, table = member._row(), self._now().table
        if isinstance(member, Ship):
            with self._editing() as timeline:
                self._roster.retire([member._serial])
                timeline.fleet.remove(row)
            return
        gone = table["host"] == row
        gone[row] = True
        with self._editing() as timeline:
            self._roster.retire(table["serial"][gone].tolist())
            timeline.remove_bodies(gone)

    def __getitem__(self, name: str) -> Any:
        """The body or ship with this name."""
        serial = self._roster.find(name)
        kind: Any = Ship if self._bodies.row_of(serial) == NOBODY else Body
        return self._roster.handle(kind, self, serial)

    def __contains__(self, thing: object) -> bool:
        if isinstance(thing, RidingWorld):
            return thing in self._timeline.riders
        if isinstance(thing, Member):
            return thing._owner is self and thing._row_or_gone() >= 0
        return isinstance(thing, str) and self._roster.has(thing)

    __iter__ = None  # Or Python would try system[0].

    @property
    def bodies(self) -> tuple[Body, ...]:
        """One for each row of `positions()`, so those that have merged into others too."""
        serials = self._now().table["serial"].tolist()
        return tuple(self._roster.handle(Body, self, serial) for serial in serials)

    @property
    def ships(self) -> tuple[Ship, ...]:
        """One for each row of `ship_positions()`."""
        serials = self._timeline.fleet.table["serial"].tolist()
        return tuple(self._roster.handle(Ship, self, serial) for serial in serials)

    @property
    def worlds(self) -> tuple[RidingWorld, ...]:
        """The worlds that ride it, in the order of starting."""
        return tuple(self._timeline.riders)

    def _body_at(self, row: int) -> Body:
        return self._roster.handle(Body, self, self._bodies.get(row, "serial"))

    def _member(self, name: str, value: Any) -> Member:
        """An argument that must be one of this system's bodies or ships, or the name of one."""
        member = self[value] if isinstance(value, str) else value
        if not isinstance(member, Member):
            raise TypeError(f"{name} must be a body, a ship or a name, not {checks.shown(value)}.")
        if member._owner is not self:
            raise ValueError(
                f"{name} is {member!r} of another system, or of a copy. Look it up in this one."
            )
        member._row()
        return member

    def _body(self, name: str, value: Any) -> Body:
        """An argument that must be one of this system's living bodies, or the name of one."""
        body = self._member(name, value) if isinstance(value, str | Member) else value
        if not isinstance(body, Body):
            raise TypeError(f"{name} must be a body of this system, not {checks.shown(value)}.")
        body._living_row()
        return body

    def _origin(self, name: str, value: Any) -> Floats2D:
        return AT_ORIGIN if value is None else self._member(name, value)._motion()

    def positions(self, origin: Member | str | None = None) -> Floats2D:
        """A row for each body, in the order added, in metres.

        Given a body or ship as the `origin`, things near it are exact however far out it is.
        """
        if origin is None and self._owner is None:
            bodies = self._bodies
            out = np.empty((bodies.count, self._dimensions))
            self._read_positions(bodies.block, out)
            return out
        return self._now().read(POSITION, self._origin("origin", origin), self._dimensions)

    def velocities(self, origin: Member | str | None = None) -> Floats2D:
        """A row for each body, in metres a second, less the velocity of any `origin`."""
        return self._now().read(VELOCITY, self._origin("origin", origin), self._dimensions)

    def ship_positions(self, origin: Member | str | None = None) -> Floats2D:
        """A row for each ship, in the order added, in metres from any `origin`."""
        self._now()
        return self._timeline.fleet.read(POSITION, self._origin("origin", origin), self._dimensions)

    def ship_velocities(self, origin: Member | str | None = None) -> Floats2D:
        """A row for each ship, in metres a second, less the velocity of any `origin`."""
        self._now()
        return self._timeline.fleet.read(VELOCITY, self._origin("origin", origin), self._dimensions)

    def rotations(self) -> Floats2D:
        """A quaternion (x, y, z, w) for each body."""
        bodies = self._now()
        out = np.empty((bodies.count, 4))
        readout.read_rotations.ready()(bodies.block, 0, bodies.time, out)
        return out

    def energy(self) -> float:
        """The bodies' kinetic plus potential energy, in joules. Only merges and edits change it."""
        bodies = self._now()
        return readout.energy.ready()(bodies.block, np.empty((2 * bodies.count, 4)))

    def momentum(self) -> Floats:
        """The bodies' total momentum, in kg m/s."""
        return self._bodies.table["mass"] @ self.velocities()

    def angular_momentum(self) -> Floats:
        """That of the bodies' orbits about the origin, in kg m²/s, as three numbers even in 2D."""
        bodies = self._now()
        return bodies.table["mass"] @ np.cross(bodies.read(POSITION), bodies.read(VELOCITY))

    def barycenter(self) -> Floats:
        """The bodies' centre of mass, in metres; the origin if they have none."""
        positions, masses = self.positions(), self._bodies.table["mass"]
        return masses @ positions / (masses.sum() or 1.0)
