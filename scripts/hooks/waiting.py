"""Wait for a host that calls its stop hook before it has written the reply down.

Copilot CLI's payload has no reply, and it writes its transcript 100 ms after its latest event.
Its session-end payload names no transcript, so a session's last reply has no second chance.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress
from datetime import datetime

_PATIENCE = 1.0
_PAUSE = 0.01


def until_written(path: str, fired: str) -> None:
    """Return once the file has changed since `fired`, or a second after that."""
    try:
        since = int(fired) / 1000 if fired.isdigit() else datetime.fromisoformat(fired).timestamp()
    except (ValueError, OverflowError, OSError):
        return
    give_up = min(since, time.time()) + _PATIENCE
    while not _has_changed(path, since) and time.time() < give_up:
        time.sleep(_PAUSE)


def _has_changed(path: str, since: float) -> bool:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return status.st_size > 0 and status.st_mtime >= since
    return False
