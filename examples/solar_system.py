"""A solar system under Newton's law: a made-up one, and then the real one."""

import math

import gravitate as gv

system = gv.System()
sun = system.add_body("Sun", radius=200, g=50)  # Its mass follows from these.
home = system.add_body("Home", radius=30, g=9.8, orbit=gv.Orbit(sun, a=3000, e=0.1))
moon = system.add_body("Moon", radius=5, g=2, orbit=gv.Orbit(home, a=100))

year, energy = home.orbit().period, system.energy()
system.advance(10 * year)
print(f"The Sun weighs {sun.mass:.3g} kg, and a year on Home lasts {year:.0f} s")
print(f"After ten of them the Moon is {math.hypot(*moon.position_from(home)):.0f} m from Home")
print(f"The energy has changed by {abs(system.energy() / energy - 1):.0e} of itself")

solar = gv.solar_system(date="2003-01-01")
gaps = []
for _ in range(365):
    gaps.append(math.hypot(*solar["Mars"].position_from("Earth")))
    solar.advance(gv.DAY)
day = gaps.index(min(gaps)) + 1
print(f"In 2003 Mars came within {min(gaps) / gv.AU:.3f} AU of Earth, on day {day}")
