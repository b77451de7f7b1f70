"""Bounded logs of JSON lines beside the store.

They are plain files so that a failure can be logged when the database is the thing that
failed, and so that logging a read takes no write lock.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress

from ..project.files import write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

#: Hook runs, searches and injections.
ACTIVITY = "activity.log"
#: Kept apart, so that a busy day cannot rotate a failure away.
FAILURES = "failures.log"

_MAX_BYTES = {ACTIVITY: 1_000_000, FAILURES: 100_000}


def append(folder: str, name: str, line: Mapping[str, Any], most: int | None = None) -> bool:
    """Add a line if that is possible. A log never makes the logged work fail.

    Returns whether the newer file passed `most` bytes, and so took the older one's place.
    """
    path = os.path.join(folder, name)
    with suppress(OSError):
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, (json.dumps(line, separators=(",", ":")) + "\n").encode())
            full = os.fstat(descriptor).st_size > (most or _MAX_BYTES[name])
        finally:
            os.close(descriptor)
        if full:
            os.replace(*reversed(files(folder, name)))
        return full
    return False


def read(folder: str, name: str) -> list[dict[str, Any]]:
    """Every whole line that is kept, oldest first."""
    lines = []
    for path in files(folder, name):
        with suppress(OSError), open(path, "rb") as log:
            for raw in log:
                with suppress(ValueError):
                    lines.append(json.loads(raw))
    return [line for line in lines if isinstance(line, dict)]


def files(folder: str, name: str) -> tuple[str, str]:
    """The older and the newer file of a log."""
    path = os.path.join(folder, name)
    return path + ".1", path


def rewrite(path: str, change: Callable[[dict[str, Any]], dict[str, Any]]) -> bool:
    """Pass each line of a log through `change`. Returns whether any came out different."""

    def changed(line: str) -> str:
        try:
            fields = dict(json.loads(line))
        except (ValueError, TypeError):
            return ""  # a torn line, which nothing reads
        new = change(fields)
        return line if new == fields else json.dumps(new, separators=(",", ":")) + "\n"

    with open(path, encoding="utf-8", errors="replace") as log:
        lines = list(log)
    if differs := (new := list(map(changed, lines))) != lines:
        write_atomically(path, "".join(new))
    return differs
