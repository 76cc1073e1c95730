"""The pull of balls on each other: a direct sum for few, and a tree for many."""
