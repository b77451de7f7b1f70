"""Subagent start: a smaller digest, since a subagent is given none of its parent's."""

from __future__ import annotations

from scripts.hooks.reply import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory import Memory


def handle(memory: Memory, payload: Payload, room: int) -> Reply:
    return Reply(memory.context.subagent_start(payload.agent, room) if room else None)
