"""Saves: a simulation's whole state, as bytes."""
