"""What a change did, in everyday words. A memory is named by what it says, not by its id."""

from core.model.entries import Entry, Receipt
from core.text.wording import count
from dashboard.wording import everyday, line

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
    "always": "From now on, {} is given as a session starts",
    "topic": "From now on, {} is given only when its topic comes up",
    "undo": "Undid the change to {}",
}
_MOST_NAMED = 3


def named(entry: Entry) -> str:
    record = entry.record
    return f"“{line(record.title or record.text, 60)}”" if record.text else "a purged memory"


def told(receipt: Receipt, verb: str | None = None) -> str:
    """`verb` is what was asked for, where the receipt knows only of the write that this took."""
    entry, action = receipt.entry, receipt.action
    if verb == "amended":
        return f"{named(entry)} was saved already, and now has what you added."
    said = _DID[verb if verb and action in ("superseded", "created", "move", "reach") else action]
    others = [each for each in receipt.replaced if each.record.text != entry.record.text]
    ending = f", in place of {' and '.join(map(named, others[:_MOST_NAMED]))}." if others else "."
    if action == "restore" and not entry.is_current:
        ending = f", which is {everyday(entry.status)} again."
    return said.format(named(entry)) + ending


def told_of_several(receipts: list[Receipt], verb: str) -> str:
    changed = [receipt.entry for receipt in receipts if receipt.action != "unchanged"]
    rest = f" {len(receipts) - len(changed):,} needed no change." * (len(changed) < len(receipts))
    names = ", ".join(map(named, changed[:_MOST_NAMED]))
    more = f" and {len(changed) - _MOST_NAMED:,} more" * (len(changed) > _MOST_NAMED)
    did = _DID[verb].format(count(len(changed), "memory", "memories"))
    return f"{did}{': ' if names else ''}{names}{more}.{rest}"
