"""Adapters for game and physics engines."""
