"""Predictions: running them, reading them, and finding their landmarks."""
