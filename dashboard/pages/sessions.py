"""Sessions: what each was given and left behind, and what the next will be given."""

from contextlib import suppress
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from core.api import Memory
from core.health.views import browsing, sessions
from core.health.views.browsing import Filter, Showing
from core.health.views.paging import Window
from core.model.entries import Entry
from core.model.errors import BadInput
from core.model.ids import SHORT_LENGTH
from core.recall import changes, explaining
from core.recall.page import Request
from dashboard.encoding import as_response
from dashboard.pages.parameters import Paged
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()

MAX_BUDGET = 8_000
_LEFT_OUT, _MOST_EXPLAINED = 100, 3


class Preview(Paged):
    budget: int | None = Field(None, ge=1, le=MAX_BUDGET)
    q: str = Field("", max_length=10_000)
    why: str = Field("", max_length=10_000)  #: an id, a key, or words to find a memory by


@router.get("/sessions")
def list_page(visit: ThisVisit, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return render(visit, "sessions.html", page=sessions.recent(memory.ws, asked.page))


@router.get("/api/sessions")
def list_json(visit: ThisVisit, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return as_response(sessions.recent(memory.ws, asked.page))


@router.get("/sessions/{id:path}")
def session_page(visit: ThisVisit, id: str, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return render(visit, "session.html", session=sessions.one(memory.ws, id, asked.page))


@router.get("/api/sessions/{id:path}")
def session_json(visit: ThisVisit, id: str, asked: Annotated[Paged, Query()]) -> Response:
    with visit.memory() as memory:
        return as_response(sessions.one(memory.ws, id, asked.page))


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
        request, window = Request(asked.q or None, budget), Window(asked.page, _LEFT_OUT)
        digest = changes.digest_for(memory.ws, request)
        omitted = explaining.omitted(memory.ws, request, digest)
        left_out = window.page(list(islice(omitted, window.offset, window.offset + window.limit)))
        meant = _meant(memory, asked.why.strip())
        explained = [explaining.explain(memory.ws, request, entry.id).asked for entry in meant]
        heirs = {e.id: [memory.show(id).entry for id in e.state.successors[:3]] for e in meant}
    return {
        "budget": budget,
        "setting": setting,
        "text": digest.text,
        "tokens": digest.tokens,
        "raw_tokens": digest.raw_tokens,
        "included": len(digest.items),
        "omitted": digest.omitted,
        "placed": digest.items,
        "left_out": left_out.results,
        "number": left_out.number,
        "more": left_out.more,
        "explained": explained,
        "replaced_by": heirs,
    }


def _meant(memory: Memory, why: str) -> list[Entry]:
    """The start of an id may also be a word, and then both are explained."""
    named = []
    with suppress(BadInput):
        named.append(memory.show(why).entry)
    if not why or (named and len(why) >= SHORT_LENGTH):
        return named
    hits = browsing.search(memory.ws, why, None, Filter(Showing.ALL)).page.results
    found = {entry.id: entry for entry in (*named, *(hit.entry for hit in hits))}
    return list(found.values())[:_MOST_EXPLAINED]
