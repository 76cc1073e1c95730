"""Two-body orbits: elements, Kepler's problem and Lambert's."""

from gravitate.orbits.orbit import Orbit
from gravitate.orbits.targeting import lambert

__all__ = ["Orbit", "lambert"]
