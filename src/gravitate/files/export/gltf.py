"""Builds a binary glTF 2.0 file, in glTF's own axes."""

from __future__ import annotations

import json
import struct
from typing import Any, BinaryIO

import numpy as np

_FLOAT, _UNSIGNED = 5126, 5125
_VERTICES, _INDICES = 34962, 34963


class Document:
    """Each method adds one item, and returns its index."""

    def __init__(self) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._data = bytearray()
        self._samplers: list[dict[str, Any]] = []
        self._channels: list[dict[str, Any]] = []

    def _add(self, kind: str, item: dict[str, Any]) -> int:
        items = self._lists.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def _accessor(self, values: Any, target: int | None = None, bounded: bool = False) -> int:
        array = np.asarray(values).astype("<u4" if target == _INDICES else "<f4")
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": array.nbytes}
        self._data += array.tobytes()
        accessor: dict[str, Any] = {
            "bufferView": self._add("bufferViews", {**view, "target": target} if target else view),
            "componentType": _UNSIGNED if target == _INDICES else _FLOAT,
            "count": len(array),
            "type": "SCALAR" if array.ndim == 1 else f"VEC{array.shape[1]}",
        }
        if bounded:
            rows = array.reshape(len(array), -1)
            accessor.update(min=rows.min(axis=0).tolist(), max=rows.max(axis=0).tolist())
        return self._add("accessors", accessor)

    def geometry(self, vertices: Any, faces: Any) -> dict[str, Any]:
        """Triangles that any number of meshes may share."""
        attributes = {
            "POSITION": self._accessor(vertices, _VERTICES, bounded=True),
            "NORMAL": self._accessor(vertex_normals(vertices, faces), _VERTICES),
        }
        return {"attributes": attributes, "indices": self._accessor(faces.ravel(), _INDICES)}

    def material(self, color: str, opacity: float = 1.0) -> int:
        """A matt surface, of an sRGB colour such as "#ffd166"."""
        srgb = np.array(list(bytes.fromhex(color[1:]))) / 255.0
        linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
        surface = {"baseColorFactor": [*linear, opacity], "metallicFactor": 0}
        material = {"name": color, "pbrMetallicRoughness": surface, "doubleSided": True}
        return self._add("materials", material | ({"alphaMode": "BLEND"} if opacity < 1 else {}))

    def mesh(self, geometry: dict[str, Any], material: int) -> int:
        return self._add("meshes", {"primitives": [{**geometry, "material": material}]})

    def timeline(self, seconds: Any) -> int:
        return self._accessor(seconds, bounded=True)

    def node(self, timeline: int, tracks: dict[str, Any], **properties: Any) -> int:
        """An object. Each track, such as "translation", has a row for each time of the timeline."""
        start = {path: track[0].tolist() for path, track in tracks.items()}
        node = self._add("nodes", {**properties, **start})
        for path, track in tracks.items():
            if (track != track[0]).any():
                target = {"node": node, "path": path}
                self._channels.append({"sampler": len(self._samplers), "target": target})
                blend = "STEP" if path == "scale" else "LINEAR"
                self._samplers.append(
                    {"input": timeline, "output": self._accessor(track), "interpolation": blend}
                )
        return node

    def write(self, file: BinaryIO, name: str, extras: dict[str, Any]) -> None:
        scene: dict[str, Any] = {"name": name, "extras": extras}
        if "nodes" in self._lists:
            scene["nodes"] = list(range(len(self._lists["nodes"])))
        tree = {
            "asset": {"version": "2.0", "generator": "Gravitate"},
            "scene": 0,
            "scenes": [scene],
            "buffers": [{"byteLength": len(self._data)}],
            **self._lists,
        }
        if self._channels:
            tree["animations"] = [
                {"name": name, "samplers": self._samplers, "channels": self._channels}
            ]
        text = json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self._data)))
        file.write(struct.pack("<I4s", len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", len(self._data), b"BIN"))
        file.write(self._data)


def vertex_normals(vertices: Any, faces: Any) -> Any:
    """The unit normal at each vertex, from the faces round it. It is +z where they cancel."""
    a, b, c = (vertices / (np.abs(vertices).max() or 1.0))[faces.T]
    sums = np.zeros_like(vertices)
    np.add.at(sums, faces, np.cross(b - a, c - a)[:, None])
    sums[~sums.any(axis=1), 2] = 1.0
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)
