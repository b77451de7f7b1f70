"""A shell command has ended: note it, and give what is known of its error or its files."""

from __future__ import annotations

from core.lessons.watching import matters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.project.location import Project
    from core.worker.noting import Noting
    from scripts.hooks.reply import Reply


def concerns(project: Project, payload: Payload) -> bool:
    """Most commands succeed and change nothing that is known, and then no store is opened."""
    if payload.paths or payload.ok is False:
        return True
    line = payload.command or ""
    return matters(project, payload.session, line, payload.output, sure=bool(payload.ok))


def handle(hook: Noting, payload: Payload, room: int) -> Reply | None:
    from core.recall import moments

    texts = []
    if payload.command:
        ran = hook.command(payload.command, payload.ok, payload.output)
        texts.append(moments.after_command(hook.ws, ran, room, payload.agent) if room else "")
    left = room - sum(map(len, texts)) - 1
    touched = None
    if payload.paths and left > 0:
        from scripts.hooks import file_touch

        touched = file_touch.handle(hook, payload, left)
    texts += [touched.context or ""] if touched else []
    text = "\n".join(filter(None, texts))
    if not text:
        return None
    from scripts.hooks import lines
    from scripts.hooks.reply import Reply

    return Reply(text, touched.notice if touched else None, lines.lesson(hook.ws))
