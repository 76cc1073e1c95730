import inspect
import subprocess
import sys

import pytest

from gravitate import fields, world

REFUSE_KERNELS = """
import numpy as np, pymunk
import gravitate as gv
from gravitate import engines
from gravitate.core.kernel import Kernel
{build}
def refuse(kernel):
    raise SystemExit(f"A frame loaded {{kernel.__name__}}.")
Kernel._load_or_compile = refuse
points = np.ones((9, 3))
for source in (gravity, gravity.add(gv.Habitat(90))):
    source.at((1, 2, 3)), source.at(points, (1, 0, 0)), source.up(points)
gravity.step([9.0, 0], [0.0, 1], 0.1), gravity.step(points * 9, points, 0.1)
for index in range(20):
    field = gravity.add(gv.Field(shape, position=(200, 9 * index, 0), reach=3))
    field.g, field.position = 3, (200, 0, index)
    field.distance(points), field.nearest(points), gravity.at(points + 200)
space = pymunk.Space()
space.add(pymunk.Body(1, 1))
engines.pymunk.step(space, gravity, 0.1)
{frame}
"""
WORLD_FRAME = """
ball, rocks = world.add_ball((0, 0, 6)), world.add_balls(points * 4)
hero = world.add_walker((5, 0, 0))
hero.jump(), hero.fits(2), world.advance(1), gv.Camera(ball).update(0.1), gv.Camera(hero)
ball.rotation, ball.predict(1), rocks.smooth_positions, rocks.smooth_rotations
world.raycast((9, 0, 0), (-1, 0, 0), things=True), world.near((0, 0, 0), 9)
world.remove([ball, field]), world.restore(world.copy()), world.advance(1)
"""


@pytest.mark.parametrize(
    ("build", "frame"),
    [
        ("gravity, shape = gv.Gravity(), gv.Mesh(*gv.Box((1, 1, 1)).triangles())", ""),
        ("gravity, shape = (world := gv.World(gv.Planet(5))).gravity, gv.Disk(1)", WORLD_FRAME),
    ],
    ids=["Gravity", "World"],
)
def test_no_frame_compiles_or_loads_a_kernel(build, frame):
    program = REFUSE_KERNELS.format(build=build, frame=frame)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_public_name_of_fields_and_worlds_has_a_docstring():
    for kind in (getattr(package, name) for package in (fields, world) for name in package.__all__):
        assert kind.__doc__, kind
        own = [base for base in kind.__mro__ if base.__module__.startswith("gravitate")]
        for name in (name for base in own for name in vars(base) if not name.startswith("_")):
            member = getattr(kind, name)
            assert inspect.ismemberdescriptor(member) or inspect.getdoc(member), (kind, name)
