"""Prints a checksum for each kind of simulation. Two machines that agree print the same lines."""

import gravitate as gv

for name, seconds in [
    ("planet", 20),
    ("hollow", 20),
    ("shapes", 20),
    ("habitat", 20),
    ("cluster", 0.5),
    ("figure-eight", 100),
    ("solar", 10 * gv.YEAR),
    ("rings", 600),
    ("galaxy", gv.YEAR),
]:
    simulation = gv.load(name)
    for walker in getattr(simulation, "walkers", ()):
        walker.move(forward=1, right=0.3)
        walker.jump()
    simulation.advance_to(seconds)
    print(f"{name:14}{simulation.checksum()}", flush=True)

solar = gv.solar_system(date="2024-06-01")
ship = solar.add_ship(orbit=gv.Orbit(solar["Earth"], altitude=300e3))
ship.transfer(to=solar["Moon"], altitude=100e3)
solar.advance_to(40 * gv.DAY)
print(f"{'transfer':14}{solar.checksum()}")
