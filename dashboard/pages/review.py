"""Review: what awaits a decision."""

from fastapi import APIRouter, Response

from core.review import Review
from dashboard.encoding import as_response
from dashboard.rendering import render
from dashboard.site import ThisVisit, Visit

router = APIRouter()

#: Of each sort. Settling one brings up the next.
SHOWN = 10


@router.get("/review")
def review_page(visit: ThisVisit) -> Response:
    return render(visit, "review.html", review=_waiting(visit), shown=SHOWN)


@router.get("/api/review")
def review_json(visit: ThisVisit) -> Response:
    return as_response(_waiting(visit))


def _waiting(visit: Visit) -> Review:
    """One more of each sort than is shown, which tells that there are more."""
    with visit.memory() as memory:
        return memory.review(SHOWN + 1)
