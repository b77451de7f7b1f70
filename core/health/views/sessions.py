"""What each session was given, and what it left behind."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...model.entries import Entry
from ...model.errors import BadInput, NotFound, quoted
from ...model.records import SESSION_KINDS, Kind
from ...store import lookup
from ...store.workspace import Workspace
from . import queries
from .given import Delivery, SessionLog, of_session
from .paging import Page, Window

ROWS = 20
_GIVEN, _TEXTS = 60, 12
_LEFT = 25
_EPISODES = 20
_HEADLINE = 240
_DELIBERATE = [kind for kind in Kind if kind not in SESSION_KINDS]


@dataclass(frozen=True)
class Summary:
    id: str
    at: int  #: when it was last active
    host: str | None
    branch: str | None
    headline: str | None  #: how its note opens, which is with what it was asked
    given: int
    saved: int  #: deliberate records and candidates
    episodes: int


@dataclass(frozen=True)
class Given:
    entry: Entry  #: as it stands today
    via: str  #: the hook event
    at: int


@dataclass(frozen=True)
class Session:
    """The lists are bounded; the summary has the whole counts."""

    summary: Summary
    note: Entry | None  #: its rolling session note
    given: Sequence[Given]
    saved: Sequence[Entry]
    episodes: Sequence[Entry]
    told: Page[Delivery]  #: the very text, as `log` shows it
    notice: str | None  #: why that text is not all that it was told


def recent(ws: Workspace, number: int = 1) -> Page[Summary]:
    window = Window(number, ROWS)
    found = queries.recent_sessions(ws.db, ws.view, window.offset + window.limit)
    return window.page([_summary(ws, id) for id, _at in found[window.offset :]])


def one(ws: Workspace, id: str, number: int = 1) -> Session:
    log, window = _log(ws, id), Window(number, _TEXTS)
    summary = _summary(ws, id, log)
    rows = queries.given(ws.db, id, _GIVEN)
    entries = {entry.id: entry for entry in lookup.by_ids(ws, (row[0] for row in rows))}
    given = [Given(entries[each], via, at) for each, via, at in rows if each in entries]
    return Session(
        summary,
        _latest(ws, id, [Kind.SESSION]),
        sorted(given, key=lambda each: (each.at, each.entry.record.kind)),
        _written(ws, id, _DELIBERATE, _LEFT),
        _written(ws, id, [Kind.EPISODE], _EPISODES),
        window.page(log.deliveries[window.offset :], len(log.deliveries)),
        log.notice,
    )


def _log(ws: Workspace, id: str) -> SessionLog:
    """A session that no hook served is unknown to the log, which would take its id for a prefix."""
    with suppress(BadInput):
        if (log := of_session(ws, id)).session == id:
            return log
    return SessionLog(id)


def _summary(ws: Workspace, id: str, log: SessionLog | None = None) -> Summary:
    note = _latest(ws, id, [Kind.SESSION])
    last = note or _latest(ws, id, list(Kind))
    active = [at for at in (queries.last_served(ws.db, id), last and last.record.recorded_at) if at]
    told = log.deliveries if log else ()
    active += [each.at for each in told[-1:]]
    if not active:
        raise NotFound(f"There is no session {quoted(id)} in this project. Sessions lists them.")
    counts = queries.count_written(ws.db, id)
    return Summary(
        id=id,
        at=max(active),
        host=last.record.provenance.host if last else next((each.host for each in told), None),
        branch=last.record.provenance.branch if last else None,
        headline=_first_quote(note.record.text) if note else None,
        given=queries.count_given(ws.db, id),
        saved=sum(counts.get(kind, 0) for kind in _DELIBERATE),
        episodes=counts.get(Kind.EPISODE, 0),
    )


def _first_quote(note: str) -> str:
    """Each line of a session note is a label and the words that it quotes."""
    return note.partition("\n")[0].split(": ", 1)[-1][:_HEADLINE]


def _written(ws: Workspace, id: str, kinds: Sequence[Kind], limit: int) -> list[Entry]:
    return lookup.by_seqs(ws, queries.written(ws.db, id, kinds, limit))


def _latest(ws: Workspace, id: str, kinds: Sequence[Kind]) -> Entry | None:
    return next(iter(_written(ws, id, kinds, 1)), None)
