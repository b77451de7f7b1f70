"""Let one wiring act when several fire for the same thing.

A host runs every hook it finds: the plugin's, the project's, the person's, and in Copilot and
Cursor also those meant for Claude Code. Reading their settings would not tell which are live
(that depends on trust and on the start directory), so the runs settle it among themselves.
Each appends a line to one file, and the order of the lines decides without a lock.
"""

from __future__ import annotations

import os
import time
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload

_RUNS = "hook-runs"
# Some hosts run hooks one after another, and each may take its whole timeout.
_SAME_FIRING_SECONDS = 10.0
_TAIL_BYTES = 4096
_MOST_BYTES = 65536


def is_first(folder: str, event: str, payload: Payload, host: str | None, via: str | None) -> bool:
    """False if another wiring has just handled this. The same wiring may do so again at once.

    `folder` is the project's own, and `host` and `via` are as given on the command line.
    """
    return payload.session is None or is_first_of(folder, firing(event, payload), host, via)


def firing(event: str, payload: Payload) -> tuple[object, ...]:
    """What is the same for every wiring that reports one thing."""
    return (
        payload.session,
        event,
        payload.source,
        payload.prompt,
        payload.reply,
        payload.agent,
        payload.paths,
        payload.command,
        payload.ok,
    )


def is_first_of(folder: str, parts: tuple[object, ...], host: str | None, via: str | None) -> bool:
    name = _digest(*parts)
    line = f"{name} {_digest(host or 'claude', via)} {time.time():.6f} {os.getpid()}"
    try:
        lines = _append(os.path.join(folder, _RUNS), line)
    except OSError:
        return True  # No store yet, or a full disk: twice is better than never.
    return _wins(line, [other for other in lines if other.startswith(name)])


def _digest(*parts: object) -> str:
    return f"{zlib.crc32(ascii(parts).encode()):08x}"


def _append(path: str, line: str) -> list[str]:
    """Add a line to the file and return its last lines."""
    flags = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
    file = os.open(path, flags, 0o600)
    try:
        status = os.fstat(file)
        if status.st_size > _MOST_BYTES and time.time() - status.st_mtime > _SAME_FIRING_SECONDS:
            os.ftruncate(file, 0)
        os.write(file, f"{line}\n".encode())
        start = max(0, os.lseek(file, 0, os.SEEK_CUR) - _TAIL_BYTES)
        os.lseek(file, start, os.SEEK_SET)
        return os.read(file, _TAIL_BYTES).decode("ascii", "replace").splitlines()
    finally:
        os.close(file)


def _wins(mine: str, lines: list[str]) -> bool:
    """Replay the runs in order. Only a winner holds others off, so two never both give way."""
    winner, won_at = "", 0.0
    for line in lines:
        try:
            _, wiring, stamp, _ = line.split()
            at = float(stamp)
        except ValueError:
            continue
        won = wiring == winner or abs(at - won_at) > _SAME_FIRING_SECONDS
        if won:
            winner, won_at = wiring, at
        if line == mine:
            return won
    return True
