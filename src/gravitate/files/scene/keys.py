"""Which keys a call takes, read from its signature, and what kind of value each holds."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from gravitate.files import units
from gravitate.files.units import Dimension

PLAIN = "a value with no unit"
NAME = "the name of something earlier in the scene"
ORBIT = "a table of Orbit's keywords"
SHAPE = "a table with a shape's kind and keywords"
PATH = "a file, beside the scene"
GRAVITY = "an acceleration in m/s², whatever the game's units"
RPM = "a spin in turns a minute"

Meaning = Dimension | str

_KEYS_BY_MEANING: dict[Meaning, str] = {
    units.LENGTH: """
        a altitude apoapsis fade height inner jump_height length major_radius minor_radius outer
        periapsis place places points position positions radii radius reach rounding scale size
        smoothing snap softening spacing step_height vertices wall zone_position
    """,
    units.NUMBER: "accuracy air_control bounce e friction jump_cut priority rolling_friction",
    units.MASS: "fuel mass masses",
    units.TIME: "at duration grace_time isp jump_buffer period tick time_since_periapsis",
    units.ANGLE: """
        argument degrees inclination latitude longitude max_slope mean_anomaly node rotation
        true_anomaly turn zone_rotation
    """,
    units.SPEED: "delta_v normal prograde push radial speed velocities velocity",
    units.ACCELERATION: "acceleration thrust",
    units.SPIN: "spin turn_rate",
    units.FORCE: "force forces",
    units.MOMENTUM: "impulse impulses",
    units.GM: "gm orbiter_gm",
    units.NEWTONS_CONSTANT: "G",
    GRAVITY: "g",
    RPM: "rpm",
    NAME: "around on relative_to to",
    ORBIT: "orbit",
    SHAPE: "shape zone",
    PATH: "path",
    PLAIN: """
        arms burn circularize combine count date description dimensions direction enabled faces
        falloff first_seed forward inside jump max_steps mode move mutual name plane right seed
        solid system transfer units_per_meter up y_down y_up
    """,
}
MEANINGS = {key: meaning for meaning, keys in _KEYS_BY_MEANING.items() for key in keys.split()}

ACTIONS = ("burn", "circularize", "impulse", "jump", "move", "push", "transfer", "turn")
"""The methods that a scene may call on a thing that it has just made."""


@functools.cache
def keywords(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """A call's parameters. A class's `**options` stand for those of its base."""
    found: dict[str, inspect.Parameter] = {}
    makers: tuple[Any, ...] = function.__mro__ if isinstance(function, type) else (function,)
    for maker in makers:
        parameters = inspect.signature(maker).parameters.values()
        for each in parameters:
            handed_on = maker is function or each.kind is each.KEYWORD_ONLY
            if handed_on and each.kind is not each.VAR_KEYWORD and each.name not in ("self", "cls"):
                found.setdefault(each.name, each)
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            break
    return found


@functools.cache
def afterward(kind: type) -> tuple[str, ...]:
    """The properties that can be set on a thing of this class, and its actions."""
    members = inspect.getmembers(kind)
    settable = [name for name, member in members if getattr(member, "fset", None)]
    return (*settable, *(name for name in ACTIONS if hasattr(kind, name)))
