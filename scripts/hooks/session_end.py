"""Session end: take what the last stop missed, such as an interrupted turn."""

from __future__ import annotations

from core.memory import runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory import Memory


def handle(memory: Memory, payload: Payload, room: int) -> None:
    memory.capture.turn(payload.transcript, payload.reply)
    memory.context.session_end()
    memory.scopes.prepare_offer()
    runs.forget_old(memory.project.home)
    memory.upkeep.run_if_due()
