"""The `Body` handle."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.exact import DEGREES_PER_RADIAN, atan2
from gravitate.core.handles import GONE, row_of
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import Quat, Vec
from gravitate.system import placing
from gravitate.system.bodies import readout
from gravitate.system.layout import NOBODY
from gravitate.system.member import Member
from gravitate.system.paths.forecast import forecast
from gravitate.system.paths.path import Path


class Body(Member):
    """A star, planet, moon or rock: a sphere that pulls on all else. `System.add_body` makes one.

    After it has merged into another, it has no mass or radius, reads as being where that other
    is, and cannot be changed.
    """

    __slots__ = ()

    def _locate(self) -> int:
        return row_of(self._owner._bodies.table["serial"], self._serial)

    def _get(self, name: str) -> Any:
        return self._owner._now().get(self._row(), name)

    def _living_row(self) -> int:
        row = self._row()
        if self._get("host") != row:
            raise ValueError(f"{self._label()} has merged into another. Use its .merged_into.")
        return row

    def _motion(self) -> Floats2D:
        bodies = self._owner._now()
        return bodies.motion(self._row(), bodies.time)

    def _read(self, part: int, origin: Floats2D) -> Floats:
        system = self._owner
        out = np.empty((1, system._dimensions))
        readout.read_bodies.ready()(system._now().block, self._row(), part, origin, out)
        return out[0]

    def _set_motion(self, motion: Floats2D, part: int) -> None:
        row = self._living_row()
        if part == readout.POSITION:
            placing.require_vacant(self._owner, self._label(), motion, row)
        with self._owner._editing() as timeline:
            timeline.move_body(row, motion)

    def _anchor(self) -> int:
        return self._get("host")

    def _pull(self) -> float:
        return self.gm

    def _change(self, **columns: float) -> None:
        """Set columns that the motion depends on, unless the first is as it was."""
        row = self._living_row()
        name = next(iter(columns))
        if columns[name] != self._get(name):
            with self._owner._editing() as timeline:
                timeline.change_body(row, columns)

    def _turn(self, rotation: Quat, spin: Vec) -> None:
        row = self._living_row()
        if rotation != self._rotation() or spin != tuple(self.spin):
            with self._owner._editing() as timeline:
                timeline.turn_body(row, rotation, spin)

    def _rotation(self) -> Quat:
        bodies = self._owner._now()
        return bodies.rotation(self._row(), bodies.time)

    @property
    def alive(self) -> bool:
        """False once it has been removed, or has merged into another."""
        row = self._row_or_gone()
        return row != GONE and self._get("host") == row

    @property
    def merged_into(self) -> Body | None:
        """The living body that it is now part of, or None."""
        host = self._get("host")
        return None if host == self._row() else self._owner._body_at(host)

    @property
    def index(self) -> int:
        """Its row in `System.positions()`."""
        return self._row()

    @property
    def primary(self) -> Body | None:
        """The heavier body in whose sphere of influence it is, or None."""
        row = int(self._owner._now().spheres().primaries[self._living_row()])
        return None if row == NOBODY else self._owner._body_at(row)

    @property
    def sphere_of_influence(self) -> float:
        """How far it dominates its `primary`, in metres, by Laplace's rule. Infinite with none."""
        return float(self._owner._now().spheres().radii[self._living_row()])

    @property
    def mass(self) -> float:
        """In kilograms."""
        return self._get("mass")

    @mass.setter
    def mass(self, value: float) -> None:
        mass, gm = placing.mass_and_gm(self._label(), self._owner.G, 0.0, mass=value)
        self._change(mass=mass, gm=gm)

    @property
    def gm(self) -> float:
        """Its mass times G, in m³/s²."""
        return self._get("gm")

    @gm.setter
    def gm(self, value: float) -> None:
        mass, gm = placing.mass_and_gm(self._label(), self._owner.G, 0.0, gm=value)
        self._change(gm=gm, mass=mass)

    @property
    def g(self) -> float:
        """The gravity at its surface, in m/s². Setting it sets the mass."""
        radius = self.radius
        if radius == 0.0:
            raise ValueError(f"{self._label()} has no radius, so no surface gravity. Use its .gm.")
        return self.gm / (radius * radius)

    @g.setter
    def g(self, value: float) -> None:
        mass, gm = placing.mass_and_gm(self._label(), self._owner.G, self.radius, g=value)
        if value != self.g:
            self._change(gm=gm, mass=mass)

    @property
    def radius(self) -> float:
        """In metres; 0 for a point mass. Setting it leaves the mass as it is."""
        return self._get("radius")

    @radius.setter
    def radius(self, value: float) -> None:
        self._change(radius=placing.radius(value))

    @property
    def spin(self) -> Vector:
        """Degrees a second about each of the system's axes. One number sets a spin about z."""
        return read_only(self._owner._now().table["spin"][self._row()])

    @spin.setter
    def spin(self, value: Any) -> None:
        self._turn(self._rotation(), placing.spin(value, self._owner.dimensions))

    @property
    def rotation(self) -> Vector:
        """How it is turned now, as a quaternion (x, y, z, w). Its own z axis is its north."""
        return read_only(self._rotation())

    @rotation.setter
    def rotation(self, value: Any) -> None:
        self._turn(placing.rotation(value, self._owner.dimensions), Vec(*self.spin.tolist()))

    def predict(self, duration: float) -> Path:
        """The path that it will follow for so many seconds, unless the bodies are changed."""
        self._living_row()
        return Path(self, forecast(self._owner._timeline.fleet, duration))

    @property
    def angle(self) -> float:
        """How far it has turned about z, from 0 to 360 degrees, for drawing in 2D."""
        _, _, z, w = self._rotation()
        return 2.0 * atan2(z, w) * DEGREES_PER_RADIAN % 360.0 % 360.0
