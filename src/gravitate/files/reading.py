"""What every reader shares: size limits, decoding, and errors that say where."""

from __future__ import annotations

import contextlib
import io
import json
from collections.abc import Iterator

from gravitate.files.export.looks import visible

MEGABYTE = 1 << 20


class FileError(ValueError):
    """A file cannot be read. The message says where and why."""


@contextlib.contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place before the message of any error about input. Nested places read as one."""
    try:
        yield
    except FileError as error:
        raise FileError(f"{visible(where)}, {error}") from None
    except (ValueError, TypeError) as error:
        raise FileError(visible(f"{where}: {error}")) from None


def require_size(size: int, limit: int, kind: str) -> None:
    if size > limit:
        raise ValueError(f"It is over {limit // MEGABYTE:,} MB, the limit for {kind}.")


def decoded(data: bytes) -> str:
    """UTF-8, or whichever Unicode encoding a byte-order mark names, with any line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"Line {line} is not UTF-8 text. Save the file as UTF-8.") from None
