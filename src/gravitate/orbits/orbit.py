"""The `Orbit` class: a conic about a body, and a place on it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gravitate.core import checks
from gravitate.core.exact import DEGREES_PER_RADIAN, atan2
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import Vec, cross, dot, length
from gravitate.orbits import elements, kepler
from gravitate.orbits.outline import outline


def _within_a_turn(degrees: float) -> float:
    return degrees % 360.0 % 360.0  # A tiny negative angle first rounds up to 360.


class Orbit:
    """A two-body orbit of any shape, and a place on it. It never changes.

    `around` is a body, or a plain GM in m³/s². Lengths are metres, times seconds and angles
    degrees; any other consistent units work too. About a body of a 2D system, positions and
    velocities have two numbers.

    Give one size, or any two of these and `e`: `a` or `period`; `periapsis` (from the centre) or
    `altitude` (of periapsis, from the surface); `apoapsis` (from the centre). One alone makes a
    circle. Give the place by `mean_anomaly`, `true_anomaly` or `time_since_periapsis`; with none
    it is periapsis. `orbiter_gm` adds the orbiter's own pull, which a System does by itself.

        Orbit(sun, a=3000, e=0.1, inclination=5)
        Orbit(home, altitude=10)
        Orbit.from_state(home, position=(40, 0, 0), velocity=(0, 16, 0)).apoapsis
    """

    __slots__ = ("_anomaly", "_around", "_axes", "_conic", "_given", "_gm", "_radius", "_state")

    def __init__(
        self,
        around: Any,
        a: float | None = None,
        e: float | None = None,
        *,
        periapsis: float | None = None,
        altitude: float | None = None,
        apoapsis: float | None = None,
        period: float | None = None,
        inclination: float = 0.0,
        node: float = 0.0,
        argument: float = 0.0,
        mean_anomaly: float | None = None,
        true_anomaly: float | None = None,
        time_since_periapsis: float | None = None,
        orbiter_gm: float = 0.0,
    ) -> None:
        self._centre_on(around, orbiter_gm)
        size = elements.checked(
            a=a, period=period, periapsis=periapsis, altitude=altitude, apoapsis=apoapsis, e=e
        )
        place = elements.checked(
            mean_anomaly=mean_anomaly,
            true_anomaly=true_anomaly,
            time_since_periapsis=time_since_periapsis,
        )
        self._given: tuple[elements.Given, elements.Given] | None = (size, place)
        self._conic = elements.conic_from(size, self._gm, self._radius)
        self._anomaly = elements.anomaly_from(place, self._gm, self._conic)
        self._axes = kepler.axes_from(
            checks.number("inclination", inclination),
            checks.number("node", node),
            checks.number("argument", argument),
        )
        self._state = self._state_on(self._gm, self._conic, self._anomaly)

    @classmethod
    def from_state(
        cls,
        around: Any,
        position: checks.VectorLike,
        velocity: checks.VectorLike,
        *,
        orbiter_gm: float = 0.0,
    ) -> Orbit:
        """The orbit through a position (m) and velocity (m/s), both relative to `around`."""
        orbit = cls.__new__(cls)
        orbit._centre_on(around, orbiter_gm)
        orbit._state = here, moving = (
            elements.off_centre("position", position),
            checks.vector("velocity", velocity),
        )
        if dot(moving, moving) * length(here) > checks.LARGEST * orbit._gm:
            raise ValueError(
                f"velocity {checks.shown(velocity)} is over 1e30 times the speed of a circular "
                "orbit there, so the path is a straight line. Check the units."
            )
        orbit._given = None
        orbit._conic, orbit._axes, orbit._anomaly = kepler.conic_through(orbit._gm, here, moving)
        return orbit

    def _centre_on(self, around: Any, orbiter_gm: float) -> None:
        self._around = around
        self._gm = elements.gm_of("around", around, checks.non_negative("orbiter_gm", orbiter_gm))
        self._radius: float | None = getattr(around, "radius", None)

    @property
    def _dimensions(self) -> int:
        """Vectors have two numbers about a body of a 2D system, if that loses nothing."""
        flat = self._state[0].z == 0.0 and self._state[1].z == 0.0
        return getattr(getattr(self._around, "system", None), "dimensions", 3) if flat else 3

    def _state_on(self, gm: float, conic: kepler.Conic, anomaly: float) -> tuple[Vec, Vec]:
        if conic.periapsis == 0.0 and anomaly * anomaly < 1.0 / checks.LARGEST:
            raise ValueError(
                "This orbit is a straight line, and that place on it is the very centre. Choose "
                "another, such as mean_anomaly=180. For a parabola, pass periapsis= with e=1."
            )
        position, velocity = kepler.state_on(gm, conic, self._axes, anomaly)
        if not abs(position.x) + abs(position.y) + abs(position.z) <= 3.0 * checks.LARGEST:
            raise ValueError(
                f"That place on the orbit is over {checks.LARGEST:g} away. Choose a nearer time."
            )
        return position, velocity

    def _relative_state(self, gm: float) -> tuple[Vec, Vec]:
        """The position and velocity if the pair's GM is this. What was given stays true."""
        if gm == self._gm:
            return self._state
        gm = checks.positive("The gm of the body orbited", gm)
        if self._given is not None:
            size, place = self._given
            if "period" in size or "time_since_periapsis" in place:
                conic = elements.conic_from(size, gm, self._radius)
                return self._state_on(gm, conic, elements.anomaly_from(place, gm, conic))
        return self._state[0], self._state[1] * math.sqrt(gm / self._gm)

    def after(self, seconds: float) -> Orbit:
        """The same orbit, at the place reached after so many seconds. Negative goes back."""
        seconds = checks.number("seconds", seconds)
        if seconds == 0.0:
            return self
        later = object.__new__(type(self))
        later._around, later._gm, later._radius = self._around, self._gm, self._radius
        later._conic, later._axes, later._given = self._conic, self._axes, None
        time = kepler.scaled_time(self._conic, self._anomaly) + math.sqrt(self._gm) * seconds
        later._anomaly = kepler.anomaly_at.ready()(*self._conic, time)
        later._state = self._state_on(self._gm, self._conic, later._anomaly)
        return later

    def state(self, seconds: float = 0.0) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The position (m) and velocity (m/s) relative to `around`, now or so much later."""
        position, velocity = self.after(seconds)._state
        return np.array(position[: self._dimensions]), np.array(velocity[: self._dimensions])

    def points(self, count: int = 200, *, within: float | None = None) -> NDArray[np.float64]:
        """`count` rows along the orbit, in metres from `around`, for drawing it as one line.

        Only the part `within` so many metres is drawn. By default that is all of a bound orbit,
        and an escape out to ten times the present distance.
        """
        count = checks.integer("count", count, 2, 10_000_000)
        if within is None:
            within = math.inf if self.bound else 10.0 * length(self._state[0])
        elif (within := checks.positive("within", within)) < self.periapsis:
            raise ValueError(f"within must reach periapsis, {self.periapsis:g}, not {within:g}.")
        return outline(self._conic, self._axes, count, within, self._dimensions)

    @property
    def around(self) -> Any:
        """The body orbited, or the GM that was given in its place."""
        return self._around

    @property
    def gm(self) -> float:
        """The GM that governs the motion, in m³/s²: the centre's plus the orbiter's."""
        return self._gm

    @property
    def position(self) -> Vector:
        """Metres from the centre of `around`."""
        return read_only(self._state[0][: self._dimensions])

    @property
    def velocity(self) -> Vector:
        """Metres a second, relative to `around`."""
        return read_only(self._state[1][: self._dimensions])

    @property
    def bound(self) -> bool:
        """Whether it comes back."""
        return self._conic.inverse_a > 0.0

    @property
    def a(self) -> float:
        """The semi-major axis in metres: negative for a hyperbola, infinite for a parabola."""
        return 1.0 / self._conic.inverse_a if self._conic.inverse_a else math.inf

    @property
    def e(self) -> float:
        """The eccentricity: 0 for a circle, 1 for a parabola or a straight line."""
        return self._conic.e

    @property
    def periapsis(self) -> float:
        """The least distance from the centre, in metres."""
        return self._conic.periapsis

    @property
    def apoapsis(self) -> float:
        """The greatest distance from the centre, in metres. Infinite if it is not bound."""
        return self.a * (1.0 + self.e) if self.bound else math.inf

    @property
    def altitude(self) -> float:
        """Metres from the surface up to periapsis. Negative if the orbit passes underground."""
        return self.periapsis - (self._radius or 0.0)

    @property
    def period(self) -> float:
        """Seconds a turn. Infinite if it is not bound."""
        return math.tau * self.a * math.sqrt(self.a / self._gm) if self.bound else math.inf

    @property
    def energy(self) -> float:
        """The orbital energy of a unit of mass, in J/kg. Negative if it is bound."""
        return 0.0 - 0.5 * self._gm * self._conic.inverse_a

    @property
    def normal(self) -> Vector:
        """The unit vector about which it turns anticlockwise."""
        return read_only(cross(*self._axes))

    @property
    def inclination(self) -> float:
        """Degrees from the xy plane, 0 to 180. Past 90 it is retrograde."""
        x, y, z = cross(*self._axes)
        return atan2(math.sqrt(x * x + y * y), z) * DEGREES_PER_RADIAN

    @property
    def node(self) -> float:
        """Degrees from +x to the ascending node. It is 0 for an orbit in the xy plane."""
        x, y, _ = kepler.ascending_node(cross(*self._axes))
        return _within_a_turn(atan2(y, x) * DEGREES_PER_RADIAN)

    @property
    def argument(self) -> float:
        """Degrees from the node to periapsis, along the motion."""
        major, minor = self._axes
        node = kepler.ascending_node(cross(major, minor))
        radians = atan2(-dot(node, minor), dot(node, major))
        return _within_a_turn(radians * DEGREES_PER_RADIAN) if abs(radians) > kepler.NOISE else 0.0

    @property
    def true_anomaly(self) -> float:
        """Degrees past periapsis: 0 to 360 if it is bound, or else negative on the way in."""
        x, y, *_ = kepler.in_plane(self._conic, self._anomaly)
        degrees = atan2(y, x) * DEGREES_PER_RADIAN
        return _within_a_turn(degrees) if self.bound else degrees

    @property
    def mean_anomaly(self) -> float:
        """Degrees that grow evenly with time from periapsis, signed as `true_anomaly` is."""
        time = kepler.scaled_time(self._conic, self._anomaly)
        degrees = time * elements.scaled_mean_motion(self._conic) * DEGREES_PER_RADIAN
        return _within_a_turn(degrees) if self.bound else degrees

    @property
    def time_since_periapsis(self) -> float:
        """Seconds since the nearest periapsis, so negative on the way in."""
        return kepler.scaled_time(self._conic, self._anomaly) / math.sqrt(self._gm)

    @property
    def time_to_periapsis(self) -> float:
        """Seconds until the next periapsis. Negative if it has passed and will not come again."""
        since = self.time_since_periapsis
        return (self.period if self.bound and since > 0.0 else 0.0) - since

    @property
    def time_to_apoapsis(self) -> float:
        """Seconds until the next apoapsis. Infinite if it is not bound."""
        return max(0.0, 0.5 * self.period - self.time_since_periapsis)

    def __repr__(self) -> str:
        size = "periapsis" if self.periapsis and self.e > 0.99 or self.a == math.inf else "a"
        place = "time_since_periapsis" if self.e > 0.99 else "mean_anomaly"
        names = (size, "e", "inclination", "node", "argument", place)
        values = ", ".join(f"{name}={getattr(self, name):.12g}" for name in names)
        return f"Orbit({getattr(self._around, 'name', None) or self._around!r}, {values})"
