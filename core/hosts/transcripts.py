"""Read a growing JSON Lines transcript into items: in bounded memory, whatever its lines hold."""

from __future__ import annotations

import json
import os
import stat
from contextlib import suppress
from zlib import crc32

from .. import hosts
from ..model.value import Value
from .items import AGENT, SCRIPT, Call, Prompt, Remark, Reply, Result, Said, UnknownLine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from .host import Host
    from .items import Item


# One batch is read, stored and acknowledged at a time. These bound its memory and its time.
_BATCH_BYTES = 4 << 20
_BATCH_LINES = 2000
_BATCH_MESSAGES = 100
#: What a line raises when it is not JSON, or not shaped as its type promises.
MISSHAPEN = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


class Batch(Value):
    items: list[Item]
    offset: int  #: where the next batch starts
    skipped: dict[str, int]  #: lines by reason: "too long", "unreadable" or "unknown"
    last: bool


def open_transcript(path: str) -> BinaryIO | None:
    """None if there is no such file yet. A pipe or a device would never end, so is not opened."""
    try:
        return open(path, "rb") if stat.S_ISREG(os.stat(path).st_mode) else None
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def read_batch(file: BinaryIO, host: str, offset: int, end: int) -> Batch:
    """Read on from `offset` towards `end`. A half-written last line is left for next time."""
    dialect = hosts.load(host)
    items: list[Item] = []
    skipped: dict[str, int] = {}
    limit = offset + _BATCH_BYTES
    count = messages = 0
    driver = driver_of(file, dialect)
    file.seek(offset)
    while offset < end:
        full = offset >= limit or count >= _BATCH_LINES or messages >= _BATCH_MESSAGES
        # Only what follows a remark shows whether it was the reply, so a batch reads past it.
        if full and not (items and isinstance(items[-1], Remark) and messages < _BATCH_LINES):
            break
        line, ended = next_line(file)
        found, reason = _parse(dialect, line)
        if not ended and (not found or reason):
            end = offset
            break
        offset = offset + len(line) if line else file.tell()
        if reason:
            skipped[reason] = skipped.get(reason, 0) + 1
        items += found
        count += 1
        messages += sum(isinstance(item, Said) for item in found)
    items = _with_replies(items)
    if driver == AGENT:
        items = [item for item in items if not isinstance(item, Said)]
    elif driver == SCRIPT:
        items = [x.replace(scripted=True) if isinstance(x, Prompt) else x for x in items]
    return Batch(items, offset, skipped, offset >= end)


def driver_of(file: BinaryIO, dialect: Host) -> str | None:
    """Who gives the session its prompts, if the transcript's opening says."""
    file.seek(0)
    for _ in range(dialect.opening_lines):
        with suppress(*MISSHAPEN):
            if driver := dialect.driver(parsed(next_line(file)[0] or b"")):
                return driver
    return None


def recent_result(path: str, dialect: Host, identifier: str) -> Result | None:
    """The result of a call that has just ended, if the transcript has it yet."""
    with suppress(OSError):
        if file := open_transcript(path):
            with file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _BLOCK))
                lines = file.read(_BLOCK).splitlines()
            wanted = identifier.encode("utf-8", "replace")
            items = (item for line in lines if wanted in line for item in _parse(dialect, line)[0])
            return next((x for x in items if isinstance(x, Result) and x.id == identifier), None)
    return None


def _parse(dialect: Host, line: bytes | None) -> tuple[list[Item], str | None]:
    if line is None:
        return [], "too long"
    if line.startswith(dialect.noise) or line.isspace():
        return [], None
    try:
        return list(dialect.items(parsed(line))), None
    except UnknownLine:
        return [], "unknown"
    except MISSHAPEN:
        return [], "unreadable"


def parsed(line: bytes) -> Any:
    return json.loads(line.decode("utf-8", "replace").removeprefix("\ufeff"))


def _with_replies(items: list[Item]) -> list[Item]:
    """Make a reply of each remark after which the agent neither worked nor spoke again."""
    settled: list[Item] = []
    went_on = False
    for item in reversed(items):
        if not isinstance(item, Remark):
            settled.append(item)
        elif not went_on and item.text:
            settled.append(Reply(item.text, item.at, item.branch))
        if isinstance(item, Prompt):
            went_on = False
        elif isinstance(item, Call) or (isinstance(item, Remark | Reply) and item.text):
            went_on = True
    return settled[::-1]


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
