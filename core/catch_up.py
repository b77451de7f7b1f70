"""Bringing a store's cached answers up to date before anything reads them."""

from __future__ import annotations

from core.sharing.watching import follow_files
from core.storage import states

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.workspace import Workspace


def catch_up(ws: Workspace) -> None:
    follow_files(ws)
    if due := states.due(ws.db, ws.now()):
        with ws.write() as db:
            states.refresh(db, due, ws.now())
