"""Lays a picture's panels out under its title."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from gravitate.view import panels, star_map, theme, trails
from gravitate.view.chart import Chart
from gravitate.view.measures import Unit, counted, time_unit
from gravitate.view.moments import Moment
from gravitate.view.panels import Panel
from gravitate.view.trace import MOST_SYSTEMS, Trace

# In inches.
_HEIGHT = 7.0
_LEFT, _RIGHT, _TOP, _BOTTOM = 0.7, 0.3, 1.2, 0.62
_GAP_ACROSS, _GAP_DOWN = 0.72, 0.86

_LAPS, _LAPS_IN_MOTION = 8.0, 0.4  # The longest path, in laps of its panel.

Box = tuple[float, float, float, float]
"""Left, bottom, width and height."""


def _grid(count: int, rows: int, left: float, height: float, shape: float = 1.0) -> list[Box]:
    tall = (height - _GAP_DOWN * (rows - 1)) / rows
    columns, wide = math.ceil(count / rows), tall * shape
    places = (divmod(index, columns) for index in range(count))
    return [
        (left + column * (wide + _GAP_ACROSS), (rows - 1 - row) * (tall + _GAP_DOWN), wide, tall)
        for row, column in places
    ]


def _boxes(chosen: list[Panel], equal: bool) -> list[Box]:
    if equal:
        rows = 1 + (len(chosen) > 2) + (len(chosen) > 8)
        return _grid(len(chosen), rows, 0.0, 3.0 + 2.4 * rows)
    wide, tall = np.maximum(chosen[0].half[:2], 0.1 * chosen[0].size)
    shape = min(max(wide / tall, 1.0 if chosen[1:] else 1.3), 2.2)
    width = min(_HEIGHT * shape, 8.0 if chosen[1:] else 11.0)
    height = width / shape if shape > 1.3 else _HEIGHT
    if len(chosen) == 2 and shape > 1.5:  # Wide panels go one above the other.
        return _grid(2, 2, 0.0, 20.0 / shape + _GAP_DOWN, shape)
    if len(chosen) == 2:
        return _grid(2, 1, 0.0, 5.8, min(shape, 1.15))
    height = max(height, 6.0) if chosen[1:] else height
    return [(0.0, 0.0, width, height), *_grid(len(chosen) - 1, 2, width + _GAP_ACROSS, height)]


class Page:
    """A figure with a chart for each panel. Make and use it within `theme.applied`."""

    def __init__(self, trace: Trace, last: Moment, dpi: float) -> None:
        self._trace = trace
        chosen = panels.choose(trace, last.positions)
        boxes = np.array(_boxes(chosen, equal=trace.stage.is_galaxy)) + (_LEFT, _BOTTOM, 0.0, 0.0)
        map_side = (boxes[:, 1] + boxes[:, 3]).max() - _BOTTOM
        if has_map := star_map.is_wanted(trace.stage):
            boxes[:, 0] += map_side + _GAP_ACROSS
        self._size = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) + (_RIGHT, _TOP)
        self.figure = Figure(tuple(self._size), dpi)
        self.canvas: Any = FigureCanvasAgg(self.figure)
        self.charts = [
            Chart(self._axes(box), panel, trace) for box, panel in zip(boxes, chosen, strict=True)
        ]
        if has_map:
            star_map.draw(
                self._axes((_LEFT, _BOTTOM, map_side, map_side)), trace.stage, len(chosen)
            )
        self._clock = time_unit(trace.plan.end, trace.stage.units_per_meter)
        self._write_heading()
        for chart in self.charts:
            chart.draw_orbits(last)

    def _axes(self, box: Box) -> Any:
        return self.figure.add_axes(tuple(box / np.tile(self._size, 2)))

    def _text(self, text: str, down: float, right: bool = False, **style: Any) -> Any:
        width, height = self._size
        place = ((width - _RIGHT) if right else _LEFT) / width, 1.0 - down / height
        return self.figure.text(*place, text, ha="right" if right else "left", **style)

    def _write_heading(self) -> None:
        plan, stage, width = self._trace.plan, self._trace.stage, self._size[0]
        counts = [counted(count, kind) for kind, count in Counter(stage.kinds).items()]
        if stage.is_galaxy:
            cut = f"The first {MOST_SYSTEMS} of " if len(stage.groups) > MOST_SYSTEMS else ""
            counts = [cut + counted(len(stage.groups), "system")]
        self._text(theme.short(plan.title, int(width * 3.5)), 0.5, size=19, weight="bold")
        about = theme.short(plan.description or ", ".join(counts), int(width * 11))
        self._text(about, 0.78, size=10.5, color=theme.DIM)

    def draw_moment(self, moment: Moment, still: bool) -> list[Any]:
        """Paths, objects, names and the clock. Returns the artists that it added."""
        # In a world the past is no mere repeat of the last lap, and must show among arrows.
        drawn, least = [], 0.8 if self._trace.stage.tick else 0.42
        for chart in self.charts:
            found = chart.trails(moment.time, _LAPS if still else _LAPS_IN_MOTION)
            lines = trails.fading(found, least if still else 0.0)
            paths = chart.axes.add_collection(lines, autolim=False)
            closer = [other.panel for other in self.charts if other.panel.within is chart.panel]
            drawn += [paths, *chart.draw_objects(moment, found, closer)]
        clock = f"t = {self._clock.show(moment.time)}"
        return [*drawn, self._text(clock, 0.5, right=True, size=13)]

    def draw_whole_paths(self) -> None:
        for chart in self.charts:
            lines = trails.faint(chart.trails(self._trace.plan.end, _LAPS))
            chart.axes.add_collection(lines, autolim=False)

    def write_captions(self, still: bool) -> None:
        """Each panel's title, the scale of its arrows, and how far back paths reach if cut."""
        plan, metre = self._trace.plan, self._trace.stage.units_per_meter
        for chart in self.charts:
            notes = []
            starts = [
                t.curve.times[0] for t in chart.trails(plan.end, _LAPS) if t.weight > trails.MINOR
            ]
            if still and starts and max(starts) > self._trace.times[0]:
                span, more = plan.end - max(starts), " or more" if starts[1:] else ""
                notes.append(f"last {time_unit(span, metre).show(span, 2)}{more}")
            if chart.has_dotted_orbits and not notes and not self._trace.stage.is_galaxy:
                notes.append("dotted: the orbit ahead")
            if chart.is_swarm and not self._trace.stage.named.all():
                notes.append("paler dots are faster")
            if chart.strongest_pull and metre:
                notes.append(f"longest arrow {Unit(metre, 'm/s²').show(chart.strongest_pull, 2)}")
            note = "; ".join(notes)
            room = int(chart.axes.bbox.width / self.figure.dpi * 12.5 - len(note) * 0.9)
            chart.axes.set_title(theme.short(chart.panel.title, room), loc="left", size=10, pad=5)
            chart.axes.set_title(note, loc="right", size=8.5, pad=5, color=theme.DIM)
