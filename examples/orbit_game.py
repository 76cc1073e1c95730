"""An orbit game: fly from a low orbit to the moon, and touch down gently.

The line is where the ship will coast. Speed up when the moon is about a quarter of a turn ahead,
until the line meets it. Near the moon, brake just before the ground.

Needs: pip install pygame-ce
"""

import art
import numpy as np
import pygame
from pygame import Vector2

import gravitate as gv

ENGINE = {"Home": 1.0, "Moon": 6.0}  # m/s²: fine for aiming, and strong for landing.
ZOOM = {"Home": 0.62, "Moon": 2.6}  # Pixels a metre. The view follows the body that matters most.
GENTLE, AHEAD = 4.0, 80.0  # m/s, and seconds of path.

system = gv.System(dimensions=2)
home = system.add_body("Home", radius=70, g=9.8)
moon = system.add_body("Moon", radius=24, g=3, orbit=gv.Orbit(home, a=400, mean_anomaly=115))
ship = system.add_ship("Kestrel", orbit=gv.Orbit(home, altitude=40))
start, outcome = system.copy(), ""


def on_screen(offsets_from_focus):
    return (np.multiply(offsets_from_focus, (zoom, -zoom)) + np.divide(art.SIZE, 2)).tolist()


def draw_path(screen, path):
    points = path.points(300, relative_to=focus)
    pygame.draw.aalines(screen, art.RED if path.impact else art.GREEN, False, on_screen(points))
    nearest = path.closest_approach(moon)
    if focus is home and nearest.distance < 200:  # Show where the two will be by then.
        ghost = moon.predict(nearest.time - system.time + 1).position(nearest.time, home)
        pygame.draw.circle(screen, "#69739c", on_screen(ghost), moon.radius * zoom, 1)
        art.globe(screen, art.GOLD, on_screen(path.position(nearest.time, home)), 3)


def draw_ship(screen, heading, burning):
    def corners(*points):
        center, angle = on_screen(ship.position_from(focus)), -heading.as_polar()[1]
        return [Vector2(point).rotate(angle) + center for point in points]

    if burning:
        art.polygon(screen, art.GOLD, corners((-4, 3), (-17, 0), (-4, -3)))
    art.polygon(screen, art.WHITE, corners((10, 0), (-6, 6), (-3, 0), (-6, -6)))


for screen, dt, events, held in art.frames("Orbit"):
    if any(event.type == pygame.KEYDOWN and event.key == pygame.K_r for event in events):
        system.restore(start)
        outcome = ""

    velocity = Vector2(*ship.velocity_from(ship.primary))
    heading = Vector2(*ship.position_from(ship.landed)) if ship.landed else velocity
    throttle = (pygame.K_w in held) - (pygame.K_s in held)
    if heading and not outcome:
        ship.thrust = heading.normalize() * throttle * ENGINE[ship.primary.name]

    warp = 12 if pygame.K_SPACE in held else 1.5
    for event in system.advance(dt * warp, stop_on="impact"):
        if event.kind == "impact":
            verb = "Landed" if event.speed < GENTLE else "Crashed"
            outcome, ship.thrust = f"{verb} on {event.other.name} at {event.speed:.1f} m/s", 0

    focus = ship.primary
    zoom, ring = ZOOM[focus.name], moon.orbit().points()[:, :2] + home.position_from(focus)
    pygame.draw.aalines(screen, "#2b3157", True, on_screen(ring))
    if not ship.landed:
        draw_path(screen, ship.predict(AHEAD, thrust=0))
    for body, color in ((home, "#5aa9f0"), (moon, "#d8d4c8")):
        art.globe(screen, color, on_screen(body.position_from(focus)), body.radius * zoom)
    draw_ship(screen, heading * (throttle or 1), throttle and not outcome)
    status = f"{ship.altitude:.0f} m above {focus.name}, at {velocity.length():.1f} m/s"
    keys = (
        f"W  speed up      S  brake      Space  warp      R  restart      Land below {GENTLE:g} m/s"
    )
    art.captions(screen, outcome or status, keys)
