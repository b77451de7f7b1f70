"""What is done to a store as it is opened, so that no reader finds it behind."""

from __future__ import annotations

import os
from contextlib import suppress
from zlib import crc32

from ..share.watching import follow_files, follow_time
from ..transfer.watching import follow_sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.location import Project
    from ..store.workspace import Workspace

#: The folder, beside the store, of the jobs in `backlog`.
BACKLOG = "backlog"


def catch_up(ws: Workspace, *, own_jobs: bool = True) -> None:
    finish_backlog(ws, own_jobs=own_jobs)
    follow_changes(ws)
    if ws.follows_sources:
        follow_sources(ws)


def finish_backlog(ws: Workspace, *, own_jobs: bool = True) -> None:
    """Without `own_jobs`, a backlog that is all the acting session's is left for later."""
    names = jobs_waiting(ws.project)
    if names and (own_jobs or not all(name.endswith(job_suffix(ws)) for name in names)):
        from .backlog import work_off

        left = ws.time_left()
        work_off(ws.project, left and left / 3)


def jobs_waiting(project: Project) -> list[str]:
    """Their files' names, in order."""
    with suppress(OSError):
        return sorted(os.listdir(os.path.join(project.folder, BACKLOG))) if project.folder else []
    return []


def job_suffix(ws: Workspace) -> str:
    return f".{crc32(ascii(ws.actor.session).encode()):08x}"


def follow_changes(ws: Workspace) -> None:
    """Those of the shared files, and those that time has brought."""
    follow_files(ws)
    follow_time(ws)
