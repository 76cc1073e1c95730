"""Where things fall, roll and walk."""

__all__: list[str] = []
