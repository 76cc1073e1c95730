"""The window and the pictures that the pygame examples share. There is no physics here."""

import functools
import random

import numpy as np
import pygame

SIZE = (960, 600)
WHITE, GOLD, GREEN, RED = "#e8ecf8", "#ffd166", "#7ce0a3", "#ff7a70"


def frames(title):
    """Open a window. Until it closes, give each frame's screen, seconds, events and held keys."""
    pygame.init()
    pygame.display.set_caption(title)
    screen, clock, held = pygame.display.set_mode(SIZE), pygame.time.Clock(), set()
    while True:
        events = pygame.event.get()
        for event in events:
            if event.type == pygame.KEYDOWN:
                held.add(event.key)
            elif event.type == pygame.KEYUP:
                held.discard(event.key)
        if pygame.K_ESCAPE in held or any(event.type == pygame.QUIT for event in events):
            return
        screen.blit(sky(), (0, 0))
        yield screen, min(clock.tick(60) / 1000, 0.1), events, held
        pygame.display.flip()


@functools.cache
def sky():
    corners, chance = pygame.Surface((2, 2)), random.Random(3)
    corners.fill("#070a1c")
    corners.set_at((1, 1), "#24183f")
    picture = pygame.transform.smoothscale(corners, SIZE)
    for _ in range(260):
        shade = chance.randint(70, 220)
        place = (chance.randrange(SIZE[0]), chance.randrange(SIZE[1]))
        picture.fill((shade, shade, shade + 30), (place, (1 + (shade > 205),) * 2))
    return picture


def paint(distance, size, color):
    """A lit, glowing picture of any shape, from a function that gives distances to its edge."""
    depth = distance(np.indices(size).transpose(1, 2, 0) + 0.5)
    deepest = max(-depth.min(), 1)
    dome = np.sqrt(1 - (1 - np.clip(-depth / deepest, 0, 1)) ** 2) * deepest
    slope_x, slope_y = np.gradient(dome)
    light = 0.62 + 0.42 * (slope_x + slope_y + 0.6) / np.sqrt(2 * (1 + slope_x**2 + slope_y**2))
    tint = np.where(depth < 0, light, 1)[..., None] * pygame.Color(color)[:3]
    glow = 0.3 * np.clip(1 - depth / min(deepest / 2, 24), 0, 1) ** 3
    picture = pygame.Surface(size, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(picture)[:] = tint.clip(0, 255)
    pygame.surfarray.pixels_alpha(picture)[:] = 255 * np.maximum((0.5 - depth).clip(0, 1), glow)
    return picture


@functools.cache
def _globe(radius, color):
    half = int(radius) + 26
    return paint(lambda at: np.linalg.norm(at - half, axis=-1) - radius, (2 * half,) * 2, color)


def globe(screen, color, center, radius):
    picture = _globe(radius, color)
    screen.blit(picture, picture.get_rect(center=tuple(center)))


def polygon(screen, color, points):
    pygame.draw.polygon(screen, color, points)
    pygame.draw.aalines(screen, color, True, points)


@functools.cache
def _font(size):
    return pygame.font.Font(None, size)


def captions(screen, status, keys):
    screen.blit(_font(30).render(status, True, WHITE), (18, 16))
    screen.blit(_font(22).render(keys, True, "#8f98bd"), (18, SIZE[1] - 30))
