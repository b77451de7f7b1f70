"""Read the fields of a host's JSON, whose types are never to be relied on."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, TypeAlias

    #: A hook's payload, and a line of a transcript.
    Raw: TypeAlias = Mapping[str, object]
    Json: TypeAlias = dict[str, Any]

#: The exit codes of a command that was stopped: at a timeout, by Ctrl+C, or by `kill`.
_STOPPED = (124, 130, 143)


def text_in(raw: Raw, *names: str) -> str | None:
    """The first of these fields that holds some text."""
    for name in names:
        value = raw.get(name)
        if isinstance(value, str) and value:
            return value
    return None


def fields_in(raw: Raw, *names: str) -> Raw:
    """The first of these fields that holds an object, or else an empty one."""
    return next((value for name in names if isinstance(value := raw.get(name), dict)), {})


def objects_in(raw: Raw, name: str) -> list[Raw]:
    """The objects in a field that holds a list."""
    listed = raw.get(name)
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def string(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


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

    from ..model.dates import from_datetime

    try:
        moment = from_datetime(datetime.fromisoformat(line["timestamp"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return moment if moment > 0 else None


def worked(exit_code: object) -> bool | None:
    """None if there is no code, or the command was stopped before it could work or fail."""
    if isinstance(exit_code, str) and exit_code.isdecimal() and len(exit_code) < 12:
        exit_code = int(exit_code)
    if not isinstance(exit_code, int) or exit_code == -1 or exit_code in _STOPPED:
        return None
    return exit_code == 0


def command_line(command: object) -> str | None:
    """A command, which hosts give as a line or as the words that start a shell or a program."""
    if isinstance(command, list):
        through_shell = len(command) == 3 and command[1] in ("-lc", "-c", "-Command")
        command = command[2] if through_shell else " ".join(map(str, command))
    return command if isinstance(command, str) and command.strip() else None
