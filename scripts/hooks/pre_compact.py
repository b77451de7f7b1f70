"""Before a compaction: save what it is about to drop. Any output would steer the summary."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.worker.noting import Noting


def handle(hook: Noting, payload: Payload, room: int) -> None:
    hook.turn("pre-compact", payload.transcript, None)
