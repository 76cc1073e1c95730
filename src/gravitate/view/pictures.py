"""A run as a .png, or as an animated .gif."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from gravitate.fields import Field, Sphere
from gravitate.files.export import scenery
from gravitate.files.export.recording import Plan, Sampler
from gravitate.files.export.stage import Stage
from gravitate.view import moments, theme
from gravitate.view.page import Page
from gravitate.view.trace import Trace

_FRAME_SECONDS = 0.04
_USUAL_PLAYBACK, _LONGEST_PLAYBACK = 6.0, 60.0
_MOST_DOTS = 20_000_000  # In all frames together.
_CLEAR = 255  # The last place in a palette.


class Png(Trace):
    """The paths of the run, and where it all ended."""

    def finish(self) -> None:
        super().finish()
        with theme.applied():
            page = self.draw()
            page.canvas.draw()
        # Drawn large and reduced, since a line that retraces itself loses its smooth edges.
        _image(page).reduce(2).save(self.file, "PNG")  # type: ignore[no-untyped-call]

    def draw(self) -> Page:
        last = moments.now(self.stage, self.count)
        page = Page(self, last, dpi=280)
        for chart in page.charts:
            chart.draw_fields(last)
        page.draw_moment(last, still=True)
        page.write_captions(still=True)
        return page


class Gif(Sampler):
    """The same picture in motion. It is drawn at the end, once the paths' extent is known."""

    def __init__(self, stage: Stage, plan: Plan, path: Path) -> None:
        super().__init__(stage, plan, path)
        self._trace, self._moments = Trace(stage, plan, path), list[moments.Moment]()
        self.helpers = (self._trace,)
        self._playback = plan.playback or _USUAL_PLAYBACK
        if self._playback > _LONGEST_PLAYBACK:
            raise ValueError(
                f"A .gif lasts at most {_LONGEST_PLAYBACK:g} s, not {self._playback:g} s. "
                "Give a shorter --playback."
            )
        frames = math.ceil(self._playback / _FRAME_SECONDS)
        self.sample_every(plan.duration / max(min(frames, _MOST_DOTS // (len(stage) + 1)) - 1, 1))

    def sample(self) -> None:
        self._moments.append(moments.now(self.stage, self._trace.count))

    def finish(self) -> None:
        self._trace.finish()
        with theme.applied():
            page = Page(self._trace, self._moments[-1], dpi=72)
            moving = any(map(_visibly_moves, self.stage.gravity or ()))
            page.draw_whole_paths()
            for chart in page.charts:
                fields = chart.draw_fields(self._moments[-1])
                for artist in fields if moving else ():
                    artist.remove()
            page.write_captions(still=False)
            page.canvas.draw()
            fixed = page.canvas.copy_from_bbox(page.figure.bbox)

            def drawn(moment: moments.Moment) -> Image.Image:
                artists = page.draw_moment(moment, still=False)
                for chart in page.charts if moving else ():
                    artists += chart.draw_fields(moment)
                return _over(page, fixed, artists)

            some: Any = [drawn(moment) for moment in self._moments[:: -max(self.taken // 4, 1)]]
            palette = Image.fromarray(np.vstack(some)).quantize(_CLEAR, Image.Quantize.MAXCOVERAGE)  # type: ignore[no-untyped-call]
            frames = _changes(map(drawn, self._moments), palette)
            next(frames).save(
                self.file,
                "GIF",
                save_all=True,
                append_images=frames,
                duration=1000.0 * max(round(self._playback / self.taken, 2), 0.02),
                loop=0,
                transparency=_CLEAR,
                disposal=1,  # Each frame lies over the last.
                optimize=False,
            )


def _visibly_moves(field: Field) -> bool:
    """A ball looks and pulls the same however it is turned."""
    is_ball = isinstance(field.shape, Sphere) and field.zone is None
    return bool(field.velocity.any()) if is_ball else scenery.moves(field)


def _changes(frames: Iterable[Image.Image], palette: Image.Image) -> Iterator[Image.Image]:
    """Each frame in one palette, and clear where it is as before. Pillow is slow to find that."""
    colors, before = (palette.getpalette() or []) + [0] * 768, None
    for frame in frames:
        pixels = np.asarray(frame.quantize(palette=palette, dither=Image.Dither.NONE))
        change = Image.fromarray(
            pixels if before is None else np.where(pixels == before, _CLEAR, pixels)
        )  # type: ignore[no-untyped-call]
        change.putpalette(colors[:768])
        before = pixels
        yield change


def _over(page: Page, fixed: Any, artists: list[Any]) -> Image.Image:
    """Some artists painted over the part of the page that never changes, and then removed."""
    page.canvas.restore_region(fixed)
    for artist in sorted(artists, key=lambda artist: artist.zorder):
        page.figure.draw_artist(artist)
        artist.remove()
    return _image(page)


def _image(page: Page) -> Image.Image:
    size, pixels = page.canvas.get_width_height(), page.canvas.buffer_rgba()
    return Image.frombytes("RGB", size, pixels, "raw", "RGBX")
