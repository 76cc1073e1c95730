"""Many systems at once: a galaxy of them, their making from seeds, and surveys of their fates."""

from gravitate.galaxy.advancing import GalaxyEvent
from gravitate.galaxy.galaxy import Galaxy
from gravitate.galaxy.generation import generate
from gravitate.galaxy.spiral import generate_galaxy
from gravitate.galaxy.surveying.running import survey
from gravitate.galaxy.surveying.trial import Outcome

__all__ = ["Galaxy", "GalaxyEvent", "Outcome", "generate", "generate_galaxy", "survey"]
