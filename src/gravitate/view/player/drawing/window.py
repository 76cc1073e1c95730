"""Runs a game in a window, or with no display at all."""

from __future__ import annotations

import itertools
import time
from typing import Any

from panda3d import core as p3d
from PIL import Image

from gravitate.view.player.drawing.picture import Picture
from gravitate.view.player.logic.game import Game

FRAME = 1.0 / 60.0
_LONGEST_FRAME = 0.1  # After a stall the game slows down, and does not leap.
_SHORTEST_FRAME = 1.0 / 250.0  # For a display that does not wait for its refresh.
_DEGREES_A_SCREEN = 160.0  # For a drag from the bottom to the top.
_CLICK = 4  # A press that moves fewer pixels than this is no drag.

p3d.load_prc_file_data(
    "gravitate",
    """
    textures-power-2 none
    print-pipe-types false
    notify-level-display fatal
    notify-level-x11display fatal
    notify-level-glxdisplay fatal
    notify-level-text error
    """,
)


def _output(pipe: Any, size: tuple[int, int], flags: int, title: str = "") -> Any:
    """A window or a buffer, or None if this pipe cannot make one."""
    if pipe is None or not pipe.is_valid():
        return None
    wanted = p3d.FrameBufferProperties()
    wanted.rgb_color, wanted.color_bits, wanted.depth_bits = True, 24, 24
    wanted.back_buffers, wanted.multisamples = 1, 4
    window = p3d.WindowProperties(size=size, title=title)
    engine = p3d.GraphicsEngine.get_global_ptr()
    output = engine.make_output(pipe, "gravitate", 0, wanted, window, flags)
    engine.open_windows()
    return output if output is not None and output.is_valid() else None


class Screen:
    """A game and its picture, on some output. Use it in a `with` block."""

    def __init__(self, game: Game, output: Any, size: tuple[int, int]) -> None:
        self.game, self.output, self._size = game, output, size
        self.picture = Picture(output, game)
        self.picture.note(0.0)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.output.get_engine().remove_window(self.output)

    def step(self, dt: float = FRAME) -> None:
        self.game.update(dt)
        self.picture.note(dt)

    def render(self) -> None:
        self.picture.draw()
        self.output.get_engine().render_frame()
        p3d.TransformState.garbage_collect()
        p3d.RenderState.garbage_collect()


class Offscreen(Screen):
    """Draws in software, at twice the size, which smooths the edges once it is shrunk."""

    def __init__(self, game: Game, size: tuple[int, int]) -> None:
        pipes = p3d.GraphicsPipeSelection.get_global_ptr()
        pipe = pipes.make_pipe("TinyOffscreenGraphicsPipe", "p3tinydisplay")
        output = _output(pipe, (2 * size[0], 2 * size[1]), p3d.GraphicsPipe.BF_refuse_window)
        if output is None:
            raise OSError("Panda3D's software renderer did not load. On Linux it needs libx11-6.")
        super().__init__(game, output, size)
        # With no material this renderer counts a vertex's colour twice, and OpenGL once.
        white = p3d.Material()
        white.ambient = white.diffuse = (1.0, 1.0, 1.0, 1.0)
        self.picture.canvas.root.set_material(white)

    def image(self) -> Image.Image:
        self.render()
        shot = self.output.get_screenshot()
        size, pixels = (shot.get_x_size(), shot.get_y_size()), bytes(shot.get_ram_image_as("RGB"))
        upright = Image.frombytes("RGB", size, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        return upright.resize(self._size, Image.Resampling.LANCZOS)


class Window(Screen):
    """Draws with the graphics card, and takes the keyboard and mouse."""

    def __init__(self, game: Game, size: tuple[int, int]) -> None:
        pipe = p3d.GraphicsPipeSelection.get_global_ptr().make_default_pipe()
        if pipe is not None:
            game.rehearse()
        output = _output(pipe, size, p3d.GraphicsPipe.BF_require_window, f"Gravitate: {game.title}")
        if output is None:
            raise OSError(
                "No window can be opened here. For a picture with no display, add "
                "--frames 120 --screenshot out.png."
            )
        super().__init__(game, output, size)
        self._pointer, self._dragged = (0.0, 0.0), 0.0

    def run(self, frames: int | None) -> None:
        """Play until the player leaves, or for so many frames."""
        last = time.perf_counter()
        for _ in itertools.islice(itertools.count(), frames):
            self.render()
            self._read_input()
            if self.game.over or self.output.is_closed():
                return
            time.sleep(max(last + _SHORTEST_FRAME - time.perf_counter(), 0.0))
            now = time.perf_counter()
            self.step(min(now - last, _LONGEST_FRAME))
            last = now

    def _read_input(self) -> None:
        game, pointer, height = self.game, self.output.get_pointer(0), self.output.get_y_size()
        if pointer.in_window and (game.controls.held("mouse1") or game.controls.held("mouse3")):
            left, up = self._pointer[0] - pointer.x, self._pointer[1] - pointer.y
            game.controls.drag(left * _DEGREES_A_SCREEN / height, up * _DEGREES_A_SCREEN / height)
            self._dragged += abs(left) + abs(up)
        self._pointer = pointer.x, pointer.y
        for event in self.output.get_input_device(0).get_button_events().events:
            key = event.button.name
            if event.type == p3d.ButtonEvent.T_down:
                self._dragged = 0.0 if key == "mouse1" else self._dragged
                game.press(key)
            elif event.type == p3d.ButtonEvent.T_up:
                if key == "mouse1" and game.controls.held(key) and self._dragged < _CLICK:
                    x, y = 2.0 * pointer.x - self.output.get_x_size(), height - 2.0 * pointer.y
                    game.mode.pick(self.picture.canvas.direction(x / height, y / height))
                game.release(key)
