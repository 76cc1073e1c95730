import numpy as np
import pytest
from numpy.linalg import norm

import gravitate as gv


def click(hands, place):
    mode = hands.game.mode
    mode.pick((place - mode.eye.position) / norm(place - mode.eye.position))


def test_tab_goes_through_the_bodies_with_each_moon_after_its_planet(play):
    hands = play("solar")
    order = [hands.tap("tab") or hands.subject.name for _ in range(6)]
    assert order == ["Mercury", "Venus", "Earth", "Moon", "Mars", "Jupiter"]
    hands.wait(4)
    assert 2 < norm(hands.game.mode.eye.position) / hands.subject.radius < 8
    hands.tap("space")
    hands.wait(4)
    assert hands.subject.name == "Sun"
    assert norm(hands.game.mode.eye.position) > 60 * gv.AU


def test_a_click_on_a_planet_follows_it_and_not_its_moon(play):
    hands = play("solar")
    click(hands, hands.game.simulation["Moon"].position_from("Sun"))
    assert hands.subject.name == "Earth"


def test_a_click_on_nothing_changes_nothing(play):
    hands = play("solar")
    click(hands, np.array([0, 0, 100 * gv.AU]))
    assert hands.subject.name == "Sun"


def test_the_eye_zooms_from_the_whole_system_to_a_ship_at_neptune_with_no_leap(play):
    hands = play("solar")
    hands.tap("space")
    hands.wait(2)
    hands.tap("q", "l")
    ship, mode = hands.subject, hands.game.mode
    logs = np.log([mode.eye.distance for _ in hands.frames(8)])
    assert ship.primary.name == "Neptune"
    assert np.ptp(logs) > np.log(1e11)
    assert np.abs(np.diff(logs)).max() < 0.25
    assert [norm(mode.eye.position) for _ in hands.frames(0.5)] == pytest.approx(
        [30] * 30, abs=1e-6
    )


def test_the_eye_stays_with_a_body_that_merges(play):
    system = gv.System(G=1)
    system.add_body("Big", mass=100, radius=1)
    system.add_body("Small", mass=1, radius=0.5, position=(5, 0, 0))
    hands = play(system)
    hands.tap("tab")
    assert hands.subject.name == "Small"
    while system["Small"].alive:
        hands.tap(".")
    hands.tap("tab", "space", "l")
    assert hands.subject.primary.name == "Big"


def test_a_ship_cannot_be_launched_round_a_point(play):
    hands = play("figure-eight")
    hands.tap("tab", "l")
    assert not hands.game.simulation.ships
    assert "needs a body with a size" in hands.game.notice


def test_a_click_on_a_star_flies_from_the_whole_galaxy_into_its_system(play):
    hands = play("galaxy", fps=20)
    galaxy, mode = hands.game.simulation, hands.game.mode
    assert mode.eye.distance > norm(galaxy.places, axis=1).max()
    click(hands, mode.stars()[17])
    hands.wait(6)
    assert hands.subject is galaxy[17].bodies[0]
    assert norm(mode.eye.position) < 10 * norm(galaxy[17].positions(), axis=1).max()
    hands.tap("n", "n", "b", "tab")
    assert hands.subject.primary is galaxy[18].bodies[0]
    assert galaxy[18].time == galaxy.time > 0


def test_the_rings_are_seen_whole_and_go_round(play):
    hands = play("rings", fps=20)
    balls = hands.game.mode.world.balls
    start = balls.positions
    assert hands.game.mode.eye.distance > 1.5 * np.median(norm(start, axis=1))
    hands.wait(1)
    assert (np.cross(start, balls.positions) @ hands.subject.spin > 0).all()
    assert np.median(norm(balls.positions - start, axis=1) / norm(start, axis=1)) > 0.05
