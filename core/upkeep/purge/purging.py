"""A purge from end to end: blank the records, scrub the files, then look for the text again."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any

from core.base.ids import new_id
from core.base.value import Value
from core.commit import hashes, new_event
from core.commit.tombstones import ended_by
from core.errors import NotAllowed, StoreError
from core.reading import lookup
from core.records import Action, Record, plain
from core.records.entries import Entry
from core.sharing import purging as shared_files
from core.storage import maintenance, purges, records, reflections
from core.upkeep.purge.scrubbing import Scrubbed, scrub

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from core.records import Event
    from core.workspace import Workspace

#: A shorter piece of text turns up in any large file by chance.
_SHORTEST_PIECE = 8
_LONGEST_PIECE = 60
_MOST_PIECES = 100
_LISTED = 10
_TRANSCRIPTS = (
    "Your agent's own transcripts may still hold it, as may any export or copy you made. "
    "If it was a secret, change it."
)


class Purged(Value):
    id: str
    erased: tuple[str, ...]  #: the record, its earlier versions and those that restate it
    removed: tuple[str, ...]  #: backups and damaged copies that held the text
    quoted_in: tuple[Entry, ...]  #: other records that still hold some of it
    warnings: tuple[str, ...]  #: the other places where it remains

    def lines(self) -> list[str]:
        more = len(self.erased) - 1
        versions = f" and {more:,} other version{'s' if more > 1 else ''}" if more else ""
        lines = [
            f"Purged {self.id[:8]}{versions} from the database, its index, vectors, WAL, logs "
            "and backups, and checked that the bytes are gone."
        ]
        if self.removed:
            lines.append(f"Copies that held it, replaced by a new backup: {len(self.removed)}.")
        return lines + self._remains()

    def _remains(self) -> list[str]:
        named = [f"{entry.short_id} ({entry.record.kind})" for entry in self.quoted_in[:_LISTED]]
        unlisted = len(self.quoted_in) - _LISTED
        more = f" and {unlisted:,} more" if unlisted > 0 else ""
        others = f"Some of its text remains in other records: {', '.join(named)}{more}."
        others += " If that must go too, purge them."
        return [others, *self.warnings] if named else list(self.warnings)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "action": Action.PURGE.value,
            "erased": list(self.erased),
            "removed": list(self.removed),
            "remains_in": [entry.id for entry in self.quoted_in],
            "warnings": self._remains(),
        }


def doomed(ws: Workspace, prefix: str) -> list[Entry]:
    """The record, then its earlier versions and any later one that has the very same text."""
    entry, *others = _versions(ws, prefix)
    return [entry, *(each for each in others if not each.purged)]


def _versions(ws: Workspace, prefix: str) -> list[Entry]:
    entry = lookup.one(ws, prefix)
    record = entry.record
    restated = [e.id for e in lookup.history(ws, entry.id) if e.record.text == record.text]
    others = dict.fromkeys((*ended_by(ws.db, record, ws.now()), *restated))
    others.pop(entry.id, None)
    # Purging a private override must not take the team's versions from everyone.
    ours = [each for each in lookup.by_ids(ws, others) if record.shared or not each.record.shared]
    return [
        entry,
        *ours,
        *(e for e in _readings(ws, record) if not (e.is_current or e.id in others)),
    ]


def _readings(ws: Workspace, record: Record) -> list[Entry]:
    """The lessons that a model drew from these words, which may say them in others."""
    text, session = plain(record.text), record.provenance.session
    return lookup.to_entries(
        ws,
        (
            (seq, reading, state)
            for seq, reading, state in reflections.readings(ws.db, ws.view)
            if reading.id != record.id
            and (quote := plain(reading.quote or "").rstrip(".")) in text
            and (reading.provenance.session == session or len(quote.split()) > 3)
        ),
    )


def purge(ws: Workspace, prefix: str) -> Purged:
    """Purging a record again finishes whatever was left undone the first time."""
    id = lookup.full_id(ws, prefix)
    if ws.actor.through_tools:
        raise NotAllowed(f'A purge is for a person: "backstory forget --purge {id[:8]}".')
    with ws.write() as db:
        versions = _versions(ws, id)
        ids = [entry.id for entry in versions if entry.id == id or not entry.purged]
        stored = {each: [*records.revisions(db, [each]).values()] for each in ids}
        staying = "\0".join(e.record.text for e in lookup.history(ws, id) if e.id not in stored)
        # An earlier text that a remaining version went back to is not what has to go.
        banned = {
            each: [r for r in revisions if each == id or r.text not in staying]
            for each, revisions in stored.items()
        }
        last = new_event(ws, Action.PURGE, id)  # they are one family, so one time suits them all
        events = [_event(last, each, banned[each]) for each in ids if stored[each][0].text]
        warnings = shared_files.purge(ws, events, {each.id for each in versions if each.purged})
    found = (piece for revisions in banned.values() for r in revisions for piece in _pieces(r))
    pieces = list(dict.fromkeys(found))[:_MOST_PIECES]
    scrubbed = _scrubbed(ws, pieces)
    holders, tables = _search(ws, pieces)
    warnings += [f"Some of its words are also in Backstory's {name} table." for name in tables]
    accepted = (entry.id for entry in _readings(ws, stored[id][0]))
    quoted_in = tuple(lookup.by_ids(ws, (*holders, *accepted)))
    return Purged(id, tuple(ids), scrubbed.removed, quoted_in, (*warnings, _TRANSCRIPTS))


def _event(like: Event, id: str, revisions: Sequence[Record]) -> Event:
    asides = [
        text for record in revisions for text in (record.title, record.next, record.quote) if text
    ]
    known = hashes.hashes_of((record.text for record in revisions), asides)
    return like.replace(id=new_id(), target=id, data={"hashes": known})


def _pieces(record: Record) -> Iterator[str]:
    """What to look for afterwards: its sentences, and the words that could be secrets."""
    for text in filter(None, (record.text, record.title, record.next, record.quote)):
        coded = re.findall(r"\b(?=\w*\d)(?=\w*[^\W\d])\w+", text)
        for piece in (*coded, *hashes.sentences(text)):
            if len(piece := piece[:_LONGEST_PIECE].rstrip(".!? ")) >= _SHORTEST_PIECE:
                yield piece


def _scrubbed(ws: Workspace, pieces: Sequence[str]) -> Scrubbed:
    try:
        if (scrubbed := scrub(ws, pieces)).finished:
            return scrubbed
        cause = "Another process is reading the database; close it."
    except (StoreError, OSError) as error:
        cause = str(error).removesuffix(" Nothing was written.")
    raise _unfinished(cause)


def _search(ws: Workspace, pieces: Sequence[str]) -> tuple[list[str], list[str]]:
    """The other records and tables that hold a piece. Bytes that no row explains are a failure."""
    assert ws.db.path
    image = maintenance.image(ws.db.path).lower() if pieces else b""
    holders: list[str] = []
    tables: list[str] = []
    for piece in (piece for piece in pieces if piece.encode().lower() in image):
        if ids := purges.records_holding(ws.db, piece):
            holders += ids
        elif names := purges.tables_holding(ws.db, piece):
            tables += [] if "sqlite_master" in names else names
        else:
            raise _unfinished(f"They were found again in {os.path.basename(ws.db.path)}.")
    return holders, sorted(set(tables))


def _unfinished(cause: str) -> StoreError:
    return StoreError(
        f"The record is blanked, but its bytes are still on disk. {cause} "
        'Then purge it again, or run "backstory doctor --fix".'
    )
