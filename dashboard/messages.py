"""What a change did, in everyday words. A memory is named by what it says, not by its id."""

import re
from contextlib import suppress

from core.errors import BadInput
from core.memory import Memory
from core.records.entries import Entry
from core.records.receipts import Receipt
from dashboard.wording import count, everyday, line

_DID = {
    "created": "Saved {}",
    "superseded": "Saved {}",
    "backfilled": "Saved {} as history, and left today's value alone",
    "unchanged": "Nothing changed in {}",
    "accept": "Kept {}",
    "reject": "Dismissed {}",
    "pin": "Pinned {}",
    "unpin": "Unpinned {}",
    "confirm": "Marked {} as still true",
    "done": "Marked {} as done",
    "distinct": "Kept {} beside the other",
    "supersede": "Kept {}",
    "forget": "Forgot {}",
    "restore": "Restored {}",
    "share": "Shared {} with the team",
    "unshare": "Made {} private",
    "personal": "Made {} personal, for all your projects",
    "project": "Moved {} into this project",
    "guard": "Set a guard on {}",
    "unguard": "Left {} without that guard",
    "undo": "Undid the change to {}",
}
#: A command keeps its id, since it is to be typed.
_ID_OR_COMMAND = re.compile(r'"backstory [^"]*"|(?<![\w./-])([a-z2-7]{8,26})(?![\w/-])')
_INTERNAL = {
    "is superseded": "has been replaced",
    "was superseded": "was replaced",
    "was evicted": "was set aside",
    "was rejected, or it lapsed": "was dismissed or dropped",
    "is proposed": "is unconfirmed",
    "an episode": "a message",
    "a superseded": "a replaced",
    "is evicted": "was set aside",
    "been evicted": "been set aside",
    "is rejected": "was dismissed",
    "a rejected": "a dismissed",
    "a proposed": "an unconfirmed",
    "a proposal": "unconfirmed",
    "Supersede": "Replace",
}


def named(entry: Entry) -> str:
    record = entry.record
    return f"“{line(record.title or record.text, 60)}”" if record.text else "a purged memory"


def told(receipt: Receipt, verb: str | None = None) -> str:
    """`verb` is what was asked for, where the receipt knows only of the write that this took."""
    entry, action = receipt.entry, receipt.action
    said = _DID[verb if verb and action in ("superseded", "created", "move") else action]
    others = [each for each in receipt.replaced if each.record.text != entry.record.text]
    ending = f", in place of {' and '.join(map(named, others[:3]))}." if others else "."
    if action == "restore" and not entry.is_current:
        ending = f", which is {everyday(entry.status)} again."
    return said.format(named(entry)) + ending


def told_of_several(receipts: list[Receipt], verb: str) -> str:
    changed = sum(receipt.action != "unchanged" for receipt in receipts)
    rest = f" {len(receipts) - changed:,} needed no change." if changed < len(receipts) else ""
    return _DID[verb].format(count(changed, "memory", "memories")) + "." + rest


def plain(memory: Memory, text: str) -> str:
    """A warning or an error of the core's, which is worded for the command line."""

    def in_words(found: re.Match[str]) -> str:
        with suppress(BadInput):
            if found[1] and (entry := memory.show(found[1]).entry).id.startswith(found[1]):
                return named(entry)
        return found[0]

    for internal, usual in _INTERNAL.items():
        text = text.replace(internal, usual)
    return _ID_OR_COMMAND.sub(in_words, text)
