import numpy as np
import pytest
import trimesh

import gravitate as gv

BOX = trimesh.creation.box((4.5, 3, 2)).apply_translation((10, 0, 0))
BOUNDS = [[7.75, -1.5, -1], [12.25, 1.5, 1]]
OBJ = BOX.export(file_type="obj", header=None).strip().encode() + b"\n"
STL = BOX.export(file_type="stl_ascii").encode()
PLY = BOX.export(file_type="ply", encoding="ascii")
GLTF = trimesh.exchange.gltf.export_gltf(BOX.scene(), embed_buffers=True)["model.gltf"]


@pytest.fixture
def load(tmp_path):
    def write_and_load(name, data, **options):
        (tmp_path / name).write_bytes(data)
        return gv.Mesh.load(tmp_path / name, **options)

    return write_and_load


BOXES = {
    "plain.obj": OBJ,
    "CAPITALS.OBJ": OBJ,
    "mark.obj": b"\xef\xbb\xbf" + OBJ,
    "latin.obj": b"# W\xfcrfel\n" + OBJ,
    "tabs.obj": OBJ.replace(b" ", b"\t"),
    "comments.obj": OBJ.replace(b"\n", b" # note\r\n  "),
    "text.stl": STL,
    "returns.stl": STL.replace(b"\n", b"\r"),
    "latin.stl": STL.replace(b"solid", b"solid W\xfcrfel", 1),
    "binary.stl": b"solid" + BOX.export(file_type="stl")[5:],
    "text.ply": PLY,
    "binary.ply": BOX.export(file_type="ply"),
    "text.gltf": GLTF,
    "binary.glb": BOX.export(file_type="glb"),
}


@pytest.mark.parametrize("name", BOXES)
def test_a_box_loads_closed_however_it_was_saved(load, name):
    mesh = load(name, BOXES[name])
    assert (mesh.closed, mesh.bounds.tolist()) == (True, BOUNDS)


def test_a_scenes_objects_load_where_it_places_them(load):
    scene = trimesh.Scene(BOX)
    scene.add_geometry(BOX, transform=trimesh.transformations.translation_matrix((0, 20, 0)))
    mesh = load("two.glb", scene.export(file_type="glb"), scale=2, y_up=True)
    assert mesh.distance([(20, 0, 0), (20, 0, 40)]).tolist() == [-2, -2]


def test_faces_may_count_back_from_the_latest_vertex(load):
    triangle = "v 0 0 {0}\nv 1 0 {0}\nv 0 1 {0}\nf -3/1 -2//1 -1/1/1\n"
    mesh = load("two.obj", (triangle.format(0) + triangle.format(5)).encode())
    assert mesh.distance([(0, 0, 0), (0, 0, 5)]).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ([(0, 0), (2, 1), (4, 0), (2, 3)], 4),
        ([(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)], 3),
        ([(0, 0), (1, 0), (2, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)], 5),
    ],
)
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_face_keeps_its_notch(load, outline, area, way):
    points = "".join(f"v {x} 7 {y}\n" for x, y in outline)
    for first in range(len(outline)):
        corners = np.roll(np.arange(len(outline)) + 1, first)[::way]
        mesh = load("floor.obj", f"{points}f {' '.join(map(str, corners))}".encode())
        assert trimesh.Trimesh(mesh.vertices, mesh.faces).area == pytest.approx(area)
        for binary, faces in ((True, [corners]), (False, [corners]), (False, [corners, [1] * 3])):
            mesh = load("floor.ply", ply([(x, 7, y) for x, y in outline], faces, binary))
            assert trimesh.Trimesh(mesh.vertices, mesh.faces).area == pytest.approx(area)


def ply(points, faces, binary):
    """A PLY file, from faces whose corners count from 1."""
    rows = [[len(face), *np.subtract(face, 1)] for face in faces]
    header = (
        f"ply\nformat {'binary_little_endian' if binary else 'ascii'} 1.0\n"
        f"element vertex {len(points)}\nproperty float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list int int vertex_indices\nend_header\n"
    ).encode()
    if binary:
        return header + np.array(points, "<f4").tobytes() + np.array(rows, "<i4").tobytes()
    return header + "".join(" ".join(map(str, row)) + "\n" for row in [*points, *rows]).encode()


DAMAGED = {
    "empty.obj": (b"", "No faces"),
    "empty.gltf": (b"", "No faces"),
    "commas.obj": (OBJ.replace(b".", b","), "Line 1 must give three numbers"),
    "beyond.obj": (OBJ + b"f 1 2 9", "Line 21 must give three or more earlier vertices"),
    "zero.obj": (OBJ + b"f 0 1 2", "Line 21"),
    "nan.obj": (OBJ.replace(b"7.75000000", b"nan"), "must be finite"),
    "cut.stl": (STL[:900], "cut off"),
    "short.stl": (BOX.export(file_type="stl")[:-70], "cut off"),
    "cut.ply": (PLY[:-30], "cut off"),
    "cut.glb": (BOXES["binary.glb"][:-40], "cut off"),
    "level.fbx": (b"", "must end in one of .obj"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_named_with_the_cause(load, name):
    data, cause = DAMAGED[name]
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        load(name, data)
