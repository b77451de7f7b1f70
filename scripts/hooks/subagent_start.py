"""Subagent start: a smaller digest, since a subagent is given none of its parent's."""

from __future__ import annotations

from core.recall import openings
from scripts.hooks.reply import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.worker.noting import Noting


def handle(hook: Noting, payload: Payload, room: int) -> Reply:
    return Reply(openings.subagent_start(hook.ws, payload.agent, room) if room else None)
