"""Read a growing JSON Lines file in bounded memory, from any line's start."""

from __future__ import annotations

import os
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

#: Longer lines are pasted images and dumps of tool output. They are passed over, and counted.
LONGEST = 4 << 20

_BLOCK = 1 << 18
_MARKED = 256


def next_line(file: BinaryIO) -> tuple[bytes | None, bool]:
    """The next line, or None for one that is too long, and whether its end has been written."""
    line = file.readline(LONGEST)
    if len(line) < LONGEST or line.endswith(b"\n"):
        return line, line.endswith(b"\n")
    while (line := file.readline(_BLOCK)) and not line.endswith(b"\n"):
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
        size = min(_BLOCK, position - floor)
        position = file.seek(position - size)
        block = file.read(size)
        while (size := block.rfind(b"\n", 0, size)) >= 0:
            length, start = start - (position + size + 1), position + size + 1
            most_bytes -= length if length <= LONGEST else 0
            most_lines -= 1
            if most_bytes < 0 or most_lines < 0:
                return start
    return floor
