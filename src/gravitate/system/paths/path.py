"""The `Path` class: a predicted future, to read and to draw."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gravitate.core import checks
from gravitate.core.arrays import Floats, Floats2D
from gravitate.core.clock import ROUNDING, Event
from gravitate.core.readonly import Vector, read_only
from gravitate.orbits import Orbit
from gravitate.system.bodies.readout import POSITION, VELOCITY
from gravitate.system.layout import NOBODY
from gravitate.system.member import Member
from gravitate.system.paths import landmarks, sampling
from gravitate.system.paths.forecast import Forecast
from gravitate.system.paths.landmarks import dots, lengths
from gravitate.system.paths.sampling import THE_SHIP

if TYPE_CHECKING:
    from gravitate.system.bodies.body import Body

MOST_POINTS = 10_000_000


class Approach(NamedTuple):
    """The moment at which a path comes nearest to something."""

    time: float
    """Seconds on the system's clock."""
    distance: float
    """Metres between the centres."""
    speed: float
    """Metres a second, against the other."""
    position: Vector
    """Where the path is then, in metres in the system's frame."""
    other_position: Vector
    """Where the other is then, likewise."""


class Path:
    """The future of a ship or a body, from `predict`. It never changes, whatever the system does.

    Times are on the system's clock. Where a method takes `relative_to`, that is a body, a ship, a
    name or another path, and each result counts from where that is at the same time.
    """

    __slots__ = ("_bodies", "_dimensions", "_events", "_forecast", "_row", "_serial", "_subject")

    def __init__(self, subject: Member, forecast: Forecast) -> None:
        self._subject, self._forecast = subject, forecast
        self._serial = subject._serial  # A ship gets another if it moves to another system.
        self._bodies = subject._owner.bodies
        self._dimensions = subject._owner.dimensions
        self._row = THE_SHIP if len(forecast.segments) else subject._row()
        self._events: tuple[Event, ...] | None = None

    def __repr__(self) -> str:
        return f"<Path of {self._subject!r} from {self.start:g} to {self.end:g}>"

    @property
    def subject(self) -> Any:
        """The ship or body whose future this is."""
        return self._subject

    @property
    def start(self) -> float:
        """When it begins, in seconds."""
        return self._forecast.start

    @property
    def end(self) -> float:
        """When it ends, in seconds: always the whole duration asked for."""
        return self._forecast.end

    def _origin(self, name: str, value: Any) -> int | Path:
        """The row of a body, NOBODY for None, or the path of anything else."""
        if value is None or isinstance(value, Path):
            return NOBODY if value is None else value
        for row, body in enumerate(self._bodies):
            if body is value or (isinstance(value, str) and body.name == value):
                return row
        system = self._subject._owner
        other: Any = system._member(name, value)
        if other is self._subject:
            return self
        if system.time != self.start:
            raise ValueError(
                f"This path was predicted at {self.start:g} and does not hold {other!r}, whose own "
                f"would start at {system.time:g}. Predict both at one time, and pass its path."
            )
        path: Path = other.predict(self.end - self.start)
        return path

    def _within(self, times: Floats) -> Floats:
        slack = ROUNDING * self.end
        for time in (times.min(), times.max()) if len(times) else ():
            if not self.start - slack <= time <= self.end + slack:
                raise ValueError(
                    f"t={time:g} is outside the path, which runs from {self.start:g} to "
                    f"{self.end:g}. Times are absolute; to see further, predict for longer."
                )
        return times

    def _relative(self, origin: int | Path, part: int, times: Floats) -> Floats2D:
        if not isinstance(origin, Path):
            return landmarks.read(self._forecast, self._row, origin, part, times)
        # Two ships far out keep their precision if both count from a body near them.
        segments, near = self._forecast.segments, NOBODY
        if len(segments) and origin._bodies == self._bodies and origin.start == self.start:
            near = int(segments["next_anchor"][0])
        theirs = origin._relative(near, part, origin._within(times))
        return self._relative(near, part, times) - theirs

    def _read(self, part: int, t: Any, relative_to: Any) -> Floats:
        times = checks.floats("t", t)
        origin = self._origin("relative_to", relative_to)
        values = self._relative(origin, part, self._within(times.flatten()))
        return self._trimmed(values).reshape(*times.shape, self._dimensions)

    def _trimmed(self, vectors: Floats2D) -> Floats2D:
        return np.ascontiguousarray(vectors[:, : self._dimensions])

    def position(self, t: Any, relative_to: Any = None) -> Floats:
        """Where it is at a time, or at each of an array of times, in metres."""
        return self._read(POSITION, t, relative_to)

    def velocity(self, t: Any, relative_to: Any = None) -> Floats:
        """How it moves at a time, or at each of an array of times, in metres a second."""
        return self._read(VELOCITY, t, relative_to)

    def orbit(self, t: float, around: Body | str) -> Orbit:
        """The two-body orbit that it is on at a time."""
        row, t = self._origin("around", around), checks.number("t", t)
        if isinstance(row, Path) or row in (NOBODY, self._row):
            raise TypeError(f"around must be another body, not {checks.shown(around)}.")
        state = self.position(t, around), self.velocity(t, around)
        then = self._forecast.bodies_at(t)  # Since the prediction, masses may have been changed.
        centre = then.get(row, "host")
        own = 0.0 if self._row == THE_SHIP else then.get(then.get(self._row, "host"), "gm")
        orbit = Orbit.from_state(then.get(centre, "gm"), *state, orbiter_gm=own)
        orbit._around, orbit._radius = self._bodies[centre], then.get(centre, "radius")
        return orbit

    def _frame(self, relative_to: Any) -> Any:
        """A function from times to points, relative to one thing or in the turning frame of two."""
        if not isinstance(relative_to, tuple | list):
            return functools.partial(
                self._relative, self._origin("relative_to", relative_to), POSITION
            )
        rows: Any = [self._origin("relative_to", body) for body in relative_to]
        if len(rows) != 2 or rows[0] == rows[1] or not all(type(r) is int and r >= 0 for r in rows):
            raise ValueError(
                f"A turning frame takes two different bodies, not {checks.shown(relative_to)}."
            )

        def in_turning_frame(times: Floats) -> Floats2D:
            along = landmarks.read(self._forecast, rows[1], rows[0], POSITION, times)
            north = np.cross(
                along, landmarks.read(self._forecast, rows[1], rows[0], VELOCITY, times)
            )
            if not lengths(north).all():
                raise ValueError(f"{checks.shown(relative_to)} do not turn about each other.")
            along, north = along / lengths(along)[:, None], north / lengths(north)[:, None]
            points = self._relative(rows[0], POSITION, times)
            return np.stack([dots(points, a) for a in (along, np.cross(north, along), north)], 1)

        return in_turning_frame

    def _drawn_times(self, count: int, frame: Any) -> Floats:
        chosen = np.full(checks.integer("count", count, 2, MOST_POINTS), self.start)
        end = self.end
        for event in self._forecast.happenings:
            if event.subject == self._serial and event.kind in ("impact", "liftoff", "merge"):
                end = self.end if event.kind == "liftoff" else event.time
        if end > self.start:
            times = landmarks.probes(self._forecast, self.start, end, 4)
            sampling.spread_by_bend.ready()(times, frame(times), np.empty(len(times)), chosen)
        return chosen

    def points(self, count: int = 200, relative_to: Any = None) -> Floats2D:
        """Positions for drawing it, in metres, closer together where it bends.

        They end where it lands for good, or merges. With a pair of bodies as `relative_to` they
        are in that pair's turning frame: the first at the origin, and the second along +x.
        """
        frame = self._frame(relative_to)
        return self._trimmed(frame(self._drawn_times(count, frame)))

    def times(self, count: int = 200, relative_to: Any = None) -> Floats:
        """The time of each of those `points`, in seconds."""
        return self._drawn_times(count, self._frame(relative_to))

    def _event(self, time: float, kind: str, body: int) -> Event:
        when = np.array([time])
        position = read_only(self._relative(NOBODY, POSITION, when)[0, : self._dimensions])
        speed = float(lengths(self._relative(body, VELOCITY, when))[0])
        return Event(time, kind, self._subject, self._bodies[body], position, speed)

    def _foreseen(self) -> list[Event]:
        """The events that `advance` will return, of those that concern the subject."""
        handles = {**{body._serial: body for body in self._bodies}, self._serial: self._subject}
        return [
            event.published(handles.get(event.subject), handles.get(event.other), self._dimensions)
            for event in self._forecast.happenings
            if self._serial in (event.subject, event.other)
        ]

    @property
    def events(self) -> tuple[Event, ...]:
        """What happens on the way, in order of time.

        Besides those that `advance` will return, there are "periapsis" and "apoapsis" about the
        body that dominates, and "enter" and "exit" at a sphere of influence. `other` is the body.
        """
        if self._events is None:
            found = [self._event(*mark) for mark in landmarks.landmarks(self._forecast, self._row)]
            self._events = tuple(sorted(self._foreseen() + found, key=lambda event: event.time))
        return self._events

    @property
    def impact(self) -> Event | None:
        """The first impact or merge on the way, or None."""
        return next((e for e in self._foreseen() if e.kind in ("impact", "merge")), None)

    def closest_approach(self, other: Any, *, after: float | None = None) -> Approach:
        """When and how near it comes to a body, a ship or another path, from any time on."""
        if other is None:
            raise TypeError("other must be a body, a ship, a name or a path, not None.")
        origin = self._origin("other", other)
        start = self.start if after is None else checks.number("after", after)
        start, end = float(self._within(np.array([start]))[0]), self.end
        times = landmarks.probes(self._forecast, start, end, 4)
        if isinstance(origin, Path):
            start, end = max(start, origin.start), min(end, origin.end)
            if start > end:
                raise ValueError(f"{self!r} and {origin!r} have no time in common.")
            both = [landmarks.probes(path._forecast, start, end, 4) for path in (self, origin)]
            times = np.union1d(*both)
        relative = functools.partial(self._relative, origin)
        turns, least = landmarks.turning_points(relative, times)
        times = np.sort(np.append(times, turns[least]))
        distances = lengths(relative(POSITION, times))
        # On a surface the distance is the same for ever, but for rounding: take the arrival.
        best = int(np.argmax(distances <= distances.min() * (1.0 + 1e-14)))
        time = float(times[best])
        speed = float(lengths(relative(VELOCITY, times[best : best + 1]))[0])
        position = self.position(time)
        there = position - self._trimmed(relative(POSITION, times[best : best + 1]))[0]
        return Approach(time, float(distances[best]), speed, read_only(position), read_only(there))
