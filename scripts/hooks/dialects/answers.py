"""Say something to a host in the one shape it accepts.

No shape suits them all: Codex fails a hook that adds Copilot's field, and context on Claude
Code's Stop forces another model turn. So each host lists the events on which it listens.
"""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scripts.hooks.dialects.payloads import Payload

_CLAUDE = {
    "session-start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "file-touch": "PostToolUse",
    "subagent-start": "SubagentStart",
}
_LISTENS = {
    "claude": _CLAUDE,
    "codex": _CLAUDE,
    "copilot": _CLAUDE,
    "cursor": {"session-start": "sessionStart", "file-touch": "postToolUse"},
    "gemini": {"session-start": "SessionStart", "prompt": "BeforeAgent", "file-touch": "AfterTool"},
    "opencode": _CLAUDE,
}
# Claude Code swaps anything above 10,000 for a file path; Codex has been seen to keep 9,500.
_ROOM = {"claude": 10_000}
_USUAL_ROOM = 9_500
# These show the person nothing from a hook, so a notice goes to the model instead.
_NO_NOTICES = ("copilot", "cursor")


def room(event: str, payload: Payload) -> int:
    """How many UTF-16 units of context reach the model whole: 0 if the host is not listening."""
    return _ROOM.get(payload.host, _USUAL_ROOM) if event in _LISTENS[payload.host] else 0


def answer(event: str, payload: Payload, context: str | None, notice: str | None) -> str:
    """The hook's whole output: `context` is for the model and `notice` for the person."""
    name = _LISTENS[payload.host].get(event)
    if name is None:
        return ""
    if event == "file-touch" and payload.hook in ("PreToolUse", "BeforeTool"):
        name = payload.hook
    if notice and payload.host in _NO_NOTICES:
        both = f"{context}\n{notice}" if context else notice
        fits = len(both.encode("utf-16-le", "replace")) // 2 <= room(event, payload)
        context, notice = both if fits else context, None
    fields = _context_fields(payload, name, context) if context else {}
    if notice:
        fields["systemMessage"] = notice
    return json.dumps(fields) + "\n" if fields else ""


def _context_fields(payload: Payload, name: str, context: str) -> dict[str, object]:
    nested = {"hookEventName": name, "additionalContext": context}
    if payload.host == "cursor":
        return {"additional_context": context}
    if payload.host != "copilot":
        return {"hookSpecificOutput": nested}
    # Copilot CLI reads only the flat form. VS Code, which names the event, only the nested one.
    return {"additionalContext": context} | ({"hookSpecificOutput": nested} if payload.hook else {})
