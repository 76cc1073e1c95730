"""Two-body orbits: elements, Kepler's problem and Lambert's."""

__all__: list[str] = []
