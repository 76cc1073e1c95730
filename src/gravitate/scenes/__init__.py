"""The built-in scenes, and the real solar system."""

from gravitate.scenes.solar import solar_system

__all__ = ["solar_system"]
