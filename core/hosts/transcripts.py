"""The lines of a growing JSON Lines transcript, read in bounded memory whatever they hold."""

from __future__ import annotations

import json
import os
import stat
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO


#: Longer lines are pasted images and dumps of tool output. They are passed over, and counted.
LONGEST = 4 << 20
BLOCK = 1 << 18
_MARKED = 256
#: What a line raises when it is not JSON, or not shaped as its type promises.
MISSHAPEN = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


def open_transcript(path: str) -> BinaryIO | None:
    """None if there is no such file yet. A pipe or a device would never end, so is not opened."""
    try:
        return open(path, "rb") if stat.S_ISREG(os.stat(path).st_mode) else None
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def parsed(line: bytes) -> Any:
    return json.loads(line.decode("utf-8", "replace").removeprefix("\ufeff"))


def next_line(file: BinaryIO) -> tuple[bytes | None, bool]:
    """The next line, or None for one that is too long, and whether its end has been written."""
    line = file.readline(LONGEST)
    if len(line) < LONGEST or line.endswith(b"\n"):
        return line, line.endswith(b"\n")
    while (line := file.readline(BLOCK)) and not line.endswith(b"\n"):
        pass
    return None, bool(line)


def mark(file: BinaryIO, offset: int) -> int:
    """A checksum of the file's start and of what precedes `offset`, to tell a replaced file."""
    file.seek(0)
    head = file.read(min(offset, _MARKED))
    file.seek(max(0, offset - _MARKED))
    return crc32(head + file.read(min(offset, _MARKED)))


def tail_start(file: BinaryIO, floor: int, most_lines: int, most_bytes: int) -> int:
    """Where the last lines after `floor` begin. One that is too long to read takes no room."""
    position = start = file.seek(0, os.SEEK_END)
    while position > floor:
        size = min(BLOCK, position - floor)
        position = file.seek(position - size)
        block = file.read(size)
        while (size := block.rfind(b"\n", 0, size)) >= 0:
            length, start = start - (position + size + 1), position + size + 1
            most_bytes -= length if length <= LONGEST else 0
            most_lines -= 1
            if most_bytes < 0 or most_lines < 0:
                return start
    return floor
