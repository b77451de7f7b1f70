"""Keeping the resolver's answer for the present in the `states` table."""

from __future__ import annotations

from ..model.records import Action, Status, Version
from ..model.resolver import Resolution, View, families, seen_by
from ..model.value import Value
from . import entries, meta
from .rows import AMONG, events_on, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from ..model.records import Event
    from .connection import Row
    from .database import Database


EVERY_VIEW = 0

_SHOWN = (Status.CURRENT, Status.PROPOSED)
_BATCH = 2_000
#: SQLite saves a copy of each page before a statement with a trigger changes it.
_ROWS_AT_ONCE = 100
#: Most records are a family of one, with no events, and need no resolver. This gives the id of
#: each of those, and then its row as `_rows` would.
_ALONE = f"""
    SELECT r.id, seq, {EVERY_VIEW},
        iif(proposed, 'proposed', iif(dated AND valid_from > ?2, 'scheduled', 'current')),
        valid_from, NULL, 0, '', '', 0, kind, importance, size,
        iif(dated AND valid_from > ?2, valid_from, NULL)
    FROM json_each(?1) wanted CROSS JOIN records r ON r.id = wanted.value
    WHERE revision = '' AND saw = '' AND supersedes = ''
    AND NOT EXISTS (SELECT 1 FROM links WHERE target = r.id)
    AND NOT EXISTS (SELECT 1 FROM events WHERE target = r.id)
    AND NOT EXISTS (SELECT 1 FROM records WHERE id = r.id AND revision > '')
    AND (slot GLOB 'id:*'
        OR NOT EXISTS (SELECT 1 FROM records WHERE slot = r.slot AND seq != r.seq))
"""


class Revision(Value):
    """A row of `records` without its text."""

    seq: int
    version: Version
    shared: bool
    kind: str
    importance: int
    size: int


class Family:
    """Records tied by slots and links, with their events and the views that hold them."""

    def __init__(
        self, revisions: list[Revision], events: list[Event], held: set[tuple[int | str, int]]
    ) -> None:
        self.revisions = sorted(revisions, key=lambda revision: revision.seq)
        self.events = events
        self._held = held

    @property
    def depends_on_view(self) -> bool:
        return any(one.shared for one in self.revisions) or any(e.shared for e in self.events)

    def in_view(self, view: int) -> tuple[dict[str, Revision], list[Event], frozenset[str]]:
        """The revision that stands for each id, the events that apply, and the hidden ids."""

        def presence(revision: Revision) -> int:
            return 2 if (revision.seq, view) in self._held else int(not revision.shared)

        chosen = {one.version.id: one for one in sorted(self.revisions, key=presence)}
        events = [
            event
            for event in self.events
            if not event.shared or event.action is Action.PURGE or (event.id, view) in self._held
        ]
        return chosen, events, frozenset(id for id, one in chosen.items() if not presence(one))


def load(db: Database, ids: Iterable[str]) -> list[Family]:
    """The families of these records. An id that is not stored still leads to who links to it."""
    revisions: dict[str, list[Revision]] = {}
    events: list[Event] = []
    slots: set[str] = set()
    frontier = set(ids)
    while frontier:
        revisions.update((id, []) for id in frontier)
        wanted = listed(frontier)
        found = _revisions(db, wanted)
        new_events = events_on(db, frontier)
        new_slots = {one.version.slot for one in found} - slots
        slots |= new_slots
        events += new_events
        linked = {id for event in new_events for id in seen_by(event)}
        for one in found:
            revisions[one.version.id].append(one)
            linked.update(one.version.saw, one.version.supersedes)
        linked.update(db.column(f"SELECT source FROM links WHERE target {AMONG}", [wanted]))
        linked.update(db.column(f"SELECT id FROM records WHERE slot {AMONG}", [listed(new_slots)]))
        frontier = linked - revisions.keys()

    everything = [one for of_id in revisions.values() for one in of_id]
    held = _held(db, everything, events)
    return [
        Family([one for id in {v.id for v in versions} for one in revisions[id]], its_events, held)
        for versions, its_events in families((one.version for one in everything), events)
    ]


def _revisions(db: Database, wanted: str) -> list[Revision]:
    rows = db.rows(
        "SELECT seq, id, slot, value, valid_from, recorded_at, dated, proposed, saw, supersedes, "
        f"revision != '', kind, importance, size FROM records WHERE id {AMONG}",
        [wanted],
    )
    return [_revision(*row) for row in rows]


def _revision(seq: int, *row: Any) -> Revision:
    id, slot, value, start, recorded_at, dated, proposed, saw, supersedes, shared, *rest = row
    links = tuple(saw.split()), tuple(supersedes.split())
    version = Version(id, slot, value, start, recorded_at, bool(dated), bool(proposed), *links)
    return Revision(seq, version, bool(shared), *rest)


def _held(
    db: Database, revisions: list[Revision], events: list[Event]
) -> set[tuple[int | str, int]]:
    held = set()
    if seqs := [one.seq for one in revisions if one.shared]:
        held.update(db.rows(f"SELECT * FROM held_records WHERE seq {AMONG}", [listed(seqs)]))
    if ids := [event.id for event in events if event.shared]:
        held.update(db.rows(f"SELECT * FROM held_events WHERE id {AMONG}", [listed(ids)]))
    return held


def refresh(db: Database, ids: Iterable[str], now: int) -> None:
    """Resolve the families of these records again, in every view. Call it inside a write."""
    for stale, fresh in _differences(db, ids, now, entries.cursor(db) + 1):
        db.run_many("DELETE FROM states WHERE seq = ? AND view = ?", [row[:2] for row in stale])
        for start in range(0, len(fresh), _ROWS_AT_ONCE):
            some = fresh[start : start + _ROWS_AT_ONCE]
            marks = ", ".join([f"({', '.join('?' * 15)})"] * len(some))
            db.run(f"INSERT INTO states VALUES {marks}", [field for row in some for field in row])
    meta.put(db, "cursor", db.value("SELECT max(changed) FROM states") or 0, only_higher=True)


def disagreements(db: Database, now: int, among: Iterable[int] | None = None) -> int:
    """How many cached rows differ from what the resolver says.

    That is for the whole store, or for the seqs `among` and the records that have no row.
    """
    ids = db.column(
        f"SELECT id FROM records r WHERE ? OR seq {AMONG} "
        "OR NOT EXISTS (SELECT 1 FROM states WHERE seq = r.seq) ORDER BY seq",
        (among is None, listed(among or ())),
    )
    return sum(max(map(len, rows)) for rows in _differences(db, ids, now, 0))


def rebuild(db: Database, now: int) -> None:
    """Correct the cache from records and events. Call it inside a write."""
    db.run("DELETE FROM states WHERE seq NOT IN (SELECT seq FROM records)")
    refresh(db, db.column("SELECT id FROM records"), now)
    db.run("DELETE FROM totals")
    db.run(
        "INSERT INTO totals SELECT view, status, kind, count(*), sum(size) FROM states "
        "GROUP BY view, status, kind"
    )


def _differences(
    db: Database, ids: Iterable[str], now: int, change: int
) -> Iterator[tuple[list[Row], list[Row]]]:
    """The rows to delete and to insert, in batches so that memory stays bounded."""
    views = db.column("SELECT view FROM views")
    left = dict.fromkeys(ids)
    while left:
        batch = [left.popitem()[0] for _ in range(min(_BATCH, len(left)))]
        alone = {row[0]: row[1:] for row in db.rows(_ALONE, (listed(batch), now))}
        families = load(db, (id for id in batch if id not in alone))
        id_of = {one.seq: one.version.id for family in families for one in family.revisions}
        for id in id_of.values():
            left.pop(id, None)
        id_of |= {row[0]: id for id, row in alone.items()}
        old = db.rows(f"SELECT * FROM states WHERE seq {AMONG}", [listed(id_of)])
        before = {(id_of[row[0]], row[1]): row for row in old}
        resolved = [
            pair
            for family in families
            for view in (views if family.depends_on_view else [EVERY_VIEW])
            for pair in _rows(family, view, now)
        ]
        new = {
            _stamped(row, before.get((id, row[1])) or before.get((id, EVERY_VIEW)), change)
            for id, row in (*alone.items(), *resolved)
        }
        yield [row for row in old if row not in new], sorted(new.difference(old))


def _rows(family: Family, view: int, now: int) -> Iterator[tuple[str, Row]]:
    chosen, events, hidden = family.in_view(view)
    versions = [one.version for one in chosen.values()]
    for id, state in Resolution(versions, events, View(now, hidden=hidden)).states().items():
        one = chosen[id]
        yield id, (
            one.seq, view, state.status.value, state.valid_from, state.valid_to, state.pinned,
            " ".join(state.successors), " ".join(state.rivals), state.cyclic,
            one.kind, one.importance, one.size,
            state.valid_from if one.version.dated and state.valid_from > now else None,
        )  # fmt: skip


def _stamped(row: Row, before: Row | None, change: int) -> Row:
    """Add `changed` and `shown`, carrying them over where a reader would see no difference."""
    changed, shown = before[-2:] if before else (change, None)
    if before and before[:-2] != row and _visible(before) != _visible(row):
        changed = change
    return (*row, changed, shown or (change if row[2] in _SHOWN else None))


def _visible(row: Row) -> tuple[object, ...]:
    seq, _view, status, _from, _to, pinned, _successors, rivals = row[:8]
    return (seq, status, pinned, rivals) if status in _SHOWN else (status,)
