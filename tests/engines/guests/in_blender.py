"""The UPBGE adapter and its example, inside Blender, with a stand-in for `bge`."""

import math
import runpy
import sys
import tempfile
from pathlib import Path

import bpy
import stand_in_editor
from expect import close, refusal
from mathutils import Euler, Vector
from stand_in import Character, GameObject, hold, start_game

import gravitate as gv
from gravitate.engines import upbge

BUILD = Path(__file__).resolve().parents[3] / "examples" / "upbge" / "build.py"


def test_an_orbit_stays_round_for_a_minute():
    scene, gravity = start_game(), gv.Gravity([gv.Planet(10, g=10)])
    moon = GameObject(scene, "Moon", (20, 0, 0), (0, math.sqrt(50), 0), mass=40)
    moon.worldOrientation = Euler((1, 2, 3)).to_matrix()
    for _ in range(3600):
        scene.tics(1, lambda: upbge.apply(gravity, moon))
        close((moon.worldPosition.length, moon.worldPosition.z), (20, 0), 0.07)
    close(scene.gravity, 0)


def test_a_sleeper_wakes_and_comes_to_rest_on_the_planet_named_in_the_panel():
    scene = start_game()
    GameObject(scene, "Home", (5, 6, 7), mass=0, radius=10)
    rock = GameObject(scene, "Rock", (5, -8, 7), mass=3)
    rock.asleep = True
    scene.attach(rock, upbge.GravityComponent, Center="Home", Radius=10)
    scene.tics(120)
    close((rock.worldPosition, rock.worldLinearVelocity), ((5, -4.5, 7), (0, 0, 0)))


def test_a_character_gets_its_own_gravity_and_a_static_object_nothing():
    scene, planet = start_game(), gv.Planet(10, g=8)
    hero, wall = (GameObject(scene, name, (20, 0, 0), mass=0) for name in ("Hero", "Wall"))
    hero.character = Character()
    upbge.apply(planet, hero)
    upbge.apply(planet, wall)
    close(hero.character.gravity, (-2, 0, 0))
    assert not hero.kinematic
    assert not wall.kinematic


def test_the_field_follows_its_centre_and_ends_with_it():
    scene = start_game()
    home, rock = GameObject(scene, "Home", (0, 0, 0), mass=0), GameObject(scene, "Rock", (30, 0, 0))
    scene.attach(rock, upbge.GravityComponent, Center="Home", Falloff="constant")
    home.worldPosition = (90, 0, 0)
    scene.tics(30)
    home.worldPosition = (-90, 0, 0)
    scene.tics(90)
    home.endObject()
    scene.tics(60)
    close(rock.worldLinearVelocity, (-9.81, 0, 0))


def test_a_removed_object_is_passed_over():
    scene = start_game()
    rock = GameObject(scene, "Rock", (30, 0, 0))
    rock.endObject()
    upbge.apply(gv.Planet(10), rock, upright=True)
    close(rock.force, 0)


def test_an_object_stands_up_even_from_its_head_and_keeps_its_heading_over_a_pole():
    scene = start_game()
    hero = GameObject(scene, "Hero", (0, 0, -20), mass=0)
    scene.attach(hero, upbge.GravityComponent, **{"Stand Upright": True})
    scene.tics(10)
    close(hero.worldOrientation.col[2].z, 0)
    scene.tics(10)
    for degrees in range(360):
        up = Vector((0, math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))))
        hero.worldPosition = up * 20
        scene.tics(1)
        close(hero.worldOrientation.col[2], up)
        close(hero.worldOrientation.col[0], (-1, 0, 0))


def test_a_body_still_in_space_circles_a_habitat_that_lies_on_its_side():
    scene, turn = start_game(), math.sqrt(9.81 / 20)
    drum = GameObject(scene, "Drum", (0, 0, 0), mass=0, radius=0)
    drum.worldOrientation = Euler((0, math.pi / 2, 0)).to_matrix()
    back = turn / 120  # A Bullet velocity is the mean over the last step.
    velocity = Vector((0, math.sin(back), -math.cos(back))) * 10 * turn
    rock = GameObject(scene, "Rock", (0, 10, 0), velocity)
    scene.attach(rock, upbge.GravityComponent, Kind="Habitat", Center="Drum")
    scene.tics(600)
    close(rock.worldPosition, (0, 10 * math.cos(10 * turn), -10 * math.sin(10 * turn)), 0.05)


def test_a_moving_field_pulls_from_where_its_clock_puts_it():
    scene, gravity = start_game(), gv.Gravity([gv.Planet(10, g=8, velocity=(4, 0))], dimensions=2)
    rock, gravity.time = GameObject(scene, "Rock", (20, 0, 0), mass=2), 10
    upbge.apply(gravity, rock)
    close(rock.force, (4, 0, 0))


def test_bad_input_is_named():
    scene = start_game()
    rock = GameObject(scene, "Rock", (30, 0, 0))
    scene.attach(rock, upbge.GravityComponent, Center="rokc")
    with refusal(ValueError, 'Did you mean "Rock"?'):
        scene.tics(1)
    with refusal(TypeError, "obj must be a KX_GameObject"):
        upbge.apply(gv.Planet(1), "Rock")


def test_the_example_builds_a_blend_file_that_plays_by_its_keys():
    with tempfile.TemporaryDirectory() as folder:
        sys.argv += ["--", f"{folder}/hollow.blend"]
        del sys.argv[sys.argv.index("--") : -2]
        with refusal(SystemExit, "no game engine"):
            runpy.run_path(str(BUILD))
        stand_in_editor.install()
        runpy.run_path(str(BUILD))
        with refusal(SystemExit, "exists already"):
            runpy.run_path(str(BUILD))
        bpy.ops.wm.open_mainfile(filepath=sys.argv[-1])

    pushes = {"D": (1, 0, 0), "W": (0, 1, 0), "E": (0, 0, 1)}
    pushes |= {"A": (-1, 0, 0), "S": (0, -1, 0), "Q": (0, 0, -1)}
    for key, direction in pushes.items():
        scene = stand_in_editor.start_game()
        ball, way = scene.objects["Ball"], Vector(direction)
        hold("SPACE")
        scene.tics(60)
        close(ball.worldPosition, 0, 0)
        hold(key)
        scene.tics(10)
        hold(key, False)
        scene.tics(400)
        close(ball.worldPosition, way * 19)
        hold("SPACE")
        scene.tics(1)
        close(ball.worldLinearVelocity, way * (-8 + 9.81 * 19 / 20 / 60))
