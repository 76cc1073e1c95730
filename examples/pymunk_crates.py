"""pymunk stacks the crates, and Gravitate pulls them to two planets.

Needs: pip install pygame-ce "pymunk>=6.8,<7"
"""

import random

import art
import pygame
import pymunk

import gravitate as gv
from gravitate.engines.pymunk import step

PLANETS = {
    "#58c48c": gv.Planet(110, g=9.8, position=(320, 310)),
    "#c792ea": gv.Planet(65, g=9.8, position=(720, 270)),
}
gravity = gv.Gravity(PLANETS.values(), units_per_meter=50, dimensions=2)

space, crates, chance = pymunk.Space(), [], random.Random(2)
for planet in gravity:
    ground = pymunk.Circle(space.static_body, planet.radius, tuple(planet.position))
    ground.friction = 1
    space.add(ground)


def drop(position):
    body = pymunk.Body()
    body.position, body.angle = position, chance.uniform(0, 3)
    crate = pymunk.Poly.create_box(body, (chance.uniform(14, 32), chance.uniform(12, 20)))
    crate.density, crate.friction = 1, 0.8
    crate.color = chance.choice(["#ffd166", "#f4a259", "#e07a5f", "#f2e8cf"])
    space.add(body, crate)
    crates.append(crate)


for planet in gravity:
    for _ in range(int(planet.radius / 2)):
        offset = pymunk.Vec2d(planet.radius + chance.uniform(30, 150), 0)
        drop(offset.rotated_degrees(chance.uniform(0, 360)) + tuple(planet.position))

for screen, _, events, held in art.frames("Crates"):
    for event in events:
        if event.type == pygame.MOUSEBUTTONDOWN:
            drop(event.pos)
    for planet in gravity:
        planet.g = -9.8 if pygame.K_SPACE in held else 9.8

    for _ in range(2):
        step(space, gravity, 1 / 120)  # In place of space.step(1 / 120).

    for color, planet in PLANETS.items():
        art.globe(screen, color, planet.position, planet.radius)
    for crate in crates:
        corners = [crate.body.local_to_world(corner) for corner in crate.get_vertices()]
        art.polygon(screen, crate.color, corners)
        pygame.draw.aalines(screen, "#4a2c2a", True, corners)
    art.captions(screen, f"{len(crates)} crates", "Click  drop a crate      Space  repel")
