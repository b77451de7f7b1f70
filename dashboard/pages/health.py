"""Health: whether memory is working, in words first."""

from fastapi import APIRouter, Response

from core.health import stats, verdict
from core.health.verdict import Health
from core.recall import changes
from core.recall.page import Request
from dashboard import wording
from dashboard.encoding import as_response
from dashboard.rendering import render
from dashboard.site import ThisVisit

router = APIRouter()


@router.get("/health")
def health_page(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        exam = visit.examiner().examine(memory, wait=False)
        health = verdict.health(memory.ws, exam.checks)
    return render(visit, "health.html", health=health, exam=exam, charts=_charts(health))


@router.get("/api/health")
def health_json(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        health = verdict.health(memory.ws, visit.examiner().examine(memory, wait=True).checks)
    return as_response({**vars(health), "stats": health.stats.as_json()})


@router.post("/api/health/store")
def read_whole_store(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        visit.examiner().read_whole(memory)
    return as_response({"message": "The whole store was checked.", "notes": []})


@router.get("/api/stats")
def stats_json(visit: ThisVisit) -> Response:
    """What `backstory stats --json` prints."""
    with visit.memory() as memory:
        digest = changes.digest_for(memory.ws, Request())
        size = {"tokens": digest.tokens, "raw_tokens": digest.raw_tokens}
        return as_response({**stats.gather(memory.ws).as_json(), "digest": size})


@router.get("/api/projects")
def projects_json(visit: ThisVisit) -> Response:
    listed = visit.site.projects().items()
    return as_response({"results": [{"project": store, "root": root} for store, root in listed]})


def _charts(health: Health) -> dict[str, object]:
    days = health.days
    labels = [wording.day_and_month(day.starts_at) for day in days]
    succeeded = [day.hook_runs - day.hook_failures for day in days]
    runs = [
        {"label": "Succeeded", "tone": "accent-soft", "values": succeeded},
        {"label": "Failed", "tone": "bad", "values": [day.hook_failures for day in days]},
    ]
    growth = [{"label": "Versions", "tone": "accent", "values": [day.total for day in days]}]
    return {
        "hooks": {"type": "bar", "labels": labels, "series": runs},
        "growth": {"type": "line", "labels": labels, "series": growth},
    }
