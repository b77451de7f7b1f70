"""Copilot CLI: `~/.copilot/session-state/<session>/events.jsonl`."""

from __future__ import annotations

from core.capture.transcripts.items import (
    Prompt,
    Remark,
    Result,
    Summary,
    UnknownLine,
    call,
    text_of,
    time_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.capture.transcripts.items import Item, Json

NOISE = (b'{"type":"system.', b'{"type":"hook.')

_FAMILIES = (
    "session.", "assistant.", "tool.", "hook.", "system.", "subagent.", "skill.", "permission.",
    "model.", "abort",
)  # fmt: skip
_EDITORS = ("edit", "create", "str_replace", "insert")
_SHELLS = ("bash", "powershell")


def items(line: Json) -> Iterator[Item]:
    kind, data = line["type"], line.get("data") or {}
    if line.get("agentId") or data.get("parentToolCallId"):
        return
    if kind == "user.message":
        if data.get("source") in (None, "user"):
            yield Prompt(text_of(data["content"]), time_of(line))
    elif kind == "assistant.message":
        if not data.get("toolRequests"):
            yield Remark(text_of(data.get("content")), time_of(line))
    elif kind == "tool.execution_start":
        name, given = data.get("toolName"), data.get("arguments")
        given = given if isinstance(given, dict) else {}
        command = given.get("command") if name in _SHELLS else None
        yield call(data.get("toolCallId"), command, given.get("path") if name in _EDITORS else None)
    elif kind == "tool.execution_complete":
        yield Result(str(data.get("toolCallId")), _succeeded(data))
    elif kind == "session.compaction_complete":
        yield Summary(text_of(data.get("summaryContent")), time_of(line))
    elif not kind.startswith(_FAMILIES):
        raise UnknownLine


def _succeeded(data: Json) -> bool | None:
    """A command that ran is a success to the host; its exit code ends the output."""
    if not data.get("success"):
        return None
    ending = text_of((data.get("result") or {}).get("content"))[-40:].rstrip()
    return "exit code " not in ending or ending.endswith("exit code 0>")


def origin(line: Json) -> tuple[object, object]:
    """The folder and the session that a line names, if it does."""
    data = line["data"] if line.get("type") == "session.start" else {}
    return (data.get("context") or {}).get("cwd"), data.get("sessionId")
