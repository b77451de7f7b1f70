"""What a status line needs. It catches nothing up, so it never waits for a writer."""

from __future__ import annotations

import time
from contextlib import closing

from ..health.glance import Glance, glance
from ..health.stoppages import stoppages
from ..model.records import Actor
from ..project.location import Project
from ..store.workspace import Workspace

__all__ = ["Glance", "at", "stoppages"]

_SECONDS = 0.6


def at(project: Project, session: str | None) -> Glance:
    with closing(Workspace(project, Actor(), deadline=time.monotonic() + _SECONDS)) as ws:
        return glance(ws, session)
