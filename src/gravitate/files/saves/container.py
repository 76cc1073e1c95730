"""Packs a `State` into bytes and back. docs/files.md gives the layout."""

from __future__ import annotations

import json
import math
import struct
import zlib
from typing import Any

import numpy as np

from gravitate.core.state import State
from gravitate.files.reading import MEGABYTE, require_size
from gravitate.files.saves import columns

MAGIC = b"\x89GRAV\r\n\x1a"
"""Its bytes are those that a transfer as text would change."""

VERSION = 1
LARGEST = 4096 * MEGABYTE
_LARGEST_INDEX = 512 * MEGABYTE

_PREFIX = struct.Struct("<8sIIQ")  # The magic, the version, the index's size and the whole size.
_CHECKSUM = struct.Struct("<I")
_ALIGNMENT = 8
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def pack(kind: str, state: State) -> bytes:
    blocks: list[Any] = []
    tables: dict[columns.Dtype, int] = {}
    outline = _outline(state, blocks, tables)
    index = _encode([kind, outline]).encode()
    index = "\n".join(map(columns.described, tables)).encode() + b"\n" + index
    index += b" " * (-len(index) % _ALIGNMENT)
    size = _PREFIX.size + len(index) + sum(map(len, blocks)) + _CHECKSUM.size
    require_size(len(index), _LARGEST_INDEX, "the index of a save")
    require_size(size, LARGEST, "a save")
    blocks[:0] = _PREFIX.pack(MAGIC, VERSION, len(index), size), index
    checksum = 0
    for block in blocks:
        checksum = zlib.crc32(block, checksum)
    return b"".join([*blocks, _CHECKSUM.pack(checksum)])


def _outline(state: State, blocks: list[Any], tables: dict[columns.Dtype, int]) -> dict[str, Any]:
    """The state with each array moved to `blocks`, and its type and shape left in its place."""
    outline: dict[str, Any] = {}
    for name, part in state.items():
        if isinstance(part, dict):
            outline[name] = _outline(part, blocks, tables)
        elif isinstance(part, tuple):
            outline[name] = part
        else:
            dtype = part.dtype
            code = tables.setdefault(dtype, len(tables)) if dtype.names else columns.CODES[dtype]
            outline[name] = " ".join(map(str, (code, *part.shape)))
            blocks.append(part.tobytes() + bytes(-part.nbytes % _ALIGNMENT))
    return outline


def require_whole(start: bytes, size: int) -> None:
    """Refuse a save by its first bytes and its size, before the rest is read."""
    if not start or not MAGIC.startswith(start[: len(MAGIC)]):
        raise ValueError("It is not a Gravitate save: it does not start as one does.")
    if size < _PREFIX.size + _CHECKSUM.size:
        raise ValueError(f"The save is cut off: it has only {size} bytes.")
    _, version, _, full_size = _PREFIX.unpack_from(start)
    if version > VERSION:
        raise ValueError(
            f"The save has format version {version}, and this release reads up to {VERSION}. "
            "It needs a newer Gravitate."
        )
    require_size(size, LARGEST, "a save")
    if size != full_size:
        fault = "is cut off" if size < full_size else "has something added to it"
        raise ValueError(f"The save {fault}: it has {size:,} bytes, and should have {full_size:,}.")


def unpack(data: bytes) -> tuple[str, State]:
    """The kind and the state. Nothing yet says that the state makes sense."""
    require_whole(data[: _PREFIX.size], len(data))
    content = memoryview(data)[: -_CHECKSUM.size]
    if (zlib.crc32(content),) != _CHECKSUM.unpack_from(data, len(content)):
        raise ValueError("The save is corrupt: its checksum does not match. Try another copy.")
    index_size = _PREFIX.unpack_from(data)[2]
    require_size(index_size, _LARGEST_INDEX, "the index of a save")
    start = _PREFIX.size + index_size
    try:
        *tables, index = data[_PREFIX.size : start].decode().strip().split("\n")
        types = {str(number): columns.from_description(text) for number, text in enumerate(tables)}
        kind, outline = json.loads(index)
        reader = _Reader(bytearray(content[start:]), columns.PLAIN | types)
        state = reader.state(outline)
        if reader.place != len(content) - start:
            raise ValueError
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise ValueError("The save is corrupt: its index does not describe its data.") from None
    return str(kind), state


class _Reader:
    def __init__(self, data: bytearray, types: dict[str, columns.Dtype]) -> None:
        self._data, self._types, self.place = data, types, 0

    def state(self, outline: dict[str, Any]) -> State:
        """Fills in the outline."""
        for name, part in outline.items():
            if type(part) is str:
                code, *sizes = part.split(" ", 8)
                shape = tuple(map(int, sizes))
                # An empty array could claim any number of rows, and cost that much to visit.
                if shape and not 0 <= min(shape) <= max(shape) <= max(len(self._data), 1024):
                    raise ValueError
                dtype = self._types[code]
                outline[name] = np.ndarray(shape, dtype, self._data, self.place)
                self.place += -(-math.prod(shape) * dtype.itemsize // _ALIGNMENT) * _ALIGNMENT
            elif type(part) is list:
                "".join(part)  # Raises unless all are text.
                outline[name] = tuple(part)
            else:
                self.state(part)
        return outline
