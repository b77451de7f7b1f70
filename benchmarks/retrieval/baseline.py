"""What search is measured against: one FTS5 table, Porter stems, and an OR of the words."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Mapping, Sequence

from benchmarks.retrieval.data import Question, Row
from core.text.english import STOP_WORDS


class PlainFts:
    def __init__(self, documents: Mapping[str, Sequence[Row]]) -> None:
        self._tables = {store: f"t{number}" for number, store in enumerate(documents)}
        self._db = sqlite3.connect(":memory:")
        for store, table in self._tables.items():
            columns = "text, ref UNINDEXED, tokenize = 'porter unicode61'"
            self._db.execute(f"CREATE VIRTUAL TABLE {table} USING fts5({columns})")
            self._db.executemany(f"INSERT INTO {table} VALUES (:text, :ref)", documents[store])

    def refs(self, question: Question) -> list[str]:
        words = sorted(set(re.findall(r"[^\W_]+", question.text.lower())) - STOP_WORDS)
        table = self._tables[question.store]
        sql = f"SELECT ref FROM {table} WHERE {table} MATCH ? ORDER BY rank LIMIT 10"
        any_word = " OR ".join(f'"{word}"' for word in words or [""])
        return [ref for (ref,) in self._db.execute(sql, [any_word])]

    def close(self) -> None:
        self._db.close()
