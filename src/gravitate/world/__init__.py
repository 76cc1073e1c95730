"""Where things fall, roll and walk: worlds, balls, walkers and cameras."""

from gravitate.world.ball import Ball
from gravitate.world.balls import Balls
from gravitate.world.camera import Camera
from gravitate.world.events import Events
from gravitate.world.queries import Hit
from gravitate.world.walker import Walker
from gravitate.world.world import World

__all__ = ["Ball", "Balls", "Camera", "Events", "Hit", "Walker", "World"]
