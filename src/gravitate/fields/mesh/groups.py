"""Finds which things are joined to which."""

from __future__ import annotations

from gravitate.core.arrays import Ints
from gravitate.core.kernel import formula, kernel


@formula
def _leader(leaders: Ints, item: int) -> int:
    while leaders[item] != item:
        leaders[item] = leaders[leaders[item]]
        item = leaders[item]
    return item


@kernel
def join_groups(leaders: Ints, first: Ints, second: Ints) -> None:
    """Join these pairs. `leaders` counts up from 0, and ends with each one's group's lowest."""
    for pair in range(len(first)):
        a, b = _leader(leaders, first[pair]), _leader(leaders, second[pair])
        leaders[max(a, b)] = min(a, b)
    for item in range(len(leaders)):
        leaders[item] = leaders[leaders[item]]
