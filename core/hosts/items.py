"""What a transcript holds, in terms that are the same for every host."""

from __future__ import annotations

from ..model.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    Json: TypeAlias = dict[str, Any]


class Said(Value):
    text: str
    at: int | None = None
    branch: str | None = None


class Prompt(Said):
    """A prompt as the host recorded it, wrappers included."""

    refusing: bool = False  #: it was typed while refusing the tool call before it
    scripted: bool = False  #: a script gave it, as with `claude -p`


class Reply(Said):
    """The agent's last words in a turn."""


class Summary(Said):
    """What the host wrote when it compacted the conversation."""


class Remark(Said):
    """Words of the agent that are its reply unless it goes on working."""


class Call(Value):
    """A tool call. Its `Result`, if the host records one, has the same id."""

    id: str
    command: str | None = None
    paths: tuple[str, ...] = ()  #: the files it changes


class Result(Value):
    id: str
    ok: bool | None  #: None unless the call ran to its end, since only then does it show anything
    output: str = ""


Item = Said | Call | Result


#: Who gives a session its prompts.
PERSON, SCRIPT, AGENT = "person", "script", "agent"

#: The exit codes of a command that was stopped: at a timeout, by Ctrl+C, or by `kill`.
_STOPPED = (124, 130, 143)


class UnknownLine(Exception):
    """The line is of a type that this version has not met."""


def text_of(content: Any) -> str:
    """The text of a message, which hosts give as a string or as a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(
        block["text"]
        for block in content or ()
        if block.get("type", "text") in ("text", "Text") and "text" in block
        if not block.get("thought")
    )


def time_of(line: Json) -> int | None:
    from datetime import datetime

    from ..model.times import from_datetime

    try:
        moment = from_datetime(datetime.fromisoformat(line["timestamp"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return moment if moment > 0 else None


def string(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def worked(exit_code: object) -> bool | None:
    """None if there is no code, or the command was stopped before it could work or fail."""
    if isinstance(exit_code, str) and exit_code.isdecimal() and len(exit_code) < 12:
        exit_code = int(exit_code)
    if not isinstance(exit_code, int) or exit_code == -1 or exit_code in _STOPPED:
        return None
    return exit_code == 0


def call(identifier: object, command: object = None, *paths: object) -> Call:
    """A call from fields of unchecked type."""
    return Call(str(identifier), string(command), tuple(filter(None, map(string, paths))))
