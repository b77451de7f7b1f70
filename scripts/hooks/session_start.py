"""Session start: the digest, and a line about anything that has gone wrong."""

from __future__ import annotations

import os

from core import failures
from scripts.hooks.reply import NOTICE_ROOM, Reply, warnings_of, with_notices
from scripts.hosts.moved import lost_tools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.memory import Memory
    from scripts.hooks.dialects import Payload


def handle(memory: Memory, payload: Payload, room: int) -> Reply:
    digest = memory.context.session_start(payload.source, room - NOTICE_ROOM)
    notices = [failures.notice(memory.project), memory.sharing.reminder()]
    if payload.host == "claude":
        notices.append(lost_tools(memory.project.main_root, os.environ))
    return with_notices(digest, [*notices, *warnings_of(memory)])
