"""Asking the agent to save a lesson within its turn, where no model reads in the background."""

from __future__ import annotations

from .reflection.readers import has_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.workspace import Workspace
    from ..work.progress import Progress

#: In one session.
MOST = 4


def may_invite(ws: Workspace, progress: Progress) -> bool:
    return ws.settings.ask_to_save and progress.invitations < MOST and not has_reader(ws)
