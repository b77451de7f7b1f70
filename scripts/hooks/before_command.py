"""A command or an edit is about to be made: refuse it if a guard matches. It is never approved."""

from __future__ import annotations

from core.guards import screening

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.project.location import Project
    from core.worker.noting import Noting
    from scripts.hooks.reply import Reply


def concerns(project: Project, payload: Payload) -> bool:
    return screening.may_stop(project, payload)


def handle(hook: Noting, payload: Payload, room: int) -> Reply:
    from core.guards.refusals import rule_on
    from core.model.errors import StoreError
    from core.store import journal
    from scripts.hooks.reply import Reply

    screening.update_list(hook.ws)
    # Several wirings may report one call at once, and must agree on it.
    with journal.taking_turns(hook.ws.project.folder):
        reason = rule_on(hook.ws, payload)
        try:
            hook.keep_notes("refusal")
        except (OSError, StoreError) as error:
            return Reply(refusal=rule_on(hook.ws, payload, can_note=False), failure=error)
    return Reply(refusal=reason)
