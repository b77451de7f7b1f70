"""Claude Code: `~/.claude/projects/<start folder>/<session>.jsonl`."""

from __future__ import annotations

from core.capture.transcripts.items import (
    Prompt,
    Remark,
    Reply,
    Result,
    Summary,
    UnknownLine,
    call,
    string,
    text_of,
    time_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.capture.transcripts.items import Item, Json

# Several of these repeat prompts, so lines are chosen by type and never by role.
_BOOKKEEPING = (
    "api-request", "queue-operation", "last-prompt", "call-started", "tools-used", "cost-state",
    "mode", "permission-mode", "file-history", "atis-latch", "system", "summary", "progress",
    "custom-title", "ai-title", "agent-", "tag", "pr-link", "worktree-state",
)  # fmt: skip
NOISE = tuple(f'{{"type":"{name}'.encode() for name in _BOOKKEEPING)

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
_NOT_RUN = ("The user doesn't want", "Permission ", "<tool_use_error>", "[Request interrupted")


def items(line: Json) -> Iterator[Item]:
    kind = line["type"]
    if line.get("isSidechain") or kind.startswith(_BOOKKEEPING):
        return
    if kind == "user":
        yield from _from_user(line)
    elif kind == "assistant":
        yield from _from_agent(line)
    elif kind == "attachment":
        attachment = line["attachment"]
        queued = attachment["type"] == "queued_command"
        if queued and _is_human(attachment) and attachment.get("commandMode", "prompt") == "prompt":
            yield Prompt(text_of(attachment["prompt"]), *_place(line))
    else:
        raise UnknownLine


def _place(line: Json) -> tuple[int | None, str | None]:
    return time_of(line), string(line.get("gitBranch"))


def _is_human(line: Json) -> bool:
    origin = line.get("origin") or {}
    return origin.get("kind", "human") == "human" and line.get("promptSource") != "system"


def _from_user(line: Json) -> Iterator[Item]:
    content = line["message"]["content"]
    blocks = content if isinstance(content, list) else ()
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        for block in results:
            failed = block.get("is_error")
            refused = failed and text_of(block.get("content")).startswith(_NOT_RUN)
            yield Result(str(block.get("tool_use_id")), None if refused else not failed)
    elif line.get("isCompactSummary"):
        text = text_of(content)
        body = text.partition("\nSummary:")[2] or text
        yield Summary(body.partition("\n\nIf you need specific details")[0], *_place(line))
    elif not line.get("isMeta") and _is_human(line):
        yield Prompt(text_of(content), *_place(line))


def _from_agent(line: Json) -> Iterator[Item]:
    message = line["message"]
    if line.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
        return
    content, stop = message["content"], message.get("stop_reason")
    if stop != "tool_use" and (text := text_of(content)):
        yield (Reply if stop else Remark)(text, *_place(line))
    for block in content if isinstance(content, list) else ():
        if block.get("type") == "tool_use":
            name, given = block["name"], block.get("input") or {}
            command = given.get("command") if name in _SHELLS else None
            path = given.get("file_path", given.get("notebook_path")) if name in _EDITORS else None
            yield call(block.get("id"), command, path)


def origin(line: Json) -> tuple[object, object]:
    """The folder and the session that a line names, if it does."""
    return line.get("cwd"), line.get("sessionId")
