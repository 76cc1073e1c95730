import numpy as np
import pytest

import gravitate as gv
from gravitate.scenes import catalog
from gravitate.view.player.drawing.window import Offscreen

SIZE = (320, 180)


@pytest.fixture
def watch(play):
    """Starts a scene, with the keys hidden, and gives its hands and a function to photograph it."""
    screens = []

    def start(scene, size=SIZE):
        hands = play(scene, fps=20)
        screens.append(screen := Offscreen(hands.game, size))
        hands.step, hands.game.shows_keys = screen.step, False
        return hands, lambda: np.asarray(screen.image(), int)

    yield start
    for screen in screens:
        screen.close()


def changed(one, other):
    """The share of the pixels, below the words at the top, that differ visibly."""
    return (np.abs(one - other)[50:].max(axis=2) > 12).mean()


@pytest.mark.parametrize("scene", catalog.names())
def test_every_scene_shows_its_motion_its_field_and_its_keys(watch, scene):
    hands, photograph = watch(scene)
    if scene == "galaxy":
        hands.tap("n")
        hands.wait(5)
    first = photograph()
    hands.hold("w", 1)
    hands.tap("p")
    hands.wait(2)
    moved = photograph()
    hands.tap("g")
    arrows = photograph()
    hands.tap("h")
    assert changed(first, moved) > 0.0002
    assert changed(moved, arrows) > 0.002
    assert changed(arrows, photograph()) > 0.01


def test_a_ship_at_neptune_is_drawn_dead_still(watch):
    hands, photograph = watch("solar", (640, 360))
    hands.tap("q", "l")
    hands.wait(9)
    hands.tap(*"," * 10)  # About real time: it goes 800 m a frame, and is 6 m long.
    hands.wait(3)
    ship, start = hands.subject, hands.subject.position
    shots = [photograph()[150:210, 240:400] for _ in hands.frames(0.3)]
    assert np.linalg.norm(ship.position - start) > 500
    assert np.linalg.norm(start) > 29 * gv.AU
    hulls = [(shot[..., 0] > 150) for shot in shots]
    assert hulls[0].sum() > 500
    assert max((hull != hulls[0]).sum() for hull in hulls) <= 4


def test_a_planet_hides_what_is_far_behind_it_and_not_what_is_near_in_front(watch):
    hands, photograph = watch("solar")
    hands.tap("q", "l")
    hands.wait(9)
    hands.game.controls.drag(-24, 9)  # Neptune is now straight behind the ship.
    hands.wait(2)
    picture = photograph()
    assert picture[90, 160, 0] > 60 or picture[90, 150, 0] > 60
    red, _, blue = picture[120:150, 120:200].transpose(2, 0, 1)
    assert (blue > red + 20).all()


def test_the_ground_of_a_planet_as_large_as_earth_shows_a_walkers_steps(watch):
    world = gv.World([gv.Planet(6.371e6)])
    world.add_walker(np.array([2, 3, 6]) / 7 * 6.371e6)
    hands, photograph = watch(world)
    hands.wait(3)
    before = photograph()[130:, :120]
    hands.hold("w", 0.5)
    assert np.abs(photograph()[130:, :120] - before).mean() > 2


def every_kind_of_field():
    shapes = [gv.Sphere(2), gv.Box((2, 3, 4)), gv.Disk(3), gv.Cylinder(1, 4), gv.Capsule(1, 4)]
    shapes.append(gv.Wire([(0, 0, 0), (0, 0, 4), (2, 0, 5)], 0.4))
    fields = [gv.Field(s, 0, position=(7 * k - 17, 20, 3), spin=9) for k, s in enumerate(shapes)]
    fields += [gv.Uniform(), gv.Field(gv.Plane(), 0), gv.Field(gv.Sphere(2), solid=False, g=0)]
    world = gv.World(fields)
    world.add_walker((0, 0, 0), name="\x01<b>\n𝓗")
    world.add_ball((0, 3, 1), radius=0)
    return world


def flat_world():
    world = gv.World([gv.Planet(300)], units_per_meter=30, dimensions=2, y_down=True)
    world.add_walker((0, -300))
    return world


def flat_system():
    system = gv.System(dimensions=2)
    sun = system.add_body(radius=200, g=50)
    system.add_ship(on=system.add_body(radius=30, g=9, orbit=gv.Orbit(sun, a=900)))
    system.add_body("Plunger", mass=1, position=(500, 0))
    system.add_body("Visitor", mass=1, position=(0, 700), velocity=(200, 0))
    return system


def swarm():
    world = gv.World([gv.Planet(20)])
    world.add_balls(np.random.default_rng(0).normal(size=(5000, 3)) * 50)
    return world


def lone_ship():
    system = gv.System()
    system.add_ship(position=(1, 2, 3))
    return system


def one_system():
    return gv.Galaxy([gv.generate(1, scale="toy")])


@pytest.mark.parametrize(
    "make",
    [
        every_kind_of_field,
        flat_world,
        flat_system,
        swarm,
        lone_ship,
        one_system,
        gv.World,
        gv.System,
    ],
)
def test_any_simulation_can_be_drawn_whatever_is_pressed(watch, make):
    hands, photograph = watch(make(), (64, 96))
    hands.tap("h", "g")
    for key in ["f", "space", "tab", "l", "n", "m", ".", ".", "tab", "tab", "q", "f5", "r", "f9"]:
        hands.hold(key, 0.3)
        assert photograph().max() > 40
    assert hands.game.notice == "Loaded the quick save."
