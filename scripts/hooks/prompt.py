"""A prompt: recall what bears on it, and take any rule in it."""

from __future__ import annotations

from core.memory.capture import Heard
from core.model.errors import StoreError
from core.text.typed import typed_text
from scripts.hooks import lines
from scripts.hooks.reply import Reply, warnings_of, with_notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory.hooked import HookMemory


def handle(memory: HookMemory, payload: Payload, room: int) -> Reply | None:
    whole, heard = payload.prompt or "", Heard()
    typed = typed_text(whole)
    waits = bool(typed) and memory.can_wait(whole)
    # Recall comes first, so that a prompt is never answered with its own words.
    recalled = memory.context.prompt(typed, room) if typed and room else None
    try:
        memory.capture.keep_private(whole)
        if typed and not (waits and memory.put_off_prompt(whole)):
            with memory.kept_if_busy("prompt", whole):
                heard = memory.capture.prompt(whole, tells=room > 0)
    except StoreError as error:  # a store that cannot be written can still be heard
        return Reply(recalled, failure=error)
    invitation = memory.context.invitation() if heard.invites and room else ""
    # What is recalled from a store that is behind comes with a word about that.
    notices = warnings_of(memory) if recalled else []
    text = "\n".join(filter(None, (recalled, invitation)))
    said = "\n".join(filter(None, (lines.noted(heard.rules), lines.lesson(text))))
    guarded = lines.guarded(memory.guards.newly_learned()) if room else ""
    must_tell = "\n".join(filter(None, (lines.crossed(heard.rules), guarded)))
    return with_notices(text, notices).replace(line=said, must_tell=must_tell)
