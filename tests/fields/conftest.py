import pytest
import trimesh

import gravitate as gv


def _mesh_of(made):
    return gv.Mesh(made.vertices, made.faces)


_SHAPES = {
    "sphere": lambda: gv.Sphere(2),
    "box": lambda: gv.Box((2, 3, 4)),
    "rounded box": lambda: gv.Box((2, 3, 4), rounding=0.5),
    "plane": lambda: gv.Plane((0, 3, 4)),
    "disk": lambda: gv.Disk(2),
    "capsule": lambda: gv.Capsule(1, 2),
    "cylinder": lambda: gv.Cylinder(2, 2),
    "rounded cylinder": lambda: gv.Cylinder(2, 2, rounding=0.5),
    "torus": lambda: gv.Torus(2, 1),
    "wire": lambda: gv.Wire([(-2, 0, 0), (0, 0, 0), (0, 0, 0), (0, 2, 1)], 0.5),
    "convex mesh": lambda: _mesh_of(trimesh.creation.box((2, 2, 4))),
    "mesh": lambda: _mesh_of(trimesh.creation.torus(2, 1, 9, 7)),
    "open mesh": lambda: gv.Mesh(
        [(0, 0, 0), (2, 0, 0), (0, 2, 0), (0, 0, 2)], [(0, 1, 2), (1, 0, 3)]
    ),
}


@pytest.fixture(scope="session", params=_SHAPES)
def shape(request):
    """Each kind of shape, a few units across."""
    return _SHAPES[request.param]()
