import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageChops

import gravitate as gv
from gravitate.scenes import catalog

PAIR = """
[system]
G = 1
[[body]]
name = "[red]A[/red] :smile:"
mass = 1
[[body]]
name = "B\\u001b[2J\\n"
mass = 1
position = [1, 0]
"""


@pytest.mark.parametrize("name", catalog.names())
def test_each_built_in_scene_runs_and_plots(command, name):
    status, out, err = command("run", name, "--for", "3", "--out", "picture.png")
    assert (status, err) == (0, "Wrote picture.png\n")
    assert out.startswith(f"{name}: ")
    assert min(Image.open("picture.png").size) > 700


@pytest.mark.parametrize("name", catalog.names())
def test_each_built_in_scene_ends_alike_in_each_kind_of_data(command, name):
    outputs = [f"--out=a.{kind}" for kind in ("csv", "npz", "glb", "grav")]
    result = command("run", name, "--for=1", "--every=1", "--playback=0.1", "--json", *outputs)
    objects = json.loads(result.out)["objects"]
    assert np.load("a.npz")["positions"][-1].tolist() == [each["position"] for each in objects]
    last_row = Path("a.csv").read_text().splitlines()[-1].split(",")
    assert list(map(float, last_row[-3:])) == objects[-1]["velocity"]
    assert Path("a.glb").read_bytes().count(b'"kind"') >= len(objects)
    twin = gv.load(name)
    twin.advance_to(1)
    assert gv.load("a.grav").checksum() == twin.checksum()


def test_json_is_all_of_stdout_and_has_the_bits_of_the_library(command):
    result = json.loads(command("run", "solar", "--for", "1y", "--json", "--out", "a.csv").out)
    solar = gv.solar_system()
    solar.advance_to(gv.YEAR)
    assert (result["time"], result["events"]) == (gv.YEAR, [])
    assert [(each["name"], each["position"], each["velocity"]) for each in result["objects"]] == [
        (body.name, body.position.tolist(), body.velocity.tolist()) for body in solar.bodies
    ]


def test_json_tells_of_a_merge_with_exact_names(command):
    Path("pair.toml").write_text(PAIR)
    result = json.loads(command("run", "pair.toml", "--for", "1", "--json").out)
    (merge,) = result["events"]
    assert merge["time"] == pytest.approx(math.pi / 4)
    assert (merge["kind"], merge["subject"]) == ("merge", "B\x1b[2J\n")
    assert [each["alive"] for each in result["objects"]] == [True, False]


def test_the_summary_shows_names_as_text(command):
    Path("pair.toml").write_text(PAIR)
    out = command("run", "pair.toml", "--for", "1").out
    assert out.count("[red]A[/red] :smile:") == out.count(r"B\x1b[2J\n") == 2
    assert "\x1b" not in out
    assert "merged" in out


def test_the_summary_has_fitting_units(command):
    out = command("run", "solar", "--for", "0").out
    assert "x (AU)" in out
    earth = next(line for line in out.splitlines() if "Earth" in line).split()
    assert [float(cell) for cell in earth[2:]] == pytest.approx([-0.184, 0.964, 0, 30.3], abs=0.02)


def test_the_summary_of_a_swarm_is_short_and_keeps_what_is_named(command):
    world = gv.World([gv.Field(gv.Plane())])
    world.add_balls(np.full((1000, 3), 2.0), bounce=0)
    world.add_walker(position=(0, 0, 0), name="Hero")
    gv.save(world, "swarm.grav")
    out = command("run", "swarm.grav", "--for", "1s").out
    assert len(out.splitlines()) < 45
    assert all(
        part in out for part in ("1,000 balls, 1 walker", "Hero", "981 more", "1,000 impact")
    )


@pytest.mark.parametrize(("scene", "half"), [("planet", 4.0), ("solar", 1e6)])
def test_two_runs_through_a_save_equal_one(command, scene, half):
    command("run", scene, "--for", str(half), "--out", "half.grav")
    command("run", "half.grav", "--for", str(half), "--out", "end.grav", "--out", "rest.npz")
    whole = gv.load(scene)
    whole.advance_to(2 * half)
    assert gv.load("end.grav").checksum() == whole.checksum()
    assert np.load("rest.npz")["times"][[0, -1]].tolist() == [half, 2 * half]


@pytest.mark.parametrize("scene", ["figure-eight", "planet"])
def test_a_gif_moves_and_lasts_as_long_as_asked(command, scene):
    assert command("run", scene, "--for", "3", "--out", "a.GIF", "--playback", "0.2s").status == 0
    with Image.open("a.GIF") as movie:
        first = movie.convert("RGB")
        assert (movie.n_frames, movie.info["duration"]) == (5, 40)
        movie.seek(4)
        left, top, right, bottom = ImageChops.difference(first, movie.convert("RGB")).getbbox()
    assert min(right - left, bottom - top) > 100


def test_a_ship_is_listed_with_its_burn_and_its_crash(command):
    system = gv.System(G=1)
    home = system.add_body("Home", mass=1, radius=0.5)
    system.add_ship(orbit=gv.Orbit(home, a=1)).burn(at=1, prograde=-1)
    gv.save(system, "ship.grav")
    outputs = [word for kind in ("png", "glb", "csv") for word in ("--out", f"a.{kind}")]
    result = json.loads(command("run", "ship.grav", "--for", "3", "--json", *outputs).out)
    burn, crash = result["events"]
    assert (burn["kind"], burn["subject"], burn["time"]) == ("burn", "ship #0", 1)
    # A fall from rest at r = 1 to r = 1/2.
    assert (crash["other"], crash["speed"]) == ("Home", pytest.approx(math.sqrt(2)))
    assert result["objects"][1]["kind"] == "ship"
    assert math.hypot(*result["objects"][1]["position"]) == pytest.approx(0.5)


def test_several_horizons_files_make_one_run(command, shared_data):
    names = ("earth_ssb_aud_csv_2018.txt", "sun_ssb_aud_csv_2018.txt")
    files = [str(shared_data / "horizons" / name) for name in names]
    status, out, _ = command("run", *files, "--for", "1d", "--json")
    places = {each["name"]: each["position"] for each in json.loads(out)["objects"]}
    assert status == 0
    assert math.dist(places["Earth"], places["Sun"]) == pytest.approx(gv.AU, rel=0.02)


def test_a_table_runs_with_its_options_and_its_notes_go_to_stderr(command):
    Path("moons.csv").write_text("name,mass,a,discoverer\nRock,1000,1e7,unknown\n")
    assert '--units "SI"' in command("run", "moons.csv", "--around", "Earth").err
    options = ("--around", "Earth", "--units", "SI", "--for", "1h", "--json")
    status, out, err = command("run", "moons.csv", *options)
    earth, rock = json.loads(out)["objects"]
    assert math.dist(earth["position"], rock["position"]) == pytest.approx(1e7)
    assert status == 0
    assert "discoverer" in err


FOR_EVER = ("run", "solar", "--for", "1e9y")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("run",), "SOURCE"),
        (("walk",), "No such command"),
        (("run", "solar", "--fro", "1"), "--for"),
        (("run", "solar", "--for"), "requires an argument"),
        (("run", "sloar"), 'Did you mean "solar"'),
        (("run", "missing.toml"), "missing.toml"),
        (("run", "new\nline.toml"), r"new\nline.toml"),
        (("run", "."), "directory"),
        (("run", "solar", "planet"), "alone"),
        (("run", "pair.toml"), "--for 60s"),
        (("run", "solar", "--around", "Sun"), "--around, --units and --G are only for tables"),
        (("run", "typo.toml"), 'Did you mean "mass"'),
        *(
            (("run", "solar", "--for", bad), "--for")
            for bad in ("-1", "nan", "inf", "1e-320", "3 kg", "")
        ),
        (("run", "solar", "--G", "x"), "--G"),
        (("run", "planet", "--for", "1e30y"), "last tick"),
        ((*FOR_EVER, "--out", "a.jpg"), ".png"),
        ((*FOR_EVER, "--out", "nowhere/a.png"), "folder"),
        ((*FOR_EVER, "--out", "folder.png"), "not a file"),
        ((*FOR_EVER, "--out", "a.csv", "--out", "./a.csv"), "twice"),
        ((*FOR_EVER, "--out", "a.csv", "--every", "0"), "--every"),
        ((*FOR_EVER, "--out", "a.csv", "--every", "1ms"), "GB is free"),
        ((*FOR_EVER, "--out", "a.png", "--every", "1y"), "only for a .csv or .npz"),
        ((*FOR_EVER, "--out", "a.gif", "--playback", "10min"), "at most 60 s"),
        ((*FOR_EVER, "--out", "a.glb", "--playback", "1y"), "--playback"),
        ((*FOR_EVER, "--true-size"), "only for a .glb"),
        (("scenes", "holow"), 'Did you mean "hollow"'),
    ],
)
def test_bad_input_gets_one_line_before_any_long_run(command, arguments, words):
    Path("pair.toml").write_text(PAIR)
    Path("typo.toml").write_text(PAIR.replace("mass", "mas"))
    Path("folder.png").mkdir()
    status, out, err = command(*arguments)
    assert status != 0
    assert out == ""
    assert len(err.splitlines()) == 1
    assert words in err
    assert len(list(Path().iterdir())) == 3


def test_an_input_is_replaced_only_when_that_is_asked_for(command):
    gv.save(gv.load("planet"), "slot.grav")
    Path("link.grav").hardlink_to("slot.grav")
    for name in ("slot.grav", "link.grav"):
        assert "--overwrite" in command("run", "slot.grav", "--for", "1", "--out", name).err
    assert gv.load("slot.grav").time == 0
    assert (
        command("run", "slot.grav", "--for", "1", "--out", "slot.grav", "--overwrite").status == 0
    )
    assert gv.load("slot.grav").time == 1


def test_a_mesh_that_a_scene_names_counts_as_an_input(command):
    import trimesh

    trimesh.creation.box().export("rock.glb")
    Path("rock.toml").write_text('[[field]]\nshape = { kind = "mesh", path = "rock.glb" }')
    assert "is an input" in command("run", "rock.toml", "--for", "1", "--out", "rock.glb").err


def test_a_printed_scene_runs_as_the_built_in_one_does(command):
    assert all(name in command("scenes").out for name in catalog.names())
    Path("mine.toml").write_text(command("scenes", "hollow").out, encoding="utf-8")
    assert command("run", "mine.toml", "--json").out == command("run", "hollow", "--json").out


@pytest.mark.parametrize("arguments", [(), ("--help",), ("run", "-h")])
def test_help_is_not_a_failure(command, arguments):
    status, out, _ = command(*arguments)
    assert status == 0
    assert "Usage: gravitate" in out
