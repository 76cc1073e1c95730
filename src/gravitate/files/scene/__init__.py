"""Scenes: calls of the public API, written as TOML or JSON."""
