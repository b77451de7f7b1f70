"""A purge from end to end: blank the records in each scope, scrub the files, then look again."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from ...learn.reflection import outcomes
from ...model.entries import Entry
from ...model.errors import NotAllowed, StoreError
from ...model.ids import new_id
from ...model.records import Action, Event, Record, Scope, Status, plain
from ...project import location
from ...project.location import Project, linked, locate
from ...share import purging as shared_files
from ...share.folder import Listing
from ...share.rendering import EVENTS
from ...share.scopes import cards, following, outer, twins
from ...store import hashes, lookup, rows, shared
from ...store.commit import new_event
from ...store.tombstones import ended_by
from ...store.workspace import Workspace
from .scrubbing import Left, scrub

_LISTED = 10
_TRANSCRIPTS = (
    "Your agent's own transcripts may still hold it, with the copies of Backstory's requests to a "
    "model that Claude Code keeps beside them in subagents/model-calls/. So may any export or "
    "copy that you made. If it was a secret, change it."
)


@dataclass(frozen=True)
class Purged:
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
        if not self.quoted_in:
            return list(self.warnings)
        others = f"Some of its text remains in other records: {_named(self.quoted_in)}."
        return [f"{others} If that must go too, purge them.", *self.warnings]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "action": Action.PURGE.value,
            "erased": list(self.erased),
            "removed": list(self.removed),
            "remains_in": [entry.id for entry in self.quoted_in],
            "warnings": self._remains(),
        }


def would_erase(ws: Workspace, prefix: str) -> list[Entry]:
    """The record, then its earlier versions and any later one that has the very same text."""
    entry, *others = _versions(outer.holder(ws, prefix, to_change=True), prefix)
    return [entry, *(each for each in others if not each.purged)]


def purge(ws: Workspace, prefix: str) -> Purged:
    """Erase a record in the store that holds it, and the copies that a move left in others."""
    try:
        return _purge(ws, prefix)
    finally:
        cards.discard(location.personal(ws.project.home))


def _purge(ws: Workspace, prefix: str) -> Purged:
    held = outer.holder(ws, prefix, to_change=True)
    purged = _purge_in_store(held, prefix)
    if held.project.scope is Scope.PROJECT:
        for root in shared.roots(held.db).values():  # other projects here may be reading these
            outer.drop_cache(location.linked(ws.project.home, root))
    waiting, met, warnings = twins.of(held.project, purged.erased), set(purged.erased), []
    for folder, id in waiting:
        if id in met:
            continue
        met.add(id)
        with closing(_opened(ws, folder)) as other:
            entry = next(iter(lookup.by_ids(other, [id])), None)
            if entry is None or entry.purged:
                continue
            if entry.status in (Status.CURRENT, Status.PROPOSED) or entry.is_shared:
                where = f"the project at {other.project.root}" if folder else "personal memory"
                warnings.append(f"It was moved, and {entry.short_id} in {where} still has it.")
            else:
                waiting += twins.of(other.project, _purge_in_store(other, id).erased)
    return replace(purged, warnings=(*warnings, *purged.warnings))


def _opened(ws: Workspace, folder: str | None) -> Workspace:
    if folder is None:
        return outer.personal(ws)
    if folder == ws.project.folder:
        return ws
    return Workspace(location.of_store(folder), ws.actor, clock=ws.now)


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
            for seq, reading, state in outcomes.readings(ws.db, ws.view)
            if reading.id != record.id
            and (quote := plain(reading.quote or "").rstrip(".")) in text
            and (reading.provenance.session == session or len(quote.split()) > 3)
        ),
    )


def _purge_in_store(ws: Workspace, prefix: str) -> Purged:
    """Purging a record again finishes whatever was left undone the first time."""
    id = lookup.full_id(ws, prefix)
    if ws.actor.through_tools:
        raise NotAllowed(f'A purge is for a person: "backstory forget --purge {id[:8]}".')
    with ws.write() as db:
        versions = _versions(ws, id)
        ids = [entry.id for entry in versions if entry.id == id or not entry.purged]
        stored = {each: [*rows.revisions(db, [each]).values()] for each in ids}
        staying = "\0".join(e.record.text for e in lookup.history(ws, id) if e.id not in stored)
        # An earlier text that a remaining version went back to is not what has to go.
        banned = {
            each: [r for r in revisions if each == id or r.text not in staying]
            for each, revisions in stored.items()
        }
        last = new_event(ws, Action.PURGE, id)  # they are one family, so one time suits them all
        events = [_event(last, each, banned[each]) for each in ids if stored[each][0].text]
        warnings = shared_files.purge(ws, events, {each.id for each in versions if each.purged})
    texts = [text for each in banned.values() for record in each for text in _texts(record)]
    known = hashes.Hashes(e for e in rows.events_on(db, [id]) if e.action is Action.PURGE)
    try:
        own, *readers = scrub(ws, texts, lambda text: known.without(text) != text).stores
    except (StoreError, OSError) as error:
        raise _unfinished(str(error).removesuffix(" Nothing was written.")) from error
    if own.trouble:  # a second purge no longer has the text, and could miss some of these
        named = filter(None, map(_records_in, (own, *readers)))
        raise StoreError(" ".join([str(_unfinished(own.trouble)), *named]))
    accepted = [entry for entry in _readings(ws, stored[id][0]) if entry not in own.records]
    if ws.project.scope is Scope.PERSONAL:
        warnings += following.purge_in_earlier_folders(ws)
    warnings += _proposals(ws, ids)
    warnings += filter(None, (_records_in(each) for each in readers))
    warnings += (line for each in (own, *readers) for line in _others_in(each, id))
    removed = tuple(path for each in (own, *readers) for path in each.removed)
    return Purged(id, tuple(ids), removed, (*own.records, *accepted), (*warnings, _TRANSCRIPTS))


def _event(like: Event, id: str, revisions: Sequence[Record]) -> Event:
    asides = [
        text for record in revisions for text in (record.title, record.next, record.quote) if text
    ]
    known = hashes.hashes_of((record.text for record in revisions), asides)
    return like.replace(id=new_id(), target=id, data={"hashes": known})


def _texts(record: Record) -> Iterator[str]:
    value = record.triple.object if record.triple else None
    return filter(None, (record.text, record.title, record.next, record.quote, value))


def _records_in(left: Left) -> str | None:
    if not left.records:
        return None
    project, ids = left.project, " ".join(entry.short_id for entry in left.records[:_LISTED])
    if project.scope is Scope.PERSONAL:
        way = f"run: backstory forget --purge {ids}"
    elif (
        os.path.isdir(project.root) and locate(project.root, project.home).folder == project.folder
    ):
        way = f"run: {_command(project.root, ids)}"
    else:
        way = f"delete {project.folder}, the memory of that project, which is no longer there."
    where = f"{_title(project)}: {_named(left.records)}"
    return f"Some of its text remains in {where}. If that must go too, {way}"


def _others_in(left: Left, id: str) -> Iterator[str]:
    if left.trouble:
        yield (
            f"It may remain in {_title(left.project)}, which could not be cleared. {left.trouble} "
            f'Then purge {id[:8]} again, and look for it there with "backstory search --all".'
        )
    for name in left.tables:
        yield f"Some of its words are also in the {name} table of {_title(left.project)}."
    for path in left.files:
        yield f"It remains in {path}. If that must go too, delete the file."


def _proposals(ws: Workspace, ids: Sequence[str]) -> Iterator[str]:
    """What was proposed to a linked repository belongs to that one."""
    for root, id in twins.proposals(ws.project.home, ids):
        files = Listing(linked(ws.project.home, root)).files
        if any(path.endswith(f"-{id[:8]}.md") and not path.startswith(EVENTS) for path in files):
            yield (
                f"It was proposed to {root}, and remains in a shared file there. "
                f"If that must go too, run: {_command(root, id[:8])}"
            )


def _command(root: str, ids: str) -> str:
    quoted = f'"{root}"' if os.name == "nt" else shlex.quote(root)
    return f"backstory forget --purge --project {quoted} {ids}"


def _title(project: Project) -> str:
    is_personal = project.scope is Scope.PERSONAL
    return "personal memory" if is_personal else f"the project at {project.root}"


def _named(entries: Sequence[Entry]) -> str:
    named = ", ".join(f"{entry.short_id} ({entry.record.kind})" for entry in entries[:_LISTED])
    more = len(entries) - _LISTED
    return f'{named} and {more:,} more, which "backstory search --all" finds' if more > 0 else named


def _unfinished(cause: str) -> StoreError:
    return StoreError(
        f"The record is blanked, but its bytes are still on disk. {cause} "
        'Then purge it again, or run "backstory doctor --fix".'
    )
