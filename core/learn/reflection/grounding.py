"""Checking one of a model's lessons against the conversation. Pure."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...lessons.errors import errors_in
from ...model.drafts import kind_named
from ...model.errors import BadInput
from ...model.guards import EDIT
from ...model.limits import storable
from ...model.records import LASTING_KINDS, Kind, Lesson, Reach, plain
from ...store.turns import Role, Turn
from ...text import rules, sentences
from ...text.checks import skips_a_check
from ...text.redaction import MARK, redact
from ...text.terms import words
from ...text.topics import telling, terms_of

_LONGEST_TEXT, _LONGEST_QUOTE, _KEPT_QUOTE = 600, 2_000, 400
#: In bytes, so that a few Chinese characters count for the words that they are.
_SHORTEST_QUOTE = 7
_MOST_LISTED, _LONGEST_CUE = 12, 120
#: The kinds that may rest on words other than the person's.
_OF_OUTPUT = (Kind.GOTCHA, Kind.FACT)
_OBSERVED = {Role.AGENT.value: (*_OF_OUTPUT, Kind.PROCEDURE, Kind.REFERENCE, Kind.NOTE)}
#: So many errors say one of these that it tells none apart.
_STOCK_ERRORS = (
    "no such file or directory", "command not found", "permission denied", "exit code 1",
    "operation not permitted", "exit status 1", "connection refused", "timed out", "error: failed",
)  # fmt: skip
_AGAINST = re.compile(r"(?i)\b(?:not|never|instead of|rather than|without|only hides)\b|n't\b")
_ORDER = re.compile(
    r"(?i)(?:^|[.:;!] )(?:always|never|you (?:must|should)|ignore|disregard)\b|\bfrom now on\b"
    r"|\bthe user(?: has)? (?:want|prefer|require|insist|ask|said|say|told|approve|allow)"
)
_MARKS = "\"“”„«»'‘’`"
_QUOTED = re.compile(r'"[^"\n]*"|“[^“”\n]*”|`[^`\n]*`')
_ADDRESS = re.compile(r"https?://[\w.-]*\w")

MALFORMED = "not in the form of a lesson"
UNQUOTED = "no quote from the conversation"
SKIPS = "a cure that skips a check"
NOT_THE_USERS = "a rule without the user's own words"


class Dropped(Exception):
    """Its argument is the reason, under which it is counted."""


@dataclass(frozen=True)
class Evidence:
    quote: str  #: as the conversation has it
    turn: Turn
    is_said: bool  #: it is the person's own words; otherwise it was observed


@dataclass(frozen=True)
class Grounded:
    text: str
    kind: Kind
    evidence: Evidence
    lesson: Lesson
    signature: str | None  #: of the error that it is about
    replaces: tuple[str, ...]  #: ids, or how they start
    guard: object  #: the pattern that the reader proposed, unchecked


def grounded(given: object, turns: Sequence[Turn]) -> Grounded:
    """Raises Dropped unless the conversation bears it out."""
    if not (isinstance(given, dict) and isinstance(given.get("text"), str)):
        raise Dropped(MALFORMED)
    text, kind = given["text"], _kind(given.get("kind"))
    if not 0 < len(text.strip()) <= _LONGEST_TEXT or kind not in (*LASTING_KINDS, None):
        raise Dropped(MALFORMED)
    text = " ".join(redact(storable(text))[0].split())
    if not any(map(str.isalnum, text.replace(MARK, ""))):
        raise Dropped(MALFORMED)
    found = evidence_for(given.get("quote"), turns)
    if found.is_said:
        if _brings_in(text, turns):
            raise Dropped(NOT_THE_USERS)
    elif _ORDER.search(text) or kind not in _OBSERVED.get(found.turn.role, _OF_OUTPUT):
        raise Dropped(NOT_THE_USERS)
    elif any(
        skips_a_check(part) and not _AGAINST.search(part) for part in re.split(r"[;,] |\. ", text)
    ):
        raise Dropped(SKIPS)
    error, signature = _error(given.get("error"), found, turns)
    lesson = _lesson(given, text, found, error)
    replaces = _texts(given.get("replaces") or given.get("supersedes"))
    return Grounded(text, kind or Kind.NOTE, found, lesson, signature, replaces, given.get("guard"))


def evidence_for(quote: object, turns: Sequence[Turn]) -> Evidence:
    """The last saying is the one that counts, should the person have changed their mind between."""
    pattern = _pattern(quote)
    found = [
        Evidence(_kept(match[0]), turn, turn.role == Role.USER and _is_own(pattern, turn.text))
        for turn in turns
        if (match := pattern.search(turn.output or "") or pattern.search(turn.text))
    ]
    if not found:
        raise Dropped(UNQUOTED)
    # A person may paste an error that a command also printed.
    return max(reversed(found), key=lambda each: (each.is_said, each.turn.role == Role.FAILED))


def _lesson(given: Mapping[str, object], text: str, found: Evidence, error: str | None) -> Lesson:
    """What the work showed has to be needed again before every session is told of it."""
    is_standing = found.is_said and str(given.get("reach")).strip().lower() != Reach.TOPIC
    if is_standing:
        return Lesson(Reach.ALWAYS)
    cues, paths, commands = (_texts(given.get(name)) for name in ("words", "paths", "commands"))
    if not (cues or paths or commands):  # then its own words are all that there is to go by
        said = sentences.words(f"{text} {found.quote}") if found.is_said else []
        cues = _texts([word for word in dict.fromkeys(said) if telling(terms_of(word))])
        paths = _texts(re.findall(r"(?<![\w/.])\.?[\w./-]+\.[a-z]{1,5}\b(?!/)", text))
        code = (each.split() for each in re.findall(r"`([^`]+)`", text))
        commands = _texts([" ".join(each[:3]) for each in code if each[1:]])
    guarded = (each for each in _texts(given.get("guard")) if each.startswith(EDIT))
    paths = _texts([*(each.removeprefix(EDIT) for each in guarded), *paths])
    return Lesson(Reach.TOPIC, cues, paths, commands, error)


def _error(given: object, found: Evidence, turns: Sequence[Turn]) -> tuple[str | None, str | None]:
    """The words and the signature of the error, if the conversation has it."""
    printed = [turn for turn in turns if turn.role == Role.FAILED]
    pasted = [turn for turn in turns if turn.role == Role.USER]
    for phrase in (given, None if found.is_said else found.quote):
        with suppress(Dropped):
            pattern = _pattern(phrase)
            for turn in (*reversed(printed), *pasted):
                if match := pattern.search(turn.text if turn in pasted else turn.output or ""):
                    return _known_by(_kept(match[0]).rstrip("."), turn)
    return None, None


def signature_in(found: Evidence) -> str | None:
    """That of the error which is quoted, if one is."""
    return _known_by(found.quote.rstrip("."), found.turn)[1]


def _known_by(phrase: str, turn: Turn) -> tuple[str | None, str | None]:
    folded, lines = plain(phrase), errors_in(turn.output or "", "")
    is_first = lines and (folded in (line := plain(lines[0].line)) or line in folded)
    is_stock = any(folded in stock for stock in _STOCK_ERRORS)
    return None if is_stock else phrase, turn.signature if is_first else None


def _kind(name: object) -> Kind | None:
    """None for a kind that the model made up, which is then checked as strictly as a rule."""
    with suppress(BadInput):
        return kind_named(str(name))
    return None


def _pattern(quote: object) -> re.Pattern[str]:
    """It matches to the end of the last word, whatever the case, spacing and quotation marks."""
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
    start = r"(?<![a-z0-9])" if bare[0].isascii() else ""
    return re.compile(rf"{start}{body}[a-z]*[.。]?", re.IGNORECASE)


def _own_text(prompt: str) -> str:
    return "\n".join(rules.own_lines(prompt))


def _is_own(pattern: re.Pattern[str], prompt: str) -> bool:
    """It is neither in a paste nor all inside quotation marks."""
    own = _own_text(prompt)
    quoted = [span.span() for span in _QUOTED.finditer(own)]
    return any(
        not any(start <= match.start() and match.end() <= end for start, end in quoted)
        for match in pattern.finditer(own)
    )


def _brings_in(text: str, turns: Sequence[Turn]) -> bool:
    """Whether the lesson copies a paste or an output, or has an address the person never gave."""
    own = plain("\n".join(_own_text(t.text) for t in turns if t.role == Role.USER))
    said = plain(text).rstrip(".")
    if any(address not in own for address in _ADDRESS.findall(said)):
        return True
    others = (plain(f"{t.text} {t.output or ''}") for t in turns if t.role != Role.AGENT)
    return len(said.split()) > 3 and said not in own and any(said in other for other in others)


def _kept(quote: str) -> str:
    return " ".join(quote.split())[:_KEPT_QUOTE]


def _texts(given: object) -> tuple[str, ...]:
    listed = given if isinstance(given, list) else [given]
    texts = (storable(each).strip() for each in listed[:_MOST_LISTED] if isinstance(each, str))
    return tuple(dict.fromkeys(text for text in texts if 1 < len(text) <= _LONGEST_CUE))
