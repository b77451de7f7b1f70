"""Who reads sessions for lessons, and what that has used."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from .. import hosts
from ..learn.reflection import conversations, outcomes, readers, running
from ..project.settings import NOBODY
from ..store.workspace import Workspace

#: Telling what waits means reading it, so the count stops here.
MOST_COUNTED = 10


@dataclass(frozen=True)
class Reading:
    reader: str  #: as `reflect_with` names it, or "host" for each host's own model
    calls: int
    answers: int  #: also those that a person brought with `reflect --apply`
    input_tokens: int
    output_tokens: int
    calls_today: int  #: in all projects
    calls_a_day: int
    hosts: tuple[str, ...]  #: those that have offered their own model here
    waiting: int  #: calls that ended sessions still need, up to `MOST_COUNTED`
    error: str | None  #: why one of those last failed


def reading(ws: Workspace) -> Reading:
    settings, totals = ws.settings, outcomes.totals(ws.db)
    parts = list(islice(conversations.waiting(ws), MOST_COUNTED))
    errors = (outcomes.attempts(ws.db, part.start).error for part in parts)
    return Reading(
        (settings.reflect_with or "host") if settings.capture else NOBODY,
        totals["calls"],
        totals["answers"],
        totals["input_tokens"],
        totals["output_tokens"],
        running.calls_today(ws),
        settings.reflect_calls,
        tuple(host.title for host in hosts.every() if readers.last_carried(ws, host.name)),
        len(parts),
        next((error for error in errors if error and error != running.UNFINISHED), None),
    )
