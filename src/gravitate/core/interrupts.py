"""Holds Ctrl-C back while a change is half made."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Deliver a Ctrl-C that comes inside the block at its end. It costs some microseconds."""
    handler = signal.getsignal(signal.SIGINT)
    # Only the main thread is ever interrupted, and only by a handler written in Python.
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    held: list[Any] = []
    signal.signal(signal.SIGINT, lambda *details: held.append(details))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if held:
            handler(*held[0])
