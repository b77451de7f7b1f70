"""The one door into the tables: whatever is stored is redacted, indexed and resolved here."""

from __future__ import annotations

from core.records import Action, Origin
from core.search import index
from core.storage import anchors, states, usage
from core.storage import records as rows
from core.value import Value
from core.writing.scrubbing import scrubbed
from core.writing.tombstones import Tombstones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from core.records import Event, Record
    from core.storage.database import Database
    from core.workspace import Workspace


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
            event.target for event in events if rows.add_event(db, scrubbed(event, done.secrets))
        ]
        recited = [e.target for e in events if e.action in (Action.CONFIRM, Action.PURGE)]
        for id in tombstones.ids.intersection(touched):
            _erase(db, id, tombstones)
        for record in records:
            if rows.seq_of(db, record.id, record.revision) is not None:
                continue
            record = scrubbed(record, done.secrets)
            if record.id in tombstones.ids:
                record = tombstones.of(record)
            elif admitted := record if deliberate else tombstones.admit(record):
                record = admitted
            else:
                done.purged.append(record.id)
                continue
            seq = rows.put(db, record)
            if record.text:
                index.add(db, seq, record)
            (done.added if record.text else done.purged).append(record.id)
            touched.append(record.id)
            recited += [record.id] * bool(record.anchors)
        if touched:
            states.refresh(db, touched, ws.now())
        if recited:
            anchors.refresh(db, recited)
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
            index.remove(db, seq)
            index.add(db, rows.put(db, clean, seq), clean)
            states.refresh(db, [record.id], ws.now())


def _erase(db: Database, id: str, tombstones: Tombstones) -> None:
    rows.erase_event_details(db, id)
    for seq, record in rows.revisions(db, [id]).items():
        if record.text:
            index.remove(db, seq)
            rows.put(db, tombstones.of(record), seq)
            if not rows.ids_in_slot(db, record.slot):
                usage.drop_uses(db, record.slot)
