"""A record's versions, each beside what it changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.insight.differences import Piece, abridged, difference
from core.records import Record
from core.records.entries import Detail, Entry

SHOWN = 10
_CHARACTERS = 3_000


@dataclass(frozen=True)
class Change:
    entry: Entry
    pieces: Sequence[Piece]  #: its text, against that of the version it replaced
    fields: Sequence[str]  #: what else differs, such as "tags"


@dataclass(frozen=True)
class Changes:
    """The versions around the one asked for, newest first."""

    results: Sequence[Change]
    total: int


def changes(detail: Detail) -> Changes:
    history = detail.history
    position = next(i for i, entry in enumerate(history) if entry.id == detail.entry.id)
    end = min(len(history), max(position + SHOWN // 2, SHOWN))
    shown = history[max(end - SHOWN, 0) : end]
    return Changes([_change(entry, history) for entry in reversed(shown)], len(history))


def _change(entry: Entry, history: Sequence[Entry]) -> Change:
    record = entry.record
    replaced = [other.record for other in history if entry.id in other.state.successors]
    if not replaced:  # it is still to begin, or its rival in a dispute came first
        named = {*record.saw, *record.supersedes}
        replaced = [other.record for other in history[: history.index(entry)] if other.id in named]
    before = replaced[-1] if replaced else record
    pieces = abridged(difference(before.text, record.text), _CHARACTERS)
    return Change(entry, pieces, _differing(before, record))


def _differing(before: Record, after: Record) -> list[str]:
    names = ("kind", "title", "tags", "importance", "next", "anchors")
    return [name for name in names if getattr(before, name) != getattr(after, name)]
