"""Keeping a server small, since there is one for each open session."""

import ctypes
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def share_between_threads() -> None:
    """Call it before any thread starts.

    Linux's C library gives each thread a heap of its own, which keeps what the thread has freed.
    With calls, hooks and upkeep on separate threads, that comes to a tenth of the server's memory.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):  # musl has one heap, and no such function
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Return freed pages to the system, as that library does only for those at the heap's end."""
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def log_plainly() -> None:
    """The SDK would load the drawing library, a twentieth of the memory, to colour its errors."""
    sys.modules.setdefault("rich", None)  # type: ignore[arg-type]
