"""An advisory lock on a file, held across processes and threads and dropped when one dies."""

from __future__ import annotations

import os
import sys
import time
from contextlib import contextmanager

from core.errors import StoreBusy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def locked(path: str, wait: float) -> Iterator[None]:
    """Hold the lock at `path`, or raise StoreBusy after `wait` seconds."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        give_up, pause = time.monotonic() + wait, 0.001
        while not _try_lock(descriptor):
            if time.monotonic() >= give_up:
                raise StoreBusy("Another process is still writing to this memory. Try again.")
            time.sleep(pause)
            pause = min(pause * 2, 0.01)
        try:
            yield
        finally:
            _unlock(descriptor)
    finally:
        os.close(descriptor)
