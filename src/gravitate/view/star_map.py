"""Draws where a galaxy's systems are."""

from __future__ import annotations

from typing import Any

import numpy as np

from gravitate.core.constants import AU
from gravitate.files.export.stage import Stage
from gravitate.view import dots, theme
from gravitate.view.measures import Unit, length_unit

_LIGHT_YEAR = Unit(9_460_730_472_580_800.0, "ly")


def is_wanted(stage: Stage) -> bool:
    """Whether it is a galaxy whose systems have been given places."""
    return stage.is_galaxy and len(np.unique(stage.simulation.places[:, :2], axis=0)) > 1


def draw(axes: Any, stage: Stage, numbered: int) -> None:
    """The galaxy from the north, with the numbers of its first systems, which have panels."""
    places = np.array(stage.simulation.places[:, :2])
    size, metre = float(np.abs(places).max()), stage.units_per_meter
    unit = _LIGHT_YEAR if metre and size > 1e4 * AU else length_unit(size, metre)
    places /= unit.size
    axes.scatter(*places.T, (2.0 * dots.speck_radius(len(places))) ** 2, theme.BRIGHT, linewidths=0)
    axes.scatter(*places[:numbered].T, 50, "none", edgecolors=stage.color(0))
    for index, place in enumerate(places[:numbered]):
        style = {"color": stage.color(0), "path_effects": theme.HALO}
        axes.annotate(str(index), place, (5, 4), textcoords="offset points", **style)
    axes.set_aspect("equal", "datalim")
    axes.set(xlabel=unit.heading("x"), ylabel=unit.heading("y"))
    axes.set_title("Where the systems are", loc="left", size=10, pad=5)
