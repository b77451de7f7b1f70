"""Guards: those in force, what they have stopped, and those worth setting."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response

from core.guards import decisions
from core.guards.in_force import in_force
from core.health.views import learning
from dashboard.encoding import as_response
from dashboard.pages.parameters import patterns_in
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()


@router.get("/guards")
def guards_page(visit: ThisVisit) -> Response:
    return render(visit, "guards.html", **_guards(visit))


@router.get("/api/guards")
def guards_json(visit: ThisVisit) -> Response:
    return as_response(_guards(visit))


@router.post("/api/guards/decline")
def decline(visit: ThisVisit, patterns: Annotated[str, Body(embed=True)]) -> Response:
    with visit.memory() as memory:
        decisions.decline(memory.ws, patterns_in(patterns))
    return as_response({"message": "That guard will not be suggested again.", "undo": None})


def _guards(visit: Visit) -> dict[str, Any]:
    with visit.memory() as memory:
        return {"results": in_force(memory.ws), "fired": learning.fired(memory.ws)}
