"""After a compaction: keep the summary that the host wrote."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.worker.noting import Noting


def handle(hook: Noting, payload: Payload, room: int) -> None:
    if payload.summary and payload.summary.strip():
        hook.summary(payload.summary)
