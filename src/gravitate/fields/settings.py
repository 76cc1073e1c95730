"""A field's settings, their checks, and the table row that follows from them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from gravitate.core import checks
from gravitate.core.vectors import Z_AXIS, ZERO, Quat, Vec, length, turn_about
from gravitate.fields.shape import Shape
from gravitate.fields.tables import (
    CONSTANT,
    CONVEX_MESH,
    CYLINDER,
    NO_SHAPE,
    PLANE,
    SPHERE,
    TORUS,
    FieldRow,
    Given,
)

FIELD, PLANET, HOLLOW, UNIFORM, HABITAT = range(5)
FALLOFFS = ("constant", "linear", "inverse_square")
MODES = ("replace", "add")

_PRESET_SHAPES = {PLANET: SPHERE, HOLLOW: SPHERE, UNIFORM: PLANE, HABITAT: CYLINDER}
_WALL_SHARE = 0.01  # Of a shape's depth.
_ROUNDING_ROOM = 1.0 + 1e-9
_NO_FORM, _NOT_GIVEN = (NO_SHAPE, ZERO, 0.0, 0.0, 0, 0), (NO_SHAPE, ZERO, 0.0, 0)


class Settings(NamedTuple):
    """All that describes a field but its pose. A uniform field's shape is the plane across it."""

    preset: int
    shape: Shape
    zone: Shape | None
    zone_position: Vec
    zone_rotation: Quat
    g: float
    falloff: str
    scale: float | None
    reach: float | None
    fade: float
    wall: float | None
    priority: float
    mode: str
    inside: bool
    enabled: bool
    solid: bool


def rotation(name: str, value: Any) -> Quat:
    """A quaternion, or degrees anticlockwise about z."""
    if hasattr(value, "__len__"):
        return checks.rotation(name, value)
    return turn_about(Z_AXIS, checks.number(name, value))


def _shape(name: str, value: Any) -> Shape:
    if not isinstance(value, Shape):
        raise TypeError(f"{name} must be a shape, such as Sphere(5), not {checks.shown(value)}.")
    return value


def _optional(check: Callable[[str, Any], Any]) -> Callable[[str, Any], Any]:
    return lambda name, value: None if value is None else check(name, value)


def _reach(name: str, value: Any) -> float | None:
    if value is None or (isinstance(value, float) and value == math.inf):
        return None
    return checks.positive(name, value)


CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "shape": _shape,
    "zone": _optional(_shape),
    "zone_position": checks.vector,
    "zone_rotation": rotation,
    "g": checks.number,
    "falloff": lambda name, value: checks.choice(name, value, FALLOFFS),
    "scale": _optional(checks.positive),
    "reach": _reach,
    "fade": checks.non_negative,
    "wall": _optional(checks.positive),
    "priority": checks.number,
    "mode": lambda name, value: checks.choice(name, value, MODES),
    "inside": checks.flag,
    "enabled": checks.flag,
    "solid": checks.flag,
}


def checked(preset: int, **given: Any) -> Settings:
    return consistent(Settings(preset, **{k: check(k, given[k]) for k, check in CHECKS.items()}))


def consistent(settings: Settings) -> Settings:
    """Settings that are each sound, once they are known to make sense together."""
    shape, falloff = settings.shape, settings.falloff
    if _PRESET_SHAPES.get(settings.preset, shape._kind) != shape._kind:
        raise ValueError(f"Only a plain Field can have the shape {shape!r}.")
    if settings.preset == UNIFORM:
        if settings.solid or settings.inside:
            raise ValueError("A Uniform has no surface. For solid ground use Field(Plane()).")
        if falloff != "constant" and not (
            settings.scale or (falloff == "linear" and settings.reach)
        ):
            wanted = "reach=" if falloff == "linear" else "scale="
            raise ValueError(f'A Uniform with falloff="{falloff}" needs {wanted}, in game units.')
    elif settings.inside and not shape.closed:
        raise ValueError(f"inside=True needs a closed shape, and {shape!r} is not one.")
    elif falloff != "constant" and settings.scale is None and not shape.closed:
        raise ValueError(
            f'falloff="{falloff}" needs a length, and {shape!r} has no depth. '
            'Pass scale=, or falloff="constant".'
        )
    if settings.preset == HABITAT:
        checks.non_negative("A Habitat's g", settings.g)
        if falloff != "linear" or not settings.inside or settings.scale is not None:
            raise ValueError(
                "A Habitat's pull comes from its spin: leave falloff, scale and inside."
            )
    return settings


def wall_of(settings: Settings) -> float:
    if not settings.inside:
        return 0.0
    return settings.wall or _WALL_SHARE * (settings.shape.depth or 0.0)


def scale_of(settings: Settings) -> float | None:
    return settings.scale or settings.shape.depth


def reach_of(settings: Settings) -> float:
    if settings.reach is None and settings.falloff == "linear" and not settings.inside:
        return scale_of(settings) or math.inf
    return settings.reach or math.inf


def turn_rate_of(settings: Settings, metre: float) -> float:
    """Radians a second."""
    if settings.preset != HABITAT:
        return 0.0
    return math.sqrt(settings.g * metre / settings.shape._half.x)


def row_for(settings: Settings, serial: int, motion: Any, metre: float) -> tuple[Any, ...]:
    """A `FieldRow`, but for its ranks and its places among the meshes."""
    _, shape, zone, zone_position, *_ = settings
    wall, reach, inside = wall_of(settings), reach_of(settings), settings.inside
    falloff, adds = FALLOFFS.index(settings.falloff), settings.mode == "add"
    pull_radius = shape._radius + (wall if inside else reach)
    if zone is not None:
        pull_radius = min(pull_radius, zone._radius + length(zone_position))
    limited = zone is not None or reach < math.inf
    given = (
        *(serial, settings.preset, _given(shape), _given(zone), zone_position),
        *(settings.zone_rotation, settings.g, falloff, settings.scale or 0.0),
        *(settings.reach or 0.0, settings.fade, settings.wall or 0.0, settings.priority),
        *(adds, inside, settings.enabled, settings.solid, 0),
    )
    columns = {
        "motion": motion,
        "given": given,
        "shape": shape._form(),
        "zone": _NO_FORM if zone is None else zone._form(),
        "g": settings.g * metre,
        "falloff": falloff,
        "scale": 1.0 if falloff == CONSTANT else scale_of(settings) or 1.0,
        "reach": reach,
        "fade": settings.fade,
        "wall": wall,
        "metre": metre,
        "turn_rate": turn_rate_of(settings, metre),
        "priority": settings.priority,
        "solid_radius": (shape._radius + wall) * _ROUNDING_ROOM,
        "pull_radius": pull_radius * _ROUNDING_ROOM,
        "serial": serial,
        "solid": settings.enabled and settings.solid,
        # With no pull and no edge a field is mere ground, which must not hide lower priorities.
        "pulls": settings.enabled and (settings.g != 0.0 or limited),
        "inside": inside,
        "adds": adds,
        "uniform": settings.preset == UNIFORM,
        "habitat": settings.preset == HABITAT,
        "convex": (shape._kind < TORUS or shape._kind == CONVEX_MESH) and not inside,
        "bounded": limited or inside,
        "round": shape._kind == SPHERE and zone is None,
    }
    return tuple([columns.get(name, 0) for name in FieldRow.dtype.names or ()])


def _given(shape: Shape | None) -> tuple[Any, ...]:
    return _NOT_GIVEN if shape is None else (shape._kind, *shape._given(), 0)


def from_given(row: Any, shape_from: Callable[[Any], Shape]) -> Settings:
    """The settings that a `Given` row stands for, checked as if they had been typed."""
    given = dict(zip(Given.dtype.names or (), row.item(), strict=True))
    for name in ("scale", "reach", "wall"):
        given[name] = given[name] or None
    given["shape"] = shape_from(row["shape"])
    given["zone"] = None if row["zone"]["kind"] == NO_SHAPE else shape_from(row["zone"])
    given["falloff"] = FALLOFFS[checks.integer("falloff", given["falloff"], 0, len(FALLOFFS) - 1)]
    given["mode"] = MODES[given["adds"]]
    return checked(checks.integer("preset", given.pop("preset"), FIELD, HABITAT), **given)
