"""Conversations as a model may read them, in parts that each fit one request.

They come from the store and never from a transcript, so they hold nothing that was redacted,
marked private, dismissed or purged. OpenCode has no event for a session's end, so there one ends
when the next begins.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ... import hosts
from ...lessons.errors import Sort, errors_in
from ...model.times import SECOND
from ...store import turns
from ...store.private_words import Cleaner
from ...store.turns import Role, Turn
from ...store.workspace import Workspace
from ...text import rules
from ...text.sentences import ends_of

#: Characters of conversation in one request. Each turn counts for its frame as well.
LARGEST, _FRAME = 24_000, 24
#: The person's words are the point. A reply says most at its ends, and a command at its start.
_LONGEST = {Role.USER.value: 4_000, Role.AGENT.value: 700, Role.FAILED.value: 400}
_LONGEST_STEP, _LONGEST_SLIP = 240, 400
#: A session that has been quiet this long is over, whether or not a hook said so.
QUIET = 30 * 60 * SECOND
#: Each request repeats the task and the memories. So a session that goes on is read at once only
#: for its first few signs of a lesson, and after that when this many characters have gathered.
_READ_AT_ONCE, _ENOUGH = 2, 12_000


@dataclass(frozen=True)
class Part:
    turns: tuple[Turn, ...]
    #: What came just before, and has been read. The first turns may answer it.
    before: tuple[Turn, ...] = ()

    @property
    def id(self) -> str:
        """Its last turn's, so an answer still fits when the session has since gone on."""
        return self.turns[-1].id

    @property
    def start(self) -> str:
        """What its attempts are counted under."""
        return self.turns[0].id

    @property
    def is_worth_reading(self) -> bool:
        return any(
            turn.role == Role.FAILED or (turn.role == Role.USER and rules.said_in(turn.text))
            for turn in self.turns
            if turn.text
        )


def turns_of(ws: Workspace, session: str) -> list[Turn]:
    """Cleaned again, for what was purged or made private since, or stored by an earlier release."""
    clean = Cleaner(ws.db, session)
    return [
        turn.replace(text=clean(turn.text), output=turn.output and clean(turn.output))
        for turn in turns.of_session(ws.db, ws.view, session)
    ]


def as_sent(turn: Turn) -> dict[str, str]:
    """Most failures are a test's or a compiler's, and need less room than a trap does."""
    cut = rules.cut_down if turn.role == Role.USER else ends_of
    fields = {turn.role: cut(turn.text, _LONGEST.get(turn.role, _LONGEST_STEP))}
    if (output := turn.output) is not None:
        found = errors_in(output, "")
        is_slip = found and found[0].sort < Sort.OTHER
        fields["output"] = ends_of(output, _LONGEST_SLIP) if is_slip else output
    return fields


def waiting(ws: Workspace, *, host: str | None = None, live: str | None = None) -> Iterator[Part]:
    """The latest session first, so that a long history cannot hold up today's.

    With `host`, only that host's sessions. `live` names one that may be read although it goes on.
    """
    for session in turns.unread(ws.db):
        has_ended = _has_ended(session, ws.now())
        if host in (None, session.host) and (has_ended or session.session == live):
            talk = turns_of(ws, session.session)
            parts = (part for part in _unread_parts(talk) if part.is_worth_reading)
            yield from (part for part in parts if has_ended or _is_due(ws, part))


def part_ending(talk: Sequence[Turn], last: int) -> tuple[Turn, ...]:
    """The unread turns that a request held, given the place of its last."""
    parts = (part.turns for part in _unread_parts(talk) if talk[last] in part.turns)
    return next((part[: part.index(talk[last]) + 1] for part in parts), ())


def _unread_parts(talk: Sequence[Turn]) -> Iterator[Part]:
    start = size = 0
    for at, turn in enumerate(talk):
        cost = _size(turn)
        if at > start and (turn.read or size + cost > LARGEST):
            yield _part(talk, start, at)
            start, size = at, 0
        start, size = (at + 1, 0) if turn.read else (start, size + cost)
    if start < len(talk):
        yield _part(talk, start, len(talk))


def _part(talk: Sequence[Turn], start: int, end: int) -> Part:
    latest = {turn.role: turn for turn in talk[max(start - 6, 0) : start]}
    before = (turn for turn in latest.values() if turn.role in (Role.FAILED, Role.AGENT))
    return Part(tuple(talk[start:end]), tuple(before))


def _size(turn: Turn) -> int:
    return sum(map(len, as_sent(turn).values())) + _FRAME


def _is_due(ws: Workspace, part: Part) -> bool:
    if sum(map(_size, part.turns)) >= _ENOUGH:
        return True
    teaches = any(turn.role == Role.USER and rules.may_teach(turn.text) for turn in part.turns)
    failures = (turn.output or "" for turn in part.turns if turn.role == Role.FAILED)
    is_trapped = any(error.is_a_trap for output in failures for error in errors_in(output, ""))
    readings = turns.times_read(ws.db, part.turns[0].session)
    return (teaches or is_trapped) and readings < _READ_AT_ONCE


def _has_ended(session: turns.Unread, now: int) -> bool:
    if not session.is_open or now - session.at > QUIET:
        return True
    host = next((host for host in hosts.every() if host.name == session.host), None)
    return session.is_followed and host is not None and "session-end" not in host.events
