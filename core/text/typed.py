"""Telling what a person typed from what they pasted, and from what their host added."""

from __future__ import annotations

from . import sentences
from .redaction import MARK, without_private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


_EXAMINED = 20_000
# Words in a lead-in ("Summarise this email:") which say that someone else's text follows.
_INTRODUCING = sentences.vocabulary(
    "says said say wrote writes sent reads replied posted commented pasted paste pasting summarize"
    " summarise translate proofread rewrite reword rephrase shorten explain output error log logs"
    " traceback trace email message ticket thread article excerpt snippet paragraph readme docs"
    " comment transcript text sentence draft diff warning prints printed shows getting got"
    " post copy string prompt review"
)
_OWN = sentences.vocabulary("rules conventions preferences remember decided agreed forward always")
_MACHINE_STARTS = (
    ">", "|", "//", "/*", "* @", "#!", "$ ", "@@", "+++", "<", "{", "}", "at ", 'File "', "--",
    "Traceback", "ERROR", "WARN", "INFO", "DEBUG", "FAIL", "E  ", "error:", "warning:", "Error:",
    "Warning:", "hint:", "npm ERR", "npm WARN", "fatal:", "remote:", "# ", "+",
)  # fmt: skip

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
    "Caveat: The messages below were generated", "<cross-session-message", "<agent-message",
    "Another Claude session sent a message", "A peer session sent a message",
    "The coordinator sent a message",
)  # fmt: skip
_EDITOR_REQUEST = "## My request for Codex:"
#: What follows one of these is meant for the client, and is no task for the agent.
_BUILT_IN = frozenset((
    "add-dir", "advisor", "agent", "agents", "approvals", "auth", "branch", "bug", "cd", "chat",
    "chrome", "clear", "color", "compact", "compress", "config", "context", "copy", "cost", "cwd",
    "diff", "directory", "doctor", "effort", "exit", "export", "extensions", "fast", "feedback",
    "fork", "help", "hooks", "ide", "keybindings", "login", "logout", "mcp", "memory", "model",
    "models", "new", "output-style", "permissions", "plugin", "plugins", "quit", "reload-plugins",
    "remote-control", "rename", "reset", "restore", "resume", "rewind", "sandbox", "session",
    "settings", "share", "skills", "stats", "status", "statusline", "tasks", "teleport", "theme",
    "tools", "usage", "vim", "voice",
))  # fmt: skip
#: A channel also carries alerts and webhooks. A chat's message names its sender or its service.
_CHAT_SIGNS = (" user=", " user_id=", " sender=", "telegram", "discord", "slack", "imessage")


def prose_lines(typed: str) -> Iterator[str]:
    """The lines, or the first parts of lines, that the person wrote as prose."""
    lines = [line for line in sentences.unfenced_lines(typed[:_EXAMINED]) if line.strip()]
    for number, line in enumerate(lines):
        if _is_machine_text(line):
            continue
        lead_in, colon, rest = f"{line.rstrip()} ".partition(": ")
        if not (colon and _introduces(lead_in)):
            yield line.strip()
            continue
        following = rest or "".join(lines[number + 1 : number + 2])
        if following.startswith(('"', "“", "`", "'")) or _is_machine_text(following):
            yield line.strip() if rest.startswith(('"', "“", "`", "'")) else lead_in
            continue
        # Nothing marks where this paste ends.
        yield lead_in
        return


def _introduces(lead_in: str) -> bool:
    said = sentences.words((sentences.sentences(lead_in[-300:]) or [""])[-1])
    if _OWN.intersection(said):
        return False
    pointing = said[-1:] in (["this"], ["these"]) or said[:1] in (["heres"], ["here"])
    return pointing or not _INTRODUCING.isdisjoint(said[:1] + said[-5:])


def _is_machine_text(line: str) -> bool:
    bare = line.strip()
    if sentences.list_item(line):
        return False
    stamped = bare[:1] in "[0123456789" and sum(map(str.isdigit, bare[:12])) >= 4
    return (
        stamped
        or line.startswith(("    ", "\t"))
        or (bare.startswith(_MACHINE_STARTS) and not bare.startswith(("at all ", "at no ")))
        or bare.endswith(("{", "}", ");", "*/"))
    )


def typed_text(prompt: str) -> str:
    """The person's own words; empty for a built-in command or a prompt that a machine wrote."""
    text = without_wrappers(prompt).rpartition(_EDITOR_REQUEST)[2]
    if "<user_query>" in text:
        text = text.partition("<user_query>")[2].partition("</user_query>")[0]
    text = text.strip()
    if text.startswith(("<channel ", "A message arrived from ")) and "</channel>" in text:
        text = _from_chat(text)
    elif text.startswith(("<command-name>", "<command-message>")):
        name = _inside(text, "command-name").removeprefix("/")
        text = _after_command(name, _inside(text, "command-args"))
    elif _is_slash_command(text):
        name, *rest = text[1:].split(None, 1) or [""]
        text = _after_command(name, "".join(rest))
    if not text.replace(MARK, "").strip():
        return ""
    return "" if text.startswith(_MACHINE_WRITTEN) else text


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


def _inside(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def _after_command(name: str, arguments: str) -> str:
    return "" if name in _BUILT_IN else arguments


def _from_chat(text: str) -> str:
    messages = []
    for block in text.split("</channel>")[:-1]:
        attributes, _, body = block.partition("<channel")[2].partition(">")
        if any(sign in attributes for sign in _CHAT_SIGNS):
            messages.append(body.strip())
    return "\n\n".join(messages)


def _is_slash_command(text: str) -> bool:
    """True of "/review now", but not of "/etc/hosts is wrong"."""
    if not text.startswith("/"):
        return False
    name = text.split(None, 1)[0][1:]
    return all(char.isalnum() or char in "-_:" for char in name)
