"""One round of the worker: the journal, and then whatever upkeep is due."""

from __future__ import annotations

import time
from contextlib import closing

from ..model.records import Actor, Origin
from ..project.location import Project
from ..project.sessions import forget_old
from ..store.workspace import Workspace
from ..upkeep import schedule
from .applying import work_off
from .catching_up import catch_up


def after_hook(project: Project, event: str, seconds: float, *, with_upkeep: bool = True) -> None:
    """Once a hook has answered. A server has no need to do upkeep here, as it has its own."""
    deadline = time.monotonic() + seconds
    work_off(project, seconds, reports=True)
    with closing(Workspace(project, Actor(Origin.HOOK), deadline=deadline, on_open=catch_up)) as ws:
        if event == "session-end":
            forget_old(project.home)
        if event == "session-end" or (event == "stop" and with_upkeep):
            schedule.run_briefly(ws)


def in_server(ws: Workspace) -> bool:
    """A slice of upkeep, embedding and copying. Returns whether there is more to do."""
    # These load the search, which a round after a hook has no use for.
    from ..recall.search import semantics
    from ..recall.search.providers import asking

    more = schedule.run_slice(ws)
    if not ws.project.has_store:
        return more
    vectors = semantics.embed_pending(ws)
    more = more or bool(vectors.pending and vectors.model and not vectors.problem)
    return more or asking.catch_up_a_little(ws)
