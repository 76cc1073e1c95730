import itertools

import numpy as np
import pytest
import trimesh

import gravitate as gv

POINTS = np.random.default_rng(1).uniform(-4, 4, (400, 3))
# Rays from these run exactly through the cube's edges, corners and diagonals.
GRID = np.array(list(itertools.product(np.arange(-3, 3.5, 0.5), repeat=3)))
CUBE = trimesh.creation.box((4, 4, 4))
VERTICES, FACES = np.array(CUBE.vertices), np.array(CUBE.faces)


def mesh_of(*parts):
    whole = trimesh.util.concatenate(parts)
    return gv.Mesh(whole.vertices, whole.faces)


def cube(size, at=(0, 0, 0), inverted=False):
    return trimesh.Trimesh(VERTICES * size / 4 + at, FACES[:, ::-1] if inverted else FACES)


def assert_is_the_cube(mesh):
    assert mesh.closed
    for points in POINTS, GRID:
        assert mesh.distance(points) == pytest.approx(gv.Box((4, 4, 4)).distance(points), abs=1e-6)
    assert mesh.normal((2, 0.5, 0.3)) == pytest.approx([1, 0, 0])
    assert mesh.normal((0.2, 0.1, -2)) == pytest.approx([0, 0, -1])


def test_distance_and_nearest_point_agree_with_trimesh():
    lumpy = trimesh.creation.torus(2, 1, 30, 20)
    lumpy.vertices += np.random.default_rng(2).normal(0, 0.03, lumpy.vertices.shape)
    nearest, distances, _ = lumpy.nearest.on_surface(POINTS)
    mesh = mesh_of(lumpy)
    assert mesh.distance(POINTS) == pytest.approx(
        np.where(lumpy.contains(POINTS), -1, 1) * distances, abs=1e-7
    )
    assert np.median(abs(mesh.nearest(POINTS) - nearest)) < 1e-12


def with_a_split_edge():
    """One face is split at an edge's middle, and a face with no area seals the crack."""
    a, b, c = FACES[0]
    split = [(a, 8, c), (8, b, c), (a, b, 8)]
    return np.vstack([VERTICES, (VERTICES[a] + VERTICES[b]) / 2]), np.vstack([split, FACES[1:]])


@pytest.mark.parametrize(
    "untidy",
    [
        (VERTICES, FACES),
        (VERTICES, FACES[:, ::-1]),
        (VERTICES, np.where(np.arange(12)[:, None] % 3 == 0, FACES[:, ::-1], FACES)),
        (VERTICES, np.vstack([FACES, FACES[:5], [(0, 0, 1), (2, 2, 2)]])),
        (np.vstack([VERTICES, [(1e50, 0, 0)]]), FACES.astype(np.uint16)),
        (VERTICES[FACES].reshape(-1, 3), np.arange(36).reshape(-1, 3)),
        (VERTICES[FACES].reshape(-1, 3) + POINTS[:36] * 1e-15, np.arange(36).reshape(-1, 3)),
        with_a_split_edge(),
    ],
    ids=["tidy", "inverted", "mixed", "repeats", "stray", "soup", "seams", "sliver"],
)
def test_an_untidy_cube_is_still_a_cube(untidy):
    assert_is_the_cube(gv.Mesh(*untidy))


def test_overlapping_and_mirrored_parts_are_all_solid():
    mesh = mesh_of(cube(4), cube(2, (1.5, 0.2, 0.1)), cube(2, (9, 0, 0), inverted=True))
    inside = mesh.distance([(0.4, 0, 0), (1.5, 0, 0), (2.2, 0, 0), (9, 0, 0), (7.5, 0, 0)]) < 0
    assert inside.tolist() == [True, True, True, True, False]


def test_a_cavity_is_empty():
    mesh = mesh_of(cube(8), cube(4, inverted=True))
    assert mesh.distance([(1, 0, 0), (2.5, 0, 0), (5, 0, 0)]).tolist() == [1, -0.5, 1]


@pytest.mark.parametrize("faces", [[(0, 1, 2, 3)], [(0, 1, 2), (0, 2, 3), (2, 1, 0), (3, 2, 0)]])
def test_an_open_sheet_pulls_from_both_sides_and_from_beyond_its_rim(faces):
    sheet = gv.Mesh([(-5, -5), (5, -5), (5, 5), (-5, 5)], faces)
    pulls = gv.Field(sheet, g=10).at([(1, 2, 0.01), (1, 2, -0.01), (1, 2, -3), (9, 0, 0)])
    assert pulls == pytest.approx(np.array([(0, 0, -10), (0, 0, 10), (0, 0, 10), (-10, 0, 0)]))
    assert (sheet.closed, sheet.depth) == (False, None)
    with pytest.raises(ValueError, match="needs a closed shape"):
        gv.Field(sheet, inside=True)


def largest_turn(field, start, end):
    ups = field.up(np.linspace(start, end, 4001))
    return np.degrees(np.linalg.norm(np.diff(ups, axis=0), axis=1)).max()


@pytest.mark.parametrize("height", [0, 0.01, 0.15, 1])
def test_the_pull_turns_smoothly_over_a_ridge(height):
    roof = gv.Field(gv.Mesh(VERTICES, FACES, smoothing=0.5))
    top = 2 + height
    assert largest_turn(roof, (0, 0.3, top), (top, 0.3, top)) < 0.5
    assert largest_turn(roof, (top, 0.3, top), (top, 0.3, 0)) < 0.5
    assert roof.up((top, 0.3, 0)) == pytest.approx([1, 0, 0])


@pytest.mark.parametrize("height", [0, 0.01, 0.15, 1])
def test_the_pull_turns_smoothly_through_a_valley(height):
    room = gv.Field(mesh_of(CUBE), inside=True)
    level = 2 - height
    assert largest_turn(room, (0, 0.3, level), (level, 0.3, level)) < 0.5
    assert largest_turn(room, (level, 0.3, level), (level, 0.3, 0)) < 0.5
    assert room.up((0, 0.3, level)) == pytest.approx([0, 0, -1])


def test_with_no_smoothing_the_pull_is_toward_the_nearest_point():
    mesh = gv.Mesh(VERTICES, FACES, smoothing=0)
    assert gv.Field(mesh).up(POINTS) == pytest.approx(mesh.normal(POINTS))


def test_the_pull_turns_smoothly_inside_a_wires_bend_and_is_exact_along_a_straight():
    wire = gv.Field(gv.Wire([(10, 0, 0), (0, 0, 0), (0, 10, 3)], 0.5))
    assert largest_turn(wire, (2, 1, 0), (1, 2, 0)) < 1
    assert wire.up((7, 0.6, 0.8)) == pytest.approx([0, 0.6, 0.8], abs=1e-12)


def test_the_far_side_of_a_thin_slab_does_not_tilt_the_pull():
    slab = gv.Mesh(VERTICES * (5, 5, 0.001), FACES, smoothing=1)
    field = gv.Field(slab, rotation=(1, 2, 3, 4))
    points = field.nearest(POINTS[:50]) + 0.01 * field.normal(POINTS[:50])
    assert field.up(points) == pytest.approx(field.normal(points))


@pytest.mark.parametrize("solid", [gv.Torus(30, 2), gv.Box((100, 70, 0.1)), gv.Sphere(3)], ids=repr)
def test_a_meshs_depth_is_that_of_the_shape_that_it_copies(solid):
    assert gv.Mesh(*solid.triangles(48)).depth == pytest.approx(solid.depth, rel=0.01)


def test_a_mesh_keeps_its_own_vertices():
    vertices = VERTICES.copy()
    mesh = gv.Mesh(vertices, FACES)
    vertices[:] = 0
    assert (mesh.vertices == VERTICES).all()
    with pytest.raises(ValueError, match="read-only"):
        mesh.faces[0] = 0


@pytest.mark.parametrize(
    ("vertices", "faces", "message"),
    [
        (VERTICES, FACES + 1, "vertex 8, but there are 8, counted from 0"),
        (VERTICES, FACES - 1, "vertex -1"),
        (VERTICES, FACES * 1.0, "whole numbers"),
        (VERTICES, [], "rows of 3 or 4"),
        (VERTICES * np.nan, FACES, r"vertices\[0, 0\] must be finite"),
        (VERTICES * 0, FACES, "has any area"),
        (VERTICES * (1, 0, 0), FACES, "has any area"),
    ],
)
def test_a_mesh_that_cannot_be_is_refused(vertices, faces, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gv.Mesh(vertices, faces)
