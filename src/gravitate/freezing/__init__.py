"""What PyInstaller needs to package a game. It finds this through an entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    """Where `hook-gravitate.py` is."""
    return [str(Path(__file__).parent)]
