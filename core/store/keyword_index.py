"""Keeping the keyword index in step with the records. Every stored version is in it."""

from __future__ import annotations

from collections import Counter
from itertools import chain

from ..model.errors import StoreDamaged
from ..model.records import SESSION_KINDS
from ..text.terms import joined_stems, terms
from . import rows
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

    from ..model.records import Record
    from .database import Database


#: Two rows of `search_terms` that no term can collide with: how many records are indexed, and
#: how many terms they hold in all.
RECORD_COUNT = "#records"
TERM_COUNT = "#terms"
#: A third, until `refold` is done: the last seq that may be indexed with the stems of format 1,
#: in which no words were kept apart.
FORMER_THROUGH = "#former"

_BATCH = 1_000
#: One call of `refold` reads no more records than this, nor much more text, so a hook can wait.
_REFOLDED_RECORDS, _REFOLDED_CHARACTERS = 100, 100_000


def add(db: Database, by_seq: Mapping[int, Record]) -> None:
    """Index records that are not yet indexed. Call it inside a write."""
    # A purged record has no text.
    if indexed := {seq: _columns(record) for seq, record in by_seq.items() if record.text}:
        db.run_many(
            "INSERT INTO search (rowid, head, body, talk) VALUES (?, ?, ?, ?)",
            [(seq, *columns) for seq, columns in indexed.items()],
        )
        _adjust(db, _counts(indexed.values()))


def remove(db: Database, seq: int) -> None:
    """Drop a record's terms and vectors. Their bytes stay in the file until `compact`."""
    db.run("DELETE FROM vectors WHERE seq = ?", [seq])
    _drop_terms(db, seq)


def _drop_terms(db: Database, seq: int) -> None:
    if columns := _stored(db, seq):
        db.run("DELETE FROM search WHERE rowid = ?", [seq])
        counts = _counts([columns])
        _adjust(db, {term: -count for term, count in counts.items()})
        db.run_many("DELETE FROM search_terms WHERE term = ? AND records <= 0", zip(counts))


def _former_through(db: Database) -> int:
    """0 once every record is indexed with today's stems."""
    return db.value("SELECT records FROM search_terms WHERE term = ?", [FORMER_THROUGH]) or 0


def refold(db: Database) -> bool:
    """Bring some more records to today's stems, the latest first. True if more may remain."""
    if not _former_through(db):
        return False
    joined = " OR ".join(f'"{stem}"' for stem in sorted(joined_stems()))
    with db.write():
        seqs = db.column(
            "SELECT rowid FROM search WHERE search MATCH ? AND rowid <= ? "
            "ORDER BY rowid DESC LIMIT ?",
            (joined, _former_through(db), _REFOLDED_RECORDS),
        )
        db.run("DELETE FROM search_terms WHERE term = ?", [FORMER_THROUGH])
        left = _REFOLDED_CHARACTERS
        for count, (seq, record) in enumerate(sorted(rows.by_seqs(db, seqs).items())[::-1], 1):
            if _stored(db, seq) != _columns(record):
                _drop_terms(db, seq)
                add(db, {seq: record})
            left -= len(record.text)
            if seq > 1 and (left < 0 or count == _REFOLDED_RECORDS):
                _adjust(db, {FORMER_THROUGH: seq - 1})
                return True
    return False


def same_terms(one: Record, other: Record) -> bool:
    return _columns(one) == _columns(other)


def compact(db: Database) -> None:
    """Rewrite the index as one segment, without what was removed. Call it inside a write."""
    db.run("INSERT INTO search (search) VALUES ('optimize')")


def rebuild(db: Database) -> None:
    """Make the index anew from the records, even if it is damaged. Vectors are kept."""
    with db.write():
        definition = db.value("SELECT sql FROM sqlite_master WHERE name = 'search'")
        db.run("DROP TABLE search")
        db.run(definition)
        db.run("DELETE FROM search_terms")
        for batch in _batches(db):
            add(db, batch)
        db.run("DELETE FROM vectors WHERE seq NOT IN (SELECT rowid FROM search)")
        compact(db)


def check(db: Database, among: Collection[int] | None = None) -> list[str]:
    """What is wrong with the index, all of which `rebuild` mends.

    It reads the whole index. Terms are worked out again for the seqs `among`, or for all.
    """
    try:
        with db.write():  # FTS5 checks itself by an INSERT, and the counts must stand still
            db.run("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
            return _disagreements(db, among)
    except StoreDamaged:
        return ["The keyword index is damaged."]


def _disagreements(db: Database, among: Collection[int] | None) -> list[str]:
    through, outdated = _former_through(db), 0
    for batch in _batches(db) if among is None else [rows.by_seqs(db, among)]:
        held = db.rows(
            f"SELECT rowid, head, body, talk FROM search WHERE rowid {AMONG}", [listed(batch)]
        )
        # `refold` has yet to reach those up to `through`.
        outdated += sum(row[0] > through and row[1:] != _columns(batch[row[0]]) for row in held)
    wanted = set(db.column("SELECT seq FROM records WHERE text != ''"))
    indexed = set(db.column("SELECT rowid FROM search"))
    found = {
        "Records missing from the keyword index": len(wanted - indexed),
        "Records indexed with other terms than they hold": outdated,
        "Keyword index rows without a record": len(indexed - wanted),
    }
    problems = [f"{what}: {count}." for what, count in found.items() if count]
    db.run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab(main, search, row)")
    counts = Counter({RECORD_COUNT: len(indexed), FORMER_THROUGH: through})
    for term, records, occurrences in db.rows("SELECT * FROM temp.vocabulary"):
        counts[term] = records
        counts[TERM_COUNT] += occurrences
    if not problems and +counts != dict(db.rows("SELECT term, records FROM search_terms")):
        problems.append("The keyword index's term counts are wrong.")
    return problems


def _batches(db: Database) -> Iterator[dict[int, Record]]:
    last = 0
    while batch := rows.after(db, last, _BATCH):
        yield {seq: record for seq, record in batch.items() if record.text}
        last = max(batch)


def _columns(record: Record) -> tuple[str, str, str]:
    """The terms for `head`, `body` and `talk`."""
    names = [record.title, record.key, *record.tags]
    content = [record.text, record.next, *map(str, record.anchors)]
    if triple := record.triple:
        names += [triple.subject, triple.relation]
        content += [] if triple.object in record.text else [triple.object]
    head, body = _joined_terms(names), _joined_terms(content)
    return ("", "", f"{body} {head}".strip()) if record.kind in SESSION_KINDS else (head, body, "")


def _joined_terms(texts: Sequence[str | None]) -> str:
    return " ".join(terms(" ".join(filter(None, texts)))) if any(texts) else ""


def _stored(db: Database, seq: int) -> tuple[str, ...] | None:
    return db.row("SELECT head, body, talk FROM search WHERE rowid = ?", [seq])


def _counts(indexed: Collection[Sequence[str]]) -> Counter[str]:
    """What records with these columns add to `search_terms`."""
    held = [" ".join(columns).split() for columns in indexed]
    counts = Counter(chain.from_iterable(map(set, held)))
    counts[RECORD_COUNT] = len(held)
    if total := sum(map(len, held)):
        counts[TERM_COUNT] = total
    return counts


def _adjust(db: Database, changes: Mapping[str, int]) -> None:
    db.run_many(
        "INSERT INTO search_terms VALUES (?, ?) "
        "ON CONFLICT (term) DO UPDATE SET records = records + excluded.records",
        changes.items(),
    )


def term_counts(db: Database, terms: Iterable[str]) -> dict[str, int]:
    """How many records hold each term. Terms that none holds are left out."""
    return dict(
        db.rows(f"SELECT term, records FROM search_terms WHERE term {AMONG}", [listed(terms)])
    )


def held_terms(db: Database, seqs: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The terms of each record's names and of its content. A purged record is left out."""
    found = db.rows(
        f"SELECT rowid, head, body || talk FROM search WHERE rowid {AMONG}", [listed(seqs)]
    )
    return {seq: (head, content) for seq, head, content in found}


def due_terms(db: Database, seqs: Iterable[int]) -> dict[int, tuple[str, str]]:
    """What `held_terms` will give once `refold` has reached these records."""
    due = {seq: _columns(record) for seq, record in rows.by_seqs(db, seqs).items()}
    return {seq: (head, body + talk) for seq, (head, body, talk) in due.items()}
