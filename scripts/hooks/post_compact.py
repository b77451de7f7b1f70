"""After a compaction: keep the summary that the host wrote."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory import Memory


def handle(memory: Memory, payload: Payload, room: int) -> None:
    if payload.summary:
        memory.capture.summary(payload.summary)
