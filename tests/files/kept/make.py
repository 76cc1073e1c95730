"""Writes the saves that every later release must open: `python tests/files/kept/make.py`.

Run it once for each new version of the format, and never remake the files of a released one.
"""

from pathlib import Path

import gravitate as gv
from gravitate.files.saves.container import VERSION

system = gv.System(G=1)
star = system.add_body("Star", mass=1, radius=0.1, spin=90)
system.add_body("Planet", mass=0, orbit=gv.Orbit(star, a=1))
system.add_body("Meteor", mass=0, position=(0, 0, 0.5))
system.add_ship("Probe", orbit=gv.Orbit(star, a=4)).burn(at=2, prograde=0.05)
system.advance_to(1)

world = gv.World([gv.Uniform(g=10), gv.Planet(5, g=0, position=(100, 0, 0), name="Rock")])
world.add_ball(position=(0, 0, 0), velocity=(1, 0, 20), name="Thrown")
world.advance_to(1)

galaxy = gv.Galaxy([gv.System()])
galaxy.add(system.copy(), (9, 0, 0), name="Home")
galaxy.advance_to(0.5)

for name, thing in {"system": system, "world": world, "galaxy": galaxy}.items():
    gv.save(thing, Path(__file__).with_name(f"{name}-{VERSION}.grav"))
