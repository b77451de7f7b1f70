"""Reading the keyword index."""

from __future__ import annotations

import json

from core.storage.records import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.storage.database import Database

#: The columns that hold deliberate records, and those that hold conversation.
NOTES, TALK = "{head body}", "talk"


def counts(db: Database, terms: Iterable[str]) -> dict[str, int]:
    """How many records hold each term. Terms that none holds are left out."""
    return dict(
        db.rows(f"SELECT term, records FROM search_terms WHERE term {AMONG}", [listed(terms)])
    )


def completions(db: Database, prefix: str, limit: int) -> dict[str, int]:
    """The commonest longer terms that start with `prefix`, with their counts."""
    return dict(
        db.rows(
            "SELECT * FROM (SELECT term, records FROM search_terms "
            "WHERE term > ?1 AND term < ?1 || char(1114111) LIMIT 200) "
            "ORDER BY records DESC, term LIMIT ?2",
            (prefix, limit),
        )
    )


def holders(db: Database, terms: Iterable[str], columns: str) -> list[list[int]]:
    """For each term, the seqs of the records that hold it."""
    lists = db.column(
        "SELECT (SELECT json_group_array(rowid) FROM search WHERE search MATCH term.value) "
        "FROM json_each(?) term",
        [listed(f'{columns}: "{term}"' for term in terms)],
    )
    return [json.loads(each) for each in lists]


def ranked(db: Database, terms: Iterable[str], columns: str) -> list[int]:
    """The seqs of the records that hold any of the terms, by FTS5's own rank."""
    any_term = " OR ".join(f'"{term}"' for term in terms)
    return db.column(
        "SELECT rowid FROM search WHERE search MATCH ? ORDER BY bm25(search, 2, 1, 1), rowid DESC",
        [f"{columns}: ({any_term})"],
    )


def held_terms(db: Database, seqs: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The terms of each record's names and of its content. A purged record is left out."""
    rows = db.rows(
        f"SELECT rowid, head, body || talk FROM search WHERE rowid {AMONG}", [listed(seqs)]
    )
    return {seq: (head, content) for seq, head, content in rows}
