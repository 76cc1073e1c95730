"""Adds the built-in scenes and the solar system's table to a packaged game."""

from PyInstaller.utils.hooks import collect_data_files

# Compiled kernels suit only the processor that made them.
datas = collect_data_files("gravitate", excludes=["**/__pycache__"])
