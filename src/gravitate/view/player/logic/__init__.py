"""The game: what the keys do to a simulation. Nothing here imports Panda3D."""
