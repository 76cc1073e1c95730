import re

import numpy as np
import pytest
from numpy.linalg import norm

import gravitate as gv

KEYS = {"←": "arrow_left", "→": "arrow_right"}


def newcomer(hands, reaction=0.4, patience=240):
    """Does what the hint on screen says, a little late, and nothing else. Yields each frame."""
    game, held = hands.game, None
    for _ in range(round(patience / reaction)):
        hint = game.mode.hint()
        if hint.startswith("You made it"):
            return
        verb, key = (re.findall(r"(hold|press) \[(.+?)\]", hint, re.I) or [("", "")])[0]
        key = KEYS.get(key, key.lower())
        yield from hands.frames(reaction)
        if held is not None and held != key:
            game.release(held)
            held = None
        if verb.lower() == "hold":
            game.press(held := key)
        elif verb and game.mode.hint() == hint:
            game.press(key)
            game.release(key)
    pytest.fail(f"Stuck at: {game.mode.hint()}")


def test_a_newcomer_gets_to_the_moon_by_the_hints_alone_with_no_cut(play):
    hands = play("voyage")
    game = hands.game
    system, mode = game.simulation, game.mode
    ship, eyes, gazes, distances, warps, ends = system["Kestrel"], [], [], [], [], []
    hands.wait(0)
    assert hands.subject.ground.name == "Home"
    for _ in newcomer(hands):
        eyes.append(mode.eye.position - ship.position_from(mode.origin))
        gazes.append(mode.eye.axes)
        distances.append(mode.eye.distance)
        warps.append(game.warp.factor)
        if mode.course is not None and mode.course.welcome:
            ends.append(norm(mode.course.points[-1] - system["Moon"].position_from(mode.origin)))
    assert game.simulation is system
    assert ship.landed is system["Moon"]
    assert max(warps) >= 8
    assert ends == pytest.approx([system["Moon"].radius] * len(ends), abs=0.01)
    assert len(ends) > 60
    assert (norm(np.diff(eyes, axis=0), axis=1) / distances[1:]).max() < 0.15
    assert np.abs(np.diff(gazes, axis=0)).max() < 0.08

    hands.wait(1)
    start = hands.subject.position
    hands.hold("w", 3)
    assert hands.subject.ground.name == "Moon"
    assert norm(hands.subject.position - start) > 12


@pytest.mark.parametrize(
    ("dawdle", "fps", "reaction"), [(150, 20, 1.0), (400, 30, 0.2), (700, 15, 1.5), (1000, 20, 0.5)]
)
def test_the_hints_land_gently_wherever_the_moon_is(play, dawdle, fps, reaction):
    hands = play("voyage", fps)
    hands.game.simulation.advance(dawdle)
    hints = {hands.game.mode.hint() for _ in newcomer(hands, reaction)}
    assert "Landed on Moon. Press [E] to step out." in hints


def test_the_hints_turn_back_a_walker_who_has_strayed(play):
    hands = play("voyage", 20)
    hands.hold("arrow_left", 0.5)
    hands.hold("w", 8)
    assert "to turn toward" in hands.game.mode.hint()
    assert any(hands.subject.name == "Kestrel" for _ in newcomer(hands, 0.15, patience=30))


def test_the_hints_lead_home_again(play):
    hands = play("voyage", 20)
    list(newcomer(hands))
    hands.tap("e")
    assert hands.subject.name == "Kestrel"
    list(newcomer(hands))
    hands.wait(1)
    assert hands.subject.ground.name == "Home"


def test_a_save_in_mid_flight_can_be_flown_to_the_end(play):
    hands = play("voyage", 20)
    for _ in newcomer(hands):
        if hands.game.mode.hint().startswith("Coasting"):
            break
    hands.tap("f5", "r", "f9")
    assert hands.subject.name == "Kestrel"
    list(newcomer(hands))
    assert hands.game.simulation["Kestrel"].landed.name == "Moon"


def test_a_ship_that_never_brakes_lands_hard(play):
    hands = play("voyage", 20)
    for _ in newcomer(hands):
        if hands.game.mode.hint().startswith("Coasting"):
            break
    hands.wait(20)
    assert hands.game.mode.hint().startswith("A hard landing on Moon")


def test_a_target_as_far_off_as_neptune_can_be_chosen_in_flight(play):
    system = gv.solar_system()
    ship = system.add_ship(orbit=gv.Orbit(system["Earth"], altitude=4e5))
    system.world(at="Earth")
    hands = play(system)
    hands.tap(*["tab"] * 7)
    hands.hold("w", 0.1)
    assert hands.game.mode.flight.target.name == "Neptune"
    course = hands.game.mode.course.points
    assert course[0] == pytest.approx(ship.position_from("Earth"), abs=1)
    assert norm(course[-1] - course[0]) < 2e5  # Once round.


def test_e_needs_a_ship_within_reach_and_ground_to_step_on(play):
    hands = play("voyage")
    hands.tap("e")
    assert "too far" in hands.game.notice
    hands.hold("w", 2.5)
    hands.tap("e")
    hands.hold("space", 1)
    hands.tap("e")
    assert "Land first" in hands.game.notice
    assert hands.subject.altitude > 2


def test_no_warp_carries_the_ship_into_the_ground_unawares(play):
    hands = play("voyage", 20)
    for _ in newcomer(hands):
        if hands.game.mode.hint().startswith("On course"):
            break
    hands.game.release("w")
    hands.tap(*"." * 16)
    while "[S]" not in hands.game.mode.hint():
        hands.wait(0)
    hands.wait(0)
    assert hands.game.warp.factor == 1
    assert hands.subject.altitude > 50


def test_climbing_and_then_holding_a_reaches_an_eastward_orbit(play):
    hands = play("voyage", 20)
    hands.hold("w", 2.5)
    hands.tap("e")
    hands.hold("space", 2.5)
    hands.hold("a", 1.9)
    orbit = hands.subject.orbit()
    assert orbit.bound
    assert orbit.normal[2] > 0.99
    assert orbit.apoapsis > 120
    hands.wait(orbit.time_to_apoapsis)
    hands.hold("a", 0.3)
    assert hands.subject.orbit().periapsis > 80
    hands.wait(1)
    assert not hands.game.mode.course.welcome
    assert hands.game.mode.flight.impact is None
