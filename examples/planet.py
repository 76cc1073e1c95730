"""A planet that pulls things to its centre, in a game's own units, at any frame rate."""

import math

import gravitate as gv

for fps in (24, 60, 144):
    planet = gv.Planet(radius=200, g=9.8, position=(400, 300), falloff="constant")
    world = gv.World([planet], units_per_meter=32, dimensions=2)  # Lengths are pixels.
    ball = world.add_ball(position=(400, 510), velocity=(0, 320), radius=10)  # Up, at 10 m/s.

    peak = 0.0
    while world.time < 6:
        world.advance(1 / fps)
        peak = max(peak, planet.distance(ball.position) - ball.radius)

    distance = math.dist(ball.position, planet.position)
    print(f"{fps:3} fps: rose {peak / 32:.1f} m, and rests {distance:.0f} pixels from the centre")
