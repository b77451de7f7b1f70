"""Gemini CLI: `~/.gemini/tmp/<project>/chats/session-*.jsonl`.

A message is written again under the same id as its tool calls finish.
"""

from __future__ import annotations

from core.capture.transcripts.items import (
    Prompt,
    Remark,
    Result,
    UnknownLine,
    call,
    text_of,
    time_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.capture.transcripts.items import Item, Json

NOISE = (b'{"$',)

_EDITORS = ("replace", "write_file")


def items(line: Json) -> Iterator[Item]:
    kind = line.get("type")
    if kind == "user":
        # `content` has the files that were named with "@" pasted in.
        if text := text_of(line.get("displayContent") or line["content"]):
            yield Prompt(text, time_of(line))
    elif kind == "gemini":
        yield Remark(text_of(line.get("content")), time_of(line))
        for tool in line.get("toolCalls") or ():
            yield from _from_tool(tool)
    elif kind not in ("info", "warning", "error") and not {"sessionId", "$set"} & line.keys():
        raise UnknownLine


def _from_tool(tool: Json) -> Iterator[Item]:
    name, given = tool["name"], tool.get("args") or {}
    command = given.get("command") if name == "run_shell_command" else None
    made = call(tool.get("id"), command, given.get("file_path") if name in _EDITORS else None)
    yield made
    # The exit code is in the output, and only when it is not 0.
    failed = command and "Exit Code: " in str(tool.get("result")).replace("Exit Code: 0", "")
    yield Result(made.id, not failed if tool.get("status") == "success" else None)
