"""Shapes, the fields that pull toward them, and Gravity, which combines fields."""

from gravitate.fields.field import Field
from gravitate.fields.gravity import Gravity
from gravitate.fields.mesh.shapes import Mesh, Wire
from gravitate.fields.presets import Habitat, Hollow, Planet, Uniform
from gravitate.fields.shape import Shape
from gravitate.fields.shapes import Box, Capsule, Cylinder, Disk, Plane, Sphere, Torus

__all__ = [
    "Box",
    "Capsule",
    "Cylinder",
    "Disk",
    "Field",
    "Gravity",
    "Habitat",
    "Hollow",
    "Mesh",
    "Plane",
    "Planet",
    "Shape",
    "Sphere",
    "Torus",
    "Uniform",
    "Wire",
]
