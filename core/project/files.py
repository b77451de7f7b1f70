"""Small files that several processes share: reading, replacing and locking them."""

from __future__ import annotations

import _thread
import os
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

from ..model.errors import StoreBusy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


_USUAL_READ, _MAX_READ = 4_096, 1_000_000
#: Windows refuses to replace a file while anyone reads it: a hook, an editor or a virus scanner.
_REPLACE_SECONDS = 2.0 if os.name == "nt" else 0.0

_BUSY = "Another process is still writing to this memory. Try again."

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


# Threads queue here, so that only one in each process polls the file. A server can have
# dozens of calls waiting, and their polling would starve the one that holds the lock.
_queues: dict[str, _thread.LockType] = {}


def read_small(path: str) -> str | None:
    """The text of a small file that a program wrote, or None when it is absent or unreadable."""
    raw = read_small_bytes(path)
    return None if raw is None else raw.decode("utf-8", "replace")


def read_small_bytes(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            start = file.read(_USUAL_READ)  # room for the most would cost more than the reading
            return start if len(start) < _USUAL_READ else start + file.read(_MAX_READ - len(start))
    except (OSError, ValueError):
        return None


def write_atomically(
    path: str, text: str | bytes, *, mode: int = 0o600, durable: bool = True
) -> None:
    """Readers see the old content or the new, and never a part."""
    folder, name = os.path.split(path)
    scratch = os.path.join(folder, f".{name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(scratch, "xb", opener=lambda at, flags: os.open(at, flags, mode)) as file:
            file.write(text.encode("utf-8") if isinstance(text, str) else text)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        replace(scratch, path)
    except BaseException:
        with suppress(OSError):
            os.remove(scratch)
        raise


def remove_unfinished(folder: str, *names: str) -> None:
    """Remove what killed writers of these files, or of any, left behind. Hold the writers' lock."""
    openings = tuple(f".{name}." for name in names) or "."
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(folder):
            if name.startswith(openings) and name.endswith(".tmp"):
                with suppress(FileNotFoundError):
                    os.remove(os.path.join(folder, name))


def remove_abandoned(folder: str) -> None:
    """As `remove_unfinished`, for writers that take no lock. None of them needs a minute."""
    with suppress(OSError), os.scandir(folder) as files:
        for file in files:
            if file.name.endswith(".tmp") and time.time() - file.stat().st_mtime > 60:
                os.remove(file.path)


def replace(source: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """`os.replace`, with a short wait for readers of `target` where they stand in its way."""
    give_up = time.monotonic() + _REPLACE_SECONDS
    while True:
        try:
            return os.replace(source, target)
        except PermissionError:
            if time.monotonic() >= give_up:
                raise
            time.sleep(0.01)


@contextmanager
def locked(path: str, wait: float) -> Iterator[None]:
    """Hold the lock at `path`, or raise StoreBusy after `wait` seconds."""
    give_up = time.monotonic() + wait
    queue = _queues.setdefault(path, _thread.allocate_lock())
    if not queue.acquire(timeout=max(wait, 0)):
        raise StoreBusy(_BUSY)
    with ExitStack() as undo:
        undo.callback(queue.release)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        undo.callback(os.close, descriptor)
        pause = 0.001
        while not _try_lock(descriptor):
            if time.monotonic() >= give_up:
                raise StoreBusy(_BUSY)
            time.sleep(pause)
            pause = min(pause * 2, 0.01)
        undo.callback(_unlock, descriptor)
        yield


def program_on_path(name: str) -> str | None:
    """The program's full path. One in the working directory may be a stranger's, and is refused."""
    from shutil import which

    path = which(name)
    return path if path and os.path.isabs(path) else None


def size(count: int) -> str:
    """A number of bytes as it is shown to a person."""
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{count / 1e3:.0f} KB"
