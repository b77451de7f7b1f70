"""Session start: the digest, and a line about anything that has gone wrong."""

from __future__ import annotations

import os

from core import hosts
from core.memory import runs
from scripts.hooks.reply import NOTICE_ROOM, Reply, warnings_of, with_notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory import Memory


def handle(memory: Memory, payload: Payload, room: int) -> Reply:
    digest = memory.context.session_start(payload.source, room - NOTICE_ROOM)
    project, host = memory.project, hosts.load(payload.host)
    notices = [
        runs.notice(project),
        memory.sharing.reminder(),
        host.wiring_notice(project.main_root, os.environ),
        runs.newer_hooks(project, host, os.environ),
    ]
    return with_notices(digest, [*notices, *warnings_of(memory)])
