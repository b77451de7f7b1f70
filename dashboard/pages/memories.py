"""Memories: the list and its search, one record, and the forms that write one."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from core.drafts import kind_named
from core.memory.insight import Filter, Showing
from core.records import SESSION_KINDS, Kind
from dashboard.encoding import as_response
from dashboard.pages.parameters import Dated
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()

_WRITABLE_KINDS = [kind for kind in Kind if kind not in SESSION_KINDS]


class Listing(Dated):
    status: Showing = Showing.CURRENT
    kind: str | None = None
    mode: str | None = None


@router.get("/memories")
def list_page(visit: ThisVisit, asked: Annotated[Listing, Query()]) -> Response:
    found = _found(visit, asked)
    return render(visit, "memories.html", **found, listing=asked, kinds=Kind, statuses=Showing)


@router.get("/api/memories")
def list_json(visit: ThisVisit, asked: Annotated[Listing, Query()]) -> Response:
    found = _found(visit, asked)
    return as_response({**vars(found.pop("page")), **found})


@router.get("/memories/new")
def new_page(visit: ThisVisit) -> Response:
    return render(visit, "editor.html", entry=None, kinds=_WRITABLE_KINDS)


@router.get("/memories/{id}")
def record_page(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        detail = memory.show(id)
        return render(visit, "record.html", detail=detail, changes=memory.insight.changes(detail))


@router.get("/api/memories/{id}")
def record_json(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        detail = memory.show(id)
        return as_response({"changes": memory.insight.changes(detail), **detail.as_json()})


@router.get("/memories/{id}/edit")
def edit_page(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        return render(visit, "editor.html", entry=memory.show(id).entry, kinds=_WRITABLE_KINDS)


def _found(visit: Visit, asked: Listing) -> dict[str, Any]:
    kind = kind_named(asked.kind) if asked.kind else None
    wanted = Filter(asked.status, kind, *asked.moments(), asked.page)
    with visit.memory() as memory:
        if not asked.q.strip():
            return {"page": memory.insight.browse(wanted)}
        answer, page = memory.insight.search(asked.q, asked.mode, wanted)
    served = {"verdict": answer.verdict, "mode": answer.mode, "degraded": answer.degraded}
    return {"page": page, **served}
