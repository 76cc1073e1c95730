"""Ursina draws a small planet, and Gravitate walks a hero all the way round it.

Needs: pip install "ursina>=7,<8"
"""

import random

from panda3d.core import AmbientLight, DirectionalLight
from ursina import Entity, Text, Ursina, application, camera, color, held_keys, scene, time, window

import gravitate as gv
from gravitate.engines.ursina import mesh, place, swap

world = gv.World([gv.Planet(9, g=9.8, falloff="constant")])
hero = world.add_walker(position=(0, 0, 9), speed=5, jump_height=2)
view = gv.Camera(hero, distance=10, height=10)

app = Ursina(size=(960, 600), borderless=False)
window.editor_ui.enabled = False
window.color, camera.fov = color.hex("#0b1030"), 65
Text("W, S  walk      A, D  turn      Space  jump      F  throw", position=(-0.77, -0.45))
sun, sky = DirectionalLight("sun"), AmbientLight("sky")
sun.color, sun.direction, sky.color = (0.7, 0.65, 0.55, 1), (0.5, -0.6, 0.6), (0.35, 0.37, 0.5, 1)
for light in (sun, sky):
    scene.set_light(camera.attach_new_node(light))


def solid(shape, tint, detail=24, **options):
    return Entity(model=mesh(shape, detail), color=color.hex(tint), **options)


solid(world.fields[0].shape, "#58c48c", detail=96)
chance = random.Random(5)
for _ in range(70):  # Boulders, which are solid and do not pull.
    spot = world.fields[0].nearest([chance.gauss(0, 1) for _ in range(3)])
    if abs(spot[0]) > 1.8:  # Leave a road.
        rock = world.add_field(gv.Field(gv.Sphere(chance.uniform(0.3, 1.1)), g=0, position=spot))
        place(solid(rock.shape, chance.choice(["#c792ea", "#2f8f6b", "#d8d4c8"])), rock)
for _ in range(200):
    star = swap([chance.gauss(0, 1) for _ in range(3)]).normalized() * 120
    Entity(model=mesh(gv.Sphere(chance.uniform(0.08, 0.25)), 6), position=star).set_light_off()

figure = Entity()
solid(gv.Capsule(0.4, 1), "#f4f6ff", parent=figure, y=0.9)
solid(gv.Box((0.55, 0.3, 0.7), rounding=0.1), "#ff7a70", parent=figure, y=1, z=-0.42)
drawn = {hero: figure}


def input(key):
    if key == "space":
        hero.jump()
    elif key == "f":
        ball = world.add_ball(
            hero.position + hero.up * 1.5, hero.forward * 6 + hero.up * 5, radius=0.3, bounce=0.6
        )
        drawn[ball] = solid(gv.Sphere(ball.radius), "#ffd166")
    elif key == "escape":
        application.quit()


def update():
    hero.move(forward=held_keys["w"] - held_keys["s"])
    hero.turn((held_keys["a"] - held_keys["d"]) * 150 * time.dt)
    world.advance(time.dt)
    view.update(time.dt)
    place(camera, view)
    for thing, entity in drawn.items():
        place(entity, thing)


app.run()
