"""Paths inside a checkout, and stamps, which tell whether a file has changed without opening it."""

from __future__ import annotations

import os
import stat
import time
from zlib import adler32, crc32

#: Larger files are data or generated, and are not parsed.
MAX_SOURCE_BYTES = 1 << 20

#: File times move in ticks: a few milliseconds on most file systems, and two seconds on FAT.
_USUAL_TICK_NS, LONGEST_TICK_NS = 20_000_000, 2 * 10**9

ABSENT = "-"
NOT_A_FILE = "/"
#: Equal to no later stamp, so the file is looked at again.
UNSETTLED = "?"


def within(root: str, path: str) -> str | None:
    """`path` relative to the checkout with forward slashes, or None if it leads outside."""
    try:
        real_root = os.path.realpath(root)
        relative = os.path.relpath(os.path.realpath(os.path.join(root, path)), real_root)
    except (OSError, ValueError):  # a NUL, or another drive
        return None
    return None if relative.split(os.sep)[0] == os.pardir else relative.replace(os.sep, "/")


def stamp(root: str, path: str) -> str:
    """Differs after any write to the file, even one that puts its old mtime back."""
    try:
        found = os.lstat(f"{root}/{path}")
    except (OSError, ValueError):
        return ABSENT
    return _stamp_of(found) if stat.S_ISREG(found.st_mode) else NOT_A_FILE


def stamp_through_links(path: str) -> str:
    """The stamp of whatever `path` leads to. A folder's changes as files come and go."""
    try:
        return _stamp_of(os.stat(path))
    except (OSError, ValueError):
        return ABSENT


def _stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def checksum(content: bytes) -> int:
    return crc32(content) << 31 ^ adler32(content)


def checkout_key(root: str) -> int:
    """The number by which caches know a checkout."""
    return checksum(os.fsencode(root))


def changed_at(mark: str) -> int:
    """When the file with this stamp was last written or renamed, in nanoseconds."""
    return max(map(int, mark.split()[1:]), default=0)


def settled(mark: str) -> str:
    """The stamp to remember, which is UNSETTLED while another write could leave it the same."""
    return UNSETTLED if is_same_tick(changed_at(mark), time.time_ns()) else mark


def let_settle() -> None:
    """Wait until the stamp of a file that was just written would show another write."""
    time.sleep(_USUAL_TICK_NS / 10**9 * 1.25)


def is_same_tick(written: int, now: int) -> bool:
    """Whether a write at `now` could give a file the time `written` again, in nanoseconds."""
    return abs(now - written) < (_USUAL_TICK_NS if written % 10**9 else LONGEST_TICK_NS)


def read_bytes(root: str, path: str, limit: int = MAX_SOURCE_BYTES) -> bytes | None:
    """None unless it is an ordinary, readable file of at most `limit` bytes."""
    try:
        found = os.lstat(f"{root}/{path}")
        if not stat.S_ISREG(found.st_mode) or found.st_size > limit:
            return None
        with open(f"{root}/{path}", "rb") as file:
            return file.read()
    except (OSError, ValueError):
        return None
