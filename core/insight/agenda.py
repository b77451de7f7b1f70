"""How much awaits a decision, and what each proposal would replace."""

from dataclasses import astuple, dataclass

from core import scopes
from core.anchors import freshness
from core.insight import review
from core.reading import lookup
from core.records import Status
from core.records.entries import Entry
from core.storage import duplicates, entries, learning, records
from core.workspace import Workspace


@dataclass(frozen=True)
class Waiting:
    disputes: int
    proposals: int
    duplicates: int
    stale: int

    @property
    def total(self) -> int:
        return sum(astuple(self))


def waiting(ws: Workspace) -> Waiting:
    """In the project and in personal memory, as `review` lists them."""
    counts = [_in_store(ws)]
    if scopes.has_personal(ws):
        with (own := scopes.personal(ws)).spared():
            counts.append(_in_store(own))
    return Waiting(*map(sum, zip(*counts, strict=True)))


def _in_store(ws: Workspace) -> tuple[int, ...]:
    totals = entries.totals(ws.db, ws.view).items()
    return (
        len(review.disputes(ws)),
        sum(count for (status, _kind), (count, _size) in totals if status == Status.PROPOSED),
        duplicates.count_open(ws.db, ws.view),
        len(freshness.stale_seqs(ws)),
    )


def contradicting(ws: Workspace) -> list[Entry]:
    """The statements that contradict a saved memory, and await a person's word on which holds."""
    found = lookup.by_ids(ws, learning.revised(ws.db, ws.view, -1, against_current=True))
    return [entry for entry in found if entry.status is Status.PROPOSED]


def displaced(ws: Workspace, proposal: Entry) -> list[Entry]:
    """The current records that accepting it would end: those it names, and those of its slot."""
    record = proposal.record
    if proposal.status is not Status.PROPOSED:
        return []
    ws = scopes.holder(ws, record.id)
    ids = (*record.supersedes, *records.ids_in_slot(ws.db, record.slot))
    return [
        entry
        for entry in lookup.by_ids(ws, (id for id in ids if id != record.id))
        if entry.is_current
        and (
            entry.id in record.supersedes
            or not record.dated
            or entry.state.valid_from <= record.valid_from
        )
    ]
