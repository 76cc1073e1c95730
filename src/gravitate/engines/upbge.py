"""Gravity for the objects of UPBGE, the Blender game engine."""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.engines.loading import imported
from gravitate.engines.pulling import held_pull, needs_velocities, require_source
from gravitate.fields import Field, Gravity, Habitat, Hollow, Planet

__all__ = ["apply"]

_TURN_RATE = math.radians(540.0)  # A second, as a Walker turns.


def apply(gravity: Gravity | Field, obj: Any, upright: bool = False) -> None:
    """Pull a game object for one logic tic, and zero its scene's own gravity. Call it each tic.

    Rigid bodies get a force and characters their `gravity`. Static and removed objects get
    nothing. With `upright=True` the object also turns its z against the pull.
    """
    bge = sys.modules.get("bge") or imported("bge")
    require_source(gravity)
    upright = checks.flag("upright", upright)
    if not isinstance(obj, bge.types.KX_GameObject):
        raise TypeError(f"obj must be a KX_GameObject, not {checks.shown(obj)}.")
    if obj.invalid:
        return
    dt, mass, position = 1.0 / bge.logic.getLogicTicRate(), obj.mass, obj.worldPosition[:]
    if mass and needs_velocities(gravity):
        pull = held_pull(gravity, np.array(position), obj.worldLinearVelocity[:], dt)
    else:
        pull = gravity.at(position)
    if any(obj.scene.gravity):
        obj.scene.gravity = (0.0, 0.0, 0.0)
    if mass:
        if any(obj.gravity):  # A body that was asleep has kept the scene's.
            obj.gravity = (0.0, 0.0, 0.0)
        # Unlike `obj.gravity`, a force wakes the body. It would make a static one kinematic.
        obj.applyForce((pull * mass).tolist(), False)
    elif (character := bge.constraints.getCharacter(obj)) is not None:
        character.gravity = pull.tolist()
    if upright:
        _stand(obj, gravity.up(position).tolist(), _TURN_RATE * dt)


def _stand(obj: Any, direction: list[float], most: float) -> None:
    """Take the least turn toward an up, which no pole can spin, by at most some radians."""
    if not any(direction):
        return
    mathutils = imported("mathutils")
    up, rotation = mathutils.Vector(direction), obj.worldOrientation.to_quaternion()
    own = rotation @ mathutils.Vector((0.0, 0.0, 1.0))
    axis = own.cross(up)
    angle = math.atan2(axis.length, own.dot(up))
    if axis.length < 1e-6:  # Upright already, or on its head: then it rolls.
        axis = rotation @ mathutils.Vector((0.0, 1.0, 0.0))
    rotation = mathutils.Quaternion(axis, min(angle, most)) @ rotation
    obj.worldOrientation = rotation.normalized().to_matrix()
    if obj.mass:
        obj.worldAngularVelocity = obj.worldAngularVelocity.project(up)


class _Menu(set[str]):
    """UPBGE shows a set as a menu, and picks the item that comes first."""

    def __init__(self, *items: str) -> None:
        super().__init__(items)
        self._items = items

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)


_KINDS = {"Planet": Planet, "Hollow": Hollow, "Habitat": Habitat}
_FALLOFFS = ("usual", "constant", "linear", "inverse_square")


def _field_from(args: dict[str, Any]) -> Field:
    kind = checks.choice("Kind", args["Kind"], _KINDS)
    options = {"length": args["Length"]} if kind == "Habitat" else {}
    if args["Falloff"] != "usual":
        options["falloff"] = args["Falloff"]
    return _KINDS[kind](args["Radius"], g=args["Surface Gravity"], **options)


@functools.lru_cache(maxsize=1)
def _component(base: type) -> type:
    class GravityComponent(base):
        """Pulls its object toward one field, as set in Blender's panel.

        "Center" names the object that the field follows, or is empty for the origin. Lengths are
        in metres. A game may edit `field` while it runs.
        """

        args = {
            "Kind": _Menu(*_KINDS),
            "Center": "",
            "Radius": 20.0,
            "Surface Gravity": 9.81,
            "Falloff": _Menu(*_FALLOFFS),
            "Length": 40.0,
            "Stand Upright": False,
        }

        def start(self, args: dict[str, Any]) -> None:
            self.field, self.upright, self.center = _field_from(args), args["Stand Upright"], None
            if args["Center"]:
                objects = self.object.scene.objects
                self.center = objects.get(args["Center"])
                if self.center is None:
                    checks.choice("Center", args["Center"], [other.name for other in objects])
            GravityComponent.update(self)  # The first tic calls only `start`.

        def update(self) -> None:
            center, field = self.center, self.field
            if center is not None and center.invalid:
                self.center, field.enabled = None, False
            elif center is not None:
                field.position = center.worldPosition
                if isinstance(field, Habitat):
                    w, x, y, z = center.worldOrientation.to_quaternion()
                    field.rotation, field.velocity = (x, y, z, w), center.worldLinearVelocity
            apply(field, self.object, self.upright)

    return GravityComponent


def __getattr__(name: str) -> type:
    # The editor and the game each have their own `bge`, and want a subclass of their own class.
    if name == "GravityComponent":
        return _component(imported("bge").types.KX_PythonComponent)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
