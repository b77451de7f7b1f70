"""Who reads a session in the background. Hooks ask, so this imports little.

A carrier is code inside a host that puts our requests to the session's own model. Being installed
does not show that it runs, so it leaves a mark for each session in which it does.
"""

from __future__ import annotations

import os
import sys

from ...project import sessions
from ...project.files import read_small, write_atomically
from ...project.settings import NOBODY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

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


def start(ws: Workspace, environ: Mapping[str, str]) -> None:
    """With a named reader, begin `run_by_itself` in a process that outlives the host."""
    project, settings = ws.project, ws.settings
    if not (is_named(settings) and settings.capture and project.has_store):
        return
    import _thread
    import subprocess

    places = ("--project", project.root, "--home", project.home)
    hidden = 0
    if sys.platform == "win32":
        hidden = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    child = subprocess.Popen(
        [sys.executable, "-E", "-P", "-m", "backstory", "reflect", "--by-itself", *places],
        cwd=project.home,
        env=environ,
        # A host waits for whoever holds the hook's pipes.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=hidden,
    )
    _thread.start_new_thread(child.wait, ())  # or a server would collect zombies


def spending(ws: Workspace, title: str, *, everywhere: bool) -> list[str]:
    """What a person must be told as they wire a host that reads its own sessions."""
    if not is_left_to_hosts(settings := ws.settings):
        return []
    return [
        f"{title}: {settings.reflect_model or 'its own model'} reads each conversation for "
        f"lessons, past ones too, on your quota (at most {settings.reflect_calls} calls a "
        f"day); {turning_off(everywhere)} turns that off."
    ]


def turning_off(everywhere: bool) -> str:
    return f'"backstory config set reflect_with none{" --layer user" if everywhere else ""}"'
