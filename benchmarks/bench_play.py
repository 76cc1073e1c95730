"""How much of a 60 Hz frame each built-in scene takes while it is played."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import gravitate as gv
from benchmarks.harness import Figure, duration
from gravitate.scenes import catalog
from gravitate.view.player.logic.game import Game

FRAME = 1 / 60
FRAMES = 600

# The frame at which each key goes down, or up if it has a minus.
ON_FOOT = {0: "w", 60: "space", 100: "f", 220: "-f", 300: "f", 420: "-f"}
VOYAGE = {0: "w", 150: "e", 151: "-w", 160: "space", 300: "-space", 301: "w", 500: "-w", 510: "."}


def frame_times(scene: str) -> list[float]:
    """The seconds in each `Game.update`: the step, and the cameras and predictions around it."""
    game = Game(gv.load(scene), scene, "", Path())
    script = VOYAGE if scene == "voyage" else ON_FOOT if game.mode.system is None else {}
    times = []
    for frame in range(FRAMES):
        if key := script.get(frame):
            (game.release if key.startswith("-") else game.press)(key.removeprefix("-"))
        start = perf_counter()
        game.update(FRAME)
        times.append(perf_counter() - start)
    return times


def rows() -> Iterator[Figure]:
    for scene in catalog.names():
        times = frame_times(scene)
        mean, slow = statistics.fmean(times), statistics.quantiles(times, n=100)[-1]
        yield Figure(
            f"Playing {scene}: the simulation's share of a 60 Hz frame",
            f"{mean / FRAME:.1%} ({duration(mean)}); {slow / FRAME:.1%} at the 99th percentile",
            holds=mean < FRAME / 4,
        )
