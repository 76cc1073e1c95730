"""Holds fields' rows for their owner, and keeps the tables that kernels read up to date."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gravitate.core.arrays import Table, with_room
from gravitate.core.handles import Handle, Roster
from gravitate.core.vectors import Quat, Vec, rotate
from gravitate.fields import calls, index
from gravitate.fields.library import EMPTY_LIBRARY, Library
from gravitate.fields.poses import position_at, spun_to
from gravitate.fields.settings import HABITAT, UNIFORM, Settings, row_for
from gravitate.fields.tables import PLANE, WIRE, FieldRow, Fields, Motion

MOST_UNINDEXED = 12
"""Up to this many fields, looking at each is quicker than the index."""

_WINDOW_SECONDS = 0.5  # How far ahead the index covers fields that travel.
_MOTION_FLOATS = Motion.dtype.itemsize // 8
_ROW_FLOATS = FieldRow.dtype.itemsize // 8
_RIDING = np.s_[_MOTION_FLOATS : _MOTION_FLOATS + 6]  # `frame_pull` and `carried`.
_NO_ROWS = FieldRow.table(0)


class Movement(NamedTuple):
    """A `Motion` row, for Python."""

    position: Vec
    velocity: Vec
    rotation: Quat
    spin: Vec
    epoch: float


class FieldStore:
    """The fields of one Gravity, or the one field that has no owner yet."""

    __slots__ = (
        *("_floats", "_renew_at", "_rows", "_spare_rows", "current", "dimensions", "library"),
        *("listener", "metre", "mover", "nearest", "private", "roster", "settings", "time"),
        *("jumped", "version", "world"),
    )

    def __init__(self, private: bool = False) -> None:
        calls.ready()
        self.private = private
        self.roster = Roster()
        self.settings: list[Settings] = []
        self.library: Library = EMPTY_LIBRARY
        self.metre, self.nearest, self.dimensions = 1.0, False, 3
        self.time = 0.0
        """The owner's clock, which it must keep set."""
        self.version = 0
        """Rises on every real change, and on a restore. It is not state."""
        self.jumped = 0.0
        """The most that changes have moved any surface or edge, until the owner zeroes it."""
        self.listener: Callable[[str, int], object] | None = None
        """Hears ("add", row) after the fact, and before it "remove", "move", "edit" or "all"."""
        self.mover: Callable[[int, str, Any], bool] | None = None
        """Is offered each `move`, and tells whether it has dealt with that itself."""
        self.world: Callable[[], Any] = lambda: None
        """A weak reference to the World that owns it, if one does."""
        self.current: Fields | None = None
        self._renew_at = math.inf
        self.use(_NO_ROWS, 0)

    def use(self, table: Table[FieldRow], count: int) -> None:
        """Take the first rows of a table as the fields."""
        self._spare_rows, self._rows = table, table[:count]
        self._floats = self._rows.view(np.float64).reshape(count, _ROW_FLOATS)
        self.current = None
        self.version += 1

    @property
    def rows(self) -> Table[FieldRow]:
        """The live rows. Their ranks and their places among the meshes wait for `tables`."""
        return self._rows

    def tables(self) -> Fields:
        """What kernels need. Ask again after any edit, and as the clock moves."""
        if self.time > self._renew_at:
            self._renew_at = self.time + 0.5 * _WINDOW_SECONDS
            if self._rows["motion"]["velocity"].any():
                self.current = None
        if self.current is None:
            self.current = self._build()
        return self.current

    def _build(self) -> Fields:
        rows = self._rows
        self.library = self.library.linked(self.settings, rows)
        ranked = np.argsort(-rows["priority"], kind="stable")
        rows["ranked"], rows["rank"] = ranked, ranked.argsort()
        turning = bool(rows["turn_rate"].any())
        trees = (self.library.nodes, self.library.blocks)
        self._renew_at = math.inf
        if len(rows) <= MOST_UNINDEXED:
            return Fields(rows, calls.NO_CUTS, calls.NO_MASKS, *trees, self.nearest, turning, False)
        motion, radius = rows["motion"], rows["pull_radius"]
        places = motion["position"] + motion["velocity"] * (self.time - motion["epoch"])[:, None]
        cuts = np.zeros((index.WINDOW + 1, index.SLABS))
        # Cut where fields start and end, so that a flat or a clumped layout is no harder.
        sizes = np.where(radius < math.inf, radius, rows["solid_radius"])[:, None]
        sizes = np.where(sizes < math.inf, sizes, 0.0)
        edges = np.sort(np.concatenate([places - sizes, places + sizes]), axis=0)
        cuts[: index.WINDOW] = edges[np.arange(index.SLABS) * len(edges) // index.SLABS].T
        cuts[index.WINDOW, :2] = self.time, self.time + _WINDOW_SECONDS
        self._renew_at = self.time + 0.5 * _WINDOW_SECONDS
        masks = np.zeros((index.MASKS, (len(rows) + 63) // 64), np.int64)
        endless = int(np.count_nonzero(rows["pulls"] & (radius == math.inf)))
        fields = Fields(rows, cuts, masks, *trees, self.nearest, turning, 4 * endless < len(rows))
        index.refile.ready()(fields, 0, len(rows))
        return fields

    def alone(self, row: int) -> Fields:
        """The tables for one field."""
        fields = self.tables()
        return calls.alone(fields.rows[row : row + 1], fields.nodes, fields.blocks, fields.turning)

    def _tell(self, change: str, row: int, jump: float = math.inf) -> None:
        self.jumped += jump
        if self.listener is not None:
            self.listener(change, row)

    def check(self, settings: Settings, movement: Movement) -> None:
        """Refuse what would do nothing, or leave the plane, in 2D."""
        if self.dimensions == 3:
            return
        if movement.position.z != 0.0 or movement.velocity.z != 0.0:
            raise ValueError("In 2D a field's position and velocity must have no z. Drop it.")
        if movement.spin.x != 0.0 or movement.spin.y != 0.0:
            raise ValueError("In 2D a field can only spin about z. Pass spin as one number.")
        if settings.shape._kind == PLANE:
            up = rotate(movement.rotation, settings.shape._core)
            if max(abs(up.x), abs(up.y)) < 1e-9:
                raise ValueError(
                    "In 2D a Uniform cannot pull along z. Pass direction=(0, -1)."
                    if settings.preset == UNIFORM
                    else "In 2D a Plane cannot face along z. Pass Plane(up=(0, 1))."
                )

    def append(
        self, handle: Handle, settings: Settings, movement: Movement, name: str | None
    ) -> None:
        """Add a field that has been checked."""
        row, serial = len(self.settings), self.roster.issue(name)
        table = with_room(self._spare_rows, row + 1)
        table[row] = row_for(settings, serial, movement, self.metre)
        self.settings.append(settings)
        self.use(table, row + 1)
        self.roster.adopt(handle, self, serial)
        self._tell("add", row)

    def remove(self, row: int) -> None:
        self._tell("remove", row)
        self.roster.retire([int(self._rows["serial"][row])])
        self._floats[row:-1] = self._floats[row + 1 :]
        del self.settings[row]
        self.use(self._spare_rows, len(self.settings))

    def edit(self, row: int, settings: Settings) -> None:
        old = self.settings[row]
        if settings == old:
            return
        movement = self.stored_movement(row)
        self.check(settings, movement)
        only_g = old.g and settings.g and settings == old._replace(g=settings.g)
        self._tell("edit", row, 0.0 if only_g else math.inf)
        fields, rows = self.current, self._rows
        self.current = None
        linked = (
            max(s._kind for s in (old.shape, old.zone, settings.shape, settings.zone) if s) >= WIRE
        )
        if fields is None or linked or old.priority != settings.priority or old.preset == HABITAT:
            self._write(row, settings, movement)
            return
        # The order, the meshes and the rest of the index all stand.
        ranks = rows["rank"][row], rows["ranked"][row]
        self._write(row, settings, movement)
        rows["rank"][row], rows["ranked"][row] = ranks
        self._refile(fields, row)
        self.current = fields

    def _write(self, row: int, settings: Settings, movement: Movement) -> None:
        serial, riding = int(self._rows["serial"][row]), self._floats[row, _RIDING].copy()
        self._rows[row] = row_for(settings, serial, movement, self.metre)
        self._floats[row, _RIDING] = riding
        self.settings[row] = settings
        self.version += 1

    def configure(self, metre: float, nearest: bool) -> None:
        if (metre, nearest) != (self.metre, self.nearest):
            self._tell("all", -1)
            self.metre, self.nearest, self.current = metre, nearest, None
            self.version += 1
            for row, settings in enumerate(self.settings):
                self._write(row, settings, self.stored_movement(row))

    def stored_movement(self, row: int) -> Movement:
        x, y, z, vx, vy, vz, a, b, c, d, sx, sy, sz, epoch = self._floats[
            row, :_MOTION_FLOATS
        ].tolist()
        return Movement(Vec(x, y, z), Vec(vx, vy, vz), Quat(a, b, c, d), Vec(sx, sy, sz), epoch)

    def movement(self, row: int) -> Movement:
        """A field's pose now, and its rates."""
        stored: Any = self.stored_movement(row)
        if stored.epoch == self.time:
            return stored
        position, rotation = position_at(stored, self.time), spun_to(stored, self.time)
        return Movement(position, stored.velocity, rotation, stored.spin, self.time)

    def move(self, row: int, part: str, value: Sequence[float]) -> None:
        """Set a field's position, velocity, rotation or spin as of now."""
        now = self.movement(row)
        if getattr(now, part) == value:
            return
        new = now._replace(**{part: value})  # type: ignore[arg-type]
        self.check(self.settings[row], new)
        if self.mover is not None and self.mover(row, part, value):
            return
        turned = part == "rotation" and not self._rows["round"][row]
        self._tell("move", row, math.inf if turned else math.dist(new.position, now.position))
        self._floats[row, :_MOTION_FLOATS] = (
            *new.position,
            *new.velocity,
            *new.rotation,
            *new.spin,
            new.epoch,
        )
        self.version += 1
        if self.current is not None:
            self._refile(self.current, row)

    def _refile(self, fields: Fields, row: int) -> None:
        if len(fields.masks):
            index.refile.ready()(fields, row, row + 1)

    def become(self, other: FieldStore) -> None:
        """Take a copy of another store's fields, sharing all that never changes."""
        fields = other.tables()
        self.metre, self.nearest = other.metre, other.nearest
        self.dimensions, self.time = other.dimensions, other.time
        self.settings, self.library = list(other.settings), other.library
        # As floats, because NumPy would copy the rows a column at a time.
        rows: Any = np.frombuffer(other._floats.copy(), FieldRow.dtype)
        self.use(rows, len(rows))
        masks = fields.masks.copy() if len(fields.masks) else fields.masks
        self.current, self._renew_at = (
            Fields(self._rows, fields.cuts, masks, *fields[3:]),
            other._renew_at,
        )
