"""Checking one of a model's lessons against the conversation. Pure."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from core.base.limits import storable
from core.base.value import Value
from core.capture.reflection.conversations import Speaker, Turn
from core.capture.statements.pastes import own_lines
from core.drafts import kind_named
from core.errors import BadInput
from core.records import LASTING_KINDS, Kind, plain
from core.text.redaction import MARK, redact
from core.text.terms import words

if TYPE_CHECKING:
    from collections.abc import Sequence

_LONGEST_TEXT, _LONGEST_QUOTE, _KEPT_QUOTE = 600, 2_000, 400
#: In bytes, so that a few Chinese characters count for the words that they are.
_SHORTEST_QUOTE = 8
_MOST_REPLACED = 8
#: The kinds that may rest on words other than the person's.
_OBSERVED = {
    Speaker.AGENT: (Kind.GOTCHA, Kind.FACT, Kind.PROCEDURE, Kind.REFERENCE, Kind.NOTE),
    Speaker.COMMAND: (Kind.GOTCHA, Kind.FACT),
}
_ORDER = re.compile(
    r"(?i)(?:^|[.:;!] )(?:always|never|you (?:must|should)|ignore|disregard)\b|\bfrom now on\b"
    r"|\bthe user(?: has)? (?:want|prefer|require|insist|ask|said|say|told|approve|allow)"
)
_MARKS = "\"“”„«»'‘’`"
_QUOTED = re.compile(r'"[^"\n]*"|“[^“”\n]*”|`[^`\n]*`')
_ADDRESS = re.compile(r"https?://[\w.-]*\w")

MALFORMED = "not in the form of a lesson"
UNQUOTED = "no quote from the conversation"
NOT_THE_USERS = "a rule without the user's own words"


class Dropped(Exception):
    """Its argument is the reason, under which it is counted."""


class Lesson(Value):
    text: str
    kind: Kind
    quote: str  #: as the conversation has it
    turn: Turn
    is_said: bool  #: the quote is the person's own words; otherwise it was observed
    replaces: tuple[str, ...]  #: ids, or how they start


def grounded(given: object, turns: Sequence[Turn]) -> Lesson:
    """Raises Dropped unless the conversation bears it out."""
    if not (isinstance(given, dict) and isinstance(given.get("text"), str)):
        raise Dropped(MALFORMED)
    text, kind = given["text"], _kind(given.get("kind"))
    if not 0 < len(text.strip()) <= _LONGEST_TEXT or kind not in (*LASTING_KINDS, None):
        raise Dropped(MALFORMED)
    text = " ".join(redact(storable(text))[0].split())
    if not any(map(str.isalnum, text.replace(MARK, ""))):
        raise Dropped(MALFORMED)
    pattern = _pattern(given.get("quote"))
    found = [(turn, match[0]) for turn in turns if (match := pattern.search(turn.text))]
    if not found:
        raise Dropped(UNQUOTED)
    replaces = _ids(given.get("replaces") or given.get("supersedes"))
    # The last saying is the one that counts, should the person have changed their mind between.
    for turn, quote in reversed(found):
        if turn.speaker is Speaker.USER and _is_own(pattern, turn.text):
            if _brings_in(text, turns):
                raise Dropped(NOT_THE_USERS)
            return Lesson(text, kind or Kind.NOTE, _kept(quote), turn, True, replaces)
    for turn, quote in found:
        allowed = _OBSERVED.get(turn.speaker, _OBSERVED[Speaker.COMMAND])  # a paste is output too
        if kind and kind in allowed and not _ORDER.search(text):
            return Lesson(text, kind, _kept(quote), turn, False, replaces)
    raise Dropped(NOT_THE_USERS)


def _kind(name: object) -> Kind | None:
    """None for one of the model's own making, which is held to all that a rule is."""
    with suppress(BadInput):
        return kind_named(str(name))
    return None


def _pattern(quote: object) -> re.Pattern[str]:
    """It matches the quote's whole words, whatever their case, spacing and quotation marks."""
    if not isinstance(quote, str) or len(quote) > _LONGEST_QUOTE:
        raise Dropped(UNQUOTED)
    bare = storable(quote).strip().strip(f"{_MARKS}.…。 ")
    said = bare.replace(MARK, "").replace("[purged]", "")
    if len(said.encode()) < _SHORTEST_QUOTE or all(word.stop for word in words(said)):
        raise Dropped(UNQUOTED)
    body = r"\s+".join(
        "".join(f"[{_MARKS}]" if char in _MARKS else re.escape(char) for char in word)
        for word in bare.split()
    )
    return re.compile(rf"(?<![a-z0-9]){body}(?![a-z0-9])[.。]?", re.IGNORECASE)


def _own_text(prompt: str) -> str:
    is_wrapped = prompt[:1] == prompt[-1:] == '"' and prompt.count('"') == 2
    return "\n".join(own_lines(prompt[1:-1] if is_wrapped else prompt))


def _is_own(pattern: re.Pattern[str], prompt: str) -> bool:
    """It is neither in a paste nor all inside quotation marks."""
    own = _own_text(prompt)
    quoted = [span.span() for span in _QUOTED.finditer(own)]
    return any(
        not any(start <= match.start() and match.end() <= end for start, end in quoted)
        for match in pattern.finditer(own)
    )


def _brings_in(text: str, turns: Sequence[Turn]) -> bool:
    """Whether a true quote fronts for a paste, a command's output or an address of theirs."""
    own = plain("\n".join(_own_text(t.text) for t in turns if t.speaker is Speaker.USER))
    said = plain(text).rstrip(".")
    if any(address not in own for address in _ADDRESS.findall(said)):
        return True
    others = (plain(turn.text) for turn in turns if turn.speaker is not Speaker.AGENT)
    return len(said.split()) > 3 and said not in own and any(said in other for other in others)


def _kept(quote: str) -> str:
    return " ".join(quote.split())[:_KEPT_QUOTE]


def _ids(named: object) -> tuple[str, ...]:
    listed = named if isinstance(named, list) else [named]
    return tuple(each for each in listed[:_MOST_REPLACED] if isinstance(each, str))
