"""Draws a game with Panda3D, in the fixed pipeline, so that it needs no graphics card."""
