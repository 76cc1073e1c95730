"""Bullet tumbles the crates, and Gravitate pulls them onto every face of a cube.

Needs: pip install "panda3d>=1.10.14,<1.11"
"""

import random

from direct.gui.OnscreenText import OnscreenText
from direct.showbase.ShowBase import ShowBase
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import AmbientLight, CardMaker, DirectionalLight, TextNode, Vec3

import gravitate as gv
from gravitate.engines import panda

COLORS = [(1, 0.82, 0.4, 1), (0.96, 0.64, 0.35, 1), (0.9, 0.45, 0.37, 1), (0.95, 0.91, 0.81, 1)]

base, physics, chance = ShowBase(), BulletWorld(), random.Random(4)
gravity = gv.Gravity([gv.Field(gv.Box((12, 12, 12)), g=9.8)])


def add_cube(size, mass, position, color):
    body = BulletRigidBodyNode("cube")
    body.add_shape(BulletBoxShape(Vec3(size / 2)))
    body.mass, body.friction = mass, 0.9
    node = base.render.attach_new_node(body)
    node.set_pos(position)
    node.set_color(color)
    card = CardMaker("face")
    card.set_frame(-size / 2, size / 2, -size / 2, size / 2)
    for turn in ((0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)):
        face = node.attach_new_node(card.generate())
        face.set_hpr(*turn, 0)
        face.set_y(face, -size / 2)
    physics.attach(body)
    return node


def anywhere():
    return Vec3(*(chance.gauss(0, 1) for _ in range(3))).normalized()


def toss():
    for crate in crates:
        crate.node().linear_velocity = Vec3(*gravity.up(crate.get_pos())) * 9 + anywhere() * 3
        crate.node().angular_velocity = anywhere() * 4


def update(task):
    stepping = (base.clock.dt, 8, 1 / 120)
    panda.apply(gravity, physics, *stepping)  # Before each do_physics, with the same arguments.
    physics.do_physics(*stepping)
    base.camera.set_hpr(35 + 6 * task.time, -25, 0)
    base.camera.set_pos(base.camera.get_quat().get_forward() * -58)
    return task.cont


add_cube(12, 0, Vec3(0), (0.35, 0.6, 0.95, 1))
crates = [
    add_cube(
        chance.uniform(0.7, 1.5), 1, anywhere() * chance.uniform(12, 20), chance.choice(COLORS)
    )
    for _ in range(120)
]

sun, sky = DirectionalLight("sun"), AmbientLight("sky")
sun.color, sun.direction, sky.color = (0.8, 0.75, 0.65, 1), (-0.2, 0.5, -0.8), (0.33, 0.34, 0.45, 1)
for light in (sun, sky):
    base.render.set_light(base.render.attach_new_node(light))
base.set_background_color(0.03, 0.04, 0.11)
corner = {"parent": base.a2dBottomLeft, "pos": (0.06, 0.06), "align": TextNode.A_left}
OnscreenText("Space  toss the crates", fg=(0.6, 0.65, 0.8, 1), scale=0.06, **corner)

base.disable_mouse()
base.accept("space", toss)
base.accept("escape", base.userExit)
base.task_mgr.add(update)
base.run()
