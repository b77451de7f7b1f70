"""Lines that a hook gives about Backstory itself: what has failed, and what to wire again."""

from __future__ import annotations

import os
from contextlib import suppress

from ..learn.reflection import readers
from ..model.records import Status
from ..project import ownership
from ..project.files import read_small, write_atomically
from ..project.git import find_checkout
from ..project.location import OFFER, SHARED_FOLDER, locate
from ..store import failures, lookup, loss
from ..text.quoting import shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..hosts.host import Host, Payload
    from ..project.location import Project
    from ..store.workspace import Workspace


_MOST_TOLD = 20


def notice(project: Project) -> str | None:
    """What has gone wrong that a starting session should be told of."""
    withheld = ownership.notice(project.home, project.main_root, project.checkout)
    lines = (loss.notice(project), withheld, failures.notice(project), _parents(project))
    return "\n".join(filter(None, lines)) or None


def reading_notice(ws: Workspace, payload: Payload) -> str | None:
    """What reading spends, once, for someone whose mod came with a plugin or a teammate's files."""
    project = ws.project
    if payload.host != "claude" or not payload.attended or any(map(os.path.exists, _told(project))):
        return None
    has_mod = (
        (payload.wiring or "").endswith("/plugin")
        or os.path.isdir(os.path.join(project.root, ".claude", "skills", "backstory-reader"))
        or readers.last_carried(ws, payload.host)
    )
    if not (has_mod and (lines := readers.spending(ws, "Claude Code", everywhere=True))):
        return None
    note_reading_told(project, everywhere=True)
    return f"Backstory in {lines[0]}"


def note_reading_told(project: Project, *, everywhere: bool) -> None:
    path = _told(project)[0 if everywhere else -1]
    with suppress(OSError):
        os.makedirs(project.home, mode=0o700, exist_ok=True)
        write_atomically(path, "", durable=False)


def _told(project: Project) -> list[str]:
    """The marks that the person has been told of reading: for every project, and for this one."""
    return [os.path.join(each, "reading.told") for each in (project.home, project.folder) if each]


def _parents(project: Project) -> str | None:
    """A submodule is a project of its own, which whoever starts in one may not expect."""
    above = project.checkout and find_checkout(os.path.dirname(project.root))
    if not above:
        return None
    path = os.path.relpath(project.root, above.root).replace(os.sep, "/")
    if f"= {path}\n" not in f"{read_small(os.path.join(above.root, '.gitmodules'))}\n":
        return None
    parent = locate(above.root, project.home)
    if not (parent.has_store or os.path.isdir(os.path.join(parent.root, SHARED_FOLDER))):
        return None
    return (
        f"Backstory: this is a submodule, with a memory of its own. That of its parent is not "
        f'given here. To search it, run: backstory search --project "{shown(parent.root)}" QUERY'
    )


def announces(project: Project) -> bool:
    from ..project import settings

    return settings.load(project).settings.announce


def failure_line(project: Project, session: str | None, event: str) -> str | None:
    """Once in a session, since what failed once will fail again."""
    told, name = os.path.join(project.folder or project.home, "failure.told"), ascii(session)
    if name in (sessions := (read_small(told) or "").split("\n")):
        return None
    with suppress(OSError):
        write_atomically(told, "\n".join([name, *sessions[:_MOST_TOLD]]), durable=False)
        return f'Backstory: its {event} hook failed, and work goes on. Run "backstory doctor".'
    return None


def newer_hooks(project: Project, host: Host, environ: Mapping[str, str]) -> str | None:
    """A line, once for each project and host, if `init` would add hooks to its wiring."""
    lacking = ", ".join(host.lacks({project.root, project.main_root}, environ))
    if not (lacking and project.folder):
        return None
    told = os.path.join(project.folder, f"wiring-{host.name}.told")
    if read_small(told) == lacking:
        return None
    with suppress(OSError):
        write_atomically(told, lacking, durable=False)
    return f'Backstory: "backstory init --agent {host.name}" would add new hooks ({lacking}).'


def offer(ws: Workspace) -> str | None:
    """The offer to make a rule personal that the last session's end prepared, once."""
    folder = ws.project.folder
    if not (folder and (text := read_small(path := os.path.join(folder, OFFER)))):
        return None
    with suppress(OSError):
        os.remove(path)
    id, _, offer = text.partition(" ")
    stands = any(e.status is Status.PROPOSED for e in lookup.by_ids(ws, [id]))
    return f"Backstory: the rule {offer}" if stands else None
