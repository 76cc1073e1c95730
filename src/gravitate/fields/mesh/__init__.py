"""Meshes and wires: reading them, mending them, and searching their trees."""
