"""Reads mesh files, through trimesh."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.fields.shape import Triangles

_SUFFIXES = (".obj", ".stl", ".ply", ".gltf", ".glb")
_MOST_BYTES = 2**30


def read(path: str | os.PathLike[str]) -> Triangles:
    import trimesh  # Importing it takes longer than all of this package.

    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file's path, not {checks.shown(path)}.")
    file = Path(path)
    if file.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"{file} is not named as a mesh. Export it as {', '.join(_SUFFIXES)}.")
    if file.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{file} is larger than 1 GiB. Export a simpler mesh for gravity.")
    try:
        mesh: Any = trimesh.load(file, force="mesh", process=False, skip_materials=True)
        vertices, faces = np.asarray(mesh.vertices), np.asarray(mesh.faces)
    except Exception as error:  # Its readers raise whatever a broken file trips on.
        raise ValueError(f"{file} cannot be read ({error}). Export it again.") from error
    return vertices, faces
