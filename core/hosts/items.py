"""What a transcript holds, in terms that are the same for every host."""

from __future__ import annotations

from ..model.value import Value
from .fields import string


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


class UnknownLine(Exception):
    """The line is of a type that this version has not met."""


def call(identifier: object, command: object = None, *paths: object) -> Call:
    """A call from fields of unchecked type."""
    return Call(str(identifier), string(command), tuple(filter(None, map(string, paths))))
