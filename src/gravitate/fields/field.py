"""Field: a shape that pulls."""

from __future__ import annotations

import math
from typing import Any, Generic, TypeVar, overload

import numpy as np

from gravitate.core import checks
from gravitate.core.checks import VectorLike
from gravitate.core.constants import STANDARD_GRAVITY
from gravitate.core.handles import GONE, Handle, row_of
from gravitate.core.readonly import Vector, read_only
from gravitate.core.vectors import IDENTITY, ZERO, Vec, rotate
from gravitate.fields import calls, settings
from gravitate.fields.calls import Array
from gravitate.fields.settings import Settings
from gravitate.fields.shape import Shape
from gravitate.fields.source import Source
from gravitate.fields.store import FieldStore, Movement
from gravitate.fields.tables import SPHERE, Fields

T = TypeVar("T")
FieldT = TypeVar("FieldT", bound="Field")


class _Setting(Generic[T]):
    """A property that reads and edits one of a field's settings."""

    def __init__(self, doc: str, shown: Any = lambda value: value) -> None:
        self.__doc__, self._shown = doc, shown

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, field: None, owner: type) -> _Setting[T]: ...
    @overload
    def __get__(self, field: Field, owner: type) -> T: ...
    def __get__(self, field: Field | None, owner: type) -> Any:
        return self if field is None else self._shown(getattr(field._settings(), self._name))

    def __set__(self, field: Field, value: Any) -> None:
        field._edit(self._name, value)


def _pose_part(name: str, check: Any, doc: str) -> Any:
    def read(self: Field) -> Vector:
        value = getattr(self._owner.movement(self._row()), name)
        return read_only(value[: self._owner.dimensions] if check is checks.vector else value)

    def write(self: Field, value: Any) -> None:
        self._owner.move(self._row(), name, check(name, value))

    return property(read, write, doc=doc)


class Field(Handle, Source):
    """A shape that pulls toward its surface, from outside or with `inside=True` from within.

    `g` is the pull at the surface in m/s². Lengths are in game units and angles in degrees. Every
    keyword but `name` is also a property, which says more and can be set.
    """

    __slots__ = ("_view", "_view_of")
    _owner: FieldStore
    _preset = settings.FIELD

    def __init__(
        self,
        shape: Shape,
        g: float = STANDARD_GRAVITY,
        *,
        position: VectorLike = ZERO,
        rotation: Any = IDENTITY,
        velocity: VectorLike = ZERO,
        spin: Any = 0.0,
        falloff: str = "constant",
        scale: float | None = None,
        reach: float | None = None,
        fade: float = 0.0,
        inside: bool = False,
        wall: float | None = None,
        zone: Shape | None = None,
        zone_position: VectorLike = ZERO,
        zone_rotation: Any = IDENTITY,
        priority: float = 0,
        mode: str = "replace",
        solid: bool = True,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        chosen = settings.checked(
            self._preset,
            shape=shape,
            g=g,
            falloff=falloff,
            scale=scale,
            reach=reach,
            fade=fade,
            inside=inside,
            wall=wall,
            zone=zone,
            zone_position=zone_position,
            zone_rotation=zone_rotation,
            priority=priority,
            mode=mode,
            solid=solid,
            enabled=enabled,
        )
        movement = Movement(
            checks.vector("position", position),
            checks.vector("velocity", velocity),
            settings.rotation("rotation", rotation),
            checks.spin("spin", spin),
            0.0,
        )
        self._join(FieldStore(private=True), chosen, movement, name)

    def _join(
        self, store: FieldStore, chosen: Settings, movement: Movement, name: str | None
    ) -> None:
        self._view_of = GONE
        store.append(self, chosen, movement._replace(epoch=store.time), name)

    def _locate(self) -> int:
        return row_of(self._owner.rows["serial"], self._serial)

    def _own_tables(self) -> Fields:
        return self._owner.alone(self._row())

    def _settings(self) -> Settings:
        return self._owner.settings[self._row()]

    def _edit(self, name: str, value: Any) -> None:
        changed = self._settings()._replace(**{name: settings.CHECKS[name](name, value)})
        self._owner.edit(self._row(), settings.consistent(changed))

    g = _Setting[float]("The pull at the surface, in m/s². Less than zero repels.")
    falloff = _Setting[str]('How it weakens: "constant", "linear" or "inverse_square".')
    scale = _Setting["float | None"]("The falloff's length, or None for the shape's depth.")
    reach = _Setting["float | None"]("How far from the surface it pulls. None is the default.")
    fade = _Setting[float]("Over what length it blends away, before its reach or its zone ends.")
    inside = _Setting[bool]("Whether it pulls from within, toward a wall.")
    wall = _Setting["float | None"]("That wall's thickness, or None for 1% of the shape's depth.")
    zone = _Setting["Shape | None"]("The volume that the pull is limited to, or None.")
    zone_position = _Setting[Vector]("The zone's place in the field's own frame.", read_only)
    zone_rotation = _Setting[Vector]("The zone's quaternion in the field's own frame.", read_only)
    priority = _Setting[float]("A higher one hides lower ones, as far as it has faded in.")
    mode = _Setting[str]('"replace", or "add" to hide no other field.')
    solid = _Setting[bool]("Whether things in a World touch it.")
    enabled = _Setting[bool]("While False it neither pulls nor is touched.")

    position = _pose_part("position", checks.vector, "Where it is now, in game units.")
    velocity = _pose_part("velocity", checks.vector, "In game units a second.")
    rotation = _pose_part(
        "rotation", settings.rotation, "Its quaternion now. It can be set in degrees about z too."
    )
    spin = _pose_part("spin", checks.spin, "Degrees a second about x, y and z, or one about z.")

    def _smooth_pose(self) -> tuple[Vector, Vector]:
        self._row()
        world = self._owner.world()
        return (self.position, self.rotation) if world is None else world.smooth_pose(self)

    @property
    def smooth_position(self) -> Vector:
        """Where to draw it beside its World's balls and walkers, in game units."""
        return self._smooth_pose()[0]

    @property
    def smooth_rotation(self) -> Vector:
        """The quaternion to draw it with, which goes with `smooth_position`."""
        return self._smooth_pose()[1]

    @property
    def shape(self) -> Shape | None:
        """Its geometry, in its own frame. A Uniform has None."""
        return None if self._preset == settings.UNIFORM else self._settings().shape

    @shape.setter
    def shape(self, value: Shape) -> None:
        if self._preset != settings.FIELD:
            raise TypeError(f"A {type(self).__name__} keeps its shape. Use a Field for any other.")
        self._edit("shape", value)

    @property
    def bounds(self) -> Vector:
        """The low and the high corner of a box that holds its shape now, in game units."""
        local = self._settings().shape.bounds
        if np.isfinite(local).all():
            now = self._owner.movement(self._row())
            axes = np.array([rotate(now.rotation, Vec(*axis)) for axis in np.eye(3).tolist()])
            middle = local.mean(axis=0) @ axes + now.position
            half = (local[1] - local[0]) / 2.0 @ np.abs(axes)
            if self._settings().shape._kind == SPHERE:
                half = local[1]
            local = read_only((middle - half, middle + half))
        return read_only(local[:, : self._owner.dimensions])

    def distance(self, point: Any) -> Any:
        """How far a point, or each of an array, is from the solid: negative in it.

        The solid of an inside field is its wall. A Uniform has none, and answers infinity.
        """
        distances = calls.measure(self._own_tables(), self._owner.time, point)[0]
        return distances + math.inf if self.shape is None else distances

    def normal(self, point: Any) -> Array:
        """The unit vector that leads away from the solid, at a point or at each of an array."""
        return calls.measure(self._own_tables(), self._owner.time, point)[1]

    def nearest(self, point: Any) -> Array:
        """The nearest point of the solid's surface, to a point or to each of an array."""
        if self.shape is None:
            raise TypeError("A Uniform has no surface. For solid ground use Field(Plane()).")
        return calls.nearest(self._own_tables(), self._owner.time, point)

    def copy(self: FieldT) -> FieldT:
        """A field like this one is now, with no owner, so that another Gravity can take it."""
        remake, arguments = self.__reduce__()
        return remake(*arguments)

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        now = self._owner.movement(self._row())
        return _remade, (type(self), self._settings(), now, self._name)

    def _headline(self) -> dict[str, Any]:
        return {"shape": self.shape}

    def __repr__(self) -> str:
        if not self.alive:
            return super().__repr__()
        now = self._owner.movement(self._row())
        shown = {**self._headline(), "g": self.g, **self._settings()._asdict(), **now._asdict()}
        usual = {**(Field.__init__.__kwdefaults__ or {}), "spin": ZERO, **self._usual}
        words = [f"{name}={value!r}" for name, value in self._headline().items()]
        for name, value in {**shown, "name": self._name}.items():
            if name == "g" or (name in usual and value != usual[name]):
                words.append(f"{name}={tuple(value) if isinstance(value, tuple) else value!r}")
        return f"{type(self).__name__}({', '.join(words)})"

    _usual: dict[str, Any] = {}


def _remade(kind: type[FieldT], chosen: Settings, movement: Movement, name: str | None) -> FieldT:
    field = object.__new__(kind)
    field._join(FieldStore(private=True), chosen, movement, name)
    return field
