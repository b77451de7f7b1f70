"""Read a transcript into items, a batch at a time."""

from dataclasses import dataclass
from typing import BinaryIO

from . import load
from .items import AGENT, SCRIPT, Call, Item, Prompt, Remark, Reply, Said
from .transcripts import next_line

# One batch is read, stored and acknowledged at a time. These bound its memory and its time.
_BATCH_BYTES = 4 << 20
_BATCH_LINES = 2000
_BATCH_MESSAGES = 100


@dataclass(frozen=True)
class Batch:
    items: list[Item]
    offset: int  #: where the next batch starts
    skipped: dict[str, int]  #: lines by reason: "too long", "unreadable" or "unknown"
    last: bool


def read_batch(file: BinaryIO, host: str, offset: int, end: int) -> Batch:
    """Read on from `offset` towards `end`. A half-written last line is left for next time."""
    dialect = load(host)
    items: list[Item] = []
    skipped: dict[str, int] = {}
    limit = offset + _BATCH_BYTES
    count = messages = 0
    driver = dialect.driver_of(file)
    file.seek(offset)
    while offset < end:
        full = offset >= limit or count >= _BATCH_LINES or messages >= _BATCH_MESSAGES
        # Only what follows a remark shows whether it was the reply, so a batch reads past it.
        if full and not (items and isinstance(items[-1], Remark) and messages < _BATCH_LINES):
            break
        line, ended = next_line(file)
        found, reason = dialect.items_in(line)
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
