"""The inside of a hollow sphere: no pull at the centre, and ever more toward the wall."""

import gravitate as gv

world = gv.World([gv.Hollow(radius=20, g=9.81)])
for x in (0, 5, 10, 20):
    print(f"{x:2} m from the centre, the pull is {world.gravity.at((x, 0, 0))[0]:.2f} m/s²")

still = world.add_ball(name="Still")
world.add_ball(name="Feather", velocity=(0.01, 0, 0), mass=0.001, bounce=0)
world.add_ball(name="Anvil", velocity=(-0.01, 0, 0), mass=100, bounce=0)

for impact in world.advance(60).of("impact"):
    print(f"{impact.subject.name} hits the wall after {impact.time:.1f} s")
print(f"Still is still at {still.position.tolist()}")
