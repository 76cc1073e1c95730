"""Output from JPL's Horizons service, as a solar system."""
