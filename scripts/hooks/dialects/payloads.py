"""Turn what a host writes on a hook's standard input into one shape."""

from __future__ import annotations

import os

from core.limits import storable
from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

HOSTS = ("claude", "codex", "copilot", "cursor", "gemini", "opencode")
ALIASES = {
    "claude-code": "claude",
    "copilot-cli": "copilot",
    "gemini-cli": "gemini",
    "vscode": "copilot",
}
_SESSION_FIELDS = ("session_id", "sessionId", "conversation_id")
_SOURCES = ("startup", "resume", "compact", "clear", "fork")
_GEMINI_EVENTS = ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress")


class Payload(Value):
    host: str
    session: str | None = None
    cwd: str | None = None
    transcript: str | None = None
    #: When the host fired this, as it wrote it, if its transcript may not have got that far yet.
    ahead_since: str | None = None
    #: Why a session starts: startup, resume, compact, clear or fork.
    source: str | None = None
    prompt: str | None = None
    reply: str | None = None
    summary: str | None = None
    #: The subagent this is about. It has a context of its own but its parent's session.
    agent: str | None = None
    #: The files that a tool read or changed. Absolute, if the host gave a `cwd`.
    paths: tuple[str, ...] = ()
    #: Where the session began, if the host says. `cwd` follows the agent's `cd`.
    start_dir: str | None = None
    #: The host's own name for the event, which some hosts want repeated in the answer.
    hook: str | None = None


def read(
    event: str, host: str | None, raw: Mapping[str, object], environ: Mapping[str, str]
) -> Payload | None:
    """Normalise `raw`, or return None if this run has nothing to do.

    `host` is the one named on the command line. A field of the wrong type counts as absent.
    """
    # Copilot gives a subagent a session of its own, and names the real one as its parent.
    session = _text(raw, "parentAgentId", "parent_agent_id") or _text(raw, *_SESSION_FIELDS)
    agent = _text(raw, "agent_id", "agentId")
    host = _caller(host and ALIASES.get(host, host), session, raw, environ)
    if host not in HOSTS:
        raise ValueError(f"There is no host {host!r}. Choose from {', '.join(HOSTS)}.")
    if host == "gemini" and event == "pre-compact" and raw.get("trigger") == "auto":
        return None  # Gemini fires this before every request, whether or not it compresses.
    if agent and event in ("prompt", "stop"):
        return None  # A subagent's prompt is a model's words, and its reply is not the final one.

    start_dir = _start_dir(host, session, raw, environ)
    cwd = _text(raw, "cwd") or start_dir
    paths: tuple[str, ...] = ()
    if event == "file-touch":
        from scripts.hooks.dialects.tools import touched

        paths = touched(raw, cwd)
        if not paths:
            return None
    transcript = _text(raw, "transcript_path", "transcriptPath")
    is_late = host == "copilot" and os.path.basename(transcript or "") == "events.jsonl"
    return Payload(
        host=host,
        session=session and storable(session),
        cwd=cwd,
        transcript=transcript,
        ahead_since=str(raw.get("timestamp")) if is_late else None,
        source=_source(host, raw) if event == "session-start" else None,
        prompt=_prompt(host, raw),
        reply=_text(raw, "last_assistant_message", "prompt_response", "text"),
        summary=_text(raw, "compact_summary"),
        agent=agent and storable(agent),
        paths=paths,
        start_dir=start_dir,
        hook=_text(raw, "hook_event_name", "hookEventName"),
    )


def _text(raw: Mapping[str, object], *names: str) -> str | None:
    for name in names:
        value = raw.get(name)
        if isinstance(value, str) and value:
            return value
    return None


def _caller(
    named: str | None, session: str | None, raw: Mapping[str, object], environ: Mapping[str, str]
) -> str:
    """Who is really calling: Copilot and Cursor also run the hooks in Claude Code's settings.

    The payload decides, because a client started from inside another inherits its variables.
    """
    if named not in (None, "claude"):
        return named
    if "cursor_version" in raw:
        return "cursor"
    if "timestamp" in raw:
        in_gemini = session is not None and environ.get("GEMINI_SESSION_ID") == session
        if in_gemini or raw.get("hook_event_name") in _GEMINI_EVENTS:
            return "gemini"
        return "claude" if _in_claude(session, environ) else "copilot"
    transcript = os.path.basename(_text(raw, "transcript_path") or "")
    return "codex" if transcript.startswith("rollout-") else "claude"


def _in_claude(session: str | None, environ: Mapping[str, str]) -> bool:
    return session is not None and environ.get("CLAUDE_CODE_SESSION_ID") == session


def _start_dir(
    host: str, session: str | None, raw: Mapping[str, object], environ: Mapping[str, str]
) -> str | None:
    roots = raw.get("workspace_roots")
    if isinstance(roots, list) and roots and isinstance(roots[0], str):
        return roots[0]
    if host == "claude" and _in_claude(session, environ):
        return environ.get("CLAUDE_PROJECT_DIR") or None
    return None


def _source(host: str, raw: Mapping[str, object]) -> str:
    source = _text(raw, "source")
    if source == "resume" and host in ("copilot", "gemini"):
        return "startup"  # They restore the conversation without what hooks had injected.
    return source if source is not None and source in _SOURCES else "startup"


def _prompt(host: str, raw: Mapping[str, object]) -> str | None:
    prompt = _text(raw, "prompt")
    # Gemini hands hooks' injections back in front of what the person typed.
    while host == "gemini" and prompt and prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    return prompt or None
