"""Finding out that no guard can match a call, without opening the store."""

from __future__ import annotations

from ..project.location import personal
from ..store import guard_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hosts.host import Payload
    from ..project.location import Project
    from ..store.workspace import Workspace


def may_stop(project: Project, payload: Payload) -> bool:
    if guard_list.unread_files(project.folder, project.root):
        return True
    if not (patterns := guard_list.patterns_in((project.folder, personal(project.home).folder))):
        return False
    from ..text.calls import matcher

    files = edited_files(project, payload)
    return any(map(matcher(payload.command or "", files, powershell=payload.powershell), patterns))


def edited_files(project: Project, payload: Payload) -> tuple[str, ...]:
    """The files that the call would change, from the checkout's root."""
    if not payload.edited:
        return ()
    from ..project.paths import within

    return tuple(filter(None, (within(project.root, path) for path in payload.paths)))


def update_list(ws: Workspace) -> None:
    """Bring what `may_stop` reads up to date. Call it before the store is first read."""
    unread = guard_list.unread_files(ws.project.folder, ws.project.root)
    if unread or not guard_list.is_current(ws.db):
        with ws.catching_up():
            ws.write_if_free(lambda db: guard_list.update(db, unread))
