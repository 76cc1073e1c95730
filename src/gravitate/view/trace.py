"""Follows objects through a run, closely enough to draw smooth paths, in bounded memory."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.files.export.recording import Plan, Recorder
from gravitate.files.export.stage import Bond, Frame, Stage

MOST_SYSTEMS = 12
_MOST_PATHS, _PATHS_OF_A_SWARM = 200, 40
_FEWEST_SAMPLES = 600
_SPARE_SAMPLES = 3000
_ROUNDING = 2e-15
_USUAL_TAIL = 1000  # Points.
_AIMED_BEND, _WORST_BEND, _DRAWN_BEND = 0.3, 1.3, 0.04  # Radians.


class Curve(NamedTuple):
    """A path. A row of NaN stands where the samples were too far apart to tell its course."""

    times: Floats
    points: Floats2D

    def tail(self, until: float, longest: float) -> Curve:
        """The unbroken stretch that ends at a time, cut to a length."""
        stop = int(np.searchsorted(self.times, until, "right"))
        # Most tails are a small part of the path, so look back a little at first.
        for most in (_USUAL_TAIL, stop):
            steps = np.linalg.norm(np.diff(self.points[:stop][::-1][: most + 1], axis=0), axis=1)
            kept = np.count_nonzero(np.cumsum(steps) <= longest)
            if kept < most:
                break
        start = max(stop - 1 - kept, 0)
        return Curve(self.times[start:stop], self.points[start:stop])


def _bends(moved: Any, before: Any, after: Any, seconds: Any, places: Any) -> tuple[Any, Any]:
    """The angle by which the pull turned between two samples, and how far that bent the path.

    Under a steady pull an object moves by the mean of its two velocities. What it misses that by
    is the same in any moving frame, and is large when whole orbits fall between the samples.
    The rounding of its `places` is no miss, or a very short run would seem all bends.
    """
    missed, gained = moved - (before + after) * (seconds / 2.0), (after - before) * seconds
    miss = np.sqrt((missed * missed).sum(axis=-1))
    miss = np.maximum(miss - _ROUNDING * np.abs(places).max(axis=-1, initial=0.0), 0.0)
    scale = np.sqrt((gained * gained + 1e-10 * moved * moved).sum(axis=-1))
    return 12.0 * miss / (scale + miss + 1e-300), miss


class Trace(Recorder):
    """Samples more often where paths bend.

    When its spare samples are spent, it takes no step shorter than a share of the time that is
    left. So their number grows only as the logarithm of the run's length, and even the quickest
    moon is followed closely over its last orbits.
    """

    def __init__(self, stage: Stage, plan: Plan, path: Path) -> None:
        super().__init__(stage, plan, path)
        self.groups = stage.groups[:MOST_SYSTEMS]
        self.count = self.groups[-1].stop if self.groups else 0
        most = _MOST_PATHS if self.count <= _MOST_PATHS else _PATHS_OF_A_SWARM
        named, others = (np.flatnonzero(stage.named[: self.count] == is_so) for is_so in (1, 0))
        spaced = others[:: math.ceil(len(others) / most) or 1]  # From all through a swarm.
        self.rows = np.sort(np.concatenate([named, spaced])[:most])
        if stage.is_galaxy:
            self.rows = np.arange(min(self.count, 2 * _MOST_PATHS))
        self.first_bonds = self._bonds()
        self.due = plan.start
        self._samples: list[Frame] = []
        self._lifetimes = np.zeros(len(self.rows), int)  # In samples.
        self._spare = _SPARE_SAMPLES
        self._shortest = max(stage.tick, plan.duration * 1e-9, 4.0 * math.ulp(plan.end))

    def _bonds(self) -> list[Bond]:
        """Those between objects that are both followed."""
        bonds = map(self.stage.bond, self.rows.tolist())
        return [bond for bond in bonds if bond and bond.primary in self.rows]

    def take(self) -> None:
        plan = self.plan
        time, positions, velocities = self.stage.read(self.count)
        frame, step = Frame(time, positions[self.rows], velocities[self.rows]), self._shortest
        if self._samples and time > self._samples[-1].time:
            last = self._samples[-1]
            moved, seconds = frame.positions - last.positions, time - last.time
            bends, _ = _bends(moved, last.velocities, frame.velocities, seconds, last.positions)
            bend = bends.max(initial=0.0)
            step = seconds * _AIMED_BEND / max(bend, _AIMED_BEND / 2.0)
        if not self._samples or time > self._samples[-1].time:
            self._samples.append(frame)
            self._lifetimes += self.stage.alive[self.rows]
        affordable = (plan.end - time) / _SPARE_SAMPLES
        if step < affordable:
            self._spare -= 1
            step = step if self._spare > 0 else affordable
        step = max(min(step, plan.duration / _FEWEST_SAMPLES), self._shortest)
        self.due = min(self.due + step, plan.end) if self.due < plan.end else math.inf

    def finish(self) -> None:
        self.last_bonds = self._bonds()
        self.times, self._positions, self._velocities = map(
            np.array, zip(*self._samples, strict=True)
        )
        self._samples.clear()

    def _about(self, table: Any, row: int, centre: int | None) -> Floats2D:
        own = table[:, np.searchsorted(self.rows, row)]
        return own if centre is None else own - table[:, np.searchsorted(self.rows, centre)]

    def samples(self, row: int, centre: int | None = None) -> Floats2D:
        """Where a followed object was at each of `times`, as seen from another."""
        return self._about(self._positions, row, centre)

    def curve(self, row: int, centre: int | None, tolerance: float) -> Curve:
        """Its path, filled in by cubics. Where it may be off by `tolerance`, it is broken."""
        places, paces = self.samples(row, centre), self._about(self._velocities, row, centre)
        lived = self._lifetimes[np.searchsorted(self.rows, row)]
        places, paces, times = places[: lived or 1], paces[: lived or 1], self.times[: lived or 1]
        moved, seconds = np.diff(places, axis=0), np.diff(times)[:, None]
        bend, miss = _bends(moved, paces[:-1], paces[1:], seconds, self.samples(row)[: len(moved)])
        # A cubic would overshoot a bounce or a burn, so a lone kink gets a straight line.
        smooth = bend < _WORST_BEND
        runs = np.convolve(np.pad(~smooth, 1), np.ones(3), "valid")[: len(smooth)] > 1.0
        lost = ~smooth & runs & (miss > tolerance)
        pieces = np.where(smooth, np.maximum(np.ceil(bend / _DRAWN_BEND), 1), 1 + lost).astype(int)
        at = np.repeat(np.arange(len(pieces)), pieces)
        share = ((np.arange(len(at)) - (np.cumsum(pieces) - pieces)[at]) / pieces[at])[:, None]
        leaving, arriving = (paces[:-1] * seconds - moved)[at], (paces[1:] * seconds - moved)[at]
        bulge = share * (1.0 - share) * ((1.0 - share) * leaving - share * arriving)
        points = places[at] + share * moved[at] + bulge
        points[lost[at] & (share[:, 0] > 0.0)] = np.nan
        between = times[at] + (share * seconds[at])[:, 0]
        return Curve(np.append(between, times[-1]), np.vstack([points, places[-1]]))
