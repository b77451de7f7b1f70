"""Sessions: what each was given and left behind, and what the next will be given."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from core.memory.context import Request
from dashboard.encoding import as_response
from dashboard.pages.parameters import Paged, Parameters
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()

MAX_BUDGET = 8_000
_MOST_IN, _MOST_OUT = 80, 20


class Preview(Parameters):
    budget: int | None = Field(None, ge=1, le=MAX_BUDGET)
    q: str = Field("", max_length=10_000)


@router.get("/sessions")
def list_page(visit: ThisVisit, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return render(visit, "sessions.html", page=memory.insight.recent_sessions(asked.page))


@router.get("/api/sessions")
def list_json(visit: ThisVisit, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return as_response(memory.insight.recent_sessions(asked.page))


@router.get("/sessions/{id:path}")
def session_page(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        return render(visit, "session.html", session=memory.insight.session(id))


@router.get("/api/sessions/{id:path}")
def session_json(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        return as_response(memory.insight.session(id))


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
    }
