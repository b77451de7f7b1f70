"""The end of a turn: bring the session note and the episodes up to date."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory.hooked import HookMemory


def handle(memory: HookMemory, payload: Payload, room: int) -> None:
    if payload.transcript and payload.ahead_since:
        from scripts.hooks.waiting import until_written

        until_written(payload.transcript, payload.ahead_since)
    if not memory.put_off_turn(payload.transcript, payload.reply):  # a server has its own upkeep
        with memory.kept_if_busy("stop", payload.reply, payload.transcript):
            memory.capture.turn(payload.transcript, payload.reply)
        memory.upkeep.after_turn()
