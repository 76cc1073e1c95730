"""Where planets and ships go, under Newton's law."""

from gravitate.system.body import Body
from gravitate.system.system import System

__all__ = ["Body", "System"]
