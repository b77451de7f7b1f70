"""Review: what awaits a decision."""

from fastapi import APIRouter, Response

from dashboard.encoding import as_response
from dashboard.rendering import render
from dashboard.site import ThisVisit

router = APIRouter()

#: Of each sort. Settling one brings up the next, and one more is fetched to tell that there is.
SHOWN = 10


@router.get("/review")
def review_page(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        review, contrast = memory.review(SHOWN + 1), memory.insight.contrast
        return render(visit, "review.html", review=review, shown=SHOWN, contrast=contrast)


@router.get("/api/review")
def review_json(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        return as_response(memory.review(SHOWN + 1))
