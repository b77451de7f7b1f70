"""Before a compaction: save what it is about to drop. Any output would steer the summary."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory import Memory


def handle(memory: Memory, payload: Payload, room: int) -> None:
    memory.capture.turn(payload.transcript, None, over=False)
