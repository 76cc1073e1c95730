"""Where planets and ships go, under Newton's law."""

__all__: list[str] = []
