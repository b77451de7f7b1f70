"""The queries behind the dashboard. Each walks an index, and stops at its limit."""

import json
import re
from collections.abc import Iterable, Sequence

from ...model.records import Kind, Status, plain
from ...store.database import Database
from ...store.entries import in_view, totals
from ...store.rows import AMONG, ids_in, listed

# The partial index is used only by a query that repeats its condition.
_HAS_HISTORY = "(r.key IS NOT NULL OR r.subject IS NOT NULL OR r.supersedes != '')"
_WITH_HISTORY = f"records r INDEXED BY records_with_history WHERE {_HAS_HISTORY}"
_TAGGED = "records r INDEXED BY records_tagged"
#: Known by :known and begun by :as_of. A chain is found by its end, which may begin later.
_BY_THEN = (
    "(:known IS NULL OR r.recorded_at <= :known) AND "
    "(:as_of IS NULL OR r.valid_from <= :as_of OR r.slot GLOB 'id:*')"
)
#: Of such versions, the last stored in its slot.
_IS_HEAD = (
    "NOT EXISTS (SELECT 1 FROM records later "
    "WHERE later.slot = r.slot AND later.seq > r.seq "
    "AND (:as_of IS NULL OR later.valid_from <= :as_of) "
    "AND (:known IS NULL OR later.recorded_at <= :known))"
)
#: LIKE is the quicker, and GLOB then checks what it cannot.
_SAYS = "(:known IS NULL OR v.recorded_at <= :known) AND ({})".format(
    " OR ".join(f"v.{x} LIKE :like AND v.{x} GLOB :pattern" for x in ("text", "object", "title"))
)
_IN_SLOT = (
    "instr(replace(substr(r.slot, instr(r.slot, ':') + 1), char(9), ' '), :name) OR r.slot IN "
    "(SELECT v.slot FROM records v INDEXED BY records_with_history "
    f"WHERE {_HAS_HISTORY.replace('r.', 'v.')} AND {_SAYS})"
)
_IN_CHAIN = (
    "EXISTS (WITH RECURSIVE chain (id) AS (SELECT r.id UNION SELECT earlier.value FROM chain "
    "CROSS JOIN records v ON v.id = chain.id CROSS JOIN "
    f"json_each({ids_in('v.supersedes')}) earlier) "
    f"SELECT 1 FROM chain CROSS JOIN records v ON v.id = chain.id WHERE {_SAYS})"
)
#: SQLite refuses a pattern of 50,000 bytes.
_LONGEST_PATTERN = 2_100
#: Up to this many records of the wanted kinds, sorting them beats walking past all the others.
_RARE = 2_000
#: A session's own context and those of its subagents, whose names go on after a slash.
_OF_SESSION = "(context = ?1 OR (context > ?1 || '/' AND context < ?1 || '0'))"
_MARKED = {
    "pinned": "INDEXED BY states_pinned WHERE s.pinned",
    "disputed": "INDEXED BY states_disputed WHERE s.rivals != ''",
}


def slots(
    db: Database, view: int, words: str, as_of: int | None, known_at: int | None, limit: int
) -> list[tuple[str, str]]:
    """The head's id and the slot, for named slots and for the ends of unnamed chains.

    With `words`, those that have them in their name or in any of their values. A version that has
    never held is not the end of a chain.
    """
    has_held = (
        f"EXISTS (SELECT 1 FROM states s WHERE s.seq = {{}}.seq AND {in_view(view)} "
        "AND +s.status NOT IN ('proposed', 'rejected', 'elsewhere'))"
    )
    like = re.sub(r"[^ -~]", "_", " ".join(words.split())[:_LONGEST_PATTERN])
    return db.rows(
        f"SELECT r.id, r.slot FROM {_WITH_HISTORY} AND {_BY_THEN} AND (r.slot NOT GLOB 'id:*' OR "
        f"({has_held.format('r')} AND NOT EXISTS (SELECT 1 FROM links JOIN records later "
        f"ON later.id = links.source WHERE links.target = r.id AND {has_held.format('later')} "
        "AND (:known IS NULL OR later.recorded_at <= :known)))) "
        f"AND (:name = '' OR iif(r.slot GLOB 'id:*', {_IN_CHAIN}, {_IN_SLOT})) AND {_IS_HEAD} "
        "ORDER BY r.seq DESC LIMIT :limit",
        {"name": plain(words), "pattern": _holding(words), "as_of": as_of, "known": known_at}
        | {"like": f"%{like}%", "limit": limit},
    )


def facts(
    db: Database, view: int, word: str, moment: int | None, known_at: int | None
) -> list[tuple[str, str, str, str]]:
    """The id and triple of each fact that has `word` and may hold then, the last written first.

    With no `moment` they are those that hold today.
    """
    # What ended a fact may have been learned later, so under `known_at` its end proves nothing.
    return db.rows(
        "SELECT r.id, r.subject, r.relation, r.object FROM records r INDEXED BY "
        f"records_with_history CROSS JOIN states s ON s.seq = r.seq WHERE {_HAS_HISTORY} "
        "AND r.subject IS NOT NULL "
        "AND (?1 = '*' OR r.subject || ' ' || r.relation || ' ' || r.object GLOB ?1) "
        f"AND (?2 IS NULL OR r.valid_from <= ?2) AND {in_view(view)} "
        "AND iif(?2 IS NULL, +s.status = 'current', "
        "iif(?3 IS NULL, s.valid_to IS NULL OR s.valid_to > ?2, r.recorded_at <= ?3)) "
        "ORDER BY r.seq DESC",
        (_holding(word), moment, known_at),
    )


def _holding(words: str) -> str:
    """A GLOB pattern for text with these words in any case. LIKE knows only ASCII's cases."""
    letters = (
        "".join({c, *(other for other in (c.lower(), c.upper()) if len(other) == 1)})
        for c in " ".join(words.split())[:_LONGEST_PATTERN].replace("\0", " ")
    )
    body = "".join(f"[{each}]" if len(each) > 1 or each in "*?[" else each for each in letters)
    return f"*{body}*" if body else "*"


def tagged(
    db: Database, view: int, tag: str, statuses: Iterable[Status], kinds: Iterable[Kind]
) -> list[int]:
    """The seqs of the records with this tag, in any case, latest start first."""
    return db.column(
        f"SELECT s.seq FROM {_TAGGED} CROSS JOIN states s ON s.seq = r.seq "
        f"WHERE r.tags IS NOT NULL AND r.kind {AMONG} AND r.tags GLOB ? AND {in_view(view)} "
        f"AND +s.status {AMONG} ORDER BY s.valid_from DESC, s.seq DESC",
        (listed(kinds), _holding(json.dumps(tag, ensure_ascii=False)), listed(statuses)),
    )


def tags(db: Database, kinds: Iterable[Kind], limit: int) -> list[str]:
    """The commonest tags on these kinds, in any status."""
    return db.column(
        f"SELECT tag.value FROM (SELECT tags, count(*) AS times FROM {_TAGGED} "
        f"WHERE tags IS NOT NULL AND kind {AMONG} GROUP BY kind, tags) CROSS JOIN json_each(tags) "
        "tag GROUP BY tag.value ORDER BY sum(times) DESC, 1 LIMIT ?",
        (listed(kinds), limit),
    )


def marked(db: Database, view: int, mark: str, kinds: Iterable[Kind]) -> list[int]:
    """The seqs of current records that are "pinned" or "disputed", latest start first."""
    return db.column(
        f"SELECT s.seq FROM states s {_MARKED[mark]} AND s.status = 'current' "
        f"AND {in_view(view)} AND s.kind {AMONG} ORDER BY s.valid_from DESC, s.seq DESC",
        [listed(kinds)],
    )


def begun(
    db: Database,
    view: int,
    kinds: Sequence[Kind],
    before: tuple[int, int],
    not_ended_by: int | None,
    known_at: int | None,
    limit: int,
) -> list[tuple[int, int, str]]:
    """The start, seq and id of records that sort before `before`, latest first."""
    held = sum(count for (_, kind), (count, _) in totals(db, view).items() if kind in kinds)
    index = "states_by_kind" if held <= _RARE else "states_by_start"
    return db.rows(
        f"SELECT s.valid_from, s.seq, r.id FROM states s INDEXED BY {index} "
        "CROSS JOIN records r ON r.seq = s.seq "
        f"WHERE s.valid_from <= ?1 AND (s.valid_from < ?1 OR s.seq < ?2) AND {in_view(view)} "
        "AND (?3 IS NULL OR s.valid_to IS NULL OR s.valid_to > ?3) "
        f"AND (?4 IS NULL OR r.recorded_at <= ?4) AND s.kind {AMONG} "
        f"AND s.status {AMONG} ORDER BY s.valid_from DESC, s.seq DESC LIMIT ?",
        (*before, not_ended_by, known_at, listed(kinds), listed(Status), limit),
    )


def count_begun(
    db: Database, view: int, pairs: Iterable[tuple[str, str]], spans: Sequence[tuple[int, int]]
) -> list[int]:
    """For each span of time, the records of these statuses and kinds that began in it."""
    return db.column(
        "SELECT (SELECT count(*) FROM json_each(?1) pair CROSS JOIN states s "
        "INDEXED BY states_by_kind WHERE s.status = json_extract(pair.value, '$[0]') "
        "AND s.kind = json_extract(pair.value, '$[1]') "
        "AND s.valid_from >= json_extract(span.value, '$[0]') "
        f"AND s.valid_from < json_extract(span.value, '$[1]') AND {in_view(view)}) "
        "FROM json_each(?2) span ORDER BY span.key",
        (json.dumps(list(pairs)), json.dumps(spans)),
    )


def recent_sessions(db: Database, view: int, limit: int) -> list[tuple[str, int]]:
    """Sessions that a hook served or that left a note, with their last time, latest first."""
    return db.rows(
        "SELECT session, max(at) FROM (SELECT * FROM (SELECT context AS session, at FROM contexts "
        "WHERE instr(context, '/') = 0 ORDER BY at DESC LIMIT ?1) "
        "UNION ALL SELECT * FROM (SELECT r.session, s.valid_from FROM states s "
        f"CROSS JOIN records r ON r.seq = s.seq WHERE {in_view(view)} AND s.status = ?2 "
        "AND s.kind = ?3 AND r.session IS NOT NULL ORDER BY s.valid_from DESC LIMIT ?1)) "
        "GROUP BY session ORDER BY 2 DESC, 1 LIMIT ?1",
        (limit, Status.CURRENT.value, Kind.SESSION.value),
    )


def last_served(db: Database, session: str) -> int | None:
    at: int | None = db.value("SELECT at FROM contexts WHERE context = ?", [session])
    return at


def count_given(db: Database, session: str) -> int:
    return int(
        db.value(f"SELECT count(DISTINCT id) FROM injections WHERE {_OF_SESSION}", [session])
    )


def given(db: Database, session: str, limit: int) -> list[tuple[str, str, int]]:
    """Each id that a session was given, with the hook event that first gave it and when."""
    return db.rows(
        f"SELECT id, via, min(at) FROM injections WHERE {_OF_SESSION} "
        "GROUP BY id ORDER BY 3, 1 LIMIT ?2",
        (session, limit),
    )


def count_written(db: Database, session: str) -> dict[str, int]:
    return dict(
        db.rows("SELECT kind, count(*) FROM records WHERE session = ? GROUP BY kind", [session])
    )


def written(db: Database, session: str, kinds: Sequence[Kind], limit: int) -> list[int]:
    """The seqs of a session's last records of these kinds, oldest first."""
    latest = db.column(
        f"SELECT seq FROM records WHERE session = ? AND kind {AMONG} ORDER BY seq DESC LIMIT ?",
        (session, listed(kinds), limit),
    )
    return latest[::-1]
