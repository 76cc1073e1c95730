"""Ursina changes Panda3D's axes for the whole process, so these have one to themselves."""

import math
import sys
import tempfile
from pathlib import Path

import numpy as np
from expect import close, refusal
from panda3d.core import GeomVertexReader, load_prc_file_data
from ursina import Entity, Ursina, Vec3, application, destroy

import gravitate as gv
from gravitate.engines.ursina import mesh, place, swap

load_prc_file_data("", "audio-library-name null")
Ursina(window_type="none")


def run(world, thing, seconds):
    entity = Entity()
    for _ in range(round(60 * seconds)):
        world.advance(1 / 60)
        place(entity, thing)
        yield entity


def test_an_orbit_stays_round_and_level_for_a_minute():
    world = gv.World([gv.Planet(10, g=10)])
    for entity in run(world, world.add_ball((20, 0, 0), (0, math.sqrt(50), 0)), 60):
        close((entity.position.length(), entity.y), (20, 0), 0.001)


def test_a_ball_comes_to_rest_on_top_of_a_moving_planet():
    world = gv.World([planet := gv.Planet(10, g=10, velocity=(0, 3, 0))])
    *_, entity = run(world, world.add_ball((0, 0, 14), (0, 3, 0)), 10)
    place(globe := Entity(), world.smooth_pose(planet))
    close(globe.position, (0, 0, 30), 0.06)
    close(entity.position - globe.position, (0, 10.5, 0), 0.01)


def test_a_walker_keeps_its_up_forward_and_right():
    world = gv.World([gv.Planet(13, g=10)])
    hero = world.add_walker((3, 4, 12), forward=(1, 2, 0))
    *_, entity = run(world, hero, 0.1)
    close(entity.position, (3, 12, 4))
    for axis in ("up", "forward", "right"):
        close(getattr(entity, axis), getattr(hero, axis)[[0, 2, 1]])


def test_a_left_turn_is_one_in_ursina_too():
    world = gv.World([gv.Field(gv.Plane())])
    hero = world.add_walker()
    hero.turn(30)
    *_, entity = run(world, hero, 0.1)
    close(entity.rotation, (0, -30, 0))


def test_a_camera_faces_its_walker_inside_a_habitat():
    world = gv.World([gv.Habitat(50, g=10)])
    hero = world.add_walker((50, 0, 0), forward=(0, 0, 1))
    place(eye := Entity(), gv.Camera(hero, distance=6, height=hero.height / 2))
    close(eye.position, (50 - hero.height / 2, -6, 0))
    close((eye.forward, eye.up), ((0, 1, 0), (-1, 0, 0)))


def test_two_dimensions_lie_in_the_screen_and_keep_their_z():
    world = gv.World([gv.Planet(5, g=10)], dimensions=2)
    hero, ball = world.add_walker((3, 4)), world.add_ball((0, 99), rotation=(0, 0, 1, 1))
    place(sprite := Entity(z=-2), hero)
    close((sprite.position, sprite.up), ((3, 4, -2), (0.6, 0.8, 0)))
    place(sprite, ball)
    close((sprite.position, sprite.up), ((0, 99, -2), (-1, 0, 0)))


def test_a_ship_is_placed_from_an_origin():
    system = gv.System()
    planet = system.add_body(mass=1, position=(4e12, 0, 0))
    place(entity := Entity(), system.add_ship(position=(1, 2, 3), relative_to=planet), planet)
    close(entity.position, (1, 3, 2))


def test_swap_goes_both_ways():
    pull = gv.Uniform(10).at(swap(Vec3(1, 2, 3)))
    assert (swap(pull), swap(swap((1, 2, 3))), swap((1, 2))) == ((0, -10, 0), (1, 2, 3), (1, 2, 0))


def test_a_mesh_has_its_shapes_size_and_normals_and_ursinas_own_winding():
    def facing(entity):
        """For each triangle, the sign of its volume with the centre."""
        geom = entity.model.find_all_matches("**/+GeomNode")[0].node().get_geom(0).decompose()
        reader, corners = GeomVertexReader(geom.get_vertex_data(), "vertex"), []
        for row in geom.get_primitive(0).get_vertex_list():
            reader.set_row(row)
            corners.append(tuple(reader.get_data3()))
        return set(np.sign(np.linalg.det(np.reshape(corners, (-1, 3, 3)))))

    box, ball = Entity(model=mesh(gv.Box((2, 4, 6)))), mesh(gv.Sphere(3))
    close(box.get_tight_bounds(), ((-1, -3, -2), (1, 3, 2)))
    close(ball.normals, np.divide(ball.vertices, 3), 0.05)
    assert facing(box) == facing(Entity(model="cube"))


def test_a_stray_model_under_the_asset_folder_replaces_a_name_but_not_a_mesh():
    with tempfile.TemporaryDirectory() as folder:
        stray = Path(folder, ".venv", "library", "diamond.obj")
        stray.parent.mkdir(parents=True)
        stray.write_text("v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n")
        application.asset_folder = Path(folder)
        named, made = Entity(model="diamond"), Entity(model=mesh(gv.Box((1, 1, 1))))
        application.asset_folder = Path(sys.argv[0]).parent
    close([entity.get_tight_bounds()[1].y for entity in (named, made)], (9, 0.5))


def test_bad_input_is_named():
    destroy(gone := Entity())
    for entity in (gone, "hero"):
        with refusal(TypeError, "entity must be a living ursina.Entity"):
            place(entity, gv.Planet(1))
    with refusal(TypeError, "such as field.shape"):
        mesh(gv.Planet(1))
