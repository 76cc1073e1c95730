import inspect
import json
import subprocess
import sys

import numpy as np
import pytest
import tomli

import gravitate as gv
from gravitate.files.loading import read
from gravitate.files.scene import building, calls, keys

SYSTEM = """
[[body]]
name = "Sun"
radius = "696000 km"
g = 274
spin = "1 rev/d"

[[body]]
name = "Earth"
mass = "5.972e24 kg"
orbit = { around = "Sun", a = "1 AU", e = 0.0167, inclination = "0.25 rev" }

[[body]]
gm = "1 km^3/s^2"
position = ["1e6 km", 0, 0]
velocity = [0, 600]
relative_to = "Earth"
"""


def test_a_system_scene_is_its_calls_in_toml_and_in_json(load_text):
    system = gv.System()
    sun = system.add_body("Sun", radius=696e6, g=274, spin=360 / gv.DAY)
    system.add_body("Earth", mass=5.972e24, orbit=gv.Orbit(sun, gv.AU, 0.0167, inclination=90))
    system.add_body(gm=1e9, position=(1e9, 0, 0), velocity=(0, 600), relative_to="Earth")
    as_json = json.dumps(tomli.loads(SYSTEM))
    for name, text in [
        ("a.toml", SYSTEM),
        ("a.json", as_json),
        ("toml", SYSTEM),
        ("json", as_json),
    ]:
        assert load_text(name, text).checksum() == system.checksum()


def test_a_ship_can_have_burns(load_text):
    ships = """
        [[ship]]
        orbit = { around = "Earth", a = "7000 km" }
        burn = [{ at = "1 min", prograde = "3 km/s" }, { at = "1 h", normal = 5, duration = 9 }]

        [[ship]]
        on = "Sun"
        thrust = [0, 0, "2 g"]
    """
    system = load_text("bodies.toml", SYSTEM)
    ship = system.add_ship(orbit=gv.Orbit(system["Earth"], a=7e6))
    ship.burn(at=60, prograde=3000)
    ship.burn(at=3600, normal=5, duration=9)
    system.add_ship(on="Sun", thrust=(0, 0, 2 * 9.80665))
    assert load_text("ships.toml", ships + SYSTEM).checksum() == system.checksum()


def test_a_world_scene_is_its_calls_in_game_units(load_text):
    scene = """
        [[ball]]
        position = [0, "3 m", 0]
        radius = 4
        mass = "500 g"
        force = ["1 N", 0, 0]
        impulse = [0, 0, "1 N s"]

        [[field]]
        shape = { kind = "box", size = ["1 m", "2 m", "1 m"], rounding = "25 cm" }
        g = "1 g"
        zone = { kind = "sphere", radius = "10 m" }
        spin = "2 rpm"

        [[balls]]
        positions = [["5 m", 0, 0], [0, 0, 200]]
        velocities = [[0, 0, 0], [0, "1 m/s", 0]]

        [world]
        units_per_meter = 32
        tick = "1/60 s"
    """
    box = gv.Field(gv.Box((32, 64, 32), 8), g=9.80665, zone=gv.Sphere(320), spin=12)
    world = gv.World([box], units_per_meter=32, tick=1 / 60)
    ball = world.add_ball(position=(0, 96, 0), radius=4, mass=0.5)
    ball.force = (32, 0, 0)
    ball.impulse((0, 0, 32))
    world.add_balls([(160, 0, 0), (0, 0, 200)], [(0, 0, 0), (0, 32, 0)])
    assert load_text("scene.toml", scene).checksum() == world.checksum()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_scattered_balls_fill_a_ball_evenly_and_alike_each_time(load_text, dimensions):
    scene = f"""
        world.dimensions = {dimensions}
        [[balls]]
        positions = {{ count = 4000, within = "2 km", center = ["9 km", 0] }}
        velocities = {{ count = 4000, within = 1 }}
    """
    world = load_text("scene.toml", scene)
    offsets = world.balls.positions - (9000, 0, 0)[:dimensions]
    distances = np.linalg.norm(offsets, axis=1)
    assert distances.max() <= 2000
    assert np.mean(distances < 1000) == pytest.approx(0.5**dimensions, abs=0.02)
    assert abs(np.corrcoef(offsets[:, 0], world.balls.velocities[:, 0])[0, 1]) < 0.05
    assert load_text("scene.toml", scene).checksum() == world.checksum()


@pytest.mark.parametrize("rpm", ["2", '"2 rpm"', '"12 deg/s"'])
def test_a_habitat_can_be_given_its_turning(load_text, rpm):
    scene = f"""
        world.units_per_meter = 10
        field = [{{ kind = "habitat", name = "Drum", radius = "224 m", rpm = {rpm} }}]
    """
    assert load_text("scene.toml", scene).gravity["Drum"].g == pytest.approx(9.82574)


def test_a_mesh_is_found_beside_its_scene(tmp_path):
    (tmp_path / "floor.obj").write_text("v 0 0 0\nv 100 0 0\nv 0 100 0\nf 1 2 3\n")
    (tmp_path / "scene.toml").write_text(
        '[[field]]\nshape = { kind = "mesh", path = "floor.obj", scale = "1 cm" }'
    )
    loaded = read(tmp_path / "scene.toml")
    assert loaded.simulation.gravity.fields[0].distance((3, 0, 0)) == pytest.approx(2)
    assert loaded.paths == (tmp_path / "scene.toml", tmp_path / "floor.obj")


@pytest.mark.parametrize("date", ["2000-03-01", '"2000-03-01"', "2451604.5"])
def test_a_scene_can_start_from_the_solar_system(load_text, date):
    scene = f"""
        solar_system.date = {date}
        body = [{{ name = "Rock", mass = 0, orbit = {{ around = "Mars", altitude = "100 km" }} }}]
    """
    system = load_text("scene.toml", scene)
    assert system["Rock"].orbit().altitude == pytest.approx(1e5)
    assert (system.positions()[:10] == gv.solar_system("2000-03-01").positions()).all()


def test_a_galaxy_scene_can_have_a_system_of_its_own(load_text):
    scene = """
        galaxy = { count = 3, scale = "toy", spacing = "50 km", max_steps = 500 }
        system = { name = "Home", place = ["1 km", 0, 0] }
    """
    galaxy = gv.generate_galaxy(3, scale="toy", spacing=5e4)
    galaxy.max_steps = 500
    galaxy.add(load_text("own.toml", SYSTEM), (1000, 0, 0), name="Home")
    assert load_text("scene.toml", scene + SYSTEM).checksum() == galaxy.checksum()


def test_a_world_can_ride_the_scenes_system(load_text):
    scene = """
        world = { at = "Sun", tick = "1 s" }
        field = [{ shape = { kind = "sphere", radius = 9 }, position = ["1 Gm", 0], on = "Sun" }]
        walker = [{ position = { on = "Sun", latitude = 30 } }]
        belt = [{ around = "Sun", inner = "2 AU", outer = "3 AU", count = 5 }]
    """
    system = load_text("bodies.toml", SYSTEM)
    world = system.world(at="Sun", tick=1)
    world.add_field(gv.Field(gv.Sphere(9), position=(1e9, 0, 0)), on="Sun")
    world.add_walker(world.surface_point("Sun", latitude=30))
    world.add_belt("Sun", 2 * gv.AU, 3 * gv.AU, 5)
    assert load_text("scene.toml", scene + SYSTEM).checksum() == system.checksum()


def test_a_scene_says_what_it_is_and_how_long_it_runs(tmp_path):
    (tmp_path / "a.toml").write_text('[scene]\ndescription = "Mine"\nduration = "10y"\n' + SYSTEM)
    loaded = read(tmp_path / "a.toml")
    assert (loaded.description, loaded.duration) == ("Mine", 10 * gv.YEAR)


def test_units_need_a_g_that_has_them(load_text):
    scene = '[system]\nG = {}\n[[body]]\nmass = "1 tonne"'
    assert load_text("a.toml", scene.format('"2 m^3/kg/s^2"')).bodies[0].gm == 2000
    with pytest.raises(ValueError, match="the scene's G has none"):
        load_text("a.toml", scene.format("2"))


def scene_calls():
    """Everything that a scene may call, and every class whose properties it may set."""
    adders = {**building.SYSTEM_ITEMS, **building.WORLD_ITEMS}
    del adders["field"]
    made = [*map(building.made_by, adders.values()), *calls.FIELD_KINDS.values(), gv.Galaxy]
    actions = [getattr(kind, name) for kind in made for name in keys.ACTIONS if hasattr(kind, name)]
    shapes = [*calls.SHAPE_KINDS.values(), gv.Mesh.load]
    makers = [
        gv.System,
        gv.World,
        gv.solar_system,
        gv.generate_galaxy,
        gv.System.world,
        gv.RidingWorld.surface_point,
        gv.Orbit,
        *calls.FIELD_KINDS.values(),
    ]
    return [*makers, *shapes, *adders.values(), *actions], made


def test_a_scene_knows_the_units_of_every_keyword():
    functions, made = scene_calls()
    reached = {key for function in functions for key in keys.keywords(function)}
    reached |= {key for kind in made for key in keys.afterward(kind)}
    reached |= {"description", "duration", "path", *building.JOINING}
    # A new keyword needs its meaning in files/scene/keys.py.
    assert reached - {"fields"} == set(keys.MEANINGS)


def test_no_keyword_hides_behind_stars():
    for function in scene_calls()[0]:
        kinds = {each.kind for each in inspect.signature(function).parameters.values()}
        if function in calls.FIELD_KINDS.values():
            assert set(gv.Field.__init__.__kwdefaults__) <= set(keys.keywords(function))
        else:
            assert inspect.Parameter.VAR_KEYWORD not in kinds, function


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            SYSTEM.replace("radius", "raduis"),
            ', body "Sun": unknown key "raduis". Did you mean "radius"',
        ),
        (
            SYSTEM.replace("e = 0.0", "ee = 0.0"),
            ', body "Earth", key "orbit": unknown key "ee". Did',
        ),
        (SYSTEM.replace("[[body]]", "[[bodys]]"), ': unknown table "bodys". Did you mean "body"'),
        (SYSTEM.replace("1 AU", "1 kg"), ', body "Earth", key "orbit", key "a": .* is a length'),
        (SYSTEM.replace("1 AU", "9**9**9"), ', body "Earth", key "orbit", key "a": .* not a unit'),
        (SYSTEM.replace('d = "Sun', 'd = "Snu'), ', .*key "around": .*Did you mean "Sun"'),
        (SYSTEM.replace("274", "nan"), ', body "Sun": g must be finite'),
        (SYSTEM.replace("274", "true"), ', body "Sun": g must be a number'),
        (SYSTEM.replace('km", 0', 'km", 5'), ', body 3, key "position": .*units on only some'),
        (SYSTEM.replace('"696000 km"', "696000 km"), ": .*line 4.*Put quotes"),
        (SYSTEM + "[[ball]]", r", \[world\]: .*must ride a system"),
        ('[[field]]\nkind = "plnaet"', ', field 1: .*Did you mean "planet"'),
        ('[[field]]\nkind = "torus"', ', field 1: "torus" is a shape'),
        ('[[field]]\nkind = "planet"', ', field 1: It needs the key "radius"'),
        ('[[field]]\nshape = { kind = "mesh", path = "no.obj" }', ", .*no file 'no.obj'"),
        ("[[balls]]\npositions = { count = 1000000000, within = 1 }", ", .*count must be at most"),
        ("[[world]]", r", \[world\]: There can be only one"),
        ("[world]\ntik = 1", r', \[world\]: unknown key "tik". Did you mean "tick"'),
        ("body = 3", ", body 1: It must be a table"),
        ('{"body": [], "body": []}', ': The key "body" appears twice'),
        ("[scene]", ": It has nothing in it"),
        ("", ": It is empty"),
        ("a = " + "[" * 100_000, ": It is nested far too deeply"),
        ("a." * 100_000 + "a = 1", ": It is nested far too deeply"),
        ('[[body]]\n"\\u001b[2J" = 1', r', body 1: unknown key "\\x1b\[2J"'),
    ],
    ids=lambda value: value[-20:],
)
def test_an_error_names_the_file_the_item_and_the_key(load_text, text, message):
    with pytest.raises(ValueError, match=f"scene.toml{message}"):
        load_text("scene.toml", text)


def test_a_mistyped_scene_name_gets_a_suggestion():
    with pytest.raises(FileNotFoundError, match='Did you mean "planet"'):
        gv.load("plnaet")


def test_table_options_are_refused_for_a_scene():
    with pytest.raises(ValueError, match="only for tables"):
        gv.load("solar", around="Sun")


def test_the_solar_scene_loads_without_pint():
    program = "import sys, gravitate; gravitate.load('solar'); sys.exit('pint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
