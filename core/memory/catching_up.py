"""What is done to a store as it is opened, so that no reader finds it behind."""

from __future__ import annotations

import os
from contextlib import suppress

from core.sharing.watching import follow_files, follow_time
from core.transfer.watching import follow_sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.workspace import Workspace

#: The folder, beside the store, of the jobs in `backlog`.
BACKLOG = "backlog"


def catch_up(ws: Workspace) -> None:
    with suppress(OSError):
        if ws.project.folder and os.listdir(os.path.join(ws.project.folder, BACKLOG)):
            from core.memory.backlog import work_off

            left = ws.time_left()
            work_off(ws.project, left and left / 3)
    follow_changes(ws)
    if ws.follows_sources:
        follow_sources(ws)


def follow_changes(ws: Workspace) -> None:
    """Those of the shared files, and those that time has brought."""
    follow_files(ws)
    follow_time(ws)
