"""Review: what awaits a decision."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from core.health.review import contradicting, displaced, pending
from core.health.views.versions import contrast
from core.health.waiting import waiting
from dashboard.encoding import as_response
from dashboard.pages.parameters import Parameters
from dashboard.rendering import render
from dashboard.site import ThisVisit

router = APIRouter()

#: Of each sort. Settling one brings up the next, and one more is fetched to tell that there is.
SHOWN, _MOST_SHOWN = 10, 200


class Asked(Parameters):
    shown: int = Field(SHOWN, ge=1, le=_MOST_SHOWN)


@router.get("/review")
def review_page(visit: ThisVisit, asked: Annotated[Asked, Query()]) -> Response:
    with visit.memory() as memory:
        review = pending(memory.ws, asked.shown + 1, offers=True)
        # What contradicts a saved memory must not wait behind a long queue of lessons.
        urgent = contradicting(memory.ws)
        apart = {entry.id for entry in urgent}
        return render(
            visit,
            "review.html",
            review=review,
            contradicting=urgent,
            proposals=[entry for entry in review.proposals if entry.id not in apart],
            waiting=waiting(memory.ws),
            displaced_by=partial(displaced, memory.ws),
            contrast=lambda first, second: contrast(first.record.text, second.record.text),
            shown=asked.shown,
            most_shown=_MOST_SHOWN,
        )


@router.get("/api/review")
def review_json(visit: ThisVisit, asked: Annotated[Asked, Query()]) -> Response:
    with visit.memory() as memory:
        review = pending(memory.ws, asked.shown + 1)
        return as_response({**vars(review), "waiting": waiting(memory.ws)})
