"""Session end: take what the last stop missed, such as an interrupted turn."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.worker.noting import Noting


def handle(hook: Noting, payload: Payload, room: int) -> None:
    hook.turn("session-end", payload.transcript, payload.reply)
