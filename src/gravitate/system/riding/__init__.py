"""Worlds that ride on a system's bodies."""
