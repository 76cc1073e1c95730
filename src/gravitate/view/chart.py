"""Draws one panel: its axes, and at any moment its paths, objects and names."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.ticker import Formatter, MaxNLocator

from gravitate.core.arrays import Floats2D
from gravitate.files.export import scenery
from gravitate.view import dots, labels, theme
from gravitate.view.backdrop import Backdrop
from gravitate.view.measures import Unit, length_unit
from gravitate.view.moments import Moment
from gravitate.view.panels import SWARM, Panel, unfinished_orbits
from gravitate.view.trace import Curve, Trace
from gravitate.view.trails import MINOR, Trail

_MARGIN = 1.14
_MOST_NAMES, _BUSY = 30, 12
_ROOMY = 28.0  # The radius in points from which a thing has its name written within it.


class _Ticks(MaxNLocator):
    """Ticks at round numbers of a unit."""

    def __init__(self, unit: Unit, inches: float) -> None:
        super().__init__(max(2, min(8, int(inches * 1.3))), steps=[1, 2, 5, 10])
        self._unit = unit.size

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return np.array(super().tick_values(vmin / self._unit, vmax / self._unit)) * self._unit


class _Numbers(Formatter):
    def __init__(self, unit: Unit) -> None:
        self._unit = unit._replace(name="")

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._unit.show(x, 9).replace("-", "−")


def _evenly(points: Floats2D) -> Floats2D:
    """Some points, evenly spaced along a path."""
    lengths = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    marks = np.linspace(0.0, lengths[-1], 397)  # A prime, so that no two laps get the same ones.
    return np.column_stack([np.interp(marks, lengths, axis) for axis in points.T])


class Chart:
    def __init__(self, axes: Any, panel: Panel, trace: Trace) -> None:
        self.axes, self.panel, self._trace, self._stage = axes, panel, trace, trace.stage
        self._pixels = axes.figure.dpi / 72.0
        """In a point."""
        self._scale = float(
            (axes.bbox.size / 2.0 / _MARGIN / (panel.half[:2] + 1e-9 * panel.size)).min()
        )
        """Pixels in a unit of length."""
        self._half = axes.bbox.size / 2.0 / self._scale
        self._set_axes()
        self._backdrop = Backdrop(axes, panel)
        self.has_dotted_orbits = False
        self.is_swarm = panel.group.stop - panel.group.start > SWARM
        self._specks = ~self._stage.named & self.is_swarm  # These are coloured by speed.
        self._habits: dict[str, int] = {}
        self._curves = {
            row: self._curve(row)
            for row in trace.rows.tolist()
            if panel.group.start <= row < panel.group.stop and row != panel.centre
        }
        ends = {row: curve.points[-1] for row, curve in self._curves.items()}
        shown = [
            end for row, end in ends.items() if row not in panel.crowded and not self._specks[row]
        ]
        self._is_busy = self._in_view(np.reshape(shown, (-1, 2))).sum() > _BUSY
        small = self._is_busy or axes.bbox.width < 300.0 * self._pixels
        self._type_size = 9.0 if small else 11.0

    def _set_axes(self) -> None:
        axes, middle = self.axes, self.panel.middle[:2]
        unit = length_unit(self.panel.size, self._stage.units_per_meter)
        (left, bottom), (right, top) = middle - self._half, middle + self._half
        axes.set(xlim=(left, right), ylim=(top, bottom) if self._stage.y_down else (bottom, top))
        inches = axes.bbox.size / self._pixels / 72.0
        for index, axis in enumerate((axes.xaxis, axes.yaxis)):
            axis.set_major_locator(_Ticks(unit, inches.min() * 0.8 + inches[index] * 0.2))
            axis.set_major_formatter(_Numbers(unit))
            axis.set_label_text(unit.heading(self.panel.plane.names[index]))
        axes.tick_params(length=3)
        axes.tick_params("y", labelrotation=90)
        for label in axes.get_yticklabels():
            label.set_verticalalignment("center")

    def _curve(self, row: int) -> Curve:
        """An object's path in the panel's own axes."""
        samples = self._trace.samples(row, self.panel.centre)
        extent = min(self.panel.size, float(np.ptp(samples, axis=0).max()))
        times, points = self._trace.curve(row, self.panel.centre, 0.05 * extent)
        return Curve(times, self.panel.plane.project(points)[:, :2])

    def _in_view(self, points: Floats2D, margins: Any = 0.0) -> Any:
        return (self._half >= (np.abs(points - self.panel.middle[:2]).T - margins).T).all(axis=1)

    def draw_fields(self, moment: Moment) -> list[Any]:
        return self._backdrop.draw(moment.gravity) if moment.gravity else []

    @property
    def strongest_pull(self) -> float:
        return self._backdrop.strongest

    def trails(self, until: float, laps: float) -> list[Trail]:
        """The paths in view, each at most `laps` times round the panel."""
        trails = []
        for row, whole in self._curves.items():
            curve = whole.tail(until, laps * math.tau * self.panel.size)
            moved = (curve.points != curve.points[:1]).any()
            if moved and self._in_view(curve.points).any() and not self._hidden(row):
                minor = row in self.panel.crowded or self._specks[row]
                weight = MINOR if minor else 0.6 if self._is_busy else 1.0
                trails.append(
                    Trail(curve, theme.DIM if self._specks[row] else self._stage.color(row), weight)
                )
        return trails

    def draw_orbits(self, last: Moment) -> None:
        """Dot in the orbits that the run was too short to close."""
        places = self._places(last)
        for bond, arc in unfinished_orbits(self._trace, self.panel.group):
            points = self.panel.plane.project(arc)[:, :2] + places[bond.primary]
            featured = bond.row in self._curves and bond.row not in self.panel.crowded
            if featured and self._in_view(points).all():
                style = {"linestyle": (0, (1, 3)), "linewidth": 0.8, "alpha": 0.6, "zorder": 1.7}
                self.axes.plot(*points.T, color=self._stage.color(bond.row), **style)
                self.has_dotted_orbits = True

    def _hidden(self, row: int) -> bool:
        """Whether it is a moon that would only hide its planet."""
        return self.panel.crowded.get(row, math.inf) * self._scale < 2.0 * self._pixels

    def _places(self, moment: Moment) -> Floats2D:
        centre = self.panel.centre
        origin = 0.0 if centre is None else moment.positions[centre]
        return self.panel.plane.project(moment.positions - origin)[:, :2]

    def draw_objects(self, moment: Moment, trails: list[Trail], closer: list[Panel]) -> list[Any]:
        """Dots and names, and a frame round each part that another panel enlarges."""
        places, rows = self._places(moment), np.arange(len(moment.alive))[self.panel.group]
        rows = rows[moment.alive[rows] & self._in_view(places[rows], moment.radii[rows])]
        rows = rows[~np.isin(rows, list(self.panel.crowded))]
        rows = rows[np.argsort(-moment.radii[rows], kind="stable")]
        specks, rows = rows[self._specks[rows]], rows[~self._specks[rows]]
        radii = moment.radii * (self._scale / self._pixels)
        largest = dots.LARGE
        if self._stage.tick:  # No ball is a sun.
            largest = dots.SMALL if self._is_busy else dots.MEDIUM
        sizes = np.maximum(radii[rows], dots.least_radii(radii[rows], largest))
        drawn = dots.draw(self.axes, places[rows], sizes, list(map(self._stage.color, rows)))
        if len(specks):
            speeds = moment.speeds[specks]
            drawn.append(dots.draw_specks(self.axes, places[specks], radii[specks], speeds))

        discs = np.column_stack([self.axes.transData.transform(places[rows]), sizes * self._pixels])
        ink = np.vstack(
            [np.empty((0, 2)), *(_evenly(trail.curve.points) for trail in trails[:_MOST_NAMES])]
        )
        inked = self.axes.transData.transform(ink)
        room = labels.Room(self.axes.bbox.padded(-3).get_points(), discs[sizes <= _ROOMY], inked)
        for panel in closer:
            drawn.append(self._frame(panel, moment))
            box = drawn[-1].get_window_extent()
            if box.width < 0.2 * self.axes.bbox.width:
                room.reserve(box.get_points().mean(axis=0), box.size / 2.0)
        for index in np.argsort(~self._stage.named[rows], kind="stable")[:_MOST_NAMES]:
            row, roomy = rows[index], sizes[index] > _ROOMY
            if self._stage.named[row] or not self._is_busy:
                drawn += self._name(
                    room, self._stage.own_name(row), discs[index], self._stage.color(row), roomy
                )
        return drawn + self._name_fields(room, moment)

    def _frame(self, closer: Panel, moment: Moment) -> Any:
        middle = closer.middle[:2] if closer.centre is None else self._places(moment)[closer.centre]
        half = max(closer.size * _MARGIN, 6.0 * self._pixels / self._scale)
        frame = Rectangle(middle - half, 2.0 * half, 2.0 * half, fill=False, zorder=2.8)
        frame.set(edgecolor=theme.DIM, linewidth=0.6, alpha=0.8)
        return self.axes.add_artist(frame)

    def _name_fields(self, room: labels.Room, moment: Moment) -> list[Any]:
        drawn = []
        named = [field for field in moment.gravity or () if field.name and scenery.is_drawn(field)]
        for field in named[:_MOST_NAMES]:
            if np.isfinite(scenery.bounds(field)).all():
                middle, half = self._backdrop.extent(field)
                disc = np.append(
                    self.axes.transData.transform(middle[:2]), half.min() * self._scale
                )
                # A large solid has room for its name within it.
                roomy = field.distance(field.position) < -_ROOMY * self._pixels / self._scale
                if self._in_view(middle[None, :2])[0]:
                    drawn += self._name(room, scenery.name(field), disc, theme.EDGE, roomy)
        return drawn

    def _name(
        self, room: labels.Room, name: str, disc: Any, tint: str, within: bool = False
    ) -> list[Any]:
        text = self.axes.text(0, 0, theme.short(name, 28), transform=None, color=tint, zorder=4)
        text.set(size=self._type_size, ha="center", va="center", path_effects=theme.HALO)
        half = text.get_window_extent().size / 2.0 + self._pixels
        if within and room.claim(disc[:2], half):
            text.set(position=disc[:2], color=theme.BRIGHT, alpha=0.6, path_effects=[])
            return [text]
        found = room.place(disc, half, self._habits.get(name))
        if found is None:
            text.remove()
            return []
        middle, self._habits[name] = found
        text.set_position(middle)
        if not labels.is_far(self._habits[name]):
            return [text]
        ends = np.array([disc[:2], np.clip(disc[:2], middle - half, middle + half)])
        ends[0] += (ends[1] - ends[0]) * disc[2] / np.linalg.norm(ends[1] - ends[0])
        line = self.axes.transData.inverted().transform(ends).T
        return [text, *self.axes.plot(*line, color=tint, linewidth=0.5, alpha=0.7, zorder=2.9)]
