"""Reads mesh files: OBJ here, and the rest through trimesh.

trimesh silently misreads an OBJ whose faces count back from the latest vertex, and fills in the
notch of a concave face. Both are common in levels.
"""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.fields.polygons import split_polygon, split_quads
from gravitate.fields.shape import Triangles

_SUFFIXES = (".obj", ".stl", ".ply", ".gltf", ".glb")
_MOST_BYTES = 2**30


def read(path: str | os.PathLike[str]) -> Triangles:
    """A file's vertices and triangles. A `ValueError` leaves it to the caller to name the file."""
    file = Path(path)
    suffix = file.suffix.lower()
    if suffix not in _SUFFIXES:
        raise ValueError(f"A mesh's name must end in one of {', '.join(_SUFFIXES)}.")
    if file.stat().st_size > _MOST_BYTES:
        raise ValueError("It is larger than 1 GiB. Export a simpler mesh for gravity.")
    vertices, faces = _read_obj(_text(file)) if suffix == ".obj" else _read_other(file, suffix)
    if len(faces) == 0:
        raise ValueError("No faces can be read. Is it empty, cut off, only points, or not UTF-8?")
    return vertices, faces


def _text(file: Path) -> str:
    # Only names and comments can hold anything but ASCII, and they are not used.
    return file.read_text(encoding="utf-8-sig", errors="replace")


def _read_obj(text: str) -> Triangles:
    points: list[tuple[float, float, float]] = []
    by_corners: dict[int, list[list[int]]] = {}
    for number, line in enumerate(text.replace("\\\n", " ").split("\n"), 1):
        keyword, *words = line.partition("#")[0].split() or [""]
        try:
            if keyword == "v":
                points.append((float(words[0]), float(words[1]), float(words[2])))
            elif keyword == "f":
                given = [int(word.partition("/")[0]) for word in words]
                face = [k - 1 if k > 0 else len(points) + k for k in given]
                if len(face) < 3 or min(face) < 0 or max(face) >= len(points):
                    raise IndexError
                by_corners.setdefault(len(face), []).append(face)
        except (ValueError, IndexError):
            wanted = (
                "three numbers such as 1.5" if keyword == "v" else "three or more earlier vertices"
            )
            raise ValueError(f"Line {number} must give {wanted}: {checks.shown(line)}.") from None
    vertices = checks.points("vertices", points)
    faces = [np.array(by_corners.pop(3, []), np.int64).reshape(-1, 3)]
    faces.append(split_quads(vertices, np.array(by_corners.pop(4, []), np.int64).reshape(-1, 4)))
    faces += [split_polygon(vertices, face) for alike in by_corners.values() for face in alike]
    return vertices, np.concatenate(faces)


def _read_other(file: Path, suffix: str) -> Triangles:
    import trimesh  # Importing it takes longer than all of this package.

    source: Any = file
    if suffix == ".stl":
        with file.open("rb") as stream:
            count = int.from_bytes(stream.read(84)[80:], "little")
        if file.stat().st_size != 84 + 50 * count:  # So it is text, whose line ends may vary.
            source = io.BytesIO(_text(file).encode())
    elif file.stat().st_size == 0:
        return np.zeros((0, 3)), np.zeros((0, 3), np.int64)
    try:
        mesh: Any = trimesh.load(
            source, suffix[1:], force="mesh", process=False, skip_materials=True
        )
        vertices, faces = np.asarray(mesh.vertices), np.asarray(mesh.faces)
    except Exception as error:  # Its readers raise whatever a broken file trips on.
        raise ValueError(f"It is damaged or cut off ({error}). Export it again.") from error
    # Of a PLY in text, trimesh takes as many faces as it finds.
    listed = mesh.metadata.get("_ply_raw", {}).get("face", {})
    columns = listed["data"].values() if isinstance(listed.get("data"), dict) else ()
    if any(len(column) < listed["length"] for column in columns):
        raise ValueError(f"It is cut off before face {listed['length']:,}. Export it again.")
    return vertices, faces
