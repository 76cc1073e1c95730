"""A planet platformer, in pixels. Gather the gems, on foot or with a well-thrown ball.

Needs: pip install pygame-ce
"""

import art
import pygame
from pygame import Vector2

import gravitate as gv

GROUNDS = {
    "#58c48c": gv.Planet(105, position=(230, 350), falloff="constant"),
    "#f08a5d": gv.Planet(52, position=(455, 215), falloff="constant"),
    "#6fa8ff": gv.Field(gv.Box((170, 110, 400), rounding=24), position=(700, 215), rotation=-20),
    "#c792ea": gv.Planet(66, position=(545, 445), falloff="constant"),
}
world = gv.World(GROUNDS.values(), units_per_meter=60, combine="nearest", dimensions=2, y_down=True)
hero = world.add_walker((230, 245), speed=190, jump_height=95, height=34, radius=11)
gems = [(92, 350), (455, 130), (820, 130), (640, 490), (250, 110), (860, 420)]

scenery = art.sky().copy()
for color, ground in GROUNDS.items():
    scenery.blit(art.paint(ground.distance, art.SIZE, color), (0, 0))
pointer = Vector2(400, 80)


def throw():
    """The ball that a click would throw. The arc and the real one take the same keywords."""
    hand = hero.position + hero.up * 22
    velocity = (pointer - tuple(hand)) * 2.2
    return {"position": hand, "velocity": velocity, "radius": 6, "bounce": 0.55}


def draw_hero(screen):
    def at(x, y):
        return Vector2(x, -y).rotate(-hero.smooth_angle) + tuple(hero.smooth_position)

    for side in (-5, 5):
        art.globe(screen, art.RED, at(side, 4), 4.5)
    art.globe(screen, art.WHITE, at(0, 13), 9)
    art.globe(screen, art.WHITE, at(0, 26), 9.5)
    art.globe(screen, "#2a5bd7", at(2, 26), 5.5)


for screen, dt, events, held in art.frames("Planet platformer"):
    for event in events:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
            hero.jump()
        elif event.type == pygame.KEYUP and event.key == pygame.K_SPACE:
            hero.cut_jump()  # A tap makes a short hop.
        elif event.type == pygame.MOUSEMOTION:
            pointer = Vector2(event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            world.add_ball(**throw(), rolling_friction=0.2)
    hero.move(right=(pygame.K_d in held) - (pygame.K_a in held))

    world.advance(dt)
    gems = [gem for gem in gems if not world.near(gem, 12)]

    screen.blit(scenery, (0, 0))
    for point in world.predict(seconds=2, **throw())[6::5]:
        art.globe(screen, art.WHITE, point, 1.8)
    for x, y in gems:
        art.polygon(screen, art.GOLD, [(x, y - 12), (x + 8, y), (x, y + 12), (x - 8, y)])
    for point in world.balls.smooth_positions:
        art.globe(screen, art.RED, point, 6)
    draw_hero(screen)
    status = f"Gems left: {len(gems)}" if gems else "You have them all!"
    art.captions(screen, status, "A, D  walk      Space  jump      Mouse  aim      Click  throw")
