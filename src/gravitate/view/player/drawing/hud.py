"""Words over the picture: the title, readings, keys, hints and labels."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from panda3d import core as p3d

from gravitate.files.export.looks import visible
from gravitate.view.player.drawing.canvas import Canvas
from gravitate.view.player.drawing.meshes import geom, node_of
from gravitate.view.player.logic.controls import Binding
from gravitate.view.player.logic.game import Game
from gravitate.view.player.space import Array, size

# Lengths here are in pixels of a picture 720 high, from its middle.
_TOP, _MARGIN, _LINE = 360.0, 22.0, 25.0
_BRIGHT, _DIM, _GOLD = (0.96, 0.97, 1.0, 1.0), (0.72, 0.77, 0.88, 1.0), (1.0, 0.85, 0.4, 1.0)
_PANEL, _CAP = (0.02, 0.03, 0.08, 0.7), (0.82, 0.87, 1.0, 0.2)
_LEFT, _RIGHT, _CENTRE = p3d.TextNode.A_left, p3d.TextNode.A_right, p3d.TextNode.A_center


class Label(NamedTuple):
    text: str
    place: Array
    """From the eye."""
    tint: Array
    pixels: float
    """The radius of the thing, as it is seen."""


@functools.cache
def _font(name: str) -> Any:
    """Matplotlib brings DejaVu, which has arrows and most alphabets."""
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
    font = p3d.DynamicTextFont(p3d.Filename.from_os_specific(str(path)))
    font.pixels_per_unit, font.page_size, font.texture_margin = 36, (512, 512), 3
    font.minfilter = p3d.SamplerState.FT_linear_mipmap_linear
    return font


def _write(
    parent: Any, text: str, x: float, y: float, height: float, shade: Any, align: Any = _LEFT,
    bold: bool = False,
) -> float:  # fmt: skip
    """Add a line of text, and tell its width."""
    node = p3d.TextNode("")
    node.font, node.align = _font("DejaVuSans-Bold" if bold else "DejaVuSans"), align
    node.text, node.text_color = visible(text)[:160], tuple(shade)
    node.shadow, node.shadow_color = (0.05, 0.06), (0.0, 0.0, 0.04, 0.7)
    path = parent.attach_new_node(node.generate())
    path.set_pos_hpr_scale((x, 0.0, y), (0.0, 0.0, 0.0), (height, 1.0, height))
    return float(node.get_width() * height)


def _shape(parent: Any, corners: Array, shade: Any) -> Any:
    fan = np.array([(0, k, k + 1) for k in range(1, len(corners) - 1)])
    node = node_of(geom([np.insert(corners, 1, 0.0, axis=1), shade], fan))
    node.reparent_to(parent, -1)  # Behind the words.
    return node


def _panel(parent: Any, left: float, bottom: float, right: float, top: float, shade: Any) -> None:
    radius = min(9.0, (top - bottom) / 4.0)
    turns = (np.arange(4)[:, None] + np.linspace(0.0, 1.0, 5)) * (math.pi / 2.0)
    xs, ys = np.array([[right, left, left, right], [top, top, bottom, bottom]])[..., None]
    xs = xs + radius * (np.cos(turns) - [[1], [-1], [-1], [1]])
    ys = ys + radius * (np.sin(turns) - [[1], [1], [-1], [-1]])
    _shape(parent, np.column_stack([xs.ravel(), ys.ravel()]), shade)


def _keycap(parent: Any, key: str, x: float, y: float, height: float = 12.0) -> float:
    cap = parent.attach_new_node("key")
    width = max(_write(cap, key, 0.0, y, height, _GOLD, _CENTRE, True) + height, 1.7 * height)
    _panel(cap, -width / 2.0, y - 0.45 * height, width / 2.0, y + 1.2 * height, _CAP)
    cap.set_x(x + width / 2.0)
    return width + 3.0


class Hud:
    """Each part is set anew only when its words change."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._root = canvas, p3d.NodePath("hud")
        self._root.set_depth_test(False)
        self._root.set_two_sided(True)
        self._root.set_transparency(p3d.TransparencyAttrib.M_alpha)
        self._root.set_bin("unsorted", 0)
        self._lens = p3d.OrthographicLens()
        self._lens.set_near_far(-1.0, 1.0)
        region = canvas.output.make_display_region()
        region.set_sort(100)
        region.set_camera(self._root.attach_new_node(p3d.Camera("", self._lens)))
        self._parts: dict[object, tuple[object, Any]] = {}
        self._used: set[object] = set()

    def _part(self, name: object, build: Any, *words: Any) -> Any:
        self._used.add(name)
        old, node = self._parts.get(name, (None, None))
        if words != old:
            if node is not None:
                node.remove_node()
            node = self._root.attach_new_node("part", 0 if isinstance(name, tuple) else 1)
            build(node, *words)
            self._parts[name] = words, node
        return node

    def draw(self, game: Game, labels: Sequence[Label]) -> None:
        # A narrow window shrinks the words, so that they still fit across it.
        self._shrink = max(1.5 / self._canvas.aspect, 1.0)
        top = _TOP * self._shrink
        side = top * self._canvas.aspect
        self._lens.set_film_size(2.0 * side, 2.0 * top)
        left, right, bottom = _MARGIN - side, side - _MARGIN, _MARGIN - top
        self._labels(labels, side, top)
        self._goal(game, side, top)
        self._part("title", _title, game.title, game.about).set_pos(left, 0, top - _MARGIN)
        self._part("readings", _readings, game.readings()).set_pos(right, 0, top - _MARGIN)
        if game.shows_keys:
            self._part("keys", _column, _words(game.mode.bindings())).set_pos(left, 0, bottom + 38)
            self._part("common", _row, _words(game.bindings())).set_pos(left, 0, bottom)
        if hint := game.notice or game.mode.hint():
            self._part("hint", _hint, hint, bool(game.notice)).set_pos(0, 0, top - 118.0)
        for name in self._parts.keys() - self._used:
            self._parts.pop(name)[1].remove_node()
        self._used.clear()

    def _labels(self, labels: Sequence[Label], side: float, top: float) -> None:
        """Earlier ones win where two would overlap."""
        taken: list[tuple[float, float, float]] = []
        for index, label in enumerate(labels):
            spot, in_front = self._canvas.on_screen(label.place)
            x, y = spot * top + (0.72 * label.pixels * self._shrink + 7.0)
            width = 8.0 * len(label.text)
            crowded = any(a - width < x < a + w and abs(y - b) < 15.0 for a, b, w in taken)
            if in_front and abs(x) < side and abs(y) < top and not crowded:
                taken.append((x, y, width))
                shade = (*(0.35 + 0.65 * label.tint).tolist(), 1.0)
                self._part(("label", index), _write, label.text, 0, 0, 13, shade).set_pos(x, 0, y)

    def _goal(self, game: Game, side: float, top: float) -> None:
        """A pointer over it, or at the edge of the picture if it is out of sight."""
        if (goal := game.mode.goal) is None:
            return
        spot, in_front = self._canvas.on_screen(goal.position - self._canvas.eye.position)
        spot = spot * top + (0.0, 1e-9)
        beyond = size(spot / (0.5 * side, 0.55 * top))
        way = np.array([0.0, -1.0])
        if not in_front or abs(spot[0]) > side - 20.0 or abs(spot[1]) > top - 90.0:
            spot, way = spot / beyond, spot / size(spot)
        else:
            away = size(goal.position - self._canvas.eye.position)
            spot[1] += 8.0 + self._shrink * goal.radius / (away * self._canvas.pixel)
        corners = ((0.0, 0.0), (-14.0, 8.0), (-14.0, -8.0))
        pointer = self._part(("pointer",), lambda node: _shape(node, np.array(corners), _GOLD))
        pointer.set_pos_hpr((spot[0], 0, spot[1]), (0, 0, -math.degrees(math.atan2(*way[::-1]))))
        x, y = spot - way * (4.5 * len(goal.text) + 26.0, 30.0) - (0.0, 4.0)
        self._part(("goal",), _write, goal.text, 0, 0, 14, _GOLD, _CENTRE).set_pos(x, 0, y)


def _words(bindings: Sequence[Binding]) -> list[tuple[str, str]]:
    return [(binding.keys, binding.text) for binding in bindings]


def _title(node: Any, title: str, about: str) -> None:
    width = _write(node, title[:40], 12.0, -27.0, 21.0, _BRIGHT, bold=True)
    width = max(width, _write(node, about[:90], 12.0, -47.0, 13.0, _DIM))
    _panel(node, 0.0, -59.0 if about else -40.0, width + 24.0, 0.0, _PANEL)


def _readings(node: Any, rows: list[tuple[str, str]]) -> None:
    widest = 0.0
    values = [
        _write(node, value[:30], -12.0, -22.0 - 20.0 * row, 13.0, _BRIGHT, _RIGHT)
        for row, (_, value) in enumerate(rows)
    ]
    names = node.attach_new_node("names")
    for row, (name, _) in enumerate(rows):
        width = _write(names, name[:30], 0.0, -22.0 - 20.0 * row, 13.0, _DIM)
        widest = max(widest, width + values[row])
    width = max(30.0 * math.ceil((widest + 40.0) / 30.0), 180.0)
    names.set_x(12.0 - width)
    _panel(node, -width, -14.0 - 20.0 * len(rows), 0.0, 0.0, _PANEL)


def _keys(node: Any, keys: str, x: float, y: float) -> float:
    for key in keys.split():
        x += _keycap(node, key, x, y)
    return x


def _column(node: Any, rows: list[tuple[str, str]]) -> None:
    widest = 0.0
    for row, (keys, text) in enumerate(reversed(rows)):
        _keys(node, keys, 10.0, 14.0 + _LINE * row)
        widest = max(widest, _write(node, text[:40], 120.0, 14.0 + _LINE * row, 13.0, _BRIGHT))
    _panel(node, 0.0, 0.0, 132.0 + widest, 12.0 + _LINE * len(rows), _PANEL)


def _row(node: Any, rows: list[tuple[str, str]]) -> None:
    x = 10.0
    for keys, text in rows:
        x = _keys(node, keys, x, 11.0) + 3.0
        x += _write(node, text, x, 11.0, 13.0, _DIM) + 14.0
    _panel(node, 0.0, 0.0, x, 31.0, _PANEL)


def _hint(node: Any, hint: str, verbatim: bool) -> None:
    line, x = node.attach_new_node("line"), 0.0
    for index, words in enumerate([hint] if verbatim else re.split(r" ?\[(\w+|[.←→])\] ?", hint)):
        if index % 2:
            x += _keycap(line, words, x + 7.0, 0.0, 16.0) + 11.0
        else:
            x += _write(line, words, x, 0.0, 18.0, _BRIGHT)
    _panel(line, -18.0, -15.0, x + 18.0, 28.0, _PANEL)
    line.set_scale(scale := min(1.0, 660.0 / x))
    line.set_x(-x * scale / 2.0)
