"""What a reader waits for as it opens the store, so that it never finds the store behind.

Usually nothing is waiting, and finding that out reads a few small files. Otherwise the reader's
process is the worker for a moment, or waits for the one that is. On a busy store it reads on.
"""

from __future__ import annotations

from ..project.sessions import is_remembered
from ..share.watching import follow_changes
from ..store import journal
from ..transfer.watching import follow_sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.workspace import Workspace

#: How long a reader with no deadline gives the journal.
_SECONDS = 15.0


def catch_up(ws: Workspace) -> None:
    _catch_up(ws, bool(journal.waiting(ws.project.folder)))


def at_a_fresh_start(ws: Workspace) -> None:
    """Other starts change nothing in its digest, and applying them would spoil a prepared one."""
    waiting = journal.waiting(ws.project.folder)
    has_news = any(each.sort != journal.STARTED for each in waiting)
    _catch_up(ws, has_news or len(waiting) > journal.MOST_STARTS)


def within_a_turn(ws: Workspace) -> None:
    """A hook can answer without most of what has been noted since its session's last turn."""
    waiting, session = journal.waiting(ws.project.folder), ws.actor.session
    is_behind = any(each.sort == journal.URGENT for each in waiting)
    others = {each.sort for each in waiting if not each.is_of(session)} - {journal.STARTED}
    if others and not is_behind:
        # A new session sees every event before it, and any session the failures of others.
        is_behind = journal.FAILED in others or not is_remembered(ws.project.home, session)
    _catch_up(ws, is_behind)


def _catch_up(ws: Workspace, with_journal: bool) -> None:
    if with_journal and ws.project.has_store:
        from .applying import work_off

        left = ws.time_left()
        work_off(ws.project, _SECONDS if left is None else left / 3)
    follow_changes(ws)
    if ws.follows_sources:
        follow_sources(ws)
