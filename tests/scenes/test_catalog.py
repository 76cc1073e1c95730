import math

import numpy as np
import pytest

import gravitate as gv
from gravitate.files.loading import read
from gravitate.scenes import catalog


@pytest.mark.parametrize("name", catalog.names())
def test_a_scene_has_a_description_and_a_duration_and_a_copy_of_it_is_the_same(name, tmp_path):
    loaded = read(name)
    assert loaded.description == catalog.descriptions()[name]
    assert 0 < len(loaded.description) < 80
    assert loaded.duration > 0
    (tmp_path / "mine.toml").write_text(catalog.text(name), encoding="utf-8")
    assert gv.load(tmp_path / "mine.toml").checksum() == loaded.simulation.checksum()


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(ValueError, match='Did you mean "hollow"'):
        catalog.text("../hollow")


def run(name):
    loaded = read(name)
    return loaded.simulation, loaded.simulation.advance(loaded.duration)


def test_on_the_planet_slow_balls_land_and_fast_ones_orbit():
    world, events = run("planet")
    hit = {event.subject.name for event in events if event.kind == "impact"}
    assert hit & {"Dropped", "Thrown", "Circling", "Swinging"} == {"Dropped", "Thrown"}
    assert world["Dropped"].position == pytest.approx([0, 51, 0], abs=0.01)
    assert math.hypot(*world["Circling"].position) == pytest.approx(98, abs=1e-3)


def test_in_the_hollow_only_the_ball_at_the_centre_stays():
    world, _ = run("hollow")
    assert world["Still"].position.tolist() == [0, 0, 0]
    assert world["Nudged"].position == pytest.approx([19.5, 0, 0], abs=0.01)
    assert world["Heavy"].position == pytest.approx(-world["Nudged"].position)


def test_the_figure_eight_closes_after_its_run():
    system, _ = run("figure-eight")
    assert system.positions() == pytest.approx(gv.load("figure-eight").positions(), abs=1e-7)


def test_the_solar_scene_is_the_solar_system():
    assert gv.load("solar").checksum() == gv.solar_system().checksum()


def test_the_walker_on_the_planet_covers_its_speed_times_the_run():
    world, _ = run("planet")
    turn = -5 * 60 / 50
    assert world["Hero"].position == pytest.approx(
        [50 * math.cos(turn), 50 * math.sin(turn), 0], abs=0.1
    )


@pytest.mark.parametrize(
    ("start", "landing"), [((7, 0, 0), "Torus"), ((0, 7, 0), "Capsule"), ((-7, 0, 0), "Gem")]
)
def test_a_walker_can_leap_from_the_box_to_each_shape_and_back(start, landing):
    world = gv.load("shapes")
    hero = world["Hero"]
    hero.move(forward=0)
    hero.position = start
    world.advance(1)
    for ground in (landing, "Box"):
        hero.jump()
        world.advance(4)
        assert hero.ground is world[ground]


def test_in_the_habitat_a_drop_lands_behind_and_a_toss_ahead():
    _, events = run("habitat")
    impacts = {e.subject.name: e.position for e in reversed(events) if e.kind == "impact"}
    assert impacts["Dropped"].x < -5
    assert impacts["Tossed"].x > 5
    assert "Floating" not in impacts


def test_the_cluster_settles_at_about_the_size_that_its_energy_implies():
    def half_mass_radius(world):
        places = world["Stars"].positions
        return np.median(np.linalg.norm(places - np.median(places, axis=0), axis=1))

    # An even ball has 3/5 (v²/2 - GM/R) for each unit of mass. Settled, that is -0.2 GM / r.
    energy = 0.6 * (8**2 / 2 - 10_000 / 50)
    assert half_mass_radius(run("cluster")[0]) == pytest.approx(-0.2 * 10_000 / energy, rel=0.3)


def test_the_rings_outlast_their_run_and_leave_the_moon_its_gap():
    (world,) = run("rings")[0].worlds
    distances = np.linalg.norm(world.balls.positions, axis=1)
    assert np.mean((distances > 80) & (distances < 195)) > 0.99
    assert np.mean(abs(distances - 140) < 5) < 0.01
