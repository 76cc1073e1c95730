"""Reads mesh files: OBJ here, and the rest through trimesh.

trimesh silently misreads an OBJ whose faces count back from the latest vertex, and fills in the
notch of a concave face. Both are common in levels.
"""

from __future__ import annotations

import contextlib
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gravitate.core import checks
from gravitate.fields.mesh.polygons import split_polygon, split_quads
from gravitate.fields.shape import Triangles

_SUFFIXES = (".obj", ".stl", ".ply", ".gltf", ".glb")
_MOST_BYTES = 2**30
_NOTHING = np.zeros((0, 3)), np.zeros((0, 3), np.int64)


def read(path: str | os.PathLike[str]) -> Triangles:
    """A file's vertices and triangles. A `ValueError` leaves it to the caller to name the file."""
    file = Path(path)
    suffix = file.suffix.lower()
    if suffix not in _SUFFIXES:
        raise ValueError(f"A mesh's name must end in one of {', '.join(_SUFFIXES)}.")
    if file.stat().st_size > _MOST_BYTES:
        raise ValueError("It is larger than 1 GiB. Export a simpler mesh for gravity.")
    if file.stat().st_size == 0:
        vertices, faces = _NOTHING
    elif suffix == ".obj":
        vertices, faces = _read_obj(_text(file))
    else:
        vertices, faces = _read_ply(file) if suffix == ".ply" else _read_other(file, suffix)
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
    return _split(points, by_corners)


def _split(points: Any, by_corners: dict[int, Any]) -> Triangles:
    """Triangles, from faces that are listed by how many corners they have."""
    vertices = checks.points("vertices", points)
    faces = [np.array(by_corners.pop(3, []), np.int64).reshape(-1, 3)]
    faces.append(split_quads(vertices, np.array(by_corners.pop(4, []), np.int64).reshape(-1, 4)))
    faces += [split_polygon(vertices, face) for alike in by_corners.values() for face in alike]
    return vertices, np.concatenate(faces)


@contextlib.contextmanager
def _blaming_the_file(mend: str = "Export it again.") -> Iterator[None]:
    try:
        yield
    except Exception as error:  # trimesh's readers raise whatever a broken file trips on.
        raise ValueError(f"It is damaged or cut off ({error}). {mend}") from error


def _read_ply(file: Path) -> Triangles:
    """trimesh parses it, but would fill in concave faces, and take as many faces as it finds."""
    from trimesh.exchange.ply import load_ply

    mend = "Export it again, with only triangles if it is binary."
    with file.open("rb") as stream, _blaming_the_file(mend):
        parsed = load_ply(stream, fix_texture=False, skip_materials=True)
        if "faces" not in parsed:
            return _NOTHING
        listed = parsed["metadata"]["_ply_raw"]["face"]
        data, count = listed["data"], listed["length"]
        is_text = isinstance(data, dict)
        names = list(data if is_text else data.dtype.names)
        name = next((name for name in names if name.startswith("vertex_ind")), names[0])
        faces = data[name] if is_text else data[name]["f1"]
    if len(faces) < count:
        raise ValueError(f"It is cut off before face {count:,}. Export it again.")
    by_corners: dict[int, Any] = {faces.shape[1]: faces} if faces.ndim == 2 else {}
    for face in faces if faces.ndim == 1 else ():
        by_corners.setdefault(np.size(face), []).append(face)
    for corners, alike in by_corners.items():
        if corners < 3 or np.min(alike) < 0 or np.max(alike) >= len(parsed["vertices"]):
            raise ValueError("It is damaged or cut off: a face lacks vertices. Export it again.")
    return _split(parsed["vertices"], by_corners)


def _read_other(file: Path, suffix: str) -> Triangles:
    import trimesh  # Importing it takes longer than all of this package.

    source: Any = file
    if suffix == ".stl":
        with file.open("rb") as stream:
            count = int.from_bytes(stream.read(84)[80:], "little")
        if file.stat().st_size != 84 + 50 * count:  # So it is text, whose line ends may vary.
            source = io.BytesIO(_text(file).encode())
    with _blaming_the_file():
        mesh: Any = trimesh.load(
            source, suffix[1:], force="mesh", process=False, skip_materials=True
        )
        return np.asarray(mesh.vertices), np.asarray(mesh.faces)
