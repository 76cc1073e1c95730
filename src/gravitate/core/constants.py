"""Physical constants and common units, in SI."""

G = 6.67430e-11
"""Newton's constant, in m³/(kg s²) (CODATA 2018)."""

STANDARD_GRAVITY = 9.80665
"""One g, in m/s²."""

AU = 149_597_870_700.0
"""The astronomical unit, in metres."""

DAY = 86_400.0
"""A day, in seconds."""

YEAR = 365.25 * DAY
"""A Julian year, in seconds."""
