"""Parses TOML and JSON into plain tables."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import Any

import tomli

# The TOML parser takes quadratic time over a key with very many parts.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){32}""")
_TOO_DEEP = "It is nested far too deeply to be a scene."


def from_toml(text: str) -> dict[str, Any]:
    if _DEEP_KEY.search(text):
        raise ValueError(_TOO_DEEP)
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise ValueError(f"It is not valid TOML: {error}.{_hint(text, str(error))}") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def _hint(text: str, message: str) -> str:
    """The commonest slip is a unit with no quotes round it."""
    place = re.search(r"at line (\d+), column (\d+)", message)
    if place:
        line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
        if line[:column].rstrip()[-1:].isdigit() and line[column : column + 1].isalpha():
            return ' Put quotes round a number with a unit, as in "5 km".'
    return ""


def from_json(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise ValueError(f"It is not valid JSON: {error}.") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f'The key "{repeated}" appears twice in one object. Keep one.')
    return {key: value for key, value in pairs if value is not None}  # null is the default.
