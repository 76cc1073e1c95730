"""Logs events, and notices when something enters or leaves a field's pull."""

from __future__ import annotations

from typing import NamedTuple

from gravitate.core.arrays import Ints2D, Table
from gravitate.core.bits import trailing_zeros
from gravitate.core.kernel import formula, kernel
from gravitate.core.vectors import Vec, length
from gravitate.fields.index import next_field, pulls_near
from gravitate.fields.poses import position_at, surface_velocity
from gravitate.fields.pull import depth_within
from gravitate.fields.tables import NONE, FieldRow, Fields
from gravitate.world.tables import ENTER, EXIT, NEVER, EventRow, Progress, Rules

MOST_HITS = 8
"""A ball that hits more surfaces in one tick waits at the last of them for the next."""

_MOST_CROSSINGS = 2  # Of one field's edge, by one thing, in one tick.
_FINEST = 1.0 / 64.0  # Of a tick. A shorter visit to a field may go unseen.


class Log(NamedTuple):
    """Where the events of one ball or walker go."""

    events: Table[EventRow]
    progress: Progress
    subject: int


@formula
def most_events(field_count: int) -> int:
    """How many events one thing can have in one tick."""
    return MOST_HITS + 2 + (_MOST_CROSSINGS + 1) * field_count


@formula
def first_tick(progress: Progress, start: int, begin: int, end: int) -> None:
    """Start with an empty log at the tick `begin`, unless an earlier call has got further."""
    progress.logged = 0
    if progress.tick < begin or (progress.tick < end and progress.row <= start):
        progress.tick, progress.row, progress.due = max(progress.tick, begin), start, NEVER


@formula
def next_tick(progress: Progress, start: int, end: int, stop_kinds: int) -> int:
    """Go on to the next tick in which anything is awake, and return the tick to end at."""
    if progress.kinds & stop_kinds:
        end = progress.tick + 1
    progress.tick = min(max(progress.tick + 1, progress.due), end)
    progress.row, progress.kinds = start, 0
    if progress.tick < end:
        progress.due = NEVER
    return end


@kernel
def note(log: Log, kind: int, other: int, time: float, position: Vec, speed: float) -> None:
    progress = log.progress
    event = log.events[progress.logged]
    event.time, event.kind, event.subject, event.other = time, kind, log.subject, other
    event.tick, event.position, event.speed = progress.tick, position, speed
    progress.logged += 1
    progress.kinds |= 1 << kind


@formula
def is_watched(field: FieldRow) -> bool:
    return field.pulls & field.bounded


@formula
def _bit(row: int) -> int:
    return 1 << (row & 63)


@kernel
def _note_crossing(
    fields: Fields, within: Ints2D, log: Log, row: int, time: float, point: Vec, velocity: Vec
) -> None:
    within[log.subject, row >> 6] ^= _bit(row)
    kind = ENTER if within[log.subject, row >> 6] & _bit(row) else EXIT
    speed = length(velocity - surface_velocity(fields.rows[row], point, time))
    note(log, kind, row, time, point, speed)


@kernel
def watch(
    fields: Fields,
    rules: Rules,
    within: Ints2D,
    log: Log,
    start: Vec,
    end: Vec,
    tick: int,
    seen: bool,
) -> None:
    """Follow a tick's path, and keep a bit set for each field that it is in.

    The fields that a thing starts its life in, before it has been `seen`, make no events.
    """
    begin, finish = tick * rules.tick, (tick + 1) * rules.tick
    velocity = (end - start) * (1.0 / rules.tick)
    search = pulls_near(fields, start, end, begin, finish)
    row = next_field(fields, search, NONE) if rules.watching else NONE
    while row != NONE:
        field = fields.rows[row]
        if field.bounded:
            drift = field.motion.velocity if field.round else surface_velocity(field, end, finish)
            travel = length(velocity - drift) * rules.tick
            share, crossings = 0.0, 0
            while crossings < _MOST_CROSSINGS:
                point, time = start + (end - start) * share, begin + rules.tick * share
                depth = depth_within(fields, field, point, time)
                if (depth >= 0.0) != ((within[log.subject, row >> 6] & _bit(row)) != 0):
                    if seen or share > 0.0:
                        _note_crossing(fields, within, log, row, time, point, velocity)
                        crossings += 1
                    else:
                        within[log.subject, row >> 6] ^= _bit(row)
                if abs(depth) >= travel * (1.0 - share):
                    break
                share = min(share + max(abs(depth) / travel, _FINEST), 1.0)
        row = next_field(fields, search, row)
    # The search misses a field that was turned off, or left by a teleport.
    for word in range(within.shape[1]):
        bits = within[log.subject, word]
        while bits:
            row = 64 * word + trailing_zeros(bits)
            bits &= ~_bit(row)
            field = fields.rows[row]
            if field.pulls and not field.bounded:
                within[log.subject, word] &= ~_bit(row)
            elif not field.pulls or (
                length(end - position_at(field.motion, finish)) > field.pull_radius
            ):
                _note_crossing(fields, within, log, row, finish, end, velocity)


@kernel
def nearest_edge(fields: Fields, point: Vec, time: float, horizon: float) -> float:
    """How far off the nearest edge of a field's pull is, up to `horizon`."""
    margin = Vec(horizon, horizon, horizon)
    search = pulls_near(fields, point - margin, point + margin, time, time)
    row = next_field(fields, search, NONE)
    while row != NONE:
        if fields.rows[row].bounded:
            horizon = min(horizon, abs(depth_within(fields, fields.rows[row], point, time)))
        row = next_field(fields, search, row)
    return horizon
