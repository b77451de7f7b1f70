"""What memory has learned by itself, where each piece came from, and whether it helped."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain

from ...model import times
from ...model.entries import Entry
from ...model.records import Record, Scope
from ...store import guards, lookup
from ...store.database import Database
from ...store.entries import in_view
from ...store.rows import AMONG, ids_in, listed
from ...store.workspace import Workspace
from . import trends
from .paging import Page, Window, paged
from .stores import in_each

#: What was learned and stands: as a candidate, accepted, or in a person's own words. One that an
#: earlier release learned may have no lesson, and is then found by its state or its event.
_STANDING = (
    "FROM records r CROSS JOIN states s ON s.seq = r.seq WHERE r.seq IN (SELECT seq FROM states "
    "WHERE status = 'proposed' UNION SELECT seq FROM events e CROSS JOIN records a "
    "ON a.id = e.target WHERE e.action = 'accept' UNION SELECT seq FROM records "
    "INDEXED BY records_with_lesson WHERE lesson IS NOT NULL) AND {} "
    "AND iif(r.origin = 'hook' AND r.proposed, +s.status IN ('proposed', 'current'), "
    "+s.status = 'current' AND r.lesson IS NOT NULL)"
)
#: The session of a context, which for a subagent goes on after a slash.
_SESSION = "substr(context, 1, instr(context || '/', '/') - 1)"

ROWS, _FEW, _MOST_NEW = 25, 4, 10
_AROUND = 160
_OWN = (Scope.PROJECT, Scope.PERSONAL)
_WEEK = 7 * times.DAY
#: What a prompt or an error calls up comes with it, and so too late to have prevented it.
_SAME_MOMENT = 10 * times.SECOND


def _standing(view: int) -> str:
    return _STANDING.format(in_view(view))


def _standing_of(db: Database, view: int) -> list[tuple[str, bool, bool]]:
    """The id of each, whether it was observed, and whether sessions are given it."""
    is_given = "s.status = 'current' OR r.lesson IS NOT NULL"
    return db.rows(f"SELECT r.id, r.ref IS NOT NULL, {is_given} {_standing(view)}")


def _forms_of(db: Database, view: int) -> list[tuple[str, str, int, str | None]]:
    """For each id that stands, it and those that were edited into it, with time and session."""
    return db.rows(
        f"WITH RECURSIVE forms (head, id) AS (SELECT r.id, r.id {_standing(view)} UNION "
        "SELECT head, earlier.value FROM forms CROSS JOIN records v ON v.id = forms.id "
        f"CROSS JOIN json_each({ids_in('v.supersedes')}) earlier "
        "WHERE NOT (v.origin = 'hook' AND v.proposed)) "
        "SELECT head, v.id, v.valid_from, v.session FROM forms CROSS JOIN records v "
        "ON v.id = forms.id ORDER BY v.valid_from"
    )


def _givings_of(db: Database, ids: Iterable[str]) -> list[tuple[str, str, int, str]]:
    """The id, session, time and hook event of each time that one of these was given."""
    return db.rows(
        f"SELECT id, {_SESSION}, at, via FROM injections WHERE via != 'passage' AND id {AMONG}",
        [listed(ids)],
    )


def _needs(db: Database, ids: Iterable[str]) -> list[tuple[str, str, int]]:
    """The id, session and last time for each session that said one of these, or met its error."""
    return db.rows(
        f"SELECT id, session, max(at) FROM sayings WHERE id {AMONG} GROUP BY id, session",
        [listed(ids)],
    )


def revised(db: Database, view: int, limit: int, *, against_current: bool = False) -> list[str]:
    """The latest standing wishes that replace one from an earlier time, or a memory."""
    return db.column(
        f"SELECT r.id {_standing(view)} AND r.ref IS NULL AND r.lesson IS NOT NULL "
        "AND r.origin = 'hook' "
        "AND r.supersedes != '' AND EXISTS "
        f"(SELECT 1 FROM json_each({ids_in('r.supersedes')}) named "
        "CROSS JOIN records o ON o.id = named.value CROSS JOIN states s ON s.seq = o.seq "
        f"WHERE {in_view(view)} AND (+s.status = 'current' "
        "OR (NOT ?1 AND o.valid_from < r.valid_from))) "
        "ORDER BY r.valid_from DESC LIMIT ?2",
        (against_current, limit),
    )


def _prompt_id(db: Database, session: str | None, words: str, at: int) -> str | None:
    """The id of the prompt in that session which has these words, and is nearest in time."""
    found: str | None = db.value(
        "SELECT id FROM records WHERE session = ? AND kind = 'episode' AND instr(text, ?) "
        "ORDER BY abs(valid_from - ?) LIMIT 1",
        (session, words, at),
    )
    return found


class Sort(StrEnum):
    RULE = "rule"  #: what the person wants
    HINT = "hint"  #: an earlier release's guess, which no session is given any more
    LESSON = "lesson"  #: what the work showed


@dataclass(frozen=True)
class Source:
    """The prompt that a statement was found in, cut to what surrounds it."""

    id: str
    before: str
    after: str


@dataclass(frozen=True)
class Learned:
    entry: Entry
    words: str
    source: Source | None  #: a lesson has none, as its words quote the failure
    said: int  #: sessions in which it was said
    given: int  #: sessions that were given it
    came_back: int  #: later sessions in which it was said again, or that met its error
    in_vain: int  #: those of them that had been given it by then
    first: Record  #: as it was learned, before any edit
    earlier: Sequence[Entry]  #: the wordings that it took the place of, the latest first
    is_new: bool  #: it was learned in the last week


@dataclass(frozen=True)
class Fired:
    entry: Entry
    times: int
    repeated: int  #: times that the command was then run anyway
    at: int  #: the last


@dataclass(frozen=True)
class ChangeOfMind:
    entry: Entry
    earlier: Sequence[Entry]
    is_open: bool  #: a saved memory still says otherwise


@dataclass(frozen=True)
class Day:
    starts_at: int
    rules: int
    hints: int
    lessons: int
    given: int
    came_back: int
    stopped: int


@dataclass(frozen=True)
class Overview:
    shown: Mapping[Sort, Page[Learned]]  #: the first few of each
    new: int  #: rules and lessons of the last week
    ever_given: int  #: how many rules and lessons reached a session
    returned: Page[Learned]  #: what came back, the most often first
    fired: Page[Fired]
    stopped: int  #: commands, by all guards
    changes: Sequence[ChangeOfMind]
    days: Sequence[Day]


@dataclass
class _Track:
    """What became of one lesson, through a person's edits. Each time is by session."""

    store: Workspace
    id: str
    sort: Sort
    first: str = ""
    at: int = 0
    session: str | None = None
    given: dict[str, int] = field(default_factory=dict)
    needed: dict[str, int] = field(default_factory=dict)

    @property
    def returns(self) -> dict[str, int]:
        return {s: at for s, at in self.needed.items() if s != self.session and at > self.at}


def overview(ws: Workspace) -> Overview:
    tracks, givings = _tracks(ws)
    firings, edges, few = fired(ws), trends.day_edges(ws), Window(1, _FEW)
    by_sort = {sort: [each for each in tracks if each.sort is sort] for sort in Sort}
    new = {sort: sum(_is_new(each) for each in by_sort[sort]) for sort in Sort}
    moments = (
        *([each.at for each in by_sort[sort]] for sort in Sort),
        givings,
        (at for each in tracks for at in each.returns.values()),
        (refusal.at for refusal in guards.refusals(ws.db, None, None, edges[0], None)),
    )
    series = [trends.by_day(each, edges) for each in moments]
    return Overview(
        shown={s: _page(its, 1, max(min(new[s], _MOST_NEW), _FEW)) for s, its in by_sort.items()},
        new=new[Sort.RULE] + new[Sort.LESSON],
        ever_given=sum(bool(each.given) for each in tracks if each.sort is not Sort.HINT),
        returned=_page(_returned(tracks), 1, _FEW),
        fired=few.page(firings, len(firings)),
        stopped=sum(each.times for each in firings),
        changes=list(chain(*in_each(ws, _changes, *_OWN))),
        days=[Day(*day) for day in zip(edges, *series, strict=False)],
    )


def of_sort(ws: Workspace, sort: Sort, number: int = 1, *, returned: bool = False) -> Page[Learned]:
    """With `returned`, those that were needed again."""
    its = [each for each in _tracks(ws)[0] if each.sort is sort]
    return _page(_returned(its) if returned else its, number, ROWS)


def fired(ws: Workspace) -> list[Fired]:
    """The memories whose guards stopped a command here, the last to do so first.

    Each is in its present version, so that an edit does not make two of one.
    """
    refusals = guards.refusals(ws.db, None, None, 0, None)
    ids = {each.id for each in refusals}
    stores = in_each(ws, lambda store: _present(store, ids)) if ids else []
    present = {id: entry for found in reversed(stores) for id, entry in found.items()}
    by_memory = defaultdict(list)
    for each in (each for each in refusals if each.id in present):
        by_memory[present[each.id].id].append(each)
    return [
        Fired(present[its[0].id], len(its), sum(each.repeated for each in its), its[0].at)
        for its in by_memory.values()
    ]


def _present(ws: Workspace, ids: set[str]) -> dict[str, Entry]:
    states, latest = lookup.states_at(ws, ids, None, None), {}
    for id in ids & states.keys():
        line = [id]
        while later := [each for each in states[line[-1]].successors if each not in line]:
            line.append(later[0])
        latest[id] = line[-1]
    found = {entry.id: entry for entry in lookup.by_ids(ws, latest.values())}
    return {id: found[heir] for id, heir in latest.items() if heir in found}


def _tracks(ws: Workspace) -> tuple[list[_Track], list[int]]:
    """Of the project's and of personal memory, the latest first, and each time one was given."""
    tracks: list[_Track] = []
    by_form: dict[str, _Track] = {}
    read = in_each(ws, lambda s: (s, _standing_of(s.db, s.view), _forms_of(s.db, s.view)), *_OWN)
    for store, standing, forms in read:
        its = {}
        for id, is_observed, is_given in standing:
            sort = Sort.LESSON if is_observed else Sort.RULE
            its[id] = _Track(store, id, sort if is_given else Sort.HINT)
        for head, id, at, session in (form for form in forms if form[0] in its):
            by_form[id] = track = its[head]
            if not track.first:
                track.first, track.at, track.session = id, at, session
        tracks += its.values()
    givings = _givings_of(ws.db, by_form)
    for id, session, at, via in givings:
        known = at if via == "session-start" else at + _SAME_MOMENT
        by_form[id].given[session] = min(known, by_form[id].given.get(session, known))
    for id, session, at in _needs(ws.db, by_form):
        by_form[id].needed[session] = max(at, by_form[id].needed.get(session, at))
    return sorted(tracks, key=lambda each: -each.at), [giving[2] for giving in givings]


def _returned(tracks: list[_Track]) -> list[_Track]:
    return sorted((each for each in tracks if each.returns), key=lambda each: -len(each.returns))


def _is_new(track: _Track) -> bool:
    return track.at > track.store.now() - _WEEK


def _page(tracks: list[_Track], number: int, size: int) -> Page[Learned]:
    page = paged(tracks, number, size)
    return Page(list(map(_learned, page.results)), page.number, page.more, page.total)


def _learned(track: _Track) -> Learned:
    ws, returns = track.store, track.returns
    versions = {entry.id: entry for entry in lookup.history(ws, track.id)}
    entry, first = versions[track.id], versions.get(track.first, versions[track.id]).record
    return Learned(
        entry,
        entry.record.text,
        _prompt_of(ws, first),
        said=max(len(track.needed), 1),
        given=len(track.given),
        came_back=len(returns),
        in_vain=sum(track.given.get(session, at) < at for session, at in returns.items()),
        first=first,
        earlier=_earlier(entry, versions),
        is_new=_is_new(track),
    )


def _earlier(entry: Entry, versions: dict[str, Entry]) -> list[Entry]:
    """A saved memory that it goes against is no earlier wording while it still stands."""
    line = [entry]
    for each in line:
        ended = (versions.pop(id) for id in each.record.supersedes if id in versions)
        line += [old for old in ended if not old.is_current]
    wordings = {old.record.text: old for old in line if old.record.text != entry.record.text}
    return [old for old in wordings.values() if not old.purged][:_MOST_NEW]


def _prompt_of(ws: Workspace, record: Record) -> Source | None:
    if record.is_lesson or not record.is_candidate:
        return None
    words = (record.quote or record.text).rstrip(".!")
    id = _prompt_id(ws.db, record.provenance.session, words, record.valid_from)
    prompts = [each for each in lookup.by_ids(ws, [id] if id else []) if each.is_current]
    return _source(prompts[0], record.quote or record.text) if prompts else None


def _source(prompt: Entry, words: str) -> Source:
    text = prompt.record.text
    before, _, after = text.partition(words if words in text else words.rstrip(".!"))
    return Source(
        prompt.id,
        before if len(before) <= _AROUND else "…" + before[-_AROUND:],
        after if len(after) <= _AROUND else after[:_AROUND] + "…",
    )


def _changes(ws: Workspace) -> list[ChangeOfMind]:
    return [
        ChangeOfMind(entry, earlier, bool(lookup.opposed_by(ws, entry)))
        for entry in lookup.by_ids(ws, revised(ws.db, ws.view, _FEW))
        if (earlier := lookup.by_ids(ws, entry.record.supersedes[:_FEW]))
    ]
