"""Surveys: which systems stay stable, and what becomes of the rest."""
