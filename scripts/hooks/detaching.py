"""Leaving a short-lived worker behind, so that a hook with no server can end at once."""

import _signal  # type: ignore[import-not-found]
import fcntl
import posix
import sys

#: Beside the store. A worker holds the first while it waits for the second, and that until it ends.
_NEXT, _AT_WORK = "next-worker.lock", "worker.lock"
#: Seconds after which it is ended, whatever it is doing.
_LONGEST_LIFE = 60

assert sys.platform != "win32"


def became_worker(folder: str, *, may_wait: bool) -> bool:
    """Fork, and return True in the child. There is none if a worker is about to begin already.

    Unless it `may_wait`, there is also none while a worker is at it.
    Close the store first. A host waits for whoever holds its pipes, so the child lets go of them.
    """
    flags = posix.O_RDWR | posix.O_CREAT
    waiting, at_work = (posix.open(f"{folder}/{name}", flags, 0o600) for name in (_NEXT, _AT_WORK))
    try:
        for lock in (waiting,) if may_wait else (waiting, at_work):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    if posix.fork():
        return False
    posix.setsid()
    nothing = posix.open("/dev/null", posix.O_RDWR)
    for stream in (0, 1, 2):
        posix.dup2(nothing, stream)
    _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)  # a host may have had it ignored
    _signal.alarm(_LONGEST_LIFE)
    fcntl.flock(at_work, fcntl.LOCK_EX)
    fcntl.flock(waiting, fcntl.LOCK_UN)
    return True
