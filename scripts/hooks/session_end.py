"""Session end: take what the last stop missed, such as an interrupted turn."""

from __future__ import annotations

from core import session_projects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.memory import Memory
    from scripts.hooks.dialects import Payload


def handle(memory: Memory, payload: Payload, room: int) -> None:
    memory.capture.turn(payload.transcript, payload.reply)
    memory.context.session_end()
    session_projects.forget_old(memory.project.home)
    memory.upkeep.run_if_due()
