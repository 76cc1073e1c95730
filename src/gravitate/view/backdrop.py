"""Draws a world's shapes, and its pull as arrows over them."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.collections import TriMesh
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.tri import Triangulation

from gravitate.core.arrays import Floats2D
from gravitate.fields import Field, Gravity
from gravitate.files.export import scenery
from gravitate.files.export.gltf import vertex_normals
from gravitate.view import theme
from gravitate.view.panels import Panel

_SHADES = LinearSegmentedColormap.from_list("ground", [theme.SHADOW, theme.GROUND, theme.LIT])
_LIGHT = np.array([-0.48, 0.6, 0.64])
_ARROW_SPACING = 0.3  # Inches.
_MOST_OUTLINES = 60
_GRID = 160  # Points each way, at which an outline is looked for.


def _is_closed(field: Field) -> bool:
    return field.shape is not None and field.shape.closed


class Backdrop:
    """The fields, as one panel sees them."""

    def __init__(self, axes: Any, panel: Panel) -> None:
        self._axes, self._panel = axes, panel
        self._limits = np.sort([axes.get_xlim(), axes.get_ylim()]).T
        self._width = float(np.ptp(self._limits[:, 0]))
        self._light = _LIGHT * (1.0, -1.0 if axes.yaxis_inverted() else 1.0, 1.0)
        self.strongest = 0.0  # The pull that the longest arrow stands for.

    def draw(self, gravity: Gravity) -> list[Any]:
        """Returns the artists that it added."""
        before = set(self._axes.get_children())
        fields = [field for field in gravity if scenery.is_drawn(field)]
        # Facets would show on a shape that dwarfs the view, so that is drawn as a cut.
        whole = [f for f in fields if np.ptp(scenery.bounds(f), axis=0).max() < 4.0 * self._width]
        self._shade([field for field in whole if field.solid], 96 if len(whole) < 20 else 16)
        cut = sorted(set(fields) - set(whole), key=fields.index)
        # Seen aslant, a cut through a solid is not its outline, but a sheet may have no other.
        lined = [
            f for f in whole if self._panel.flat or f.inside or not (f.solid and _is_closed(f))
        ]
        for field in cut[:_MOST_OUTLINES] + (lined if len(lined) <= _MOST_OUTLINES else []):
            self._outline(field, field in cut)
        self._arrows(gravity, fields, whole)
        return [artist for artist in self._axes.get_children() if artist not in before]

    def extent(self, field: Field) -> Any:
        """The middle of a bounded shape in the panel's axes, and half its width and height."""
        low, high = scenery.bounds(field)
        half = np.abs(self._panel.plane.axes[:2]) @ (high - low) / 2.0
        return self._panel.plane.project((low + high) / 2.0), half

    def _points(self, across: Any, up: Any, depth: Any) -> Floats2D:
        grid = np.stack(np.broadcast_arrays(*np.meshgrid(across, up), depth), axis=-1)
        return grid.reshape(-1, 3) @ self._panel.plane.axes

    def _shade(self, fields: list[Field], detail: int) -> None:
        points, corners, shades, count = [], [], [], 0
        for field in fields:
            vertices, faces = scenery.triangles(field.shape, detail, 1.0)
            position, axes = scenery.frame(field)
            seen = self._panel.plane.project(vertices @ axes + position)
            normals = self._panel.plane.project(vertex_normals(vertices, faces) @ axes)
            toward = normals[faces, 2].sum(axis=1)
            if field.inside:  # The near wall is cut away.
                faces, normals = faces[toward < 0.0], -normals
            elif not _is_closed(field):  # Either side may show.
                normals = np.where(normals[:, 2:] < 0.0, -normals, normals)
            light = ((normals @ self._light + 1.0) / 2.0) ** 2
            points.append(seen)
            corners.append(faces + count)
            shades.append(light * (0.4 if field.inside else 1.0))
            count += len(seen)
        if sum(map(len, corners)):
            seen, faces = np.vstack(points), np.vstack(corners)
            # Agg smears a triangle that is seen edge on across the whole picture.
            (ax, ay), (bx, by) = (seen[faces[:, 1:], :2] - seen[faces[:, :1], :2]).transpose(
                1, 2, 0
            )
            faces = faces[np.abs(ax * by - ay * bx) > 1e-11 * self._width**2]
            if not len(faces):
                return
            far_first = faces[np.argsort(seen[faces, 2].sum(axis=1))]
            mesh = TriMesh(Triangulation(seen[:, 0], seen[:, 1], far_first), zorder=1.1)
            mesh.set(array=np.concatenate(shades), cmap=_SHADES, norm=Normalize(0.0, 1.0))
            self._axes.add_collection(mesh, autolim=False)

    def _outline(self, field: Field, cut: bool) -> None:
        """Where its surface meets the plane through its middle, or if `cut` through the view's."""
        low, high = self._limits
        depth = self._panel.depth
        if not cut:
            middle, half = self.extent(field)
            margin = half * 1.05 + 0.01 * self._width
            low, high, depth = middle[:2] - margin, middle[:2] + margin, middle[2]
        across, up = np.linspace(low, high, _GRID).T
        position, axes = scenery.frame(field)
        local = (self._points(across, up, depth) - position) @ axes.T
        assert field.shape is not None
        distances, level = field.shape.distance(local).reshape(_GRID, _GRID), 0.0
        if distances.min() >= 0.0 and not field.shape.closed:  # It has no thickness.
            level = 0.7 * max(across[1] - across[0], up[1] - up[0])
        if cut and field.solid:
            wall = field.wall or 0.01 * (field.shape.depth or 0.0)
            solid = [0.0, wall] if field.inside else [min(distances.min(), 0.0) - self._width, 0.0]
            self._axes.contourf(across, up, distances, solid, colors=theme.GROUND, zorder=1)
        if distances.min() < level < distances.max():
            self._axes.contour(
                across,
                up,
                distances,
                [level],
                colors=theme.EDGE,
                linewidths=1.6 if field.inside else 0.8,
                linestyles="solid" if field.solid else "dashed",
                zorder=1.2,
            )

    def _arrows(self, gravity: Gravity, fields: list[Field], whole: list[Field]) -> None:
        inches = self._axes.bbox.size / self._axes.figure.dpi
        spacing = self._width / inches[0] * _ARROW_SPACING
        reach = np.floor(inches / _ARROW_SPACING / 2.0 - 0.4)
        middle = self._limits.mean(axis=0)
        across, up = (middle[i] + spacing * np.arange(-reach[i], reach[i] + 1) for i in (0, 1))
        grid = np.stack(np.meshgrid(across, up), axis=-1)
        depth = np.full(grid.shape[:2], self._panel.depth)
        if whole and not self._panel.flat:
            # Each arrow lies level with the shape that is nearest it in the picture.
            middles, halves = map(np.array, zip(*map(self.extent, whole), strict=True))
            gaps = np.abs(grid[:, :, None] - middles[:, :2])
            away = np.linalg.norm(np.maximum(gaps - halves, 0.0), axis=-1) + 1e-3 * gaps.sum(-1)
            depth = middles[away.argmin(axis=-1), 2]
        points = self._points(across, up, depth)
        pulls = self._panel.plane.project(gravity.at(points))[:, :2]
        for field in fields:
            if field.solid:
                pulls[field.distance(points) < 0.35 * spacing] = 0.0
        strengths = np.linalg.norm(pulls, axis=1)
        self.strongest = self.strongest or float(strengths.max())
        shown = strengths > 1e-4 * self.strongest
        if not shown.any():
            return
        # Lengths go as the square root of the pull, so that a weak one still shows its direction.
        shares = np.sqrt(np.minimum(strengths[shown] / self.strongest, 1.0))
        arrows = pulls[shown] * (0.8 * spacing * shares / strengths[shown])[:, None]
        colors = np.tile(to_rgba(theme.ARROW), (len(shares), 1))
        colors[:, 3] = 0.15 + 0.5 * shares
        self._axes.quiver(
            *grid.reshape(-1, 2)[shown].T,
            *arrows.T,
            color=colors,
            angles="xy",
            scale_units="xy",
            scale=1.0,
            pivot="middle",
            units="inches",
            width=0.012,
            headwidth=4.5,
            zorder=1.3,
        )
