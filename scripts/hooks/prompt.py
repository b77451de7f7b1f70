"""A prompt: recall what bears on it, and note it."""

from __future__ import annotations

from core.guards.in_force import newly_learned
from core.model.errors import StoreError
from core.recall import moments
from core.text.typed import typed_text
from scripts.hooks import lines
from scripts.hooks.reply import Reply, warnings_of, with_notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.worker.noting import Noting


def handle(hook: Noting, payload: Payload, room: int) -> Reply | None:
    ws, whole = hook.ws, payload.prompt or ""
    typed = typed_text(whole)
    # Recall comes first, so that a prompt is never answered with its own words.
    recalled = moments.prompt(ws, typed, room) if typed and room else None
    try:
        heard = hook.prompt(whole, typed, tells=room > 0)
    except (StoreError, OSError) as error:  # a store that cannot be written can still be heard
        return Reply(recalled, failure=error)
    invitation = moments.INVITATIONS["correction"] if heard.invites and room else ""
    # What is recalled from a store that is behind comes with a word about that.
    notices = warnings_of(ws) if recalled else []
    text = "\n".join(filter(None, (recalled, invitation)))
    said = "\n".join(filter(None, (lines.noted(heard.rules), lines.lesson(ws))))
    guarded = lines.guarded(newly_learned(ws)) if room else ""
    must_tell = "\n".join(filter(None, (lines.crossed(heard.rules), guarded)))
    return with_notices(text, notices).replace(line=said, must_tell=must_tell)
