from itertools import product

from core.model import ids
from core.model.records import Kind, Origin, Provenance, Record
from core.model.times import DAY
from core.store import states
from core.store.commit import commit


def test_records_that_stand_alone_get_the_state_that_the_resolver_would_give(memory, monkeypatch):
    ws, now = memory.ws, memory.ws.now()
    shapes = product((now - DAY, now, now + DAY), (False, True), (False, True), (False, True))
    records = [
        Record(
            id := ids.new_id(), Kind.NOTE, "text", start, now, Provenance(Origin.IMPORT)
        ).replace(dated=dated, proposed=proposed, key=id if keyed else None)
        for start, dated, proposed, keyed in shapes
    ]
    commit(ws, records)
    assert len(ws.db.rows(states._ALONE, (states.listed(r.id for r in records), now))) == 24
    monkeypatch.setattr(states, "_ALONE", f"{states._ALONE} AND 0")
    assert states.disagreements(ws.db, now) == 0
