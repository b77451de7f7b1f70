"""`why`: what is known about a file, a folder or a symbol, the newest first."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..code.anchors.citing import Citer
from ..code.anchors.working_tree import SourceFile
from ..code.mentions import has_file_ending, paths_in, read_mention
from ..code.outline import short_name
from ..lessons.due import Lessons
from ..model import times
from ..model.entries import Condition, Entry
from ..model.errors import BadInput, NotFound
from ..model.records import GIT_SOURCE, SESSION_KINDS, Anchor, Kind, Record, Status
from ..project import commits, paths
from ..recall import anchored
from ..recall.history import REVERT_TAG, was_mined
from ..store import lookup
from ..store.workspace import Workspace
from ..text.quoting import as_data
from ..text.sentences import shortened
from . import why_queries

#: Eviction is for what nobody asks about, and this is asking.
_STANDING = (Status.CURRENT, Status.PROPOSED, Status.EVICTED)
_LONGEST = 800


@dataclass(frozen=True)
class Why:
    place: Anchor
    entries: tuple[Entry, ...]
    more: int  #: older ones that were left out
    unmined: bool  #: there is a history, which nobody has read
    warnings: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "path": self.place.path,
            "symbol": self.place.symbol,
            "results": [{**entry.as_json(), "role": role(entry.record)} for entry in self.entries],
            "omitted": self.more,
            "warnings": list(self.warnings),
        }

    def lines(self) -> Iterator[str]:
        known = (
            "What is known about {}, newest first:"
            if self.entries
            else "Nothing is known about {}."
        )
        yield known.format(self.place)
        for entry in self.entries:
            marks = [] if entry.is_current else [_standing(entry)]
            marks += [f"stale: {entry.stale}" if f == "stale" else f for f in entry.flags]
            noted = f" ({', '.join(marks)})" if marks else ""
            record, day = entry.record, times.day(entry.state.valid_from)
            title = f"{record.title}: " if record.title else ""
            text = shortened(f"{title}{record.text}", _LONGEST)
            yield as_data(f"- [{entry.short_id}] {day} {role(record)}{noted}: {text}")
        if self.more:
            yield f"{self.more:,} older ones are left out."
        if self.unmined:
            yield 'The git history has not been read: "backstory mine --git" adds what it explains.'


def _standing(entry: Entry) -> str:
    if entry.status is not Status.PROPOSED:
        return entry.status.value
    is_guess = entry.record.is_candidate and not entry.record.lesson
    return "an old guess" if is_guess else "unconfirmed"


def role(record: Record) -> str:
    if record.kind in SESSION_KINDS:
        return Kind.SESSION.value
    if record.provenance.source == GIT_SOURCE and REVERT_TAG in record.tags:
        return "revert"
    return "lesson" if record.is_lesson else record.kind.value


def is_place(ws: Workspace, spec: str) -> bool:
    """Whether `spec` names code, and no memory by its id or key."""
    path = read_mention(spec.strip()).path
    if not (
        has_file_ending(path) or (path and os.path.exists(os.path.join(ws.project.root, path)))
    ):
        return False
    try:
        lookup.full_id(ws, spec)
    except BadInput as error:
        return isinstance(error, NotFound)
    return False


def explain(
    ws: Workspace, spec: str, limit: int | None = None, *, include_all: bool = False
) -> Why:
    """With `include_all`, also what has been replaced or withdrawn."""
    root, citer = ws.project.root, Citer(ws.project.root)
    place = citer.place(spec)
    is_folder = os.path.isdir(os.path.join(root, place.path))
    has_history = ws.project.checkout is not None and not is_folder and was_mined(ws)
    history = commits.of_file(root, place.path) if has_history else {}
    names = {place.path}.union(*history.values())
    anchored.follow_moves(ws, [place.path])
    cited = why_queries.citing_within(ws.db, paths.checkout_key(root), names)
    ids = {*cited, *anchored.citing_folders(ws, place.path)}
    ids.update(why_queries.from_commits(ws.db, GIT_SOURCE, history))
    found = lookup.by_ids(ws, ids)
    # A record's code may have left for another file, and a former name may be another file's now.
    found = [e for e in found if e.record.ref in history or _is_about(e, place, names)]
    found += _naming(ws, place.path)
    cued = Lessons(ws).on_files([place.path])
    found += lookup.by_seqs(ws, (one.seq for one in cued if one.lesson.paths))
    if place.symbol:
        found = _about_symbol(root, place.path, place.symbol, found)
    found += _one_a_session(lookup.by_ids(ws, why_queries.changers(ws.db, names)))
    shown = {
        entry.id: entry
        for entry in sorted(found, key=lambda e: (e.state.valid_from, e.seq), reverse=True)
        if not entry.purged and (include_all or entry.status in _STANDING)
    }
    entries = tuple(shown.values())[:limit]
    unmined = bool(ws.project.checkout and not was_mined(ws))
    return Why(place, entries, len(shown) - len(entries), unmined, tuple(citer.warnings))


def _is_about(entry: Entry, place: Anchor, names: set[str]) -> bool:
    is_commit = entry.record.provenance.source == GIT_SOURCE
    for one in entry.sightings:
        here, there = f"{place.path}/", f"{one.path}/"
        if here.startswith(there) or there.startswith(here):
            return True
        if one.path in names and not is_commit and one.condition is not Condition.FRESH:
            return True
    return False


def _naming(ws: Workspace, path: str) -> list[Entry]:
    """Lessons, rules and imports have no anchors, but may name the file."""
    found = lookup.by_ids(ws, why_queries.naming(ws.db, posixpath.basename(path)))
    return [
        entry
        for entry in found
        if not entry.anchors
        and entry.record.kind is not Kind.REFERENCE
        and any(
            f"/{path}".endswith("/" + each.path.removeprefix("./").rstrip("/"))
            for each in paths_in(entry.record.text)
        )
    ]


def _about_symbol(root: str, path: str, symbol: str, found: list[Entry]) -> list[Entry]:
    """Less what is about the file's other symbols. What is about the whole file stays."""
    named = re.compile(rf"(?<!\w){re.escape(short_name(symbol))}(?!\w)")
    mined = any(entry.record.provenance.source == GIT_SOURCE for entry in found)
    changed = _commits_of(root, path, symbol) if mined else None

    def bears(entry: Entry) -> bool:
        if named.search(entry.record.text):
            return True
        if entry.record.provenance.source == GIT_SOURCE:
            return changed is None or entry.record.ref in changed
        cited = [one.symbol for one in entry.sightings if one.path == path]
        return not cited or any(
            each is None or f"{symbol}.".startswith(f"{each}.") or each.startswith(f"{symbol}.")
            for each in cited
        )

    return list(filter(bears, found))


def _commits_of(root: str, path: str, symbol: str) -> set[str] | None:
    outline = SourceFile(path, os.fsencode(commits.committed_text(root, path) or "")).outline
    spans = [
        (each.statement.start_point[0] + 1, each.statement.end_point[0] + 1)
        for each in (outline.definitions if outline else ())
        if each.name == symbol
    ]
    return commits.of_lines(root, path, spans)


def _one_a_session(found: list[Entry]) -> list[Entry]:
    """Its note if it has one, and else the first prompt that led to a change."""
    found.sort(key=lambda entry: (entry.record.kind is Kind.SESSION, -entry.state.valid_from))
    return list({entry.record.provenance.session or entry.id: entry for entry in found}.values())
