"""The end of a turn: have the session note and the episodes brought up to date."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.worker.noting import Noting


def handle(hook: Noting, payload: Payload, room: int) -> None:
    if payload.transcript and payload.ahead_since:
        from scripts.hooks.waiting import until_written

        until_written(payload.transcript, payload.ahead_since)
    hook.turn("stop", payload.transcript, payload.reply)
