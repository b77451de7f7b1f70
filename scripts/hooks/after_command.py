"""A shell command has ended: learn from it, and give what is known of its error or its files."""

from __future__ import annotations

from core.memory import runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory import Project
    from core.memory.hooked import HookMemory
    from scripts.hooks.reply import Reply


def concerns(project: Project, payload: Payload) -> bool:
    """Most commands succeed and change nothing that is known, and then no store is opened."""
    if payload.paths or payload.ok is False:
        return True
    return runs.command_matters(
        project, payload.session, payload.command or "", payload.output, sure=bool(payload.ok)
    )


def handle(memory: HookMemory, payload: Payload, room: int) -> Reply | None:
    from scripts.hooks import file_touch, lines
    from scripts.hooks.reply import Reply

    texts = []
    if payload.command:
        ran = memory.capture.command(payload.command, payload.ok, payload.output)
        texts.append(memory.context.after_command(ran, room, payload.agent) if room else "")
    left = room - sum(map(len, texts)) - 1
    touched = file_touch.handle(memory, payload, left) if payload.paths and left > 0 else None
    texts += [touched.context or ""] if touched else []
    text = "\n".join(filter(None, texts))
    return Reply(text, touched.notice if touched else None, lines.lesson(text))
