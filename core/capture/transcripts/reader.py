"""Turn a stretch of a transcript into items, whatever its lines hold."""

from __future__ import annotations

import json
import os
import stat
import sys

from core.capture.transcripts import lines
from core.capture.transcripts.items import Call, Prompt, Remark, Reply, Said, UnknownLine
from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import BinaryIO

    from core.capture.transcripts.items import Item

HOSTS = ("claude", "codex", "copilot", "gemini", "cursor")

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


def format_of(host: str) -> ModuleType:
    name = f"{__package__}.{host}"
    __import__(name)
    return sys.modules[name]


def open_transcript(path: str) -> BinaryIO | None:
    """None if there is no such file yet. A pipe or a device would never end, so is not opened."""
    try:
        return open(path, "rb") if stat.S_ISREG(os.stat(path).st_mode) else None
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def read_batch(file: BinaryIO, host: str, offset: int, end: int) -> Batch:
    """Read on from `offset` towards `end`. A half-written last line is left for next time."""
    dialect = format_of(host)
    items: list[Item] = []
    skipped: dict[str, int] = {}
    limit = offset + _BATCH_BYTES
    count = messages = 0
    file.seek(offset)
    while offset < end:
        full = offset >= limit or count >= _BATCH_LINES or messages >= _BATCH_MESSAGES
        # Only what follows a remark shows whether it was the reply, so a batch reads past it.
        if full and not (items and isinstance(items[-1], Remark) and messages < _BATCH_LINES):
            break
        line, ended = lines.next_line(file)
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
    return Batch(_with_replies(items), offset, skipped, offset >= end)


def _parse(dialect: ModuleType, line: bytes | None) -> tuple[list[Item], str | None]:
    if line is None:
        return [], "too long"
    if line.startswith(dialect.NOISE) or line.isspace():
        return [], None
    try:
        return list(dialect.items(decode(line))), None
    except UnknownLine:
        return [], "unknown"
    except MISSHAPEN:
        return [], "unreadable"


def decode(line: bytes) -> object:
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
