import pytest

import gravitate as gv


@pytest.fixture
def toy():
    """A sun, a spinning planet and its moon, a few kilometres wide."""
    system = gv.System()
    sun = system.add_body("Sun", radius=200, g=50)
    home = system.add_body("Home", radius=30, g=9.8, orbit=gv.Orbit(sun, a=3000, e=0.1), spin=3)
    system.add_body("Rock", radius=10, g=2, orbit=gv.Orbit(home, a=100))
    return system


@pytest.fixture
def pythagorean():
    """Masses of 3, 4 and 5 at rest, each opposite the side of that length."""
    system = gv.System(G=1)
    for mass, position in [(3, (1, 3)), (4, (-2, -1)), (5, (1, -1))]:
        system.add_body(str(mass), mass=mass, position=position)
    return system


@pytest.fixture
def kerbin():
    """One planet, at rest and not turning."""
    return gv.System().add_body("Kerbin", gm=3.5316e12, radius=600e3)
