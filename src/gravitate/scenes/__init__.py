"""The built-in scenes, and the real solar system."""

__all__: list[str] = []
