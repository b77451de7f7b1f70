"""What is put to a chat model, whoever serves it, and finding the answer in all that it says."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..model.errors import BackstoryError

_TAG = "think|thinking|thought|reasoning"
_OPENS = re.compile(rf"(?i)\s*[<\[◁](?:{_TAG})[>\]▷]")
_CLOSES = re.compile(rf"(?i)[<\[◁]/(?:{_TAG})[>\]▷]")
_DECODER = json.JSONDecoder(strict=False)
#: Each try may read to the end of the text.
_MOST_TRIES = 200


@dataclass(frozen=True)
class Question:
    system: str
    prompt: str
    schema: dict[str, Any]  #: of the JSON that is wanted in answer
    seconds: float

    @property
    def messages(self) -> list[dict[str, str]]:
        return [
            {"role": "system", "content": self.system},
            {"role": "user", "content": self.prompt},
        ]


@dataclass(frozen=True)
class Reply:
    text: str
    #: As the provider counted them, or 0 if it did not say.
    input_tokens: int = 0
    output_tokens: int = 0


class Unanswered(BackstoryError):
    """A model gave no usable reply. The message says what to do."""


class Refused(Unanswered):
    """The model works, but not for this request, which may be too long or have met a filter."""

    STATUSES = (400, 413, 422, 451)


class CutOff(Exception):
    """Whoever carried the request went away before the answer came."""


def count_in(fields: Any, *path: str) -> int:
    """The count at `path` in a provider's JSON, or 0 if there is none."""
    for name in path:
        fields = fields.get(name) if isinstance(fields, dict) else None
    return fields if type(fields) is int and 0 <= fields < 10**9 else 0


def tokens_in(result: Any) -> tuple[int, int]:
    """The input and output tokens of a result that has Anthropic's `usage`."""
    read = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    written = count_in(result, "usage", "output_tokens")
    return sum(count_in(result, "usage", name) for name in read), written


def answer_in(text: str, fields: Iterable[str]) -> str:
    """The last JSON object with one of `fields`, after any thinking. Else all that follows that.

    Thinking may hold drafts of the answer. Some servers leave out the tag that opens it.
    """
    if not text.lstrip().startswith(("{", "```")) and (closed := _CLOSES.search(text)):
        text = text[closed.end() :]
    elif _OPENS.match(text):
        return ""
    found, end, wanted = text, 0, set(fields)
    for _, opening in zip(range(_MOST_TRIES), re.finditer(r'\{\s*"', text), strict=False):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = _DECODER.raw_decode(text, opening.start())
                found = text[opening.start() : end] if wanted & set(value) else found
    return found
