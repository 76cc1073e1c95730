"""What bodies and ships share: a place and a pace in a system."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from gravitate.core import checks
from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.handles import Handle
from gravitate.core.readonly import Vector, sealed
from gravitate.orbits import Orbit
from gravitate.system.bodies.readout import POSITION, VELOCITY
from gravitate.system.motions import AT_ORIGIN, with_part

if TYPE_CHECKING:
    from gravitate.system.bodies.body import Body
    from gravitate.system.system import System


class Member(Handle):
    """A body or a ship."""

    __slots__ = ()
    _owner: System

    def _motion(self) -> Floats2D:
        """Its motion now, in the system's frame."""
        raise NotImplementedError

    def _read(self, part: int, origin: Floats2D) -> Floats:
        """Its POSITION or VELOCITY, less that of a motion."""
        raise NotImplementedError

    def _set_motion(self, motion: Floats2D, part: int) -> None:
        """Take on a motion that differs from its own in one part."""
        raise NotImplementedError

    def _anchor(self) -> int:
        """The row of the body that things placed beside it should count from, or NOBODY."""
        raise NotImplementedError

    def _pull(self) -> float:
        """Its GM."""
        return 0.0

    def _assign(self, name: str, part: int, value: Any) -> None:
        dimensions = self._owner.dimensions
        vector = checks.vector(name, value, dimensions)
        if list(vector[:dimensions]) != self._read(part, AT_ORIGIN).tolist():
            self._set_motion(with_part(self._motion(), part, vector), part)

    @property
    def system(self) -> System:
        """The system that it is in."""
        return self._owner

    @property
    def position(self) -> Vector:
        """Where it is, in metres."""
        return sealed(self._read(POSITION, AT_ORIGIN))

    @position.setter
    def position(self, value: checks.VectorLike) -> None:
        self._assign("position", POSITION, value)

    @property
    def velocity(self) -> Vector:
        """How it moves, in metres a second."""
        return sealed(self._read(VELOCITY, AT_ORIGIN))

    @velocity.setter
    def velocity(self, value: checks.VectorLike) -> None:
        self._assign("velocity", VELOCITY, value)

    def position_from(self, other: Member | str) -> Floats:
        """Its position less that of a body or ship, in metres, subtracted before any rounding."""
        return self._read(POSITION, self._owner._origin("other", other))

    def velocity_from(self, other: Member | str) -> Floats:
        """Its velocity less that of a body or ship, in metres a second."""
        return self._read(VELOCITY, self._owner._origin("other", other))

    @property
    def primary(self) -> Body | None:
        """The body in whose sphere of influence it is, or None for the heaviest body."""
        raise NotImplementedError

    def orbit(self, around: Body | str | None = None) -> Orbit:
        """The two-body orbit that it is on just now, by default around its `primary`."""
        centre = self.primary if around is None else self._owner._body("around", around)
        if centre is None or centre is self:
            raise ValueError(f"{self._label()} has nothing to orbit. Pass another body as around=.")
        origin = centre._motion()
        position, velocity = (self._read(part, origin).tolist() for part in (POSITION, VELOCITY))
        return Orbit.from_state(centre, position, velocity, orbiter_gm=self._pull())
