"""The first page: what memory has learned, and whether that helped."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from core.health import reflection
from core.health.reflection import MOST_COUNTED
from core.health.verdict import verdict
from core.health.views import learning
from core.health.views.learning import Learned, Overview, Sort
from core.health.views.paging import Page
from dashboard import wording
from dashboard.encoding import as_response
from dashboard.pages.parameters import Paged
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()

#: For each chart, the label, colour and field of each series.
_CHARTS = {
    "learned": (
        ("Rules", "accent", "rules"),
        ("Lessons", "muted", "lessons"),
    ),
    "given": (("Given", "accent-soft", "given"),),
    "trouble": (("Came up again", "bad", "came_back"), ("Commands stopped", "warn", "stopped")),
}


class Listing(Paged):
    returned: bool = False  #: only those that were needed again


@router.get("/")
def first_page(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        exam = visit.examiner().examine(memory, wait=False, closely=False)
        judged, learned = verdict(memory.ws, exam.checks), learning.overview(memory.ws)
        reading = reflection.reading(memory.ws)
    return render(
        visit,
        "learned.html",
        verdict=judged,
        learned=learned,
        charts=_charts(learned),
        reading=reading,
        most_counted=MOST_COUNTED,
    )


@router.get("/api/learned")
def overview_json(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        return as_response(
            {**vars(learning.overview(memory.ws)), "reading": reflection.reading(memory.ws)}
        )


@router.get("/learned/{sort}")
def list_page(visit: ThisVisit, sort: Sort, asked: Annotated[Listing, Query()]) -> Response:
    page = _listed(visit, sort, asked)
    return render(visit, "learned_list.html", page=page, sort=sort, returned=asked.returned)


@router.get("/api/learned/{sort}")
def list_json(visit: ThisVisit, sort: Sort, asked: Annotated[Listing, Query()]) -> Response:
    return as_response(_listed(visit, sort, asked))


def _listed(visit: Visit, sort: Sort, asked: Listing) -> Page[Learned]:
    with visit.memory() as memory:
        return learning.of_sort(memory.ws, sort, asked.page, returned=asked.returned)


def _charts(learned: Overview) -> dict[str, object]:
    days = learned.days
    labels = [wording.day_and_month(day.starts_at) for day in days]
    return {
        name: {
            "type": "bar",
            "labels": labels,
            "series": [
                {"label": label, "tone": tone, "values": [getattr(day, field) for day in days]}
                for label, tone, field in series
            ],
        }
        for name, series in _CHARTS.items()
    }
