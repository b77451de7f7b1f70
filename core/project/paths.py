"""Paths inside a checkout, and the cheap signs that a file has changed. On the hook path."""

from __future__ import annotations

import os
import stat
import time
from zlib import adler32, crc32

from ..model.entries import Condition, Sighting

#: Larger files are data or generated, and are not parsed.
MAX_SOURCE_BYTES = 1 << 20

#: Some file systems keep times only to this.
LONGEST_TICK_NS = 2 * 10**9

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
    if not stat.S_ISREG(found.st_mode):
        return NOT_A_FILE
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def checksum(content: bytes) -> int:
    return crc32(content) << 31 ^ adler32(content)


def checkout_key(root: str) -> int:
    """Names a checkout in the caches."""
    return checksum(os.fsencode(root))


def changed_at(mark: str) -> int:
    """When the file with this stamp was last written or renamed, in nanoseconds."""
    return max(map(int, mark.split()[1:]), default=0)


def settled(mark: str) -> str:
    """The stamp to remember. A second write in the same clock tick would not alter it, so one
    that is still that young is not trusted."""
    moment = changed_at(mark)
    tick = 20_000_000 if moment % 1_000_000_000 else LONGEST_TICK_NS
    return UNSETTLED if abs(time.time_ns() - moment) < tick else mark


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


def surroundings(root: str, found: Sighting) -> str:
    """Stamps of the places, apart from the code's own file, whose change calls for a new look."""
    marks = [stamp(root, found.anchor.path)] if found.path != found.anchor.path else []
    if found.condition is Condition.GONE:
        try:
            marks.append(str(os.stat(os.path.dirname(f"{root}/{found.path}")).st_mtime_ns))
        except (OSError, ValueError):
            marks.append(ABSENT)
    return "|".join(marks)
