"""A file was read or edited: give the context its rules and the memories anchored to it, once."""

from __future__ import annotations

from core.recall import moments, scoped_rules
from core.recall.anchored import anchored_to
from core.store import freshness, lessons
from scripts.hooks.reply import Reply, with_notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.worker.noting import Noting


def handle(hook: Noting, payload: Payload, room: int) -> Reply | None:
    ws = hook.ws
    if payload.edited:
        hook.edit(payload.paths)
    if not room:
        return None
    anchored = anchored_to(ws, payload.paths, payload.lines)
    rules = scoped_rules.naming(ws, payload.paths)
    if not (anchored or rules or lessons.exist(ws.db)):
        return None
    text = moments.touch(ws, anchored, payload.paths, room, payload.agent, rules)
    return with_notices(text, freshness.lag(ws)) if text else None
