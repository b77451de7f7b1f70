"""Leaving a short-lived worker behind, so that a hook with no server can end at once."""

import _signal  # type: ignore[import-not-found]
import fcntl
import posix
import sys

#: Beside the store. It is held for as long as such a worker lives.
LOCK = "worker.lock"
#: Seconds after which it is ended, whatever it is doing.
_LONGEST_LIFE = 60

assert sys.platform != "win32"


def became_worker(folder: str) -> bool:
    """Fork, and return True in the child. There is none if a worker is at it already.

    Close the store first. A host waits for whoever holds its pipes, so the child lets go of them.
    """
    lock = posix.open(f"{folder}/{LOCK}", posix.O_RDWR | posix.O_CREAT, 0o600)
    try:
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
    return True
