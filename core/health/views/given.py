"""The very text that each session was given, when, and on what trigger."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import takewhile
from typing import Any

from ...model import dates
from ...model.errors import BadInput, NotFound, StoreError, quoted
from ...model.limits import storable
from ...recall import given
from ...share.scopes import outer
from ...store import tombstones
from ...store.workspace import Workspace
from ...text.quoting import estimate_tokens
from ...upkeep.purge.traces import erase_from_given
from . import queries

RETENTION = (
    f"The log keeps the last {given.SESSIONS} sessions, and the last 500 KB or more of each."
)


@dataclass(frozen=True)
class Delivery:
    """One answer of a hook, as the model got it."""

    at: int
    session: str  #: empty if the host named none
    event: str = ""
    text: str = ""
    host: str | None = None
    agent: str | None = None  #: the subagent that got it
    about: str | None = None  #: why the session started, or the files that were touched
    refused: bool = False  #: the text is a guard's reason for stopping a command
    purged: bool = False  #: a part of the text has since been replaced by "[purged]"

    @property
    def trigger(self) -> str:
        details = [self.about, self.refused and "refused", self.agent and f"subagent {self.agent}"]
        said = ", ".join(detail for detail in details if detail)
        return f"{self.event} ({said})" if said else self.event

    @property
    def ids(self) -> list[str]:
        return given.ids_in(self.text)

    @property
    def tokens(self) -> int:
        return estimate_tokens(len(self.text))

    def as_json(self) -> dict[str, Any]:
        derived = {"trigger": self.trigger, "ids": self.ids, "tokens": self.tokens}
        return {**asdict(self), "at": dates.iso(self.at), **derived}


@dataclass(frozen=True)
class SessionLog:
    session: str
    deliveries: tuple[Delivery, ...] = ()  #: oldest first
    expired: bool = False  #: retention has taken some of its text, or all

    @property
    def notice(self) -> str | None:
        """What a reader must know so as not to take the deliveries for all that there were."""
        if self.expired:
            what = "its earlier text" if self.deliveries else "its text"
            return f"Retention has run out for this session: {what} is no longer kept. {RETENTION}"
        if self.deliveries:
            return None
        return "No text is on record: hooks gave this session none, or it is older than the log."


@dataclass(frozen=True)
class Log:
    sessions: tuple[SessionLog, ...]  #: the latest last
    has_more: bool = False  #: earlier sessions are kept too
    expired: int = 0  #: sessions that retention has taken text from

    def as_json(self) -> dict[str, Any]:
        return {
            "results": [each.as_json() for log in self.sessions for each in log.deliveries],
            "sessions": [
                {"session": log.session, "expired": log.expired, "notice": log.notice}
                for log in self.sessions
            ],
            "more": self.has_more,
            "expired": self.expired,
            "retention": RETENTION,
        }


def latest(ws: Workspace, limit: int | None = None) -> Log:
    _follow_purges(ws)
    found: list[SessionLog] = []
    expired = given.expired(ws.project)
    for lines in _kept(ws):
        if len(found) == limit:
            return Log(tuple(reversed(found)), True, len(expired))
        found.append(_log(lines[0]["session"], lines, expired))
    return Log(tuple(reversed(found)), False, len(expired))


def since(ws: Workspace, moment: int) -> list[Delivery]:
    """To any session, oldest first."""
    _follow_purges(ws)
    recent = takewhile(lambda lines: lines[-1]["at"] >= moment, _kept(ws))
    found = (each for lines in recent for each in _log("", lines, set()).deliveries)
    return sorted((each for each in found if each.at >= moment), key=lambda each: each.at)


def of_session(ws: Workspace, wanted: str) -> SessionLog:
    """`wanted` is a session's id, or a unique prefix of one."""
    _follow_purges(ws)
    session, expired = storable(wanted).strip(), given.expired(ws.project)
    if not given.of_session(ws.project, session):
        session = _named(ws, session, expired)
    return _log(session, given.of_session(ws.project, session), expired)


def _named(ws: Workspace, prefix: str, expired: set[str]) -> str:
    known = {*expired, *(lines[0]["session"] for lines in _kept(ws))}
    known.update(session for session, _at in queries.recent_sessions(ws.db, ws.view, -1))
    found = {prefix} & known or {each for each in known if prefix and each.startswith(prefix)}
    if len(found) > 1:
        raise BadInput(f"More than one session starts with {quoted(prefix)}. Give more of its id.")
    if not found:
        raise NotFound(
            f"No session on record starts with {quoted(prefix)}. {RETENTION} "
            'Run "backstory log --sessions" to list them.'
        )
    return str(found.pop())


def _kept(ws: Workspace) -> Iterator[list[dict[str, Any]]]:
    return filter(None, (given.read(ws.project, name) for name in given.names(ws.project)))


def _log(session: str, lines: list[dict[str, Any]], expired: set[str]) -> SessionLog:
    known = vars(Delivery(0, ""))
    fields = ({name: value for name, value in line.items() if name in known} for line in lines)
    return SessionLog(session, tuple(Delivery(**each) for each in fields), session in expired)


def _follow_purges(ws: Workspace) -> None:
    """Such as a teammate's, which has just come with a pull. A damaged store hides no log."""
    for each in (ws, *outer.around(ws)):
        with suppress(StoreError, OSError):
            if tombstones.unscrubbed(each.db):
                erase_from_given(each)
