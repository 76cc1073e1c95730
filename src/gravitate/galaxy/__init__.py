"""Many systems at once."""

__all__: list[str] = []
