"""Sessions: what each was given and left behind, and what the next will be given."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from core.base.ids import SHORT_LENGTH
from core.errors import BadInput
from core.memory import Memory
from core.memory.context import Request
from core.memory.insight import Filter, Placed, Showing
from core.records.entries import Entry
from dashboard import messages
from dashboard.encoding import as_response
from dashboard.pages.parameters import Paged, Parameters
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()

MAX_BUDGET = 8_000
_MOST_IN, _MOST_OUT, _MOST_EXPLAINED = 80, 20, 3


class Preview(Parameters):
    budget: int | None = Field(None, ge=1, le=MAX_BUDGET)
    q: str = Field("", max_length=10_000)
    why: str = Field("", max_length=10_000)  #: an id, a key, or words to find a memory by


@router.get("/sessions")
def list_page(visit: ThisVisit, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return render(visit, "sessions.html", page=memory.insight.recent_sessions(asked.page))


@router.get("/api/sessions")
def list_json(visit: ThisVisit, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return as_response(memory.insight.recent_sessions(asked.page))


@router.get("/sessions/{id:path}")
def session_page(visit: ThisVisit, id: str, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return render(visit, "session.html", session=memory.insight.session(id, asked.page))


@router.get("/api/sessions/{id:path}")
def session_json(visit: ThisVisit, id: str, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return as_response(memory.insight.session(id, asked.page))


@router.get("/digest")
def digest_page(visit: ThisVisit, asked: Annotated[Preview, Query()]) -> Response:
    return render(visit, "digest.html", digest=_preview(visit, asked), max_budget=MAX_BUDGET)


@router.get("/api/digest")
def digest_json(visit: ThisVisit, asked: Annotated[Preview, Query()]) -> Response:
    return as_response(_preview(visit, asked))


def _preview(visit: Visit, asked: Preview) -> dict[str, Any]:
    with visit.memory() as memory:
        setting = memory.settings.budget
        budget = asked.budget or min(setting, MAX_BUDGET)
        digest = memory.context.digest(Request(asked.q or None, budget, explain=True))
        explained = [
            _explained(memory, Request(asked.q or None, budget), entry.id)
            for entry in _meant(memory, asked.why)
        ]
    return {
        "budget": budget,
        "setting": setting,
        "text": digest.text,
        "tokens": digest.tokens,
        "raw_tokens": digest.raw_tokens,
        "included": len(digest.items),
        "omitted": digest.omitted,
        "placed": digest.items[:_MOST_IN],
        "left_out": digest.left_out[:_MOST_OUT],
        "explained": explained,
    }


def _meant(memory: Memory, why: str) -> list[Entry]:
    if not why.strip():
        return []
    with suppress(BadInput):
        if len(why.strip()) >= SHORT_LENGTH:
            return [memory.show(why).entry]
    hits = memory.insight.find(why, None, Filter(Showing.ALL)).page.results
    return [hit.entry for hit in hits[:_MOST_EXPLAINED]]


def _explained(memory: Memory, request: Request, id: str) -> Placed:
    placed = memory.context.explain(request, id).asked
    assert placed
    return placed.replace(why=messages.plain(memory, placed.why))
