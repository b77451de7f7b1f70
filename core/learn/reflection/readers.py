"""Who reads a session in the background. Hooks ask, so this imports little.

A carrier is code inside a host that puts our requests to the session's own model. Being installed
does not show that it runs, so it leaves a mark for each session in which it does.
"""

from __future__ import annotations

import os

from ...project import sessions
from ...project.files import read_small, write_atomically
from ...project.settings import NOBODY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...project.settings import Settings
    from ...store.workspace import Workspace


def is_named(settings: Settings) -> bool:
    """Whether the person chose a reader in place of each host's own."""
    return settings.reflect_with not in ("", NOBODY)


def is_left_to_hosts(settings: Settings) -> bool:
    """Whether a host's own model may read that host's sessions."""
    return not settings.reflect_with and settings.capture and settings.reflect_calls > 0


def has_reader(ws: Workspace) -> bool:
    """Whether the acting host's session will be read in the background."""
    settings = ws.settings
    if is_named(settings):
        return settings.capture and settings.reflect_calls > 0
    return is_left_to_hosts(settings) and is_carried(ws, ws.actor.session)


def is_carried(ws: Workspace, session: str | None) -> bool:
    return sessions.is_remembered(ws.project.home, _mark(session))


def mark_carried(ws: Workspace, host: str, session: str) -> None:
    sessions.remember(ws.project, _mark(session))
    write_atomically(_last_run(ws, host), str(ws.now()), durable=False)


def last_carried(ws: Workspace, host: str) -> int:
    """When this host's carrier last ran in the project, or 0."""
    moment = read_small(_last_run(ws, host)) or ""
    return int(moment) if moment.isdecimal() else 0


def _last_run(ws: Workspace, host: str) -> str:
    return os.path.join(ws.project.folder or ws.project.home, f"carried-{host}")


def _mark(session: str | None) -> str | None:
    """It lies beside the note of the session's project, and is cleared away with that."""
    return session and f"carried {session}"
