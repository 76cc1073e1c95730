"""What a system asks of a Galaxy, which it cannot import."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from gravitate.system.system import System


class Owner(Protocol):
    """Something that has taken over a system's clock."""

    @property
    def lock(self) -> contextlib.AbstractContextManager[Any]:
        """Held while the owner advances, and so through every edit."""

    def catch_up(self, system: System) -> None:
        """Bring the system's block up to the owner's time. It is called before any use."""

    def edited(self, system: System) -> None:
        """Learn that the system's future has changed, and that its block may be a new array."""
