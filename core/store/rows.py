"""Records and events as rows, for reading."""

from __future__ import annotations

import json
from functools import lru_cache

from ..model.ids import SHORT_LENGTH
from ..model.records import (
    Action,
    Anchor,
    Event,
    Kind,
    Lesson,
    Origin,
    Provenance,
    Reach,
    Record,
    Triple,
)
from .connection import Connection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any


#: SQL for "is one of", to bind with `listed`. It has no limit on the number of values.
AMONG = "IN (SELECT value FROM json_each(?))"

NAMES = (
    *("id", "revision", "valid_from", "recorded_at", "dated", "proposed", "saw", "supersedes"),
    *("kind", "importance", "origin", "author", "host", "session", "branch", "commit_hash"),
    *("source", "place", "ref", "key", "subject", "relation", "object", "multi", "title", "tags"),
    *("anchors", "next", "text", "lesson"),
)
#: What `to_record` reads, from `records r`.
COLUMNS = ", ".join(f"r.{name}" for name in NAMES)
EVENT_COLUMNS = "id, action, target, at, origin, author, reason, data, shared"


def all_of(columns: str, terms: Iterable[str]) -> str:
    """An FTS5 query. An index term holds nothing that would need escaping."""
    return f"{columns}: (" + " ".join(f'"{term}"' for term in terms) + ")"


def any_of(columns: str, terms: Iterable[str]) -> str:
    return f"{columns}: (" + " OR ".join(f'"{term}"' for term in terms) + ")"


def listed(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


def ids_in(column: str) -> str:
    """SQL that makes a JSON list of a column of ids that are separated by spaces."""
    return f"""'[' || replace(json_quote({column}), ' ', '","') || ']'"""


def to_record(row: Sequence[Any]) -> Record:
    id, revision, valid_from, recorded_at, dated, proposed, saw, supersedes = row[:8]
    ref, key, subject, relation, object, multi, title, tags, anchors, next, text, lesson = row[18:]
    return Record(
        id=id,
        kind=Kind(row[8]),
        text=text,
        valid_from=valid_from,
        recorded_at=recorded_at,
        provenance=Provenance(Origin(row[10]), *row[11:18]),
        dated=bool(dated),
        proposed=bool(proposed),
        title=title,
        tags=tuple(json.loads(tags)) if tags else (),
        importance=row[9],
        key=key,
        triple=None if subject is None else Triple(subject, relation, object),
        multi=bool(multi),
        next=next,
        anchors=tuple(Anchor(**anchor) for anchor in json.loads(anchors)) if anchors else (),
        saw=tuple(saw.split()),
        supersedes=tuple(supersedes.split()),
        ref=ref,
        revision=revision,
        lesson=lesson_from(lesson) if lesson else None,
    )


@lru_cache(maxsize=2_048)  # a server reads the same ones for every hook
def lesson_from(stored: str) -> Lesson:
    reach, words, paths, commands, *rest = json.loads(stored)
    return Lesson(Reach(reach), tuple(words), tuple(paths), tuple(commands), *rest)


def lesson_as_stored(lesson: Lesson | None) -> str | None:
    return json.dumps(list(lesson.as_dict().values()), ensure_ascii=False) if lesson else None


def seq_of(db: Connection, id: str, revision: str = "") -> int | None:
    seq: int | None = db.value(
        "SELECT seq FROM records WHERE id = ? AND revision = ?", (id, revision)
    )
    return seq


def stored_revisions(db: Connection, ids: Iterable[str]) -> set[tuple[str, str]]:
    """The id and revision of each row that these ids have."""
    return set(db.rows(f"SELECT id, revision FROM records WHERE id {AMONG}", [listed(ids)]))


def revisions(db: Connection, ids: Iterable[str]) -> dict[int, Record]:
    """Every stored revision of these ids, in any view, by seq."""
    rows = db.rows(f"SELECT r.seq, {COLUMNS} FROM records r WHERE r.id {AMONG}", [listed(ids)])
    return {row[0]: to_record(row[1:]) for row in rows}


def by_seqs(db: Connection, seqs: Iterable[int]) -> dict[int, Record]:
    rows = db.rows(f"SELECT r.seq, {COLUMNS} FROM records r WHERE r.seq {AMONG}", [listed(seqs)])
    return {row[0]: to_record(row[1:]) for row in rows}


def after(db: Connection, seq: int, limit: int) -> dict[int, Record]:
    """The next records in the order they were stored, for walking the whole store."""
    rows = db.rows(
        f"SELECT r.seq, {COLUMNS} FROM records r WHERE r.seq > ? ORDER BY r.seq LIMIT ?",
        (seq, limit),
    )
    return {row[0]: to_record(row[1:]) for row in rows}


def ids_starting(db: Connection, prefix: str, limit: int) -> list[str]:
    return db.column(
        "SELECT DISTINCT id FROM records WHERE id >= ?1 AND id < ?1 || '~' LIMIT ?2",
        (prefix, limit),
    )


def short_id(db: Connection, id: str) -> str:
    return short_ids(db, [id])[id]


def short_ids(db: Connection, ids: Iterable[str]) -> dict[str, str]:
    """For each id the shortest prefix, of at least 8 characters, that names only its record."""
    short = {id: id[:SHORT_LENGTH] for id in ids}
    for id, other in db.rows(
        "SELECT e.value, r.id FROM json_each(?) e CROSS JOIN records r WHERE r.id != e.value "
        f"AND r.id >= substr(e.value, 1, {SHORT_LENGTH}) "
        f"AND r.id < substr(e.value, 1, {SHORT_LENGTH}) || '~'",
        [listed(short)],
    ):
        while other.startswith(short[id]):
            short[id] = id[: len(short[id]) + 1]
    return short


def ids_in_slot(db: Connection, slot: str) -> list[str]:
    return db.column("SELECT id FROM records WHERE slot = ?", [slot])


def ids_with_value(db: Connection, value: str) -> list[str]:
    return db.column("SELECT id FROM records WHERE value = ?", [value])


def events_on(db: Connection, ids: Iterable[str]) -> list[Event]:
    """The events of these records in every view, oldest first."""
    return _events(db, f"target {AMONG}", [listed(ids)])


def events_of(db: Connection, action: Action) -> list[Event]:
    return _events(db, "action = ?", [action.value])


def events_since(db: Connection, at: int) -> list[Event]:
    return _events(db, f"action {AMONG} AND at >= ?", [listed(Action), at])


def last_seq(db: Connection) -> int:
    return int(db.value("SELECT ifnull(max(seq), 0) FROM records"))


def all_events(db: Connection) -> list[Event]:
    return _events(db, "1", [])


def _events(db: Connection, where: str, params: Sequence[object]) -> list[Event]:
    rows = db.rows(f"SELECT {EVENT_COLUMNS} FROM events WHERE {where} ORDER BY at, id", params)
    return [
        Event(id, Action(action), target, at, Origin(origin), author, reason,
              json.loads(data) if data else None, bool(shared))
        for id, action, target, at, origin, author, reason, data, shared in rows
    ]  # fmt: skip
