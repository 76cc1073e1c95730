import itertools
import math
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.quiver import Quiver

import gravitate as gv
from gravitate.files.export.recording import Plan, record
from gravitate.files.export.stage import Stage
from gravitate.view import theme
from gravitate.view.pictures import Png
from gravitate.view.trace import Trace


def traced(simulation, seconds):
    stage = Stage(simulation)
    picture = Png(stage, Plan(0.0, seconds, "title"), Path("unused.png"))
    for _ in record(stage, seconds, [picture]):
        pass
    Trace.finish(picture)
    return picture


def charts_of(picture):
    with theme.applied():
        page = picture.draw()
        page.canvas.draw()
    return page.charts


def names_in(chart):
    return {text.get_text() for text in chart.axes.texts}


def star_with(*orbits, names=None):
    system = gv.System(G=1)
    star = system.add_body("Star", mass=1, radius=0.001)
    for index, orbit in enumerate(orbits):
        system.add_body(names and names[index], mass=0, orbit=gv.Orbit(star, **orbit))
    return system


@pytest.fixture(scope="module")
def solar():
    return charts_of(traced(gv.solar_system(), 30 * gv.YEAR))


def test_the_solar_system_gets_panels_for_its_inner_planets_and_its_moon(solar):
    assert [names_in(chart) for chart in solar] == [
        {"Sun", "Jupiter", "Saturn", "Uranus", "Neptune"},
        {"Sun", "Mercury", "Venus", "Earth", "Mars"},
        {"Earth", "Moon"},
    ]
    assert [chart.axes.get_xlabel() for chart in solar] == ["x (AU)", "x (AU)", "x (1,000 km)"]


def test_the_moon_is_drawn_between_its_perigee_and_its_apogee(solar):
    (trail,) = solar[2].trails(30 * gv.YEAR, laps=8)
    distances = np.linalg.norm(trail.curve.points, axis=1)
    assert 350e6 < distances.min() < 370e6
    assert 400e6 < distances.max() < 407e6


def test_a_quick_orbit_stays_round_in_a_long_run_of_few_samples():
    picture = traced(star_with({"a": 1}), 5000 * math.tau)
    points = picture.curve(1, 0, tolerance=0.05).tail(math.inf, 100 * math.tau).points
    assert len(picture.times) < 20_000
    assert np.linalg.norm(points, axis=1) == pytest.approx(1, abs=1e-3)
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    assert steps.max() < 0.05
    assert steps.sum() > 99 * math.tau


def test_rounding_in_a_very_short_run_is_not_taken_for_bends():
    assert len(traced(gv.solar_system(), 3).times) < 1000


def test_a_comet_is_followed_closely_round_its_periapsis():
    picture = traced(star_with({"a": 1, "e": 0.999, "mean_anomaly": 180}), 3 * math.tau)
    x, y, _ = picture.curve(1, 0, tolerance=0.05).points.T
    assert np.hypot(x, y) + 0.999 * x == pytest.approx(1 - 0.999**2, rel=0.01)


def test_paths_lead_up_to_a_merge_and_only_the_survivors_goes_on():
    system = gv.System(G=1)
    system.add_body("Heavy", mass=2, radius=0.1, position=(-0.5, 0), velocity=(0, 0.3))
    system.add_body("Light", mass=1, radius=0.1, position=(0.5, 0))
    (chart,) = charts_of(traced(system, 5))
    heavy, light = (trail.curve.times[[0, -1]] for trail in chart.trails(5, laps=8))
    assert heavy.tolist() == [0, 5]
    assert light == pytest.approx([0, 0.6], abs=0.05)
    assert names_in(chart) == {"Heavy"}


def test_nothing_of_a_shape_is_drawn_outside_its_panel():
    world = gv.World(
        [gv.Field(gv.Box((14, 14, 14), 2)), gv.Field(gv.Torus(10, 4), position=(27, 0))]
    )
    with theme.applied():
        page = traced(world, 0).draw()
        page.canvas.draw()
    margin = np.asarray(page.canvas.buffer_rgba())[:250, :150]
    assert (margin == margin[0, 0]).all()


def test_names_in_a_crowd_cover_neither_each_other_nor_the_edge():
    orbits = [{"a": 1 + 0.01 * index, "mean_anomaly": 4 * index} for index in range(14)]
    (chart,) = charts_of(traced(star_with(*orbits, names=[f"Rock {n}" for n in range(14)]), 0.1))
    boxes = [text.get_window_extent() for text in chart.axes.texts]
    assert len(boxes) >= 12
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(chart.axes.bbox.contains(*corner) for box in boxes for corner in box.get_points())


def test_names_are_drawn_as_they_are_whatever_the_users_settings():
    names = ["$x$", r"$\nonsense{$", "a\x1bb\n", "地球"]
    system = star_with(*({"a": 1, "mean_anomaly": 90 * n} for n in range(4)), names=names)
    with matplotlib.rc_context({"text.usetex": True}):
        (chart,) = charts_of(traced(system, 1))
    assert names_in(chart) == {"Star", "$x$", r"$\nonsense{$", r"a\x1bb\n", "地球"}
    assert not any(text.get_parse_math() for text in chart.axes.texts)


@pytest.mark.parametrize(("inclination", "node"), [(0, 0), (90, 0), (90, 90), (50, 30), (140, 0)])
def test_a_circle_in_any_plane_looks_round(inclination, node):
    (chart,) = charts_of(traced(star_with({"a": 1, "inclination": inclination, "node": node}), 7))
    (trail,) = chart.trails(7, laps=8)
    assert np.linalg.norm(trail.curve.points, axis=1) == pytest.approx(1, abs=1e-3)


def test_paths_in_no_one_plane_are_seen_from_two_sides():
    system = star_with({"a": 1}, {"a": 1.2, "inclination": 90})
    assert [chart.panel.plane.names for chart in charts_of(traced(system, 9))] == [
        ("x", "y"),
        ("x", "z"),
    ]


def arrows_of(chart):
    (arrows,) = (artist for artist in chart.axes.collections if isinstance(artist, Quiver))
    directions = np.column_stack([arrows.U, arrows.V])
    return arrows.XY, directions / np.linalg.norm(directions, axis=1, keepdims=True)


@pytest.mark.parametrize(("scene", "sign"), [("planet", -1), ("hollow", 1)])
def test_arrows_point_the_way_that_things_fall(scene, sign):
    (chart,) = charts_of(traced(gv.load(scene), 5))
    places, directions = arrows_of(chart)
    distances = np.linalg.norm(places, axis=1, keepdims=True)
    assert len(places) > 200
    assert directions == pytest.approx(sign * places / distances)
    assert distances.min() > 50 if scene == "planet" else distances.max() < 20


def test_a_throw_over_a_floor_is_seen_from_the_side():
    world = gv.World([gv.Field(gv.Plane())])
    world.add_ball(position=(0, 0, 2), velocity=(0, 3, 8))
    (chart,) = charts_of(traced(world, 4))
    assert chart.panel.plane.names == ("y", "z")
    assert (arrows_of(chart)[1] == (0, -1)).all()


def test_screen_coordinates_run_down_the_page():
    world = gv.World([gv.Planet(50)], dimensions=2, y_down=True, units_per_meter=10)
    (chart,) = charts_of(traced(world, 1))
    assert chart.axes.yaxis_inverted()
    assert chart.axes.get_ylabel() == "y (units)"


def test_a_short_throw_in_a_large_habitat_gets_a_closer_panel():
    world = gv.World([gv.Habitat(224)])
    world.add_ball(position=(0, -218, 0), name="Key")
    whole, closer = charts_of(traced(world, 2))
    assert whole.panel.size == pytest.approx(224)
    assert closer.panel.size < 10
    assert names_in(closer) == {"Key"}


def test_a_swarm_shows_every_ball_but_few_paths_and_ignores_a_stray():
    world = gv.World()
    world.add_balls(np.random.default_rng(1).uniform(-1, 1, (5000, 2)), (0.1, 0), radius=0.001)
    world.add_ball(position=(1e6, 0))
    (chart,) = charts_of(traced(world, 1))
    assert max(len(dots.get_offsets()) for dots in chart.axes.collections) == 5000
    assert len(chart.trails(1, laps=8)) <= 40
    assert chart.panel.size < 2


def test_a_galaxy_shows_its_first_systems_each_in_its_own_frame():
    galaxy = gv.Galaxy([star_with({"a": size}, names=["Home"]) for size in range(1, 15)])
    charts = charts_of(traced(galaxy, 1))
    assert [chart.panel.size for chart in charts] == pytest.approx(range(1, 13), rel=0.01)
    assert all(names_in(chart) == {"Star", "Home"} for chart in charts)


def test_a_galaxy_with_places_gets_a_map_of_them():
    galaxy = gv.Galaxy([star_with(), star_with()], places=[(0, 0, 0), (30, 40, 0)])
    (axes,) = charts_of(traced(galaxy, 1))[0].axes.figure.axes[2:]
    assert axes.collections[0].get_offsets().tolist() == [[0, 0], [30, 40]]


def lone_body():
    system = gv.System()
    system.add_body(mass=1, position=(1e12, 0, 0))
    return system


@pytest.mark.parametrize(
    "make", [gv.System, gv.World, gv.Galaxy, lone_body, lambda: gv.World([gv.Uniform()])]
)
@pytest.mark.parametrize("seconds", [0, 1])
def test_next_to_nothing_still_makes_a_picture(make, seconds):
    (chart,) = charts_of(traced(make(), seconds))
    assert np.ptp(chart.axes.get_xlim()) > 0
