"""Checks what users say about a new body or ship: its mass, its turning and its place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gravitate.core import checks
from gravitate.core.arrays import Floats2D
from gravitate.core.exact import sin_cos_degrees
from gravitate.core.vectors import ZERO, Quat, Vec
from gravitate.orbits import Orbit
from gravitate.system.bodies.readout import POSITION
from gravitate.system.layout import NOBODY
from gravitate.system.motions import added, motion_of
from gravitate.system.ships.courses import BURIED

if TYPE_CHECKING:
    from gravitate.system.bodies.body import Body
    from gravitate.system.member import Member
    from gravitate.system.system import System


def radius(value: Any) -> float:
    size = checks.non_negative("radius", value)
    return checks.positive("radius", size) if size else 0.0


def mass_and_gm(label: str, constant: float, radius: float, **given: Any) -> tuple[float, float]:
    """From whichever one of `mass`, `gm` and `g` is not None."""
    named = [name for name, value in given.items() if value is not None]
    if len(named) != 1:
        problem = f"has both {named[0]}= and {named[1]}=" if named else "has no mass"
        raise ValueError(f"{label} {problem}. Pass one of mass=, gm=, or g= with radius=.")
    name = named[0]
    value = checks.non_negative(name, given[name])
    if name == "g" and radius == 0.0:
        raise ValueError(
            f"{label} has g={value:g} but no radius, so its mass is unknown. "
            "Pass radius=, or mass= in place of g=."
        )
    gm = value * {"mass": constant, "gm": 1.0, "g": radius * radius}[name]
    mass = value if name == "mass" else gm / constant
    if max(mass, gm) > checks.LARGEST:
        raise ValueError(
            f"{label} has {name}={value:g}, which puts its mass or GM over {checks.LARGEST:g}. "
            "Check the units."
        )
    return mass, gm


def spin(value: Any, dimensions: int) -> Vec:
    result = checks.spin("spin", value)
    if dimensions == 2 and (result.x or result.y):
        raise ValueError(f"spin must be about z in 2D, not {checks.shown(value)}. Pass one number.")
    return result


def rotation(value: Any, dimensions: int) -> Quat:
    result = checks.rotation("rotation", value)
    if dimensions == 2 and (result.x or result.y):
        raise ValueError(
            f"rotation must be about z in 2D, not {checks.shown(value)}. Make its x and y zero."
        )
    return result


def thrust(value: Any, dimensions: int) -> Vec:
    """A vector, or a plain 0 for none."""
    if isinstance(value, int | float) and value == 0:
        return ZERO
    return checks.vector("thrust", value, dimensions)


def tank(label: str, mass: Any, fuel: Any, isp: Any) -> dict[str, float]:
    """A ship's columns for its mass and its engine."""
    mass = 0.0 if mass is None else checks.positive("mass", mass)
    if fuel is None and isp is None:
        return {"dry_mass": mass, "fuel": 0.0, "isp": 0.0}
    if fuel is None or isp is None or not mass:
        raise ValueError(f"{label} needs all of mass=, fuel= and isp= to use fuel. Pass all three.")
    fuel = checks.non_negative("fuel", fuel)
    if fuel >= mass:
        raise ValueError(
            f"{label} has fuel={fuel:g} but mass={mass:g}. The mass includes the fuel, so raise it."
        )
    return {"dry_mass": mass - fuel, "fuel": fuel, "isp": checks.positive("isp", isp)}


def _seat(body: Body, latitude: Any, longitude: Any) -> Vec:
    """A place on a body's surface, in the body's own axes."""
    if body.radius == 0.0:
        raise ValueError(f"{body._label()} has no radius, so no surface to stand on. Give it one.")
    north, level = sin_cos_degrees(checks.between("latitude", latitude, -90, 90))
    if north and body._owner.dimensions == 2:
        raise ValueError(f"latitude must be 0 in 2D, not {latitude!r}. Place it by longitude=.")
    sine, cosine = sin_cos_degrees(checks.number("longitude", longitude))
    return Vec(level * cosine, level * sine, north) * body.radius


def require_outside(system: System, label: str, motion: Floats2D) -> None:
    """Refuse to put a ship inside a body."""
    bodies = system._now()
    x, y, z = bodies.read(POSITION, motion).T
    distances = np.sqrt(x * x + y * y + z * z)
    inside = distances < np.maximum(bodies.table["radius"] * BURIED, 1 / checks.LARGEST)
    if inside.any():
        row = int(inside.argmax())
        body = system._body_at(bodies.get(row, "host"))
        raise ValueError(
            f"{label} would be inside {body!r}: {distances[row]:g} from its centre, within its "
            f"radius of {body.radius:g}. Place it higher, or on the surface with on=."
        )


def start(
    system: System,
    label: str,
    gm: float,
    orbit: Any,
    position: Any,
    velocity: Any,
    relative_to: Any,
) -> tuple[Member | None, Floats2D]:
    """What a newcomer's motion is relative to, and that motion."""
    if orbit is None:
        place = ZERO if position is None else checks.vector("position", position, system.dimensions)
        pace = ZERO if velocity is None else checks.vector("velocity", velocity, system.dimensions)
        origin = None if relative_to is None else system._member("relative_to", relative_to)
        return origin, motion_of(place, pace)
    if not isinstance(orbit, Orbit):
        raise TypeError(f"orbit must be an Orbit(body, ...), not {checks.shown(orbit)}.")
    if not (position is None and velocity is None and relative_to is None):
        raise ValueError(
            f"{label} has both orbit= and position=, velocity= or relative_to=. Drop one of them."
        )
    centre = system._body("The centre of orbit", orbit.around)
    place, pace = orbit._relative_state(centre.gm + gm)
    if system.dimensions == 2 and (place.z or pace.z):
        raise ValueError(
            f"orbit has inclination={orbit.inclination:g}, but the system is 2D. Use 0 or 180."
        )
    return centre, motion_of(place, pace)


class Berth(NamedTuple):
    """Where a new ship starts."""

    anchor: int
    offset: Floats2D  # Its motion, less the anchor's.
    landed: bool


def berth(
    system: System, label: str, on: Any, latitude: Any, longitude: Any, *flying: Any
) -> Berth:
    """A place on a body, or else in flight: by orbit, position, velocity and relative_to."""
    if on is not None:
        if any(given is not None for given in flying):
            raise ValueError(f"{label} has both on= and a place in flight. Drop one of them.")
        ground = system._body("on", on)
        return Berth(ground._row(), motion_of(_seat(ground, latitude, longitude), ZERO), True)
    if latitude or longitude:
        raise ValueError(f"{label} has a latitude or longitude but no body. Pass on= too.")
    origin, offset = start(system, label, 0.0, *flying)
    motion = offset if origin is None else added(origin._motion(), offset)
    require_outside(system, label, motion)
    anchor, bodies = NOBODY if origin is None else origin._anchor(), system._bodies
    return Berth(anchor, added(motion, -bodies.motion(anchor, bodies.time)), False)


def require_vacant(system: System, label: str, motion: Floats2D, own_row: int = NOBODY) -> None:
    """Refuse to put a body at the very centre of another."""
    bodies = system._now()
    offsets = np.abs(bodies.read(POSITION, motion))
    for row in np.flatnonzero(offsets[:, 0] + offsets[:, 1] + offsets[:, 2] < 1 / checks.LARGEST):
        if bodies.get(row, "host") != own_row:
            other = system._body_at(bodies.get(row, "host"))
            raise ValueError(
                f"{label} would be at the same place as {other!r}, where the pull is infinite. "
                "Give it another position=, or an orbit=."
            )
