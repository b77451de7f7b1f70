"""Cursor: `agent-transcripts/**/*.jsonl`. The format is undocumented, so only text is read."""

from __future__ import annotations

from core.capture.transcripts.items import Prompt, Remark, UnknownLine, call, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from core.capture.transcripts.items import Item, Json

NOISE: tuple[bytes, ...] = ()


def items(line: Json) -> Iterator[Item]:
    role = line.get("role")
    if role not in ("user", "assistant"):
        raise UnknownLine
    content = line["message"]["content"]
    if text := text_of(content):
        yield Prompt(text) if role == "user" else Remark(text)
    if isinstance(content, list) and any(block.get("type") == "tool_use" for block in content):
        yield call("")
