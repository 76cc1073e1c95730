"""Keeps one world's fields on a system's bodies, through ticks and through edits."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.core.arrays import Floats2D
from gravitate.core.exact import RADIANS_PER_DEGREE
from gravitate.core.vectors import (
    IDENTITY,
    ZERO,
    Quat,
    Vec,
    compose,
    cross,
    inverse,
    length,
    rotate,
)
from gravitate.fields import Planet
from gravitate.fields.poses import position_at, spun_to
from gravitate.fields.store import Movement
from gravitate.system.bodies.block import Bodies
from gravitate.system.layout import NOBODY
from gravitate.system.motions import added, rounded
from gravitate.system.riding import poses
from gravitate.system.riding.poses import Mount
from gravitate.world.engine import Engine
from gravitate.world.tables import MOST_TICKS

_POINT_RADIUS = 2.0**-30  # A point mass is a planet this small, with nothing to touch.
_AT_REST = Movement(ZERO, ZERO, IDENTITY, ZERO, 0.0)


class Rider:
    """The `Driver` of a riding world."""

    __slots__ = (
        *("_carrying", "_origin_row", "_pose", "_steady", "bodies", "engine", "mounts", "origin"),
    )

    def __init__(self, engine: Engine, bodies: Bodies, origin: int, mounts: Any) -> None:
        self.engine, self.bodies, self.mounts = engine, bodies, mounts
        self.origin = origin
        """The serial number of the body that the origin follows, or NOBODY."""
        self._pose, self._carrying = poses.pose_fields.ready(), False
        poses.read_motion.ready()
        engine.driver, engine.store.mover = self, self.move
        self._take_stock()

    def _take_stock(self) -> None:
        """What rests can be left alone, unless something can move over its ground."""
        engine, local = self.engine, self.mounts["local"]
        loose = engine.store.rows["solid"] | engine.store.rows["pulls"]
        loose[self.mounts["field"]] = False
        restless = loose.any() or local["velocity"].any() or local["spin"].any()
        self._steady: bool | None = not restless and engine.mutual is None
        self._origin_row = self.bodies.row_of(self.origin)

    def time_of(self, ticks: int) -> float:
        """The first clock reading by which so many ticks have run. Sums of frames round down."""
        if ticks > MOST_TICKS:
            return math.inf
        return (ticks - min(1e-9 * ticks, 0.01)) * self.engine.tick

    def ticks_by(self, time: float) -> int:
        """How many ticks have run by a clock reading."""
        ticks = int(min(time / self.engine.tick, MOST_TICKS)) + 1
        while self.time_of(ticks) > time:
            ticks -= 1
        return ticks

    def pose(self, tick: int, afresh: bool = False) -> None:
        if self._steady is None:
            self._take_stock()
        engine, block, steady = self.engine, self.bodies.block, bool(self._steady)
        fields, row = engine.store.tables(), self._origin_row
        self._pose(fields, engine.rules, self.mounts, block, row, self.origin, tick, steady, afresh)

    def mount_of(self, field: int) -> Any:
        """The mount of a field's row, or None."""
        found = self.mounts[self.mounts["field"] == field]
        return found[0] if len(found) else None

    def field_of(self, serial: int) -> int:
        """The row of a living body's own field."""
        return int(self.mounts["base"][self.mounts["body"] == serial][0])

    def require_removable(self, row: int) -> None:
        if not self._carrying and (mount := self.mount_of(row)) and mount["base"] == row:
            raise ValueError(
                f"{self.engine.gravity._field(row)._label()} stands for a body. Remove that from "
                "the system, or set this field's enabled or solid to False."
            )

    def hear(self, change: str, row: int) -> None:
        if change == "all":
            raise ValueError('The pulls of bodies add, so a riding world keeps combine="sum".')
        if change == "remove":
            self.require_removable(row)
            self.mounts = mounts = self.mounts[self.mounts["field"] != row]
            for name in ("field", "base"):
                mounts[name] -= mounts[name] > row
        self._steady = None

    def _mount(self, base: int, body: int, local: Movement) -> None:
        """Tie the newest field to a body."""
        mount = np.array([(len(self.engine.gravity) - 1, base, body, local, 0, 0)], Mount.dtype)
        self.mounts = np.concatenate([self.mounts, mount])

    def attach(self, body: int, local: Movement) -> None:
        """Fix the newest field to the body with a serial number, at a pose in that body's axes."""
        self._mount(self.field_of(body), body, local._replace(epoch=self.engine.store.time))
        self.pose(self.engine.ticks - 1)

    def move(self, row: int, part: str, value: Any) -> bool:
        """Take a new position, velocity, rotation or spin for a field, if it is mounted."""
        mount, engine = self.mount_of(row), self.engine
        if mount is None:
            return False
        if mount["base"] == row:
            label = engine.gravity._field(row)._label()
            raise ValueError(f"{label} follows its body. Set the body's {part} instead.")
        base, time = engine.store.movement(mount["base"]), engine.store.time
        position, velocity, rotation, spin, epoch = mount["local"].item()
        then: Any = Movement(Vec(*position), Vec(*velocity), Quat(*rotation), Vec(*spin), epoch)
        local = then._replace(position=position_at(then, time), rotation=spun_to(then, time))
        back = inverse(base.rotation)
        if part == "rotation":
            value = compose(back, value)
        elif part == "velocity":
            offset = rotate(base.rotation, local.position)
            ground = base.velocity + cross(base.spin * RADIANS_PER_DEGREE, offset)
            value = rotate(back, value - ground)
        else:
            value = rotate(back, value - getattr(base, part))
        engine.hear("move", row)
        self.mounts["local"][self.mounts["field"] == row] = local._replace(
            **{part: value}, epoch=time
        )
        engine.store.version += 1
        self.pose(engine.ticks - 1)
        return True

    def motion_of(self, row: int) -> Floats2D:
        """The motion of the body in a row at the last tick, in the system's frame."""
        self.bodies.plan()
        motion = np.empty((4, 4))
        poses.read_motion.ready()(self.bodies.block, row, self.engine.store.time, motion)
        return motion

    def origin_motion(self) -> Floats2D:
        return self.motion_of(self._origin_row)

    def follow(self, before: Floats2D | None, names: Any) -> None:
        """Catch up with a change to the bodies, or of `origin`.

        What is on a body goes with it. All else keeps its motion in the system's frame, given the
        origin's motion from `before`, or without that its motion in the world.
        """
        engine = self.engine
        self._keep_origin()
        self._carrying = True
        self._match_fields(names)
        self._carrying = False
        self._take_stock()
        after = self.origin_motion()
        offset, speed = (ZERO, ZERO) if before is None else rounded(added(before, -after))
        old = engine.store.rows["motion"].copy()
        if offset != ZERO or speed != ZERO:
            for row in np.setdiff1d(np.arange(len(old)), self.mounts["field"]).tolist():
                now = engine.store.movement(row)
                engine.store.move(row, "position", now.position + offset)
                engine.store.move(row, "velocity", now.velocity + speed)
        self.pose(engine.ticks - 1, afresh=True)
        new, mounted = engine.store.rows["motion"], self.mounts["field"]
        # A row for each ground, and last one for what has none.
        offsets, speeds = (np.tile(jump, (len(old) + 1, 1)) for jump in (offset, speed))
        for jumps, name in ((offsets, "position"), (speeds, "velocity")):
            jumps[mounted] = (new[name] - old[name])[self.mounts["base"]]
        engine.store.version += 1
        engine.shift(offsets, speeds)

    def _keep_origin(self) -> None:
        """Go with a body that has merged, or from one that has gone to the nearest that is left."""
        bodies, mounts = self.bodies, self.mounts
        serials, row = bodies.table["serial"], bodies.row_of(self.origin)
        if row == NOBODY:
            left = mounts[np.isin(mounts["body"], serials) & (mounts["field"] == mounts["base"])]
            places = self.engine.store.rows["motion"]["position"][left["field"]].tolist()
            distances = [length(Vec(*place)) for place in places]
            row = bodies.row_of(left["body"][np.argmin(distances)]) if distances else NOBODY
        self.origin = NOBODY if row == NOBODY else int(serials[bodies.get(row, "host")])

    def _match_fields(self, names: Any) -> None:
        """Give each living body a field of its size and pull, and drop those of the rest."""
        engine = self.engine
        living = self.bodies.table[["serial", "gm", "radius"]][self.bodies.living()]
        gone = self.mounts["field"][~np.isin(self.mounts["body"], living["serial"])]
        for row in reversed(gone.tolist()):
            engine.store.remove(row)
        own = np.flatnonzero(self.mounts["field"] == self.mounts["base"]).tolist()
        for number, (serial, gm, radius) in enumerate(living.tolist()):
            index = own[number] if number < len(own) else len(self.mounts)
            size = radius or _POINT_RADIUS
            g = min(gm / (size * size) / engine.store.metre, checks.LARGEST)
            if number >= len(own):
                engine.gravity.add(Planet(size, g, solid=radius > 0.0, name=names(serial)))
                self._mount(len(engine.gravity) - 1, serial, _AT_REST)
            elif (mount := self.mounts[index])["gm"] != gm or mount["radius"] != radius:
                planet: Any = engine.gravity._field(mount["field"])
                planet.radius, planet.g = size, g
                if (radius > 0.0) != (mount["radius"] > 0.0):
                    planet.solid = radius > 0.0
            self.mounts["gm"][index], self.mounts["radius"][index] = gm, radius
