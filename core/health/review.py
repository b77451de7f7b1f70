"""What awaits a decision, and what each proposal would replace."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ..guards.suggestions import Suggestion, suggestions
from ..model.entries import Entry
from ..model.records import Status
from ..notes import duplicates
from ..notes.offers import Offer
from ..notes.offers import pending as pending_offers
from ..recall import anchored
from ..share.scopes import outer
from ..store import lookup, rows
from ..store.workspace import Workspace
from .views import learning
from .waiting import disputes


@dataclass(frozen=True)
class Review:
    disputes: tuple[tuple[Entry, ...], ...]  #: each with all of its sides, oldest first
    proposals: tuple[Entry, ...]  #: candidates from prompts and writes held for review
    duplicates: tuple[tuple[Entry, ...], ...] = ()  #: pairs that may repeat or contradict
    stale: tuple[Entry, ...] = ()
    #: By a candidate's id, the current records that it seems to contradict.
    opposed: dict[str, tuple[Entry, ...]] = field(default_factory=dict)
    guards: tuple[Suggestion, ...] = ()
    offers: tuple[Offer, ...] = ()  #: rules that could be made personal

    @property
    def proposed(self) -> list[tuple[Entry, ...]]:
        """Each proposal, followed by what accepting it would replace."""
        return [(entry, *self.opposed.get(entry.id, ())) for entry in self.proposals]

    @property
    def entries(self) -> list[Entry]:
        groups = (*self.disputes, self.proposals, *self.duplicates, self.stale)
        return list({entry.id: entry for group in groups for entry in group}.values())

    def as_json(self) -> dict[str, Any]:
        return {
            "results": [entry.as_json() for entry in self.entries],
            "disputes": [[entry.id for entry in sides] for sides in self.disputes],
            "duplicates": [[entry.id for entry in pair] for pair in self.duplicates],
            "suggested_guards": [each.as_json() for each in self.guards],
            "could_be_personal": [
                {**offer.entry.as_json(), "projects": offer.projects} for offer in self.offers
            ],
        }


def pending(ws: Workspace, limit: int | None = None, *, offers: bool = False) -> Review:
    """In the project and in personal memory. `limit` is for each sort, in each.

    With `offers`, other projects are asked whether they were taught the same rules.
    """
    found = replace(_in_store(ws, limit), guards=tuple(suggestions(ws)[:limit]))
    found = replace(found, offers=tuple(pending_offers(ws))) if offers else found
    if outer.has_personal(ws):
        with (own := outer.personal(ws)).spared():
            more = _in_store(own, limit)
            return Review(
                found.disputes + more.disputes,
                found.proposals + more.proposals,
                found.duplicates + more.duplicates,
                found.stale,
                found.opposed | more.opposed,
                guards=found.guards,
                offers=found.offers,
            )
    return found


def _in_store(ws: Workspace, limit: int | None) -> Review:
    proposals = tuple(lookup.newest(ws, [Status.PROPOSED], limit=limit))
    return Review(
        disputes=tuple(disputes(ws)[:limit]),
        proposals=proposals,
        opposed={e.id: tuple(lookup.opposed_by(ws, e)) for e in proposals if e.record.supersedes},
        duplicates=tuple((pair.older, pair.newer) for pair in duplicates.open_pairs(ws, limit)),
        stale=tuple(anchored.stale(ws, limit)),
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
    ws = outer.holder(ws, record.id)
    ids = (*record.supersedes, *rows.ids_in_slot(ws.db, record.slot))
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
