"""Memories: the list and its search, and one record."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from core.api import Memory
from core.guards import refusals
from core.health import review
from core.health.views import browsing, versions
from core.health.views.browsing import Filter, Showing
from core.model.drafts import kind_named
from core.model.records import Kind, Scope
from core.recall.search.answers import MAX_RESULTS
from core.share.scopes import linking
from dashboard.encoding import as_response
from dashboard.pages.parameters import Dated
from dashboard.rendering import render
from dashboard.site import ThisVisit

router = APIRouter()


class Listing(Dated):
    status: Showing = Showing.CURRENT
    kind: str | None = None
    mode: str | None = None
    tag: str | None = Field(None, max_length=2_000)
    scope: Scope | None = None

    def wanted(self) -> Filter:
        kind = kind_named(self.kind) if self.kind else None
        return Filter(self.status, kind, *self.moments(), self.page, self.tag, self.scope)


@router.get("/memories")
def list_page(visit: ThisVisit, asked: Annotated[Listing, Query()]) -> Response:
    with visit.memory() as memory:
        found = _found(memory, asked)
        linked = linking.listed(memory.ws) if asked.scope is Scope.LINKED else []
    found |= {"kinds": Kind, "statuses": Showing, "scopes": Scope}
    return render(visit, "memories.html", **found, listing=asked, linked=linked)


@router.get("/api/memories")
def list_json(visit: ThisVisit, asked: Annotated[Listing, Query()]) -> Response:
    with visit.memory() as memory:
        found = _found(memory, asked)
    return as_response({**vars(found.pop("page")), **found})


@router.get("/memories/{id}")
def record_page(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        detail = memory.show(id)
        entry = detail.entry
        related = {each.id: each for each in detail.history}
        related |= {other: memory.show(other).entry for other in entry.duplicates[:10]}
        return render(
            visit,
            "record.html",
            detail=detail,
            changes=versions.changes(detail),
            related=related,
            displaced=review.displaced(memory.ws, entry),
            stopped=len(refusals.times_refused(memory.ws, id=entry.id)) if entry.guards else 0,
        )


@router.get("/api/memories/{id}")
def record_json(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        detail = memory.show(id)
        return as_response({"changes": versions.changes(detail), **detail.as_json()})


def _found(memory: Memory, asked: Listing) -> dict[str, Any]:
    counts = browsing.counts(memory.ws, asked.wanted())
    if not asked.q.strip():
        return {"page": browsing.browse(memory.ws, asked.wanted()), "counts": counts}
    found = browsing.search(memory.ws, asked.q, asked.mode, asked.wanted())
    answer = found.answer
    served = {"verdict": answer.verdict, "mode": answer.mode, "degraded": answer.degraded}
    return {
        "page": found.page,
        "counts": counts,
        "hidden": found.hidden,
        "by_id": found.by_id,
        "is_cut": len(answer.hits) >= MAX_RESULTS,
        "sure": found.sure,
        "first_loose": found.first_loose,
        **served,
    }
