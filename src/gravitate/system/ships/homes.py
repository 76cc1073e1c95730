"""Takes a ship's handle from system to system, and back again when a restore undoes the move.

A ship that leaves keeps a stand-in: an ordinary handle for what it was in the old system. That
comes alive if a restore brings the old self back, and then the ship's own handle takes its place.
"""

from __future__ import annotations

import collections
import weakref
from typing import TYPE_CHECKING

from gravitate.core.handles import GONE

if TYPE_CHECKING:
    from gravitate.system.ships.ship import Ship
    from gravitate.system.system import System

_MOVES_REMEMBERED = 16  # Each stand-in keeps its system in memory.

Travellers = weakref.WeakKeyDictionary["Ship", collections.deque["Ship"]]
"""The ships that have moved to or from one system, each with its stand-ins."""


def rehome(ship: Ship, system: System, serial: int) -> None:
    """Make a handle, whose ship is gone from its own system, stand for this one."""
    old = ship._owner
    known = old._travellers.get(ship) if old._travellers else None
    stand_ins = collections.deque(maxlen=_MOVES_REMEMBERED) if known is None else known
    if ship._serial != GONE:
        stand_ins.appendleft(object.__new__(type(ship)))
        old._roster.adopt(stand_ins[0], old, ship._serial)
        stand_ins[0]._name = ship._name  # The roster has already let the name go.
    system._roster.adopt(ship, system, serial)
    for home in (old, system):
        home._travellers = home._travellers or weakref.WeakKeyDictionary()
        home._travellers[ship] = stand_ins


def recall(system: System) -> None:
    """After a restore, have each traveller that is gone stand for any self that has come back."""
    for ship, stand_ins in list((system._travellers or {}).items()):
        returned = next((stand_in for stand_in in stand_ins if stand_in.alive), None)
        if returned is not None and not ship.alive:
            stand_ins.remove(returned)
            rehome(ship, returned._owner, returned._serial)
