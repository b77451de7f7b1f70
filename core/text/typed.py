"""Tell what the person typed from what a host, a paste or Backstory itself put in a prompt."""

from __future__ import annotations

from core.text.redaction import MARK, without_private

_WRAPPERS = (
    "backstory-memory", "hook_context", "pasted_content", "system-reminder", "system_reminder",
    "task-notification", "ide_opened_file", "ide_selection", "ide_diagnostics", "attached_files",
    "environment_context", "user_instructions", "current_datetime", "session_context",
)  # fmt: skip
_MACHINE_WRITTEN = (
    "<command-", "<local-command-", "<bash-", "<user_shell_command", "<turn_aborted", "<skill",
    "<subagent_notification", "<system_notification", "<teammate-message", "<hook_prompt",
    "[Request interrupted by user", "Stop hook feedback:", "# AGENTS.md instructions",
    "This session is being continued from a previous conversation",
    "Caveat: The messages below were generated",
)  # fmt: skip
_EDITOR_REQUEST = "## My request for Codex:"


def typed_text(prompt: str) -> str:
    """The person's own words; empty for a slash command or a prompt that a machine wrote."""
    text = without_wrappers(prompt).rpartition(_EDITOR_REQUEST)[2]
    if "<user_query>" in text:
        text = text.partition("<user_query>")[2].partition("</user_query>")[0]
    text = text.strip()
    if not text.replace(MARK, "").strip():
        return ""
    return "" if text.startswith(_MACHINE_WRITTEN) or _is_slash_command(text) else text


def without_wrappers(text: str) -> str:
    """With plain line ends, less injected, pasted and private blocks. An unclosed one runs on."""
    text = text.replace("\r\n", "\n").replace("\0", "").removeprefix("\ufeff")
    if not text.isascii():
        text = text.encode("utf-8", "replace").decode("utf-8")  # SQLite refuses lone surrogates
        text = text.replace("\xa0", " ")  # as in text copied from a web page
    if "<" in text:
        for tag in _WRAPPERS:
            text = _without(text, tag)
    return without_private(text).strip()


def _without(text: str, tag: str) -> str:
    kept, position, search = [], 0, 0
    while (start := text.find(f"<{tag}", search)) >= 0:
        search = start + len(tag) + 1
        if text[search : search + 1] not in (">", " ", "\n") or text[start - 1 : start] == "`":
            continue
        kept.append(text[position:start])
        close = text.find(f"</{tag}", search)
        position = search = (close >= 0 and text.find(">", close) + 1) or len(text)
    return "".join(kept) + text[position:]


def _is_slash_command(text: str) -> bool:
    """True of "/review now", but not of "/etc/hosts is wrong"."""
    if not text.startswith("/"):
        return False
    name = text.split(None, 1)[0][1:]
    return all(char.isalnum() or char in "-_:" for char in name)
