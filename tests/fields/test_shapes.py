import itertools
import math
import pickle

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import gravitate as gv

POINTS = np.random.default_rng(0).uniform(-4, 4, (300, 3))
# Centres, axes, faces, edges and corners all fall on this grid.
SPECIAL = np.array(
    list(itertools.product([-2, -1.5, -1, 0, 1e-300, 0.5, 1, 1.5, 2, 1e60], repeat=3))
)


def capsule_between(a, b, radius):
    along = np.subtract(b, a)
    made = trimesh.creation.capsule(np.linalg.norm(along), radius, count=(48, 48))
    made.apply_translation(-made.bounds.mean(axis=0))
    made.apply_transform(trimesh.geometry.align_vectors((0, 0, 1), along))
    return made.apply_translation(np.add(a, b) / 2)


def grown_hull(core, radius):
    ball = trimesh.creation.icosphere(3, radius).vertices
    return trimesh.convex.convex_hull((core[:, None] + ball).reshape(-1, 3))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (gv.Sphere(2), lambda: trimesh.creation.icosphere(4, 2)),
        (gv.Box((2, 3, 4)), lambda: trimesh.creation.box((2, 3, 4))),
        (gv.Box((2, 3, 4), 0.5), lambda: grown_hull(trimesh.creation.box((1, 2, 3)).vertices, 0.5)),
        (gv.Capsule(1, 2), lambda: capsule_between((0, 0, -1), (0, 0, 1), 1)),
        (gv.Cylinder(2, 3), lambda: trimesh.creation.cylinder(2, 3, sections=96)),
        (
            gv.Cylinder(2, 3, 0.5),
            lambda: grown_hull(trimesh.creation.cylinder(1.5, 2, sections=64).vertices, 0.5),
        ),
        (gv.Torus(2, 1), lambda: trimesh.creation.torus(2, 1, 72, 48)),
    ],
    ids=lambda value: repr(value) if isinstance(value, gv.Shape) else "",
)
def test_distance_agrees_with_trimesh_on_a_fine_mesh(ours, theirs):
    points = POINTS[:60] * 0.7
    expected = -trimesh.proximity.signed_distance(theirs(), points)
    assert ours.distance(points) == pytest.approx(expected, abs=0.007)


def test_a_wire_is_as_near_as_the_nearest_of_trimeshs_capsules():
    path, points = [(-2, 0, 0), (0, 0, 0), (0, 2, 1)], POINTS[:40] * 0.5
    capsules = [capsule_between(a, b, 0.5) for a, b in itertools.pairwise(path)]
    expected = np.min([-trimesh.proximity.signed_distance(c, points) for c in capsules], axis=0)
    assert gv.Wire(path, 0.5).distance(points) == pytest.approx(expected, abs=0.005)


def test_flat_shapes_agree_with_trimesh():
    disk = trimesh.creation.cylinder(2, 1e-4, sections=96)
    assert gv.Disk(2).distance(POINTS) == pytest.approx(
        disk.nearest.on_surface(POINTS)[1], abs=0.003
    )
    heights = trimesh.points.point_plane_distance(POINTS, (0, 0.6, 0.8))
    assert gv.Plane((0, 3, 4)).distance(POINTS) == pytest.approx(heights)


def test_the_normal_is_the_slope_of_the_distance(shape):
    steps = np.eye(3) * 1e-7
    slopes = (
        shape.distance(POINTS[:, None] + steps) - shape.distance(POINTS[:, None] - steps)
    ) / 2e-7
    assert shape.normal(POINTS) == pytest.approx(slopes, abs=1e-5)


def test_the_nearest_point_is_on_the_surface(shape):
    outside = POINTS[shape.distance(POINTS) > 0]
    assert shape.distance(shape.nearest(outside)) == pytest.approx(0, abs=1e-12)


def test_on_the_surface_the_normal_leads_out(shape):
    on = shape.nearest(POINTS[shape.distance(POINTS) > 0])
    if shape.closed:
        assert (shape.distance(on + 1e-4 * shape.normal(on)) > 0).all()
    else:  # Either side of a sheet is out, and at a crease so is the way along the other sheet.
        assert (shape.distance(on + 1e-4 * shape.normal(on)) >= 0).all()


def test_ties_give_a_unit_normal(shape):
    assert np.linalg.norm(shape.normal(SPECIAL), axis=1) == pytest.approx(1)


def test_ties_go_to_x_then_y():
    assert gv.Box((2, 2, 2)).normal([(0, 0, 0), (0, -0.5, 0.5)]).tolist() == [[1, 0, 0], [0, -1, 0]]


@pytest.mark.parametrize("falloff", ["constant", "linear", "inverse_square"])
def test_the_pull_is_finite_and_at_most_g_at_centres_axes_edges_and_corners(shape, falloff):
    for inside in {False, shape.closed}:
        field = gv.Field(shape, g=10, falloff=falloff, scale=1, inside=inside)
        assert (np.linalg.norm(field.at(SPECIAL), axis=1) <= 10 + 1e-9).all()
        assert np.isin(np.linalg.norm(field.up(SPECIAL), axis=1).round(9), (0, 1)).all()


@pytest.mark.parametrize(
    "centred", [gv.Box((2, 3, 4)), gv.Capsule(1, 2), gv.Cylinder(1, 3), gv.Torus(2, 1)], ids=repr
)
def test_nothing_pulls_at_the_exact_centre(centred):
    assert not gv.Field(centred, position=(1, 2, 3)).at((1, 2, 3)).any()


@given(seed=st.integers(0, 1000), inside=st.booleans())
def test_the_pull_turns_and_moves_with_the_field(shape, seed, inside):
    turn, place, points = Rotation.random(random_state=seed), POINTS[seed % 300], POINTS[:20]
    options = {"inside": inside and shape.closed, "zone": gv.Box((6, 7, 8)), "fade": 1}
    still = gv.Field(shape, **options)
    moved = gv.Field(shape, position=place, rotation=turn.as_quat(), **options)
    there = turn.apply(points) + place
    assert moved.at(there) == pytest.approx(turn.apply(still.at(points)), abs=1e-9)
    assert moved.distance(there) == pytest.approx(still.distance(points))


def test_the_pull_is_continuous_across_a_fade(shape):
    start = shape.nearest((3, 2, 2.5))
    line = start + np.outer(np.linspace(0.01, 3, 3000), shape.normal((3, 2, 2.5)))
    strength = np.linalg.norm(gv.Field(shape, g=10, reach=2, fade=1).at(line), axis=1)
    assert (strength[0], strength[-1]) == (pytest.approx(10), 0)
    assert abs(np.diff(strength)).max() < 0.011


def test_one_point_and_many_give_the_same_bits(shape):
    field = gv.Field(shape, falloff="linear", scale=2, reach=3, fade=1, rotation=30, zone=shape)
    for source in field, gv.Field(shape, inside=shape.closed):
        assert source.at(POINTS[:99]).tolist() == [source.at(p).tolist() for p in POINTS[:99]]
        assert source.up(POINTS[:99]).tolist() == [source.up(p).tolist() for p in POINTS[:99]]


def test_triangles_lie_on_the_surface_and_face_out(shape):
    vertices, faces = shape.triangles(32)
    drawn = trimesh.Trimesh(vertices, faces, process=False)
    showing = shape.distance(drawn.triangles_center) > -0.03  # A wire's bend buries some.
    assert showing.mean() > 0.7
    assert shape.distance(vertices).max() < 1e-9
    lifted = (drawn.triangles_center + 0.04 * drawn.face_normals)[showing]
    assert (shape.distance(lifted) > 0).mean() > 0.98
    assert (vertices >= shape.bounds[0] - 1e-9).all()
    assert (vertices <= shape.bounds[1] + 1e-9).all()


@pytest.mark.parametrize(
    ("solid", "volume"),
    [
        (gv.Sphere(2), 32 * math.pi / 3),
        (gv.Box((2, 3, 4)), 24),
        (gv.Box((3, 3, 3), 1), 1 + 6 + 3 * math.pi + 4 * math.pi / 3),
        (gv.Cylinder(2, 3), 12 * math.pi),
        (gv.Capsule(1, 2), 10 * math.pi / 3),
        (gv.Torus(2, 1), 4 * math.pi**2),
    ],
    ids=repr,
)
def test_triangles_close_around_the_whole_volume(solid, volume):
    drawn = trimesh.Trimesh(*solid.triangles())
    assert drawn.is_watertight
    assert drawn.volume == pytest.approx(volume, rel=0.005)


def test_a_shape_survives_pickling(shape):
    twin = pickle.loads(pickle.dumps(shape))
    assert (twin, hash(twin), repr(twin)) == (shape, hash(shape), repr(shape))
    assert (twin.distance(POINTS) == shape.distance(POINTS)).all()
    assert twin != gv.Sphere(7)


def test_a_box_of_two_sides_is_a_rectangle():
    rectangle = gv.Box((10, 4))
    assert rectangle.distance([(0, 0.5), (8, 6)]).tolist() == [-1.5, 5]
    assert rectangle.normal((0, 0.5)).tolist() == [0, 1]


def test_the_solid_of_an_inside_field_is_its_wall():
    room = gv.Hollow(10, wall=1, position=(100, 0))
    points = [(103, 0), (110.25, 0), (115, 0)]
    assert room.distance(points).tolist() == [7, -0.25, 4]
    assert room.normal(points).tolist() == [[-1, 0], [-1, 0], [1, 0]]
    assert room.nearest(points).tolist() == [[110, 0], [110, 0], [111, 0]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gv.Sphere(-1), "radius must be more than zero, not -1"),
        (lambda: gv.Sphere(math.nan), "radius must be finite"),
        (lambda: gv.Box((1, 0, 1)), "size must be more than zero"),
        (lambda: gv.Box((1, 2, 3), rounding=0.6), "rounding must be from 0 to 0.5"),
        (lambda: gv.Torus(1, 2), "ring's radius first"),
        (lambda: gv.Plane((0, 0, 0)), "up must point somewhere"),
        (lambda: gv.Wire([(0, 0, 0)], 1), "two or more"),
        (lambda: gv.Sphere(1).distance((0, math.inf)), r"point\[1\] must be finite"),
    ],
)
def test_a_shape_that_cannot_be_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
