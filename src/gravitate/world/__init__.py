"""Where things fall, roll and walk: worlds, balls, walkers and cameras."""

from gravitate.world.balls.ball import Ball
from gravitate.world.balls.group import Balls
from gravitate.world.camera import Camera
from gravitate.world.events import Events
from gravitate.world.queries import Hit
from gravitate.world.walkers.walker import Walker
from gravitate.world.world import World

__all__ = ["Ball", "Balls", "Camera", "Events", "Hit", "Walker", "World"]
