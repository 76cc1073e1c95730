"""Writes the saves that every later release must open: `python -m tests.files.kept.make`.

Run it once for each new version of the format, and never remake the files of a released one.
Beside each save goes what the simulation said of itself before it was saved, and a little later.
"""

import contextlib
import inspect
import json
from pathlib import Path

import numpy as np

import gravitate as gv
from gravitate.files.saves.container import VERSION

FOLDER = Path(__file__).parent
LATER = 1.5  # Seconds.
TILT = (0.1, 0.2, 0.4, 0.79**0.5)


def system():
    """Simple enough for formulas to tell its future."""
    made = gv.System(G=1)
    star = made.add_body("Star", mass=1, radius=0.1, spin=90)
    made.add_body("Planet", mass=0, orbit=gv.Orbit(star, a=1))
    made.add_body("Meteor", mass=0, position=(0, 0, 0.5))
    made.add_ship("Probe", orbit=gv.Orbit(star, a=4)).burn(at=2, prograde=0.05)
    made.advance_to(1)
    return made


def world():
    """Likewise."""
    made = gv.World([gv.Uniform(g=10), gv.Planet(5, g=0, position=(100, 0, 0), name="Rock")])
    made.add_ball(position=(0, 0, 0), velocity=(1, 0, 20), name="Thrown")
    made.advance_to(1)
    return made


def galaxy():
    """With newcomers that keep their own times, and a binary so tight that it has stalled."""
    made = gv.Galaxy([gv.System(dimensions=2)], max_steps=1000)
    made.add(system(), (9, 0, 0), name="Home")
    binary = made.add(gv.System(G=1), (1, 2, 3))
    binary.add_body("B", mass=1, orbit=gv.Orbit(binary.add_body("A", mass=1), a=1e-6))
    made.advance_to(0.25)
    made.add(voyage(), name="Newcomer")
    made.advance_to(0.5)
    return made


def voyage():
    """Ships that are landed, thrusting and in mid-burn, and two worlds that ride along."""
    made = gv.System()
    made.remove(made.add_body("Gone", mass=1))
    sun = made.add_body("Sun", radius=200, g=50)
    orbit = gv.Orbit(sun, a=3000, e=0.1, inclination=5)
    home = made.add_body("Home", radius=30, g=9.8, orbit=orbit, spin=(1, 2, 3), rotation=TILT)
    made.add_body("Rock", radius=10, g=2, orbit=gv.Orbit(home, a=100), spin=-4)
    ship = made.add_ship("Kestrel", orbit=gv.Orbit(home, altitude=20), mass=9, fuel=4, isp=30)
    ship.burn(at=0.5, prograde=1, duration=2)
    ship.burn(at=2.8, prograde=0.1, normal=0.2, radial=0.3, relative_to="Home")
    made.add_ship("Drifter", position=(0, 9000, 0), thrust=(1, 2, 3)).burn(2.6, delta_v=(3, 2, 1))
    made.add_ship("Moth", on=home, latitude=-20, longitude=70)

    ground = made.world(at="Home", tick=1 / 30)
    tower = gv.Field(gv.Box((6, 6, 4)), g=0, position=(0, 0, 31), name="Tower")
    ground.add_field(tower, on="Home")
    lift = gv.Field(gv.Disk(2), g=0, position=(0, 0, -33), velocity=(0, 0, -1), spin=8, name="Lift")
    ground.add_field(gv.Planet(1, g=1, position=(0, 70, 30), velocity=(1, 0, 0), name="Buoy"))
    ground.add_belt("Home", 40, 50, 2, name="Ring")
    ground.add_walker(ground.surface_point("Home", 90, altitude=3), name="Lookout")
    hero = ground.add_walker(ground.surface_point("Home", latitude=10), name="Hero")
    made.world(at="Rock", tick=1 / 20).add_ball((0, 0, 18), name="Pebble")
    made.advance_to(1.3)
    hero.jump()
    made["Rock"].spin = 7
    ground.add_field(lift, on="Home")
    made.advance_to(1.51)
    return made


def fields():
    """Every kind, every shape and every keyword."""
    corners = [(0, 0, 0), (9, 0, 0), (0, 9, 0), (0, 0, 9)]
    shapes = [
        gv.Mesh(corners, [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)], smoothing=0.7),
        gv.Wire(corners, 1.5),
        gv.Box((4, 5, 6), rounding=0.5),
        gv.Disk(7),
        gv.Capsule(2, 5),
        gv.Cylinder(3, 7, rounding=0.25),
        gv.Torus(6, 2),
    ]
    row = [
        gv.Field(shape, g=3 + n, position=(100 * n, 200, 0), reach=30, name=type(shape).__name__)
        for n, shape in enumerate(shapes)
    ]
    row[0].zone, row[1].zone = gv.Mesh(*gv.Box((30, 30, 30)).triangles()), gv.Wire(corners, 12)
    zone = {"zone": gv.Box((30, 40, 50), 2), "zone_position": (1, 2, 3), "zone_rotation": TILT}
    motion = {"position": (0, -200, 0), "rotation": TILT, "velocity": (1, 2, 3), "spin": (4, 5, 6)}
    return [
        *row,
        gv.Planet(20, g=4, spin=5, reach=60, name="Home"),
        gv.Planet(5, g=2, **motion, reach=40, fade=35, scale=7, priority=2, name="Mover"),
        gv.Planet(3, position=(0, 30, 0), enabled=False, solid=False, name="Off"),
        gv.Hollow(15, g=3, position=(-200, 0, 0), wall=2, name="Shell"),
        gv.Habitat(25, 40, g=5, position=(-400, 0, 0), name="Wheel"),
        gv.Uniform(1, (0, 0.6, 0.8), position=(200, 0, 0), **zone, mode="add", name="Wind"),
        gv.Field(gv.Plane((0, 0.6, 0.8)), position=(0, 0, -900), reach=9, name="Floor"),
    ]


def gravity():
    made = gv.Gravity(fields(), units_per_meter=2, combine="nearest")
    made.time = 2.5
    return made


def playground():
    """Balls that rest, roll and fly, and walkers that walk, jump and wait, in mid-tick."""
    made = gv.World(fields(), tick=1 / 50, units_per_meter=2, combine="nearest")
    made.remove(made.add_ball(position=(0, 90, 0)))
    made.add_ball((0, 0, 21), name="Resting")
    made.add_ball((0, 21, 0), (5, 0, 0), friction=0.7, rolling_friction=0.05, name="Rolling")
    made.add_ball((0, -35, 0), mass=3, bounce=0.6, spin=(9, 8, 7), force=(0, 0, 1), name="Pushed")
    made.add_balls([field.position + (2, 3, 10) for field in made.fields], radius=0.2, name="Hail")
    gait = {"height": 3, "radius": 0.4, "speed": 4, "acceleration": 7, "air_control": 0.3}
    leap = {"jump_height": 5, "jump_cut": 0.6, "grace_time": 0.2, "jump_buffer": 0.15}
    feet = {"max_slope": 40, "step_height": 0.7, "snap": 0.9, "turn_rate": 300}
    hero = made.add_walker((20, 0, 0), **gait, **leap, **feet, name="Hero")
    stroller = made.add_walker((0, 0, -20), name="Stroller")
    idler = made.add_walker((-20, 0, 0), forward=(0, 0, 1), name="Idler")
    made.add_walker((-375, 0, 0), name="Sleeper")
    stroller.move(forward=0.3, right=-0.6)
    made.add_field(gv.Field(gv.Box((4, 4, 4)), g=0, position=(0, 0, 500), inside=True))
    made.add_field(gv.Uniform(1, zone=gv.Sphere(9), position=(0, 0, 500)))
    caged = made.add_walker((1.4, 0, 498), forward=(1, 0, 0), name="Caged")
    caged.move(forward=1)
    made.advance_to(1)
    hero.move(forward=0.8, right=0.5)
    hero.jump()
    made.advance_to(1.18)
    caged.push((0, 0, 40))
    made.advance_to(1.207)
    stroller.push((1, 0, -2))
    hero.cut_jump()
    idler.jump()
    return made


def swarm():
    """Balls that attract, on a screen."""
    made = gv.World(dimensions=2, y_down=True, mutual=True, G=2, softening=0.5, accuracy=0.01)
    made.add_balls([(0, 0), (3, 1), (-1, 4)], mass=[1, 2, 3], radius=0, name="Stars")
    made.advance_to(0.5)
    return made


RECIPES = (system, world, galaxy, voyage, gravity, playground, swarm)
_OWN_PARTS = ("bodies", "ships", "burns", "worlds", "fields", "balls", "walkers", "shape", "zone")


def described(thing):
    """Every public property of a thing and of its parts, as JSON can hold it."""
    if isinstance(thing, tuple | gv.Balls):
        return [described(part) for part in thing]
    if thing is None:
        return None
    facts = {"class": type(thing).__name__}
    for name, _ in inspect.getmembers(type(thing), inspect.isdatadescriptor):
        if not name.startswith("_") and name != "lock":
            with contextlib.suppress(ValueError):  # Such as the g of a body with no radius.
                value = getattr(thing, name)
                facts[name] = described(value) if name in _OWN_PARTS else _plain(value)
    if isinstance(thing, gv.Galaxy):
        facts["systems"] = [{"name": thing.name_of(each), **described(each)} for each in thing]
    if isinstance(thing, gv.Gravity):
        facts["pulls"] = [thing.at(field.position + (2, 3, 10)).tolist() for field in thing]
    return facts


def _plain(value):
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, str | float | int | None):
        return value
    return getattr(value, "name", type(value).__name__)


def story(thing):
    """How a thing is now, what happens next, and how it is then."""
    now = described(thing)
    events = [] if isinstance(thing, gv.Gravity) else thing.advance(LATER)
    happened = [[event.time, event.kind, _plain(event.subject)] for event in events]
    return {"now": now, "events": happened, "later": described(thing)}


if __name__ == "__main__":
    for recipe in RECIPES:
        made, path = recipe(), FOLDER / f"{recipe.__name__}-{VERSION}.grav"
        gv.save(made, path)
        path.with_suffix(".json").write_text(json.dumps(story(made), separators=(",", ":")) + "\n")
