"""Decides from the paths what a picture's panels show: the whole, and what is too small in it."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, field, replace

import numpy as np

from gravitate.core.arrays import Floats, Floats2D
from gravitate.files.export import scenery
from gravitate.files.export.stage import Bond
from gravitate.orbits import Orbit
from gravitate.view import planes
from gravitate.view.trace import Trace

_MOST_PANELS, _MOST_ORBITS = 5, 30
_TOO_SMALL = 0.1  # An orbit this much smaller than its panel gets a closer one.
SWARM = 200


@dataclass(slots=True)
class Panel:
    title: str
    plane: planes.Plane
    middle: Floats
    """Of what must be in view, along the plane's three axes."""
    half: Floats
    """Half the size of that, likewise."""
    group: slice
    """The rows that may appear."""
    centre: int | None = None
    """The row that it rides along with."""
    crowded: dict[int, float] = field(default_factory=dict)
    """Rows whose orbits are too small to feature here, with the size of each one's."""
    within: Panel | None = None
    """The panel of which it enlarges a part."""
    flat: bool = True
    """Whether all the paths lie near one plane, which is at `depth` toward the viewer."""
    depth: float = 0.0

    @property
    def size(self) -> float:
        return float(self.half[:2].max())


def _framed(title: str, plane: planes.Plane, points: Floats2D, group: slice) -> Panel:
    seen = plane.project(points if len(points) else np.zeros((1, 3)))
    low, high = seen.min(axis=0), seen.max(axis=0)
    middle, half = (low + high) / 2.0, (high - low) / 2.0
    if half[:2].max() <= 1e-12 * np.abs(middle).max():
        half[:2] = max(1.0, 1e-9 * np.abs(middle).max())
    return Panel(title, plane, middle, half, group)


def choose(trace: Trace, last: Floats2D) -> list[Panel]:
    """The main panel and then the others, or one for each of a galaxy's first systems."""
    if trace.stage.is_galaxy and trace.groups:
        return [_system(trace, last, index) for index in range(len(trace.groups))]
    main, *others = _overviews(trace, last, slice(0, trace.count))
    closer = _closer_orbits(trace, main) if trace.last_bonds else _closer_paths(trace, main)
    chosen = [main, *closer[: _MOST_PANELS - 1 - len(others)], *others]
    for panel in chosen:
        outer = panel.within
        while outer:
            outer.crowded |= _featured(trace, panel)
            outer = outer.within
    for other in others:
        other.crowded = main.crowded
    return chosen


def _system(trace: Trace, last: Floats2D, index: int) -> Panel:
    """One of a galaxy's, without the orbits that are too small to tell apart."""
    panel = _overviews(trace, last, trace.groups[index])[0]
    name = trace.stage.simulation.name_of(index)
    panel.title = f"{index}: {name}" if name else f"System {index}"
    for bond in _bonds_in(trace, panel.group):
        size = _reach(trace.samples(bond.row, bond.primary))
        if size < _TOO_SMALL * panel.size:
            panel.crowded[bond.row] = size
    return panel


def _bonds_in(trace: Trace, group: slice) -> list[Bond]:
    return [bond for bond in trace.last_bonds if group.start <= bond.row < group.stop]


def _paths(trace: Trace, group: slice) -> list[Floats2D]:
    return [trace.samples(row) for row in trace.rows if group.start <= row < group.stop]


def unfinished_orbits(trace: Trace, group: slice) -> list[tuple[Bond, Floats2D]]:
    """The rest of each orbit that the run was too short to close, about its primary."""
    found, bonds = [], _bonds_in(trace, group)
    for bond in bonds if len(bonds) <= _MOST_ORBITS else ():
        orbit = bond.orbit
        if orbit is None or not trace.plan.duration < 0.9 * orbit.period < math.inf:
            continue
        if orbit.e < 0.99 and orbit.apoapsis < min(bond.sphere, 4.0 * math.hypot(*orbit.position)):
            found.append((bond, _rest_of(orbit, trace.plan.duration)))
    return found


def _rest_of(orbit: Orbit, flown: float) -> Floats2D:
    """Points from where it is now, onward to where it was some seconds ago."""
    points = np.vstack([orbit.position, orbit.points(720), orbit.state(-flown)[0]])
    points = np.pad(points, ((0, 0), (0, 3 - points.shape[1])))
    angles = np.arctan2(points @ np.cross(orbit.normal, points[0]), points @ points[0]) % math.tau
    angles[0] = 0.0
    ahead = angles <= (angles[-1] if flown > 1e-6 * orbit.period else math.tau)
    return np.asarray(points[ahead][np.argsort(angles[ahead])])


def _boxed(points: Floats2D, margins: Floats | float) -> Floats2D:
    """Each point, moved by its margin each way along each axis."""
    steps = np.vstack([np.eye(3), -np.eye(3)])[:, None] * np.reshape(margins, (-1, 1))
    return (points + steps).reshape(-1, 3)


def _overviews(trace: Trace, last: Floats2D, group: slice) -> list[Panel]:
    stage, paths, dots = trace.stage, _paths(trace, group), last[group]
    shapes = [
        np.array(list(itertools.product(*bounds.T)))
        for bounds in map(scenery.bounds, filter(scenery.is_drawn, stage.gravity or ()))
        if np.isfinite(bounds).all()
    ]
    if len(dots) > SWARM and not stage.is_galaxy:
        # A few strays must not shrink the rest to a speck.
        middle = np.median(dots, axis=0)
        away = np.linalg.norm(dots - middle, axis=1)
        limit = 1.5 * np.quantile(away, 0.95)
        paths = [path[np.linalg.norm(path - middle, axis=1) <= limit] for path in paths]
        named = [trace.samples(row) for row in trace.rows[stage.named[trace.rows]]]
        points = np.vstack([*paths, *named, dots[away <= limit]])
    else:
        points = np.vstack([*paths, dots])
    for bond, arc in unfinished_orbits(trace, group):
        points = np.vstack([points, arc + last[bond.primary]])
    layout = np.vstack([points, *(corners.mean(axis=0) for corners in shapes)])
    clouds = [layout - layout.mean(axis=0)] if len(layout) else []
    if stage.gravity:
        clouds.append(stage.gravity.at(points[:: len(points) // 2000 + 1]))
        if len(shapes) > 1:
            centres = layout[len(points) :]
            clouds.append(centres - centres.mean(axis=0))
    views = planes.views(planes.spread(clouds)) if stage.dimensions == 3 else [planes.XY]
    discs = _boxed(dots, stage.radii[group]) if len(dots) <= SWARM else points
    everything = np.vstack([points, discs, *shapes])
    titles = ("", f"Seen along {'xyz'[np.abs(views[-1].axes[2]).argmax()]}")
    middle = np.median(layout, axis=0) if len(layout) else np.zeros(3)
    return [
        replace(
            _framed(title, view, everything, group),
            flat=len(views) == 1,
            depth=float(view.axes[2] @ middle),
        )
        for title, view in zip(titles, views, strict=False)
    ]


def _closer_paths(trace: Trace, main: Panel) -> list[Panel]:
    """In a world, the paths alone, if its shapes dwarf them."""
    paths = _paths(trace, main.group)
    if not paths or trace.count > SWARM:
        return []
    ends = np.array([path[-1] for path in paths])
    points = np.vstack([*paths, _boxed(ends, 2.0 * trace.stage.radii[trace.rows])])
    closer = _framed("Closer", main.plane, points, main.group)
    closer.within, closer.depth = main, closer.middle[2]
    return [closer] if closer.size < 2.0 * _TOO_SMALL * main.size else []


def _bound_stretch(trace: Trace, bond: Bond, step: int) -> Floats2D:
    """An object's path about its primary, from either end of the run, while within its sway."""
    path = trace.samples(bond.row, bond.primary)[::step]
    outside = np.flatnonzero(np.linalg.norm(path, axis=1) > bond.sphere)
    return path[: max(outside[0], 1)] if len(outside) else path


def _reach(path: Floats2D) -> float:
    return float(np.linalg.norm(path, axis=1).max())


def _closer_orbits(trace: Trace, main: Panel) -> list[Panel]:
    """For each body, its satellites that are too close to it to see, and then the closer yet."""
    stage, families = trace.stage, dict[int, dict[int, Floats2D]]()
    for bonds, step in ((trace.first_bonds, 1), (trace.last_bonds, -1)):
        for bond in bonds:
            if stage.alive[bond.row] and stage.alive[bond.primary]:
                families.setdefault(bond.primary, {})[bond.row] = _bound_stretch(trace, bond, step)
    for bond, arc in unfinished_orbits(trace, main.group):
        family = families[bond.primary]
        family[bond.row] = np.vstack([family[bond.row], arc])
    found: list[Panel] = []
    # A moon's panel enlarges a part of the one that features its planet.
    for primary in sorted(families, key=lambda row: -max(map(_reach, families[row].values()))):
        homes = [panel for panel in found if primary in _featured(trace, panel)]
        outer, paths = homes[-1] if homes else main, families[primary]
        while paths := {r: p for r, p in paths.items() if 0 < _reach(p) < _TOO_SMALL * outer.size}:
            size = max(*map(_reach, paths.values()), 1.3 * stage.radii[primary])
            plane = planes.views(planes.spread(list(paths.values())))[0]
            title = f"Around {stage.names[primary]}"
            outer = Panel(
                title, plane, np.zeros(3), np.full(3, size), main.group, primary, within=outer
            )
            found.append(outer)
    return found


def _featured(trace: Trace, panel: Panel) -> dict[int, float]:
    """The rows that a closer panel is there to show, and the size of their orbits."""
    if panel.centre is None:
        return dict.fromkeys(trace.rows.tolist(), panel.size)
    rows = {bond.row for bond in trace.last_bonds if bond.primary == panel.centre}
    sizes = {row: _reach(trace.samples(row, panel.centre)) for row in rows}
    return {row: size for row, size in sizes.items() if size <= panel.size}
