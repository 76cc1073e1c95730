"""Scenes, saves, tables, JPL Horizons files and exports."""

from gravitate.files.loading import load
from gravitate.files.saves.saving import dumps, loads, save

__all__ = ["dumps", "load", "loads", "save"]
