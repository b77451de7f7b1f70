"""A prompt: recall what bears on it, and take any standing instruction in it."""

from __future__ import annotations

from core.errors import StoreError
from core.text.typed import typed_text
from scripts.hooks import lines
from scripts.hooks.reply import Reply, warnings_of, with_notices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.memory.hooked import HookMemory


def handle(memory: HookMemory, payload: Payload, room: int) -> Reply | None:
    whole = payload.prompt or ""
    typed = typed_text(whole)
    if not typed:
        return None
    heard = memory.foresee(whole)
    # Recall comes first, so that a prompt is never answered with its own words.
    recalled = memory.context.prompt(typed, room) if room else None
    try:
        if heard is None or not memory.put_off_prompt(whole):
            with memory.kept_if_busy("prompt", whole):
                heard = memory.capture.prompt(whole)
    except StoreError as error:  # a store that cannot be written can still be heard
        return Reply(recalled, failure=error)
    invitation = memory.context.invitation() if heard.invites and room else ""
    # What is recalled from a store that is behind comes with a word about that.
    notices = warnings_of(memory) if recalled else []
    text = "\n".join(filter(None, (recalled, invitation)))
    said = (lines.noted(heard.rules), lines.lesson(text))
    return with_notices(text, notices).replace(line="\n".join(filter(None, said)))
