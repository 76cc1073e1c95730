import json
import math
import os
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gravitate as gv
from gravitate.files.export.model import MOST_OBJECTS, Glb

HERE = Path(__file__).parent


def require(found, what):
    if not found and os.environ.get("CI") == "true":
        pytest.fail(f"CI must have {what}")
    if not found:
        pytest.skip(f"needs {what}")


def read(path):
    """The JSON of a .glb, and a function that gives a node's keys for one property."""
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    tree = json.loads(data[20 : 20 + length])

    def keys(name, path):
        node = [node["name"] for node in tree["nodes"]].index(name)
        (animation,) = tree["animations"]
        channel = next(
            c for c in animation["channels"] if c["target"] == {"node": node, "path": path}
        )
        accessor = tree["accessors"][animation["samplers"][channel["sampler"]]["output"]]
        start = 28 + length + tree["bufferViews"][accessor["bufferView"]]["byteOffset"]
        shape = accessor["count"], int(accessor["type"][-1])
        return np.frombuffer(data, "<f4", math.prod(shape), start).reshape(shape)

    return tree, keys


def merger():
    system = gv.System(G=1)
    system.add_body("=1+1 \x1b", mass=2, radius=0.1, position=(-0.5, 0), spin=500)
    system.add_body("Small", mass=1, radius=0.1, position=(0.5, 0))
    system.add_body(mass=0, position=(0, 3, 1))
    return system


def playground(dimensions=3):
    fields = [
        gv.Planet(20, name="Home"),
        gv.Field(gv.Box((2, 4, 6)), 0, position=(40, 0), velocity=(1, 0), spin=90, name="Lift"),
        gv.Field(gv.Plane((0, 1)), 0, position=(0, -60)),
        gv.Field(gv.Disk(5), 0, position=(-50, 0)),
        gv.Hollow(100, 0),
        gv.Uniform(0, (0, -1)),
    ]
    world = gv.World(fields, dimensions=dimensions)
    world.add_ball(position=(0, 30, 5)[:dimensions], velocity=(8, 0), radius=2, name="Ball")
    world.add_walker(position=(20, 0), name="Hero").move(right=1)
    return world


@pytest.mark.parametrize(
    ("make", "seconds"),
    [
        (gv.solar_system, gv.YEAR),
        (gv.solar_system, 0),
        (merger, 2),
        (playground, 3.004),
        (playground, 0.001),
        (lambda: playground(2), 3),
        (lambda: gv.World([gv.Planet(1e9)]), 1),
    ],
)
def test_the_khronos_validator_has_nothing_to_say(export, make, seconds):
    installed = shutil.which("node") and (HERE / "validator" / "node_modules").is_dir()
    require(installed, "Node.js, and `npm ci` in tests/files/export/validator")
    command = ["node", HERE / "validator" / "validate.js", export(Glb, make(), seconds)]
    messages = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    # Severities 0 and 1 are errors and warnings.
    assert [message for message in messages if message["severity"] < 2] == []


def in_blender(path, *seconds):
    require(shutil.which("blender"), "Blender")
    answer = path.with_suffix(".json")
    options = ["--background", "--factory-startup", "--python-exit-code", "1"]
    command = ["blender", *options, "--python", HERE / "in_blender.py", "--", path, answer]
    # Blender's own Python must not be taken for that of a virtual environment.
    environment = {"PATH": os.defpath, "HOME": str(path.parent)}
    command[0] = shutil.which("blender")
    subprocess.run([*command, *map(str, seconds)], capture_output=True, check=True, env=environment)
    return json.loads(answer.read_text())


def test_blender_puts_the_planets_where_they_are(export):
    path = export(Glb, gv.solar_system(), 2 * gv.YEAR, playback=4)
    mapping, solar = read(path)[0]["scenes"][0]["extras"], gv.solar_system()
    for second, seen in zip((0, 1.5, 4), in_blender(path, 0, 1.5, 4), strict=True):
        solar.advance_to(second * gv.YEAR / 2)
        for body in solar.bodies:
            found = np.array(seen[body.name]["position"]) / mapping["scale"] + mapping["origin"]
            assert np.linalg.norm(found - body.position) < 1e-6 * np.linalg.norm(body.position)


def test_blender_shows_a_world_in_metres_and_in_real_time(export):
    (seen,) = in_blender(export(Glb, playground(), 3), 2)
    world = playground()
    world.advance_to(2)
    for name in ("Ball", "Hero", "Lift"):
        assert seen[name]["position"] == pytest.approx(world[name].position.tolist(), abs=1e-4)
    assert seen["Hero"]["up"] == pytest.approx(world["Hero"].up.tolist(), abs=1e-4)
    assert seen["Hero"]["size"][2] == pytest.approx(world["Hero"].height)
    assert seen["Ball"]["size"] == pytest.approx([4, 4, 4])
    assert seen["Lift"]["size"] == pytest.approx([2, 4, 6])


def test_a_small_thing_far_away_is_recentred_for_float32(export):
    system = gv.System(G=1)
    system.add_body("Star", mass=1, position=(1e9, 0, 0))
    system.add_body("Dust", mass=0, position=(1e9 + 1, 0, 0), velocity=(0, 0, 1))
    tree, keys = read(export(Glb, system, 6))
    assert tree["scenes"][0]["extras"]["origin"] == pytest.approx([1e9, 0, 0], abs=0.01)
    path = keys("Dust", "translation") - tree["nodes"][0]["translation"]
    angles = np.linspace(0, 6, len(path))
    assert path == pytest.approx(np.c_[np.cos(angles), np.sin(angles), 0 * angles], abs=1e-6)


def test_a_2d_world_in_screen_coordinates_stands_upright(export):
    world = gv.World([gv.Uniform(10, (0, 1))], dimensions=2, y_down=True, units_per_meter=50)
    world.add_ball(position=(100, 0), name="Ball")
    assert read(export(Glb, world, 1))[1]("Ball", "translation")[-1] == pytest.approx([2, -5, 0])


def test_a_merged_body_vanishes_and_the_survivor_grows(export):
    _, keys = read(export(Glb, merger(), 2))
    assert keys("Small", "scale")[[0, -1], 0] == pytest.approx([0.1, 0])
    assert keys("=1+1 \\x1b", "scale")[-1, 0] == pytest.approx(0.1 * 2 ** (1 / 3))


def test_planets_are_enlarged_in_their_order_unless_true_size_is_asked_for(export):
    def sizes(**options):
        tree, _ = read(export(Glb, gv.solar_system(), 1, **options))
        assert len({mesh["primitives"][0]["material"] for mesh in tree["meshes"]}) == 10
        scale = tree["scenes"][0]["extras"]["scale"]
        return {node["name"]: node["scale"][0] / scale for node in tree["nodes"]}

    shown = sizes()
    assert 0.3 * gv.AU > shown["Sun"] > shown["Jupiter"] > shown["Earth"] > 0.01 * gv.AU
    assert sizes(true_size=True)["Sun"] == pytest.approx(695_700e3, rel=1e-3)


def test_too_many_objects_are_refused_before_the_run(export):
    world = gv.World()
    world.add_balls(np.zeros((MOST_OBJECTS + 1, 3)))
    with pytest.raises(ValueError, match="Write a .npz instead"):
        export(Glb, world, 1)
    assert world.time == 0
