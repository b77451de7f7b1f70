"""Session start: the digest, and a line about anything that has gone wrong."""

from __future__ import annotations

import os

from core import hosts
from core.guards import screening
from core.guards.in_force import newly_learned
from core.health import notices
from core.lessons.watching import watch_programs
from core.recall import openings
from core.share import uncommitted
from core.text.quoting import utf16_length
from core.transfer import own_memory
from scripts.hooks import lines
from scripts.hooks.reply import NOTICE_ROOM, Reply, warnings_of, with_notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.store.workspace import Workspace
    from core.worker.noting import Noting


def catch_up(ws: Workspace) -> list[str]:
    """The worker's work that a start waits for. Returns where a host's own memory disagrees."""
    with ws.catching_up():
        screening.update_list(ws)
        clashes = own_memory.meet(ws)
        watch_programs(ws)
    return clashes


def handle(hook: Noting, payload: Payload, room: int) -> Reply:
    ws, host = hook.ws, hosts.load(payload.host)
    project = ws.project
    clashes = "\n".join(f"Backstory: {line}" for line in catch_up(ws))
    room -= utf16_length(clashes) + bool(clashes)
    if host.drops_start_context:
        digest = openings.unheard_start(ws, room - NOTICE_ROOM, sure=False)
    else:
        digest = openings.session_start(ws, payload.source, room - NOTICE_ROOM)
    told = [
        notices.notice(project),
        uncommitted.reminder(ws),
        notices.offer(ws),
        host.wiring_notice(project.main_root, os.environ),
        notices.newer_hooks(project, host, os.environ),
    ]
    context = "\n".join(filter(None, (digest, clashes)))
    news = notices.reading_notice(ws, payload), lines.guarded(newly_learned(ws))
    return with_notices(context, [*told, *warnings_of(ws)]).replace(
        line=lines.recalled(ws, digest), must_tell="\n".join(filter(None, news))
    )
