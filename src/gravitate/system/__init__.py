"""Where planets and ships go, under Newton's law."""

from gravitate.system.bodies.body import Body
from gravitate.system.paths.path import Approach, Path
from gravitate.system.riding.world import RidingWorld
from gravitate.system.ships.burn import Burn
from gravitate.system.ships.ship import Ship
from gravitate.system.system import System

__all__ = ["Approach", "Body", "Burn", "Path", "RidingWorld", "Ship", "System"]
