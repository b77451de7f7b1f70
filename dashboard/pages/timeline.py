"""Timeline: each slot's values as bars, and the graph of facts."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from core.health.views import facts
from core.health.views.facts import Graph
from core.health.views.paging import Page
from core.health.views.timeline import Lane, timeline
from core.model import times
from dashboard.drawing import bars, graph
from dashboard.encoding import as_response
from dashboard.pages.parameters import Dated
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()


class Named(Dated):
    exact: bool = False  #: `q` is a whole name, as when one is chosen in the graph


@router.get("/timeline")
def timeline_page(visit: ThisVisit, asked: Annotated[Dated, Query()]) -> Response:
    page = _lanes(visit, asked)
    as_of, known_at = asked.moments()
    axis = bars.axis_for(page.results, times.now(), known_at if as_of is None else as_of)
    rows = [bars.row(lane, axis) for lane in page.results]
    return render(visit, "timeline.html", page=page, axis=axis, rows=rows, dates=asked.moments())


@router.get("/api/timeline")
def timeline_json(visit: ThisVisit, asked: Annotated[Dated, Query()]) -> Response:
    return as_response(_lanes(visit, asked))


@router.get("/graph")
def graph_page(visit: ThisVisit, asked: Annotated[Named, Query()]) -> Response:
    found = _facts(visit, asked)
    return render(
        visit, "graph.html", facts=found, drawing=graph.Drawing(found.edges), dates=asked.moments()
    )


@router.get("/api/graph")
def graph_json(visit: ThisVisit, asked: Annotated[Named, Query()]) -> Response:
    return as_response(_facts(visit, asked))


def _lanes(visit: Visit, asked: Dated) -> Page[Lane]:
    with visit.memory() as memory:
        return timeline(memory.ws, asked.q, *asked.moments(), asked.page)


def _facts(visit: Visit, asked: Named) -> Graph:
    with visit.memory() as memory:
        return facts.graph(
            memory.ws, asked.q.strip(), *asked.moments(), asked.page, exact=asked.exact
        )
