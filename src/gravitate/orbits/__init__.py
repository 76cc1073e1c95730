"""Two-body orbits: elements, Kepler's problem and Lambert's."""

from gravitate.orbits.orbit import Orbit

__all__ = ["Orbit"]
