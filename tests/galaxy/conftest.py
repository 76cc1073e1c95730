import math

import pytest

import gravitate as gv


class Make:
    """Small systems whose fates are known."""

    @staticmethod
    def fall(seconds, dimensions=3):
        """Two unit point masses that meet after this long, by Kepler's third law."""
        system = gv.System(G=1, dimensions=dimensions)
        system.add_body("A", mass=1)
        system.add_body("B", mass=1, position=((4 * seconds / math.pi) ** (2 / 3), 0))
        return system

    @staticmethod
    def binary(period):
        system = gv.System(G=1)
        system.add_body("B", mass=1, orbit=gv.Orbit(system.add_body("A", mass=1), period=period))
        return system

    @staticmethod
    def toy(seed):
        return gv.generate(seed, scale="toy")

    @staticmethod
    def with_ships(seed, height=5.0):
        """A ship in orbit with a burn planned, and one that drops onto the first planet."""
        system = gv.generate(seed, scale="toy")
        planet = system.bodies[1]
        system.add_ship("Kestrel", orbit=gv.Orbit(planet, altitude=8)).burn(at=20, prograde=0.3)
        system.add_ship("Stone", position=(0, 0, planet.radius + height), relative_to=planet)
        return system


@pytest.fixture
def make():
    return Make
