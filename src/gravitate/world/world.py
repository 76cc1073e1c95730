"""World: fields, and the balls and walkers that fall, roll and walk among them."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from typing import Any, TypeVar

from gravitate.core import checks, clock, constants
from gravitate.core.handles import GONE, Handle, UnknownName
from gravitate.core.interrupts import uninterrupted
from gravitate.core.readonly import Vector, read_only
from gravitate.core.state import State, Stateful
from gravitate.core.vectors import Vec
from gravitate.fields import Field, Gravity
from gravitate.fields.field import FieldT
from gravitate.fields.poses import position_at, spun_to
from gravitate.world import arrivals, departures, queries, state
from gravitate.world.balls.ball import Ball
from gravitate.world.balls.drawing import blend_positions, read_rotations
from gravitate.world.balls.group import AllBalls, Balls
from gravitate.world.casting import cast, reach_things
from gravitate.world.engine import Engine, Mutual
from gravitate.world.events import NO_EVENTS, Events
from gravitate.world.mutual.attraction import DEFAULT_ACCURACY
from gravitate.world.runner import Logs
from gravitate.world.tables import EVENT_KINDS, MOST_TICKS, ticks_in
from gravitate.world.walkers.walker import Walker

HandleT = TypeVar("HandleT", bound=Handle)


def _of_attraction(name: str, doc: str) -> Any:
    return property(lambda world: getattr(world._engine.mutual, name, None), doc=doc)


class World(Stateful):
    """Balls and walkers among solid fields, moved in fixed ticks of `tick` seconds.

    Lengths are in game units, of which `units_per_meter` make a metre. With `dimensions=2` it
    reads in two numbers, and `y_down=True` suits a screen. With `mutual=True` balls attract each
    other by `G` (Newton's, in game units), blunted within `softening`, to a relative `accuracy`.
    """

    __slots__ = ("__weakref__", "_dimensions", "_engine", "_groups", "_time", "_y_down")

    def __init__(
        self,
        fields: Iterable[Field] | Field = (),
        tick: float = 1 / 120,
        units_per_meter: float = 1.0,
        combine: str = "sum",
        dimensions: int = 3,
        y_down: bool = False,
        mutual: bool = False,
        G: float | None = None,
        softening: float | None = None,
        accuracy: float | None = None,
    ) -> None:
        tick, self._y_down = checks.between("tick", tick, 1e-9, 1e18), checks.flag("y_down", y_down)
        self._dimensions = checks.integer("dimensions", dimensions, 2, 3)
        if y_down and dimensions != 2:
            raise ValueError("y_down=True is for screen coordinates. Pass dimensions=2 as well.")
        attraction, metre = None, checks.positive("units_per_meter", units_per_meter)
        if checks.flag("mutual", mutual):
            attraction = Mutual(
                checks.non_negative("G", constants.G * metre * metre * metre if G is None else G),
                checks.non_negative("softening", 0.0 if softening is None else softening),
                checks.between(
                    "accuracy", DEFAULT_ACCURACY if accuracy is None else accuracy, 0, 1
                ),
            )
        elif not (G is None and softening is None and accuracy is None):
            raise ValueError(
                "G, softening and accuracy are for balls that attract. Pass mutual=True."
            )
        self._engine = engine = Engine(Gravity(fields, metre, combine, dimensions))
        engine.store.world = weakref.ref(self)
        self._groups: dict[int, int] = {}  # How many balls each `add_balls` added.
        self._time = 0.0
        for herd in (engine.balls, engine.walkers):
            herd.clear(len(engine.gravity))
        engine.start(tick, 0, attraction)
        self._ready()

    def _ready(self) -> None:
        """Load all that a frame may call, beyond what the engine holds."""
        cast.ready()
        reach_things.ready()
        read_rotations.ready()
        blend_positions.ready()

    def _set_up(self) -> None:
        gravity = Gravity.__new__(Gravity)
        gravity._set_up()
        self._engine = Engine(gravity)
        gravity._owner.world = weakref.ref(self)

    def _state(self) -> State:
        return state.state_of(self)

    def _load(self, saved: State) -> None:
        state.load(self, saved)

    def copy(self) -> World:
        """An independent twin with its own handles, which runs on with the same bits."""
        twin = type(self).__new__(type(self))
        twin._set_up()
        state.become(twin, self)
        return twin

    def restore(self, snapshot: World) -> None:
        """Go back to an earlier `copy`. Handles keep working for all that the snapshot holds."""
        if type(snapshot) is not type(self) or snapshot is self:
            return super().restore(snapshot)
        self._require_own_clock()
        try:
            state.become(self, snapshot)
        except BaseException:  # Ctrl-C is rare, and to start again is cheaper than to guard.
            with uninterrupted():
                state.become(self, snapshot)
            raise

    def _require_own_clock(self) -> None:
        """A world that rides a system raises."""

    def _require_removable(self, field: Field) -> None:
        """A world that rides a system keeps the fields of its bodies."""

    def _understudy(self, balls: range) -> World:
        """A twin for a prediction, with only some rows of the balls."""
        twin = World.__new__(World)
        twin._set_up()
        state.become(twin, self, balls)
        return twin

    def _handle(self, kind: type[HandleT], serial: int) -> HandleT:
        return self._engine.roster.handle(kind, self, serial)

    def _shown(self, vector: Vec) -> Vector:
        return read_only(vector[: self._dimensions])

    def _blend(self) -> float:
        """The share of a tick by which the clock is past the last."""
        return min(max(self._time / self._engine.tick - self._engine.ticks, 0.0), 1.0)

    @property
    def time(self) -> float:
        """The seconds that it has been advanced by, including what is left over from ticks."""
        return self._time

    @property
    def tick(self) -> float:
        """The seconds in a tick."""
        return self._engine.tick

    @property
    def ticks(self) -> int:
        """How many ticks have run. Positions are those at `ticks * tick` seconds."""
        return self._engine.ticks

    @property
    def smooth_time(self) -> float:
        """The time that smooth positions show, in seconds: one tick behind `time`."""
        return max(self._engine.ticks - 1.0 + self._blend(), 0.0) * self._engine.tick

    @property
    def dimensions(self) -> int:
        """How many numbers its vectors are read in: 2 or 3."""
        return self._dimensions

    @property
    def y_down(self) -> bool:
        """Whether y grows down the screen."""
        return self._y_down

    @property
    def units_per_meter(self) -> float:
        """How many game units make a metre."""
        return self._engine.store.metre

    @property
    def mutual(self) -> bool:
        """Whether its balls attract each other."""
        return self._engine.mutual is not None

    G = _of_attraction("G", "The constant by which balls attract, in game units, or None.")
    softening = _of_attraction("softening", "Within how many game units that is blunted, or None.")
    accuracy = _of_attraction("accuracy", "The usual relative error of that pull, or None.")

    @property
    def gravity(self) -> Gravity:
        """Its fields together, to ask which way is down."""
        return self._engine.gravity

    @property
    def fields(self) -> tuple[Field, ...]:
        """Its fields, in the order of adding."""
        return self.gravity.fields

    @property
    def balls(self) -> Balls:
        """All its balls, in the order of adding: to loop over, or to read as arrays."""
        return AllBalls(self)

    @property
    def walkers(self) -> tuple[Walker, ...]:
        """Its walkers, in the order of adding."""
        self._engine.refresh()
        herd = self._engine.walkers
        return tuple(self._handle(Walker, serial) for serial in herd.serials[: herd.count].tolist())

    def __getitem__(self, name: str) -> Any:
        engine = self._engine
        if isinstance(name, str) and not engine.roster.has(name):
            if name in engine.gravity:
                return engine.gravity[name]
            known = (*engine.roster.state()["names"], *engine.store.roster.state()["names"])
            raise UnknownName(f'Nothing is named "{name}". {checks.suggestion(name, known)}')
        serial = engine.roster.find(name)
        if serial in self._groups:
            return self._handle(Balls, serial)
        return self._handle(Ball if engine.walkers.find(serial) == GONE else Walker, serial)

    def __contains__(self, thing: object) -> bool:
        if isinstance(thing, Ball | Balls | Walker):
            return thing._owner is self and thing.alive
        return thing in self.gravity or (isinstance(thing, str) and self._engine.roster.has(thing))

    __iter__ = None  # Python would otherwise loop over world[0], world[1] and so on.

    def add_field(self, field: FieldT) -> FieldT:
        """Take in a field that has no owner, and return it."""
        return self.gravity.add(field)

    add_ball = arrivals.add_ball
    add_balls = arrivals.add_balls
    add_walker = arrivals.add_walker
    remove = departures.remove
    predict = queries.predict
    raycast = queries.raycast
    near = queries.near

    def advance(self, dt: float, stop_on: Any = None) -> Events:
        """Move the clock on by `dt` seconds, run the whole ticks that fit, and give their events.

        `stop_on` names one or more kinds of event. The call ends with the tick that has the first.
        """
        if not (type(dt) is float and 0.0 <= dt <= checks.LARGEST):
            dt = checks.non_negative("dt", dt)
        return self._advance_own(self._time + dt, stop_on)

    def advance_to(self, t: float, stop_on: Any = None) -> Events:
        """`advance`, to exactly `t` seconds."""
        return self._advance_own(clock.target_time(t, self._time), stop_on)

    def _advance_own(self, time: float, stop_on: Any) -> Events:
        self._require_own_clock()
        return self._advance(time, stop_on)

    def _advance(self, time: float, stop_on: Any) -> Events:
        """`advance_to`, for whoever owns the clock."""
        engine, kinds = self._engine, 0
        if stop_on is not None:
            kinds = sum(
                1 << EVENT_KINDS.index(kind) for kind in clock.stop_kinds(stop_on, EVENT_KINDS)
            )
        if time > MOST_TICKS * engine.tick:
            most = MOST_TICKS * engine.tick
            raise ValueError(f"A time of {time:g} s is past this world's last tick, at {most:g} s.")
        logs: Logs = []
        stopped = True
        try:
            stopped = engine.run(ticks_in(time, engine.tick), kinds, logs)
        finally:
            self._time = max(min(engine.store.time, time), self._time) if stopped else time
        return Events(self, logs, self._dimensions) if logs else NO_EVENTS[self._dimensions]

    def smooth_pose(self, field: Field) -> tuple[Vector, Vector]:
        """The position and rotation to draw a moving field with, beside smooth positions."""
        if not isinstance(field, Field) or field not in self:
            raise ValueError(
                f"field must be one of this world's fields, not {checks.shown(field)}."
            )
        motion: Any = self._engine.store.stored_movement(field._row())
        time = self.smooth_time
        return self._shown(position_at(motion, time)), read_only(spun_to(motion, time))

    def __repr__(self) -> str:
        counts = {"field": len(self.gravity), "ball": len(self.balls), "walker": len(self.walkers)}
        listed = ", ".join(
            f"{count:,} {kind}{'' if count == 1 else 's'}" for kind, count in counts.items()
        )
        return f"<World of {listed}, at {self._time:g} s>"
