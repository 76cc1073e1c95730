"""The scene graph, with the eye at its origin.

Places are subtracted from the eye's in double precision and divided by its distance, so single
precision never meets a large number beside a small one. Depth is drawn in slices, far to near,
each with the whole depth buffer, so a ship and a sun can share a picture.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from panda3d import core as p3d

from gravitate.view.player.drawing.meshes import pose
from gravitate.view.player.drawing.sketch import Sketch
from gravitate.view.player.space import ORIGIN, Array, Eye, unit

_NEAREST, _SLICE, _SLICES = 0.025, 2000.0, 4  # In eye distances: to 4e11 of them.
SPACE = (0.012, 0.016, 0.04, 1.0)


class Canvas:
    """What a frame is drawn on: `solids` take nodes, and `ink` and `glow` take sketches."""

    def __init__(self, output: Any) -> None:
        self.output = output
        output.set_clear_color(SPACE)
        output.set_clear_color_active(True)
        self.sky, self.root = p3d.NodePath("sky"), p3d.NodePath("scene")
        self.sky.set_depth_test(False)
        self.root.set_attrib(p3d.RescaleNormalAttrib.make(p3d.RescaleNormalAttrib.M_normalize))
        self.root.set_antialias(p3d.AntialiasAttrib.M_multisample)
        self.solids = self.root.attach_new_node("solids")
        self.air = Sketch(self.root, 10)
        self.ink = Sketch(self.root, 20)
        self.glow = Sketch(self.root, 30, adds_light=True)
        self._views = [self._view(self.sky, 0, 0.1, 10.0)]
        for index in range(_SLICES):
            near = _NEAREST * _SLICE**index
            self._views.append(self._view(self.root, _SLICES - index, near, near * _SLICE))
        self.begin(Eye(ORIGIN, np.eye(3), 1.0))

    def _view(self, scene: Any, order: int, near: float, far: float) -> tuple[Any, Any]:
        lens = p3d.PerspectiveLens()
        lens.set_near_far(near, far)
        camera = scene.attach_new_node(p3d.Camera("", lens))
        region = self.output.make_display_region()
        region.set_sort(order)
        region.set_clear_depth_active(True)
        region.set_camera(camera)
        return region, camera

    def clear(self) -> None:
        self.solids.remove_node()
        self.solids = self.root.attach_new_node("solids")

    def begin(self, eye: Eye) -> None:
        self.eye, self._furthest = eye, 0.0
        self.aspect = self.output.get_x_size() / max(self.output.get_y_size(), 1)
        self._tangent = math.tan(math.radians(eye.angle) / 2.0)
        self.pixel = self._tangent / 360.0  # In radians, were the picture 720 high.
        wide = 2.0 * math.degrees(math.atan(self._tangent * self.aspect))
        for _, camera in self._views:
            camera.node().get_lens().set_fov(wide, eye.angle)
            pose(camera, ORIGIN, eye.axes)

    def put(self, node: Any, place: Array, axes: Array, reach: float) -> None:
        """Pose a node that fits within `reach` of a place from the eye, or hide a mere speck."""
        away = math.hypot(*place.tolist())
        if reach < 0.3 * self.pixel * away:
            node.hide()
            return
        node.show()
        self.reach_to(away + reach)
        pose(node, place / self.eye.distance, axes / self.eye.distance)

    def reach_to(self, distance: float) -> None:
        """Make sure that the slices go out this far."""
        self._furthest = max(self._furthest, distance)

    def finish(self) -> None:
        scale = 1.0 / self.eye.distance
        furthest = max(
            self._furthest * scale, *(s.finish(scale) for s in (self.air, self.ink, self.glow))
        )
        for region, camera in self._views[2:]:
            region.set_active(bool(furthest > camera.node().get_lens().get_near()))

    def on_screen(self, places: Array) -> tuple[Array, Any]:
        """Where places from the eye appear, with y from -1 to 1, and whether each is in front."""
        seen = places @ self.eye.axes.T
        depth = np.maximum(np.abs(seen[..., 1:2]), 1e-300)
        return seen[..., ::2] / (depth * self._tangent), seen[..., 1] > 0.0

    def direction(self, x: float, y: float) -> Array:
        """The way from the eye through a point of the screen."""
        return unit(np.array([x * self._tangent, 1.0, y * self._tangent]) @ self.eye.axes)


class Lamp:
    """A sun, and a cool fill from beside the eye, so that no side of a thing is black."""

    def __init__(self, node: Any, fill: float) -> None:
        self._sun, self._fill = p3d.DirectionalLight("sun"), p3d.DirectionalLight("fill")
        ambient = p3d.AmbientLight("ambient")
        self._sun.color = (0.8, 0.74, 0.62, 1.0)
        self._fill.color = (0.14 * fill, 0.16 * fill, 0.2 * fill, 1.0)
        ambient.color = (0.24 * fill, 0.27 * fill, 0.36 * fill, 1.0)
        # Lights that hang in no graph are aimed in the scene's own axes.
        only_these = p3d.LightAttrib.make_all_off()
        for light in (self._sun, self._fill, ambient):
            only_these = only_these.add_on_light(p3d.NodePath(light))
        node.set_attrib(only_these)

    def aim(self, to_sun: Array, eye: Eye) -> None:
        self._sun.direction = tuple((-unit(to_sun)).tolist())
        self._fill.direction = tuple((np.array([-0.3, 0.7, -0.65]) @ eye.axes).tolist())
