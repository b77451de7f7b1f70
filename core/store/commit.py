"""The one way in: whatever is stored is redacted, checked against purges, indexed and resolved."""

from __future__ import annotations

from ..model import ids, limits
from ..model.records import Action, Event, Origin, Record
from ..model.value import Value
from ..text.redaction import scrubbed
from . import anchors, guard_list, keyword_index, rows, states, usage, writes
from .database import Database
from .tombstones import Tombstones
from .workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any


class Committed(Value):
    added: list[str]  #: ids of the records that were new
    purged: list[str]  #: ids of those whose text was kept out, because it had been purged
    secrets: list[str]  #: the kind of each secret that was redacted


def commit(
    ws: Workspace,
    records: Iterable[Record] = (),
    events: Sequence[Event] = (),
    *,
    deliberate: bool = False,
) -> Committed:
    """Store records and events in one transaction, skipping those that are there already.

    Only a `deliberate` write can bring purged text back.
    """
    done = Committed([], [], [])
    with ws.write() as db:
        tombstones = Tombstones(db, events)
        touched = [
            event.target for event in events if writes.add_event(db, scrubbed(event, done.secrets))
        ]
        recited = [e.target for e in events if e.action in (Action.CONFIRM, Action.PURGE)]
        if purged := tombstones.ids.intersection(touched):
            _erase(db, purged, tombstones)
        records, new = list(records), {}
        stored = rows.stored_revisions(db, [record.id for record in records])
        for record in records:
            if (record.id, record.revision) in stored:
                continue
            record = scrubbed(record, done.secrets)
            if record.id in tombstones.ids:
                record = tombstones.of(record)
            elif admitted := record if deliberate else tombstones.admit(record):
                record = admitted
            else:
                done.purged.append(record.id)
                continue
            new[writes.put(db, record)] = record
            stored.add((record.id, record.revision))
            (done.added if record.text else done.purged).append(record.id)
            touched.append(record.id)
            recited += [record.id] if record.anchors else []
        keyword_index.add(db, new)
        if touched:
            states.refresh(db, touched, ws.now())
        if recited:
            anchors.refresh(db, recited)
        if any(event.action is Action.GUARD for event in events):
            guard_list.update(db)
        if deliberate or ws.actor.origin is Origin.HOOK:
            usage.mark_active(db, ws.now())
    return done


def replace_derived(ws: Workspace, record: Record) -> None:
    """Overwrite a record that is derived, such as a rolling session note, leaving no version."""
    with ws.write() as db:
        seq = rows.seq_of(db, record.id)
        if seq is None:
            commit(ws, [record])
            return
        tombstones = Tombstones(db)
        if record.id not in tombstones.ids and (clean := tombstones.admit(scrubbed(record, []))):
            _put_over(ws, seq, clean)


def overwrite(ws: Workspace, seq: int, record: Record) -> None:
    """Store a record again in its own row: as a shared revision, or as damage has left it."""
    with ws.write() as db:
        tombstones = Tombstones(db)
        purged = record.id in tombstones.ids
        _put_over(ws, seq, tombstones.of(record) if purged else scrubbed(record, []))


def release_to_files(ws: Workspace, events: Iterable[Event]) -> None:
    """Drop private events that are about to be stored again, as shared ones."""
    with ws.write() as db:
        writes.drop_private_events(db, (event.id for event in events))


def retract(ws: Workspace, events: Sequence[Event]) -> None:
    """Drop private events as if they had never been, which is how a decision is undone."""
    targets = {event.target for event in events}
    with ws.write() as db:
        writes.drop_private_events(db, (event.id for event in events))
        writes.relink(db, targets)
        states.refresh(db, targets, ws.now())
        anchors.refresh(db, targets)


def new_event(
    ws: Workspace,
    action: Action,
    target: str,
    reason: str | None = None,
    data: Mapping[str, Any] | None = None,
    not_before: int = 0,
) -> Event:
    """An event that sorts after every one it could have seen, those of the same slot included."""
    earlier = [event.at + 1 for family in states.load(ws.db, [target]) for event in family.events]
    return Event(
        ids.new_id(),
        action,
        target,
        max(ws.now(), not_before, *earlier),
        ws.actor.origin,
        ws.provenance().author,
        limits.within("reason", reason or "", limits.REMARK) or None,
        data,
    )


def _put_over(ws: Workspace, seq: int, record: Record) -> None:
    db = ws.db
    stored = rows.revisions(db, [record.id])[seq]
    # Only the revision changes when a record is shared, and then its vectors still hold.
    reindex = stored.revision == record.revision or not keyword_index.same_terms(stored, record)
    if reindex:
        keyword_index.remove(db, seq)
    writes.put(db, record, seq)
    if reindex:
        keyword_index.add(db, {seq: record})
    states.refresh(db, [record.id], ws.now())


def _erase(db: Database, ids: set[str], tombstones: Tombstones) -> None:
    for id in ids:
        writes.erase_event_details(db, id)
    whole = {seq: record for seq, record in rows.revisions(db, ids).items() if record.text}
    for seq, record in whole.items():
        keyword_index.remove(db, seq)
        writes.put(db, tombstones.of(record), seq)
    for slot in {record.slot for record in whole.values()}:
        if not rows.ids_in_slot(db, slot):
            usage.drop_uses(db, slot)
