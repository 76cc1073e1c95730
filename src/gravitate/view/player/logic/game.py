"""A game in progress: the keys that every scene has, and the mode that fits this one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gravitate import Event, Galaxy, System, World
from gravitate.view.player.logic import quicksave, wording
from gravitate.view.player.logic.controls import Binding, Controls
from gravitate.view.player.logic.exploring import PLAYER, Exploring
from gravitate.view.player.logic.mode import Mode
from gravitate.view.player.logic.surveying import Surveying
from gravitate.view.player.logic.touring import Touring
from gravitate.view.player.logic.voyage import Voyage
from gravitate.view.player.logic.warp import Warp
from gravitate.view.player.logic.watching import Watching

SWARM = 300
"""More balls than this are a sight to watch, and not things to play with."""

_NOTICE_SECONDS = 4.0


def mode_for(simulation: Any, warp: Warp) -> Mode:
    """What a simulation holds decides how it is played, so a save plays as its scene did."""
    if isinstance(simulation, World):
        balls = len(simulation.balls)
        if simulation.walkers or (0 < balls <= SWARM and not simulation.mutual):
            return Exploring(simulation, warp, simulation)
        return Surveying(simulation, warp)
    if isinstance(simulation, System):
        for world in simulation.worlds:
            if world.at is None:  # Every body has been removed.
                break
            if simulation.ships and (world.walkers or len(world.balls) <= SWARM):
                return Voyage(simulation, warp, world)
            if world.walkers or PLAYER in world:
                return Exploring(simulation, warp, world)
        return Watching(simulation, warp)
    if isinstance(simulation, Galaxy):
        return Touring(simulation, warp)
    raise ValueError(
        f"A {type(simulation).__name__} has nothing to play. Put its fields in a World."
    )


class Game:
    """Takes key events and frames. `budget` is the real seconds that a frame may simulate for."""

    def __init__(
        self, simulation: Any, title: str, about: str, slot: Path, budget: float = math.inf
    ) -> None:
        self.title, self.about, self.slot = title, about, slot
        self.controls = Controls()
        self.shows_arrows, self.shows_keys, self.over = False, True, False
        self.notice, self._notice_left = "", 0.0
        self._start, self._budget = simulation.copy(), budget
        self._play(simulation)

    def _play(self, simulation: Any) -> None:
        self.mode = mode_for(simulation, Warp(self._budget))
        self.warp = self.mode.warp

    @property
    def simulation(self) -> Any:
        return self.mode.simulation

    def rehearse(self) -> None:
        """Make the calls that compile on first use, so that G and L never freeze a window."""
        if (world := self.mode.world) is not None:
            world.gravity.at(np.zeros((1000, world.dimensions)))
        if isinstance(self.mode, Watching):
            System().add_ship()

    def bindings(self) -> list[Binding]:
        """The keys that every scene has."""
        warp = self.warp
        return [
            Binding("P", "pause", {"p": warp.toggle_pause}),
            Binding(", .", "warp", {",": lambda: warp.change(-1), ".": lambda: warp.change(1)}),
            Binding("G", "field", {"g": self._toggle_arrows}),
            Binding("R", "reset", {"r": self._reset}),
            Binding("F5", "save", {"f5": self._save}),
            Binding("F9", "load", {"f9": self._load}),
            Binding("H", "hide keys", {"h": self._toggle_keys}),
            Binding("Esc", "quit", {"escape": self._quit}),
        ]

    def press(self, key: str) -> None:
        if not self.controls.press(key):
            return
        for binding in (*self.bindings(), *self.mode.bindings()):
            if key in binding.actions:
                try:
                    binding.actions[key]()
                except (ValueError, OSError) as refusal:  # A full disk must not end the game.
                    self._tell(str(refusal))
                return

    def release(self, key: str) -> None:
        self.controls.release(key)

    def update(self, dt: float) -> None:
        """Play a frame of `dt` real seconds."""
        mode = self.mode
        events: Sequence[Event] = ()
        if not self.warp.paused:
            mode.act(self.controls, dt)
            events = self.warp.advance(mode.simulation, dt * mode.pace, mode.longest_frame)
        mode.follow(self.controls, dt, events)
        self.controls.end_frame()
        self._notice_left -= dt
        if self._notice_left <= 0.0:
            self.notice = ""

    def readings(self) -> list[tuple[str, str]]:
        mode, warp = self.mode, self.warp
        rate = f"× {warp.factor:,.0f}" if warp.steps >= 0 else f"× 1/{1.0 / warp.factor:.0f}"
        if mode.pace != 1.0:
            rate = f"{wording.duration(mode.pace * warp.factor, mode.metre)} a second"
        if warp.paused or warp.held_back:
            rate = "paused" if warp.paused else "flat out"
        clock = wording.duration(mode.simulation.time, mode.metre)
        return [("Time", clock), ("Warp", rate), *mode.readings()]

    def _tell(self, notice: str) -> None:
        self.notice, self._notice_left = notice, _NOTICE_SECONDS

    def _toggle_arrows(self) -> None:
        self.shows_arrows = not self.shows_arrows

    def _toggle_keys(self) -> None:
        self.shows_keys = not self.shows_keys

    def _quit(self) -> None:
        self.over = True

    def _reset(self) -> None:
        self._play(self._start.copy())

    def _save(self) -> None:
        quicksave.write(self.simulation, self.slot)
        self._tell(f"Saved to {self.slot}")

    def _load(self) -> None:
        paused = self.warp.paused
        self._play(quicksave.read(self.slot))
        self.warp.paused = paused
        self._tell("Loaded the quick save.")
