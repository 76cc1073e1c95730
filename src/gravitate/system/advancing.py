"""One call of `System.advance`: its options, its limits, and the events that it returns."""

from __future__ import annotations

import math
from time import perf_counter
from typing import TYPE_CHECKING, Any

from gravitate.core import checks
from gravitate.core.clock import Event, stop_kinds
from gravitate.system.bodies.block import TIME, Happening
from gravitate.system.bodies.body import Body
from gravitate.system.layout import NOBODY
from gravitate.system.riding import boarding
from gravitate.system.ships.ship import Ship

if TYPE_CHECKING:
    from gravitate.system.system import System

EVENT_KINDS = ("merge", "impact", "liftoff", "burn", "empty", "enter", "exit")
_MOST_ORBITS = 1e11  # In one call, which would take weeks.
_EFFORT = 0.01  # Seconds of work between looks at Ctrl-C and the budget.


def advance(system: System, target: float, stop_on: Any, budget: float | None) -> list[Event]:
    if system._owner is not None:
        raise ValueError("This system keeps the time of its Galaxy. Advance that instead.")
    stops, bodies, timeline = stop_kinds(stop_on, EVENT_KINDS), system._bodies, system._timeline
    boarding.check_time(system, target)
    effort, deadline = _EFFORT, math.inf
    if budget is not None:
        budget = checks.non_negative("budget", budget)
        effort, deadline = min(effort, budget / 8), perf_counter() + budget
    if target < system._quiet_until and target < bodies.due:
        bodies.floats[TIME] = target
        return []
    seconds = target - bodies.time
    if not stops and budget is None and seconds * timeline.pace() > _MOST_ORBITS:
        refuse_endless(system, seconds)
    # If Ctrl-C ends this call, the next one comes here too, and returns this one's events.
    system._quiet_until = -math.inf
    left = timeline.work_toward(target, stops, effort)
    while left is not None and (left <= bodies.time or perf_counter() < deadline):
        left = timeline.work_toward(left, stops, effort)
    events = take_events(system)
    system._quiet_until = min(timeline.due, checks.LARGEST)
    return events


def refuse_endless(system: System, seconds: float) -> None:
    """Steps are also short in a plunge, which soon ends. A lasting orbit goes on for ever."""
    for member in (*system.bodies, *system.ships):
        if member.alive and not getattr(member, "landed", None) and member.primary:
            orbit = member.orbit()
            if orbit.altitude > 0.0 and seconds > _MOST_ORBITS * orbit.period:
                raise ValueError(
                    f"Advancing by {seconds:g} takes {seconds / orbit.period:.1g} orbits of "
                    f"{member!r}, which would never finish. Check the units, or pass budget=."
                )


def take_events(system: System) -> list[Event]:
    """What has happened since this was last called, in order of time."""
    happenings = system._timeline.happenings
    events = [_event(system, happening) for happening in happenings]
    happenings.clear()
    if system._timeline.riders:
        events.sort(key=lambda event: event.time)
    return events


def _event(system: System, happening: Happening | Event) -> Event:
    if isinstance(happening, Event):
        return happening
    kind: Any = Body if happening.kind == "merge" else Ship
    subject, other = system._roster.handle(kind, system, happening.subject), None
    if happening.other != NOBODY:
        other = system._roster.handle(Body, system, happening.other)
    return happening.published(subject, other, system._dimensions)
