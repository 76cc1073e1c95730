import math

import numpy as np
import pygame
import pytest
from pygame.event import Event


def wait(frames):
    return [None] * frames


def until(done, frames):
    for _ in range(frames):
        if done():
            return
        yield None
    pytest.fail(f"It did not happen in {frames} frames.")


def test_the_platformers_hero_gathers_a_gem_and_leaps_to_the_next_planet(play):
    def player(game):
        hero, (first, second, *_) = game["hero"], game["world"].fields
        yield pygame.K_a
        yield from until(lambda: len(game["gems"]) == 5, 120)
        assert hero.ground is first
        yield from (-pygame.K_a, pygame.K_d)
        yield from until(lambda: hero.angle < -55, 200)
        yield from (-pygame.K_d, None, pygame.K_SPACE)
        yield from until(lambda: hero.ground is second, 120)

    play("platformer.py", player)


def test_the_platformers_ball_flies_along_the_aiming_arc(play):
    def player(game):
        yield Event(pygame.MOUSEMOTION, pos=(330, 70))
        arc = game["world"].predict(seconds=2, **game["throw"]())
        yield Event(pygame.MOUSEBUTTONDOWN, pos=(330, 70), button=1)
        yield from wait(29)
        assert np.array_equal(game["world"].balls[0].position, arc[60])

    play("platformer.py", player)


def test_the_orbit_game_can_be_won_with_its_keys(play):
    def player(game):
        ship, moon = game["ship"], game["moon"]

        def on_course():
            impact = ship.predict(80, thrust=0).impact
            return impact and impact.other is moon

        yield pygame.K_w
        yield from until(on_course, 300)
        yield from (-pygame.K_w, pygame.K_SPACE)
        yield from until(lambda: ship.primary is moon and ship.altitude < 25, 400)
        yield -pygame.K_SPACE
        for _ in range(900):
            if game["outcome"]:
                break
            too_fast = math.hypot(*ship.velocity_from(moon)) > 2.5 + math.sqrt(4 * ship.altitude)
            yield pygame.K_s if too_fast else -pygame.K_s
        assert game["outcome"].startswith("Landed on Moon")

    play("orbit_game.py", player)


def test_braking_crashes_the_ship_and_r_starts_again(play):
    def player(game):
        yield from (pygame.K_s, pygame.K_SPACE)
        yield from until(lambda: game["outcome"], 120)
        assert game["outcome"].startswith("Crashed on Home")
        yield from (-pygame.K_s, -pygame.K_SPACE, pygame.K_r)
        assert game["ship"].altitude == pytest.approx(40, abs=0.1)
        yield pygame.K_w
        yield from wait(60)
        assert game["ship"].orbit().apoapsis > 140

    play("orbit_game.py", player)


def test_pymunks_crates_pile_on_the_planets_until_space_repels_them(play):
    def player(game):
        def heights():
            places = [crate.body.position for crate in game["crates"]]
            return np.min([planet.distance(places) for planet in game["gravity"]], axis=0)

        count = len(game["crates"])
        yield Event(pygame.MOUSEBUTTONDOWN, pos=(320, 60), button=1)
        yield from wait(200)
        assert len(heights()) == count + 1
        assert 0 < heights().min() < np.quantile(heights(), 0.95) < 60
        yield pygame.K_SPACE
        yield from wait(20)
        assert heights().min() > 15

    play("pymunk_crates.py", player)
