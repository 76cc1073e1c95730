"""Once things are built, no frame loads or compiles a kernel. Only a fresh process can tell."""

import subprocess
import sys

import pytest

GAME = """
import gravitate as gv
from gravitate.core.kernel import Kernel

system = gv.System()
sun = system.add_body("Sun", radius=200, g=50)
home = system.add_body("Home", radius=30, g=9.8, orbit=gv.Orbit(sun, a=3000), spin=3)
clock = {clock}
Kernel._load_or_compile = lambda kernel: exit(f"A frame loaded {{kernel.__name__}}.")

rock = system.add_body(radius=10, g=2, orbit=gv.Orbit(home, a=100, mean_anomaly=40))
ship = system.add_ship(orbit=gv.Orbit(home, altitude=10), mass=2, fuel=1, isp=300)
lander = system.add_ship(on=home, thrust=(12, 0, 0))
ship.circularize(), ship.burn(at=2, prograde=-9, duration=1)
path = ship.predict(60)
path.points(50, (home, rock)), path.events, path.closest_approach(rock), rock.predict(9).points()
rock.velocity, home.spin, home.mass = home.velocity, 5, 1.01 * home.mass
clock.advance(100, stop_on="impact", budget=1), clock.advance(100)
clock.positions(), clock.velocities(), system.ship_positions(home), system.rotations()
system.energy(), ship.altitude, home.orbit().after(5).points()
clock.restore(clock.copy()), system.remove(home), clock.advance(1)
"""


@pytest.mark.parametrize("clock", ["system", "gv.Galaxy([system])"])
def test_no_frame_compiles(clock):
    game = [sys.executable, "-c", GAME.format(clock=clock)]
    result = subprocess.run(game, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
