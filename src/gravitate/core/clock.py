"""What every clock shares: events, and the checks on `advance` and `advance_to`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from gravitate.core import checks
from gravitate.core.readonly import Vector

# A million sums of dt drift by less than this share of their total.
ROUNDING = 1e-9


@dataclass(frozen=True, slots=True, eq=False)
class Event:
    """Something that happened while a simulation advanced."""

    time: float
    """When, in seconds on the simulation's clock."""
    kind: str
    """What, such as "impact" or "merge"."""
    subject: Any
    """The handle that it happened to."""
    other: Any
    """The handle of what the subject met or left, or None."""
    position: Vector
    """Where, in the simulation's coordinates."""
    speed: float
    """How fast the subject was moving against the other, in the simulation's units."""


def target_time(t: Any, now: float) -> float:
    """The `t` of `advance_to`. It may be behind the clock only by the rounding of summed frames."""
    target = checks.number("t", t)
    if target < now - ROUNDING * abs(now):
        raise ValueError(
            f"t={target!r} is in the past: the time is {now!r}. To go back, restore() a copy."
        )
    return target


def stop_kinds(stop_on: Any, kinds: Collection[str]) -> frozenset[str]:
    """The `stop_on` of `advance`: None, one kind of event, or several."""
    if stop_on is None:
        return frozenset()
    several = isinstance(stop_on, Collection) and not isinstance(stop_on, str)
    wanted = stop_on if several else [stop_on]
    return frozenset(checks.choice("stop_on", kind, kinds) for kind in wanted)
