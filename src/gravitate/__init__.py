"""Gravitate: a gravity engine for games."""

from gravitate.core.clock import Event as Event
from gravitate.core.constants import AU as AU
from gravitate.core.constants import DAY as DAY
from gravitate.core.constants import YEAR as YEAR
from gravitate.core.constants import G as G
from gravitate.core.threads import get_threads as get_threads
from gravitate.core.threads import set_threads as set_threads
from gravitate.fields import *
from gravitate.files import *
from gravitate.galaxy import *
from gravitate.orbits import *
from gravitate.scenes import *
from gravitate.system import *
from gravitate.world import *
