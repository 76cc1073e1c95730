"""Gravitate: a gravity engine for games."""

from gravitate.core.clock import Event
from gravitate.core.constants import AU, DAY, YEAR, G
from gravitate.core.threads import get_threads, set_threads
from gravitate.fields import (
    Box,
    Capsule,
    Cylinder,
    Disk,
    Field,
    Gravity,
    Habitat,
    Hollow,
    Mesh,
    Plane,
    Planet,
    Shape,
    Sphere,
    Torus,
    Uniform,
    Wire,
)
from gravitate.files import dumps, load, loads, save
from gravitate.galaxy import Galaxy, GalaxyEvent, Outcome, generate, generate_galaxy, survey
from gravitate.orbits import Orbit, lambert
from gravitate.scenes import solar_system
from gravitate.system import Approach, Body, Burn, Path, RidingWorld, Ship, System
from gravitate.world import Ball, Balls, Camera, Events, Hit, Walker, World

__all__ = [
    "AU",
    "Approach",
    "Ball",
    "Balls",
    "Body",
    "Box",
    "Burn",
    "Camera",
    "Capsule",
    "Cylinder",
    "DAY",
    "Disk",
    "Event",
    "Events",
    "Field",
    "G",
    "Galaxy",
    "GalaxyEvent",
    "Gravity",
    "Habitat",
    "Hit",
    "Hollow",
    "Mesh",
    "Orbit",
    "Outcome",
    "Path",
    "Plane",
    "Planet",
    "RidingWorld",
    "Shape",
    "Ship",
    "Sphere",
    "System",
    "Torus",
    "Uniform",
    "Walker",
    "Wire",
    "World",
    "YEAR",
    "dumps",
    "generate",
    "generate_galaxy",
    "get_threads",
    "lambert",
    "load",
    "loads",
    "save",
    "set_threads",
    "solar_system",
    "survey",
]
