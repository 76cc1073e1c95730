"""Adapters for game and physics engines. Each imports its engine only when it is used."""

from gravitate.engines import panda, pymunk, upbge, ursina

__all__ = ["panda", "pymunk", "upbge", "ursina"]
