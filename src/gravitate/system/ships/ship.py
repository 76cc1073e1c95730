"""The `Ship` handle."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from gravitate.core import checks
from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.interrupts import uninterrupted
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import length
from gravitate.orbits import Orbit
from gravitate.system import placing
from gravitate.system.bodies.body import Body
from gravitate.system.bodies.readout import POSITION
from gravitate.system.layout import NOBODY
from gravitate.system.member import Member
from gravitate.system.motions import added, rounded
from gravitate.system.paths.forecast import forecast
from gravitate.system.paths.path import Path
from gravitate.system.ships import burns, flight, homes, piloting
from gravitate.system.ships.burn import Burn, revised
from gravitate.system.ships.burns import Plan
from gravitate.system.ships.fleet import Fleet
from gravitate.system.transfers import planning

if TYPE_CHECKING:
    from gravitate.system.system import System


class Ship(Member):
    """A point that feels every body's pull and has none of its own. `System.add_ship` makes one."""

    __slots__ = ()

    def _locate(self) -> int:
        return self._owner._timeline.fleet.row_of(self._serial)

    def _fleet(self) -> Fleet:
        self._owner._now()
        return self._owner._timeline.fleet

    def _data(self) -> Any:
        return self._fleet().table[self._row()]

    def _motion(self) -> Floats2D:
        fleet = self._fleet()
        return fleet.motion(self._row(), fleet.bodies.time)

    def _read(self, part: int, origin: Floats2D) -> Floats:
        fleet = self._fleet()
        out = np.empty((1, self._owner._dimensions))
        flight.read_ships.ready()(fleet.bodies.block, fleet.table, self._row(), part, origin, out)
        return out[0]

    def _set_motion(self, motion: Floats2D, part: int) -> None:
        row, fleet = self._row(), self._fleet()
        if part == POSITION:
            placing.require_outside(self._owner, self._label(), motion)
        with self._owner._editing():
            ship, time = fleet.table[row], fleet.bodies.time
            fleet.cut(time, row)
            fleet.offset(row)[:] = added(motion, -fleet.bodies.motion(int(ship["anchor"]), time))
            ship["landed"], ship["core"] = 0, 0.0

    def _anchor(self) -> int:
        return int(self._data()["anchor"])

    def _refit(self, **change: Any) -> None:
        row, carried = self._row(), {"mass": self.mass, "fuel": self.fuel, "isp": self.isp}
        if carried | change != carried:
            if "fuel" in change and self.fuel is not None:  # The ship itself weighs the same.
                dry_mass = float(self._data()["dry_mass"])
                tank = {"dry_mass": dry_mass, "fuel": checks.non_negative("fuel", change["fuel"])}
            else:
                tank = placing.tank(self._label(), **carried | change)
            with self._owner._editing() as timeline:
                piloting.settle(timeline.fleet, row)
                for name, value in tank.items():
                    timeline.fleet.table[name][row] = value
                piloting.set_engine(timeline.fleet, row, timeline.fleet.plans_of(row))

    @property
    def index(self) -> int:
        """Its row in `System.ship_positions()`."""
        return self._row()

    @property
    def primary(self) -> Body | None:
        """The body in whose sphere of influence it is, or None if nothing has mass."""
        row = piloting.primary_of(self._fleet(), self._row())
        return None if row == NOBODY else self._owner._body_at(row)

    @property
    def landed(self) -> Body | None:
        """The body that it rests on, or None in flight."""
        ship = self._data()
        return self._owner._body_at(int(ship["anchor"])) if ship["landed"] else None

    @property
    def altitude(self) -> float:
        """Metres above the surface of its `primary`. Infinite with none."""
        body = self.primary
        if body is None or self.landed:
            return math.inf if body is None else 0.0
        return length(rounded(added(self._motion(), -body._motion()))[0]) - body.radius

    @property
    def thrust(self) -> Vector:
        """An acceleration in m/s², in the system's axes, held until changed. It needs any fuel."""
        return read_only(self._data()["thrust"][: self._owner.dimensions])

    @thrust.setter
    def thrust(self, value: checks.VectorLike) -> None:
        thrust, row = placing.thrust(value, self._owner.dimensions), self._row()
        if thrust != tuple(self._data()["thrust"].tolist()):
            with self._owner._editing() as timeline:
                piloting.set_thrust(timeline.fleet, row, thrust)

    @property
    def mass(self) -> float | None:
        """Kilograms, fuel included, or None if it was given none."""
        return float(self._data()["dry_mass"]) + (self.fuel or 0.0) or None

    @mass.setter
    def mass(self, value: float) -> None:
        self._refit(mass=value)

    @property
    def fuel(self) -> float | None:
        """Kilograms left, or None if it needs none. Setting it changes `mass` by as much."""
        ship = self._data()
        return burns.fuel_at(ship, self._owner.time) if ship["isp"] else None

    @fuel.setter
    def fuel(self, value: float) -> None:
        self._refit(fuel=value)

    @property
    def isp(self) -> float | None:
        """Its engine's specific impulse in seconds, or None if it needs no fuel."""
        return float(self._data()["isp"]) or None

    @isp.setter
    def isp(self, value: float) -> None:
        self._refit(isp=value)

    @property
    def delta_v(self) -> float:
        """The change of speed that its fuel can still give, in m/s. Infinite if it needs none."""
        ship = self._data()
        return burns.delta_v_left(
            {"isp": ship["isp"], "dry_mass": ship["dry_mass"], "fuel": self.fuel}
        )

    @property
    def burns(self) -> tuple[Burn, ...]:
        """Those that are planned or under way, in order of time."""
        return tuple(Burn._of(self, plan) for plan in self._fleet().plans_of(self._row()))

    def burn(
        self,
        at: float | None = None,
        *,
        prograde: float = 0.0,
        normal: float = 0.0,
        radial: float = 0.0,
        delta_v: checks.VectorLike = None,
        duration: float = 0.0,
        relative_to: Body | str | None = None,
    ) -> Burn:
        """Plan a change of velocity, in m/s, `at` a time on the system's clock (by default now).

        `prograde`, `normal` and `radial` refer to the motion about `relative_to`, by default the
        body that dominates then; `delta_v` is a vector in the system's axes instead. With a
        `duration` in seconds it is spread evenly, in the direction that it had when it started.
        """
        now = self._owner.time
        parts = {"prograde": prograde, "normal": normal, "radial": radial, "delta_v": delta_v}
        when = {"at": now if at is None else at, "duration": duration}
        plan = revised(self._owner, Plan(now), relative_to=relative_to, **when, **parts)
        return self._add_burn(plan)

    def _add_burn(self, plan: Plan) -> Burn:
        row = self._row()
        with self._owner._editing() as timeline:
            plan = plan._replace(serial=self._roster.issue())
            piloting.replan(timeline.fleet, row, (*timeline.fleet.plans_of(row), plan))
        return Burn._of(self, plan)

    def circularize(
        self, at: float | str | None = None, *, around: Body | str | None = None
    ) -> Burn:
        """Plan the burn that makes its orbit a circle, at the height that it has then.

        `at` is a time on the system's clock (by default now), or "apoapsis" or "periapsis" for the
        next one after its planned burns. `around` is by default the body that dominates.
        """
        return self._add_burn(planning.circularizing(self, at, around))

    def transfer(self, to: Body | str, *, altitude: float | None = None) -> tuple[Burn, ...]:
        """Plan the burns that take it into a circular orbit about a body, and return them.

        They follow those already planned, wait for a good window, and are corrected against the
        real path. `altitude` is in metres above the surface, by default a fifth of the radius.
        With no way there, or too little fuel, it raises `ValueError` and plans nothing.
        """
        plans = planning.transferring(self, to, altitude)
        with uninterrupted():
            return tuple(self._add_burn(plan) for plan in plans)

    def move_to(
        self,
        system: System,
        *,
        orbit: Orbit | None = None,
        position: checks.VectorLike = None,
        velocity: checks.VectorLike = None,
        relative_to: Member | str | None = None,
        on: Body | str | None = None,
        latitude: float = 0.0,
        longitude: float = 0.0,
    ) -> None:
        """Jump to a place in another system, or in its own, given as to `System.add_ship`.

        It keeps its name, mass, fuel and thrust, loses its burns, and becomes the last ship there.
        """
        old, label = self._owner, self._label()
        if not isinstance(system, type(old)):
            raise TypeError(f"system must be a System, not {checks.shown(system)}.")
        ship = self._data()
        tank = {
            "dry_mass": float(ship["dry_mass"]),
            "fuel": self.fuel or 0.0,
            "isp": self.isp or 0.0,
        }
        thrust = placing.thrust(self.thrust, system.dimensions)
        if system is not old:
            system._roster.check_name(self._name)
        flying = (orbit, position, velocity, relative_to)
        berth = placing.berth(system, label, on, latitude, longitude, *flying)
        with uninterrupted():
            old.remove(self)
            homes.rehome(self, system, system._launch(self._name, berth, thrust, tank))

    def predict(self, duration: float, *, thrust: checks.VectorLike = None) -> Path:
        """The path that it will fly for so many seconds, with its thrust and its planned burns.

        Pass another `thrust` to see where that would lead, or 0 to see it coast.
        """
        if thrust is not None:
            thrust = placing.thrust(thrust, self._owner.dimensions)
        return Path(self, forecast(self._fleet(), duration, self._row(), thrust))
