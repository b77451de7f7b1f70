"""Why each item is in a digest, and why a given record is not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ..lessons.due import Lessons
from ..lessons.reach import reach_of
from ..model import times
from ..model.entries import Entry
from ..model.errors import NotFound, quoted
from ..model.records import APPLIES_TO, GIT_SOURCE, Kind, Origin, Reach, Scope, Status
from ..share.scopes import outer, precedence
from ..store import lookup
from ..store.workspace import Workspace
from ..text.quoting import estimate_tokens
from ..work.last_state import where_work_stopped
from . import changes, items, page, scoped_rules
from .order import RANKED_KINDS
from .page import Digest, Placed, Request
from .search import searching

_NEAREST, _BATCH = 5, 200
_ENDED = {
    Status.FORGOTTEN: "it was forgotten; restore brings it back",
    Status.REJECTED: "it was rejected, or it lapsed; restore brings it back",
    Status.DONE: "it is done; restore opens it again",
    Status.EVICTED: "it was evicted after going unused; restore brings it back",
    Status.ELSEWHERE: "it is shared, and this checkout does not have its file",
}


@dataclass(frozen=True)
class Explanation:
    digest: Digest
    misses: tuple[Placed, ...]  #: the best of what had no room
    asked: Placed | None  #: the record that was asked about

    def as_json(self) -> dict[str, Any]:
        return {
            **self.digest.as_json(),
            "items": [_as_json(one) for one in self.digest.items],
            "left_out": [_as_json(one) for one in self.misses],
            "asked": self.asked and _as_json(self.asked),
        }


def explain(ws: Workspace, request: Request, about: str | None = None) -> Explanation:
    """Why each item of that digest is in, and why the record `about` is in or out."""
    request, asked = _subject(ws, request, about) if about else (request, None)
    misses = changes.digest_for(ws, request.replace(explain=True)).left_out
    return _explained(ws, request, changes.digest_for(ws, request), misses, asked)


def omitted(ws: Workspace, request: Request, digest: Digest) -> Iterator[Placed]:
    """What that request's digest left out, and why. It is read as it is asked for."""
    misses = changes.digest_for(ws, request.replace(explain=True)).left_out
    return _omitted(ws, request, digest, misses)


def _subject(ws: Workspace, request: Request, name: str) -> tuple[Request, Entry | None]:
    """The record with this id or key. Other words after the option are the query."""
    try:
        return request, lookup.one(outer.holder(ws, name), name, reading=True)
    except NotFound:
        if " " not in name.strip() and not searching.relevance(ws, name, 1):
            raise
    ws.warnings.append(f"{quoted(name)} is no id or key, so it was taken for the query.")
    return request.replace(query=f"{name} {request.query or ''}".strip()), None


def _explained(
    ws: Workspace, request: Request, digest: Digest, misses: Iterable[Placed], asked: Entry | None
) -> Explanation:
    placed = {one.entry.id: one for one in digest.items}
    nearest = tuple(one for one in misses if one.entry.id not in placed)[:_NEAREST]
    if asked is None or asked.id in placed:
        return Explanation(digest, nearest, placed[asked.id] if asked else None)
    for one in digest.items:
        if one.section != page.NAMED and f"[{asked.short_id}]" in items.item(one.entry):
            why = f"quoted under {one.entry.short_id}, which it seems to contradict"
            return Explanation(digest, nearest, Placed(asked, one.section, why))
    return Explanation(digest, nearest, _left_out(ws, request, asked))


def _omitted(
    ws: Workspace, request: Request, digest: Digest, misses: Iterable[Placed]
) -> Iterator[Placed]:
    """All that the digest counts as left out: what nearly had room, and then the latest first."""
    lessons, given = Lessons(ws), [one.entry for one in digest.items]
    seen = {entry.id for entry in given} | lessons.held_back()
    seen.update(said.id for entry in given for said in entry.objections)
    offered = (one.seq for one in (*lessons.standing(), *lessons.earned()) if one.id not in seen)
    rest = chain(lookup.by_seqs(ws, offered), *map(_current, (ws, *outer.around(ws))))
    for entry in chain((one.entry for one in misses), rest):
        is_counted = entry.id not in seen and entry.record.kind in RANKED_KINDS
        if is_counted and not (ws.host_loads(entry.record) or _is_overridden(ws, entry)):
            seen.add(entry.id)
            is_lesson = entry.status is Status.PROPOSED
            why = _no_room(ws, request, entry) if is_lesson else None
            yield Placed(entry, None, why) if why else _left_out(ws, request, entry)


def _current(ws: Workspace) -> Iterator[Entry]:
    with ws.spared() if isinstance(ws, outer.Outer) else nullcontext():
        offset = 0
        while found := lookup.newest(ws, [Status.CURRENT], RANKED_KINDS, _BATCH, offset):
            yield from found
            offset += _BATCH


def _left_out(ws: Workspace, request: Request, entry: Entry) -> Placed:
    why = _not_current(entry) or _for_some_files(ws, entry) or _not_offered(ws, request, entry)
    return Placed(entry, None, why or _no_room(ws, request, entry))


def _for_some_files(ws: Workspace, entry: Entry) -> str | None:
    may_wait = APPLIES_TO in entry.record.text and not entry.state.pinned
    if may_wait and entry.scope is Scope.PROJECT and entry.seq in scoped_rules.waiting(ws):
        return "it names its files, and comes when one of them is touched"
    return None


def _is_overridden(ws: Workspace, entry: Entry) -> bool:
    return entry.scope is not Scope.PROJECT and not precedence.standing(ws, [entry])


def _not_current(entry: Entry) -> str | None:
    state = entry.state
    if entry.purged:
        return "it was purged"
    if entry.status is Status.SUPERSEDED:
        return f"it was superseded by {items.short(state.successors)}"
    if entry.status is Status.SCHEDULED:
        return f"it is scheduled, and takes effect on {times.day(state.valid_from)}"
    if entry.status is Status.PROPOSED and not entry.record.is_candidate:
        return "it is proposed, and waits for a person to accept it"
    return _ENDED.get(entry.status)


def _not_offered(ws: Workspace, request: Request, entry: Entry) -> str | None:
    record = entry.record
    if _is_overridden(ws, entry):
        return f"it is {entry.scope}, and a nearer memory has the same key, subject or words"
    if ws.host_loads(record):
        return "the host already loads this text from its own instruction files"
    if request.since is not None:
        return "it has not changed since that cursor, or the changes had no room for it"
    if record.kind is Kind.EPISODE:
        return "it is an episode, which search finds and a prompt may call up"
    if record.provenance.source == GIT_SOURCE:
        return "it is history, which comes with the lines that it wrote or a prompt about it"
    if record.kind in (Kind.HANDOFF, Kind.SESSION):
        if record.provenance.branch not in ws.branches:
            return f"it is about work on another branch, {record.provenance.branch}"
        if entry.id not in {each.id for each in where_work_stopped(ws, session=None)}:
            return "it left nothing open, or a later handoff or session has moved on"
    if entry.status is Status.PROPOSED and not record.lesson:
        return "it is a guess that search finds and nothing pushes; accept makes it a memory"
    if record.lesson and reach_of(entry) is Reach.TOPIC:
        if record.lesson.chosen:
            return "it comes only when its topic does, as a person chose"
        return "it comes when its topic does, until it has been needed in more sessions"
    return None


def _no_room(ws: Workspace, request: Request, entry: Entry) -> str:
    budget = request.budget or ws.settings.budget
    size = estimate_tokens(len(items.item(entry, request.format)))
    room = f"no room in the budget of {budget:,} tokens for its {size:,}"
    if entry.record.provenance.origin is Origin.IMPORT and not entry.state.pinned:
        return f"{room}, as imports come last and get only a share of it; pin it"
    if entry.status is Status.PROPOSED:
        return f"{room}, after the lessons that were needed more often; accept makes it a memory"
    if entry.scope is not Scope.PROJECT:
        return f"{room}, as {entry.scope} memory gets only a share of it"
    if entry.state.pinned or entry.record.kind in (Kind.HANDOFF, Kind.SESSION) or size > budget:
        return f"{room}; shorten it, or raise the budget"
    standing = [f"importance {entry.record.importance}", "stale" if entry.stale else ""]
    standing += ["it comes only with its other side" if entry.state.rivals else ""]
    return (
        f"{room}, after what ranks higher ({', '.join(filter(None, standing))}); "
        "pin it, or raise its importance or the budget"
    )


def _as_json(one: Placed) -> dict[str, Any]:
    return {
        "id": one.entry.id,
        "included": one.section is not None,
        "section": one.section,
        "why": one.why,
    }
