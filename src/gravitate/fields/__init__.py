"""Which way is down, and how hard: shapes, falloff, fields and their sum."""

__all__: list[str] = []
