"""A record's versions, each beside what it changed, word by word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from ...model.entries import Detail, Entry
from ...model.records import Record, Status
from ...share.scopes.outer import holder
from ...store import lookup, rows
from ...store.workspace import Workspace

#: Matching is quadratic at worst, so a longer changed stretch is shown as replaced whole.
_MAX_WORDS = 1_000
_RIVAL = 800
#: A piece takes room to mark up, however short it is.
_PIECE_COST = 12
_WORD = re.compile(r"\s+|\w+|[^\w\s]")

SHOWN = 10
_CHARACTERS = 3_000
_LIVE = (Status.CURRENT, Status.SCHEDULED, Status.PROPOSED)


@dataclass(frozen=True)
class Piece:
    change: Literal["same", "removed", "added"]
    text: str


def difference(before: str, after: str) -> list[Piece]:
    """Without what was added the pieces spell `before`; without what was removed, `after`."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    pieces: list[Piece] = []
    removed = added = ""
    for same, old_part, new_part in _stretches(old, new):
        # A lone space between two changes would chop one rewritten phrase into confetti.
        if not same or ((removed or added) and old_part.isspace()):
            removed, added = removed + old_part, added + new_part
        else:
            pieces += [Piece("removed", removed), Piece("added", added), Piece("same", old_part)]
            removed = added = ""
    pieces += [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in pieces if piece.text]


def contrast(first: str, second: str) -> tuple[list[Piece], list[Piece]]:
    """Two rivals, each short enough to show, with the words that only it has picked out."""
    pieces = difference(first, second)
    of_first = [piece for piece in pieces if piece.change != "added"]
    of_second = [piece for piece in pieces if piece.change != "removed"]
    return abridged(of_first, _RIVAL), abridged(of_second, _RIVAL)


def abridged(pieces: list[Piece], most: int) -> list[Piece]:
    """About `most` characters. Long stretches lose their middle, so that the changes remain."""
    if sum(len(piece.text) + _PIECE_COST for piece in pieces) <= most:
        return pieces
    end = most // 8
    kept: list[Piece] = []
    for piece in pieces:
        is_long = len(piece.text) > 3 * end
        text = f"{piece.text[:end]} … {piece.text[-end:]}" if is_long else piece.text
        if (most := most - len(text) - _PIECE_COST) < 0:
            return [*kept, Piece("same", " …")]
        kept.append(Piece(piece.change, text))
    return kept


def _stretches(old: list[str], new: list[str]) -> list[tuple[bool, str, str]]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    start, end = "".join(old[:head]), "".join(old[len(old) - tail :])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > _MAX_WORDS:
        middle = [(False, "".join(old), "".join(new))]
    else:
        middle = [
            (tag == "equal", "".join(old[a:b]), "".join(new[c:d]))
            for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
        ]
    return [(True, start, start), *middle, (True, end, end)]


def _shared(first: list[str], second: list[str]) -> int:
    """How many words the two lists open with in common."""
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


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


@dataclass(frozen=True)
class Overtaken:
    """What has become of a version since someone began to edit it."""

    entry: Entry  #: that version, as it stands now
    latest: Entry | None  #: what can be edited in its place
    pieces: Sequence[Piece]  #: from the text that they began with to the latest
    fields: Sequence[str]


def overtaken(ws: Workspace, id: str, revision: str | None = None) -> Overtaken | None:
    """None if the version, at that revision of its file, is still the one to edit."""
    ws = holder(ws, id)
    entry, history = lookup.one(ws, id), lookup.history(ws, lookup.full_id(ws, id))
    state = entry.state
    stands = entry.status in _LIVE and state.valid_to != state.valid_from
    if stands and revision in (None, entry.record.revision):
        return None
    stored = rows.revisions(ws.db, [entry.id]).values()
    began = next((each for each in stored if each.revision == revision), entry.record)
    later = [entry]
    for each in sorted(history, key=lambda each: each.record.recorded_at):
        follows = any(
            each.id in e.state.successors or e.id in each.record.supersedes for e in later
        )
        later += [each] if follows and not stands else []
    live = [e for e in later if e.status in _LIVE and e.state.valid_to != e.state.valid_from]
    latest = next((each for each in live if each.is_current), live[-1] if live else None)
    now = (latest or later[-1]).record
    pieces = abridged(difference(began.text, now.text), _CHARACTERS)
    return Overtaken(entry, latest, pieces, _differing(began, now))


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
