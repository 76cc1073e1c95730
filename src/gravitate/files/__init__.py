"""Reading and writing scenes and results."""

__all__: list[str] = []
