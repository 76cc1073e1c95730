import numpy as np
import pytest

import gravitate as gv


@pytest.fixture
def load_text(tmp_path):
    """Loads text, or bytes, as if a user had saved it in a file of this name."""

    def load(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return gv.load(path, **options)

    return load


def pythagorean():
    """Chaotic, so that the least change at t = 10 would show by 70."""
    system = gv.System(G=1)
    for mass, position in {3: (1, 3), 4: (-2, -1), 5: (1, -1)}.items():
        system.add_body(f"m{mass}", mass=mass, position=position)
    system.advance_to(10)
    return system, 70


def toy_system():
    system = gv.System()
    sun = system.add_body("Sun", radius=200, g=50)
    home = system.add_body("Home", radius=30, g=9.8, orbit=gv.Orbit(sun, a=3000, e=0.1), spin=3)
    system.add_body("Rock", radius=10, g=2, orbit=gv.Orbit(home, a=100))
    return system


def before_any_step():
    return toy_system(), 100


def between_merges():
    system = toy_system()
    system.add_body("Near", mass=1e9, radius=1, position=(0, 0, 400))
    system.add_body("Far", mass=1e9, radius=1, position=(0, 0, -2000))
    system.advance(100, stop_on="merge")
    assert system["Near"].merged_into is system["Sun"]
    return system, 100


def just_edited():
    system = toy_system()
    system.advance(12.3)
    system.remove("Rock")
    system["Home"].velocity += (1, 0, 0)
    return system, 100


def in_mid_burn():
    system = toy_system()
    ship = system.add_ship(
        "Kestrel", orbit=gv.Orbit(system["Home"], altitude=10), mass=9, fuel=4, isp=30
    )
    ship.burn(at=2, prograde=1, duration=4)
    ship.burn(at=9, normal=1, relative_to="Home")
    system.add_ship("Drifter", position=(0, 9000, 0), thrust=(0, 0, 1))
    system.advance(3.3)
    return system, 30


def landed():
    system = toy_system()
    system.add_ship("Moth", on="Home", latitude=20).burn(at=12, radial=30)
    dropped = system.add_ship("Dropped", position=(0, 0, 40), relative_to="Home")
    system.advance(5)
    assert dropped.landed is system["Home"]
    return system, 30


def with_a_riding_world():
    system = toy_system()
    world = system.world(at="Home", tick=1 / 30)
    world.add_field(gv.Field(gv.Box((4, 4, 4)), g=0, position=(31, 0, 0)), on="Home")
    world.add_belt("Home", 40, 50, 3)
    hero = world.add_walker(world.surface_point("Home", latitude=40), name="Hero")
    system.advance(1)
    hero.jump()
    system.advance(0.21)
    return system, 4


def in_a_galaxy():
    """With a newcomer that keeps its own time, and a binary so tight that it has stalled."""
    galaxy = gv.Galaxy([gv.generate(1, scale="toy", planets=1), gv.System()], max_steps=1000)
    binary = gv.System(G=1)
    binary.add_body(mass=1, orbit=gv.Orbit(binary.add_body(mass=1), a=1e-6))
    galaxy.add(binary)
    galaxy.advance(7.7)
    galaxy.add(in_mid_burn()[0], (1e6, 0, 0), name="Newcomer")
    galaxy.add(with_a_riding_world()[0])
    galaxy.advance(0.3)
    assert galaxy.stalled == (binary,)
    return galaxy, 30


def balls_in_mid_tick():
    """Resting, rolling, pushed and flying, among moving fields."""
    wedge = gv.Mesh(
        [(0, 0, 0), (9, 0, 0), (0, 9, 0), (0, 0, 9)], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
    )
    world = gv.World(
        [
            gv.Planet(20, spin=5, name="Home"),
            gv.Field(wedge, position=(60, 0, 0), velocity=(0, 1, 0), reach=10, priority=1),
        ]
    )
    world.add_ball(position=(0, 0, 20.5), name="Resting")
    world.add_ball(position=(0, 20.5, 0), velocity=(5, 0, 0), name="Rolling")
    world.add_ball(position=(62, -3, 2), name="Pushed").force = (0, 0, 1)
    world.add_balls([(0, -60, 0), (0, -70, 0), (0, -80, 0)], np.zeros((3, 3)))
    world.remove(world.add_ball(position=(0, 90, 0)))
    world.advance(2.004)
    return world, 8


def in_mid_jump():
    world = gv.World([gv.Planet(20, spin=5), gv.Planet(5, position=(90, 0, 0), reach=3)])
    hero = world.add_walker(position=(0, 0, 20), name="Hero")
    idler = world.add_walker(position=(0, 20, 0), forward=(0, 0, 1), name="Idler")
    world.advance(1)
    hero.move(forward=1)
    hero.jump()
    world.advance(0.2)
    idler.jump()
    assert not hero.grounded
    return world, 4


def swarm_in_2d():
    world = gv.World(dimensions=2, mutual=True, G=1, softening=0.1)
    world.add_balls(np.random.default_rng(1).normal(size=(20, 2)), name="Stars")
    world.advance(0.5)
    return world, 2


MOMENTS = [
    *(
        pythagorean,
        before_any_step,
        between_merges,
        just_edited,
        in_mid_burn,
        landed,
        with_a_riding_world,
        in_a_galaxy,
    ),
    *(balls_in_mid_tick, in_mid_jump, swarm_in_2d),
]


@pytest.fixture(params=MOMENTS)
def moment(request):
    """A simulation at an awkward moment to save, and a time to run it on to."""
    return request.param()
