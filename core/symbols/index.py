"""The symbol index of one checkout, in a SQLite file of its own, kept level with the working tree.

It is a cache of the working tree. Apart from the store, it adds nothing to a backup, holds no
lock that a hook could wait for, and can be deleted at any time.
"""

from __future__ import annotations

import json
import os
import re
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from threading import Thread
from typing import NamedTuple, TypeVar

from ..code import listing
from ..model.errors import StoreBusy, StoreError
from ..project import paths
from ..store.rows import AMONG
from ..store.workspace import Workspace
from .extraction import Symbol, symbols_in

#: The stamp of a file that is listed and has yet to be read.
PENDING = ""

#: Raise it when the schema, the symbols taken from a file or the folding of terms changes.
_VERSION = 2
_FOLDER = "code-index"
_SCHEMA = (
    "CREATE TABLE checkout (root TEXT NOT NULL, rest_until REAL NOT NULL)",
    "CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE symbols (id INTEGER PRIMARY KEY, path TEXT NOT NULL, name TEXT NOT NULL, "
    "kind TEXT NOT NULL, line INTEGER NOT NULL, signature TEXT NOT NULL, summary TEXT NOT NULL)",
    "CREATE INDEX symbols_by_path ON symbols (path)",
    "CREATE VIRTUAL TABLE terms USING fts5(name, place, doc, body, "
    "tokenize = \"ascii tokenchars '.'\")",
    "CREATE VIRTUAL TABLE vocabulary USING fts5vocab(terms, row)",
)
#: What a term is worth in a symbol's name, its path and enclosing class, its doc and its body.
FIELD_WEIGHTS = (5.0, 3.0, 2.0, 1.0)

Result = TypeVar("Result")
#: Told how many files are done, and of how many.
Progress = Callable[[int, int], None]
Stamps = Mapping[str, str]

#: Seconds that a search may spend reading files.
SLICE = 0.4
#: Seconds that a command waits for another process's batch.
PATIENT = 30.0
#: Read whatever the clock says, so that a small project is whole even on a busy machine.
_FEWEST_FILES = 20
_BATCH = 100


class Candidate(NamedTuple):
    path: str
    name: str
    kind: str
    line: int
    signature: str
    summary: str
    stamp: str
    relevance: float
    fields: Sequence[str]  #: its terms, in the order of FIELD_WEIGHTS


def index_path(folder: str, root: str) -> str:
    return os.path.join(folder, _FOLDER, f"{paths.checkout_key(root):016x}.cache")


def discard(path: str) -> None:
    for suffix in ("", "-journal"):
        with suppress(FileNotFoundError):
            os.remove(path + suffix)


class Index:
    """At `path`, or in memory without one. Raises sqlite3.Error."""

    def __init__(self, path: str | None, root: str, wait: float) -> None:
        if path:
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        self.root = root
        self._path = path
        self._db = sqlite3.connect(path or ":memory:", timeout=wait, isolation_level=None)
        try:
            self._db.execute("PRAGMA synchronous = OFF")
            self._db.execute("PRAGMA secure_delete = ON")
            if self._version() != _VERSION:
                self._create()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def discard_orphans(self) -> None:
        """Remove the indexes, beside this one, of checkouts that no longer exist."""
        folder, own = os.path.split(self._path or "")
        for name in os.listdir(folder) if own else ():
            if name != own and name.endswith(".cache"):
                other = os.path.join(folder, name)
                with suppress(sqlite3.Error, OSError):
                    with closing(sqlite3.connect(other, timeout=0)) as connection:
                        roots = connection.execute("SELECT root FROM checkout").fetchall()
                    if not any(os.path.isdir(root) for (root,) in roots):
                        discard(other)

    def stamps(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, stamp FROM files").fetchall())

    def pending(self) -> list[str]:
        rows = self._db.execute("SELECT path FROM files WHERE stamp = ?", [PENDING])
        return [path for (path,) in rows]

    def counts(self) -> tuple[int, int]:
        """Of files and of symbols, each file's own entry aside."""
        files, entries = self._db.execute(
            "SELECT (SELECT count(DISTINCT path) FROM symbols), (SELECT count(*) FROM symbols)"
        ).fetchone()
        return files, entries - files

    def top_level_names(self) -> dict[str, list[str]]:
        """For each indexed file, its public types and functions: types first."""
        names: dict[str, list[str]] = {}
        rows = "SELECT path, name, kind FROM symbols ORDER BY path, kind = 'function', line"
        for path, name, kind in self._db.execute(rows):
            listed = names.setdefault(path, [])
            if kind not in ("file", "variable") and "." not in name and not name.startswith("_"):
                listed += [] if name in listed else [name]
        return names

    def rest_until(self) -> float:
        return float(self._db.execute("SELECT rest_until FROM checkout").fetchone()[0])

    def rest(self, until: float) -> None:
        self._db.execute("UPDATE checkout SET rest_until = ?", [until])

    def note_changes(self, changed: Sequence[str], removed: Sequence[str]) -> None:
        with self._transaction():
            self._drop_symbols(removed)
            self._db.execute(f"DELETE FROM files WHERE path {AMONG}", [json.dumps(removed)])
            marked = [(path, PENDING) for path in changed]
            self._db.executemany("REPLACE INTO files VALUES (?, ?)", marked)

    def put(self, read: Mapping[str, tuple[str, Iterable[Symbol]]]) -> None:
        """Replace the stamp and the symbols of each of these files."""
        with self._transaction():
            self._drop_symbols(list(read))
            last = self._db.execute("SELECT max(id) FROM symbols").fetchone()[0] or 0
            found = [(path, each) for path, (_, symbols) in read.items() for each in symbols]
            numbered = list(enumerate(found, last + 1))
            self._db.executemany(
                "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?)",
                [
                    (n, path, s.name, s.kind, s.line, s.signature, s.summary)
                    for n, (path, s) in numbered
                ],
            )
            self._db.executemany(
                "INSERT INTO terms (rowid, name, place, doc, body) VALUES (?, ?, ?, ?, ?)",
                [
                    (n, s.name_terms, s.place_terms, s.doc_terms, s.body_terms)
                    for n, (_, s) in numbered
                ],
            )
            stamps = [(path, stamp) for path, (stamp, _) in read.items()]
            self._db.executemany("REPLACE INTO files VALUES (?, ?)", stamps)

    def frequencies(self, wanted: Iterable[str]) -> tuple[int, dict[str, int]]:
        """The number of entries, and how many of them hold each term."""
        total = self._db.execute("SELECT count(*) FROM symbols").fetchone()[0]
        sql = "SELECT coalesce(sum(doc), 0) FROM vocabulary WHERE term = ?"
        return total, {term: self._db.execute(sql, [term]).fetchone()[0] for term in wanted}

    def matching(
        self, wanted: Iterable[str], limit: int, *, in_name: bool = False
    ) -> list[Candidate]:
        """The entries that best match any of these terms."""
        expression = " OR ".join(f'"{term}"' for term in wanted)
        rows = self._db.execute(
            "SELECT s.path, s.name, s.kind, s.line, s.signature, s.summary, f.stamp, -best.cost, "
            "t.name, t.place, t.doc, t.body FROM (SELECT rowid AS id, bm25(terms, ?, ?, ?, ?) "
            "AS cost FROM terms WHERE terms MATCH ? ORDER BY cost LIMIT ?) best "
            "CROSS JOIN terms t ON t.rowid = best.id CROSS JOIN symbols s ON s.id = best.id "
            "CROSS JOIN files f ON f.path = s.path",
            (*FIELD_WEIGHTS, f"name: ({expression})" if in_name else expression, limit),
        )
        return [Candidate._make((*row[:8], row[8:])) for row in rows]

    def _drop_symbols(self, of_files: Sequence[str]) -> None:
        among = [json.dumps(of_files)]
        ids = self._db.execute(f"SELECT id FROM symbols WHERE path {AMONG}", among).fetchall()
        self._db.executemany("DELETE FROM terms WHERE rowid = ?", ids)
        self._db.executemany("DELETE FROM symbols WHERE id = ?", ids)

    def _version(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def _create(self) -> None:
        with self._transaction():
            version = self._version()  # again, now that no other process can be creating it
            if version not in (0, _VERSION):
                raise sqlite3.DatabaseError("the index was made by another version")
            if version == 0:
                for statement in _SCHEMA:
                    self._db.execute(statement)
                self._db.execute("INSERT INTO checkout VALUES (?, 0)", [os.fsencode(self.root)])
                self._db.execute(f"PRAGMA user_version = {_VERSION}")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield


def with_index(ws: Workspace, work: Callable[[Index], Result], wait: float) -> Result:
    """Run `work` on this checkout's index. A project with no store gets one in memory."""
    project = ws.project
    path = (
        index_path(project.folder, project.root) if project.folder and project.has_store else None
    )

    def attempt() -> Result:
        with closing(Index(path, project.root, wait)) as index:
            return work(index)

    try:
        try:
            return attempt()
        except sqlite3.Error as error:
            if path is None or _is_busy(error):
                raise
            discard(path)  # damaged, or another version's: it holds nothing that the tree does not
            return attempt()
    except (sqlite3.Error, OSError) as error:
        if _is_busy(error):
            raise StoreBusy("Another process is updating the code index. Try again.") from error
        raise StoreError(
            f"Cannot use the code index ({error}). Check free space and access."
        ) from error


def catch_up(index: Index, progress: Progress | None = None) -> int:
    """Read every file that has changed, and return how many."""
    # Git takes as long to list a tree as the parser does to load and read a few edits.
    listed: list[list[str]] = []
    lister = Thread(target=lambda: listed.append(listing.list_files(index.root)))
    lister.start()
    known = index.stamps()
    stamps = {path: paths.stamp(index.root, path) for path in known}
    edited = _changed(known, stamps)[:_FEWEST_FILES]
    read_files(index, edited)
    lister.join()
    _scan(index, listed[0], known | {path: stamps[path] for path in edited}, stamps)
    pending = index.pending()
    for done in range(0, len(pending), _BATCH):
        if progress:
            progress(done, len(pending))
        read_files(index, pending[done : done + _BATCH])
    if progress and pending:
        progress(len(pending), len(pending))
    return len(edited) + len(pending)


def catch_up_briefly(index: Index, query: str, listing_time: float) -> str | None:
    """Do one slice of work, starting with what `query` may need. Says so if more remains."""
    listed = True
    if time.time() >= index.rest_until():
        started = time.monotonic()
        try:
            _scan(index, listing.list_files(index.root, started + listing_time), index.stamps(), {})
        except TimeoutError:
            listed = False
        if rest := listing.rest_after(time.monotonic() - started):
            index.rest(time.time() + rest)
    pending = index.pending()
    deadline = time.monotonic() + SLICE
    if len(pending) > _FEWEST_FILES:
        pending = _likeliest_first(index.root, pending, query, deadline - SLICE * 2 / 3)
    left = len(pending) - read_files(index, pending, deadline)
    if left or not listed:
        amount = (
            f"has {left:,} files still to read" if left else "could not list every file in time"
        )
        return f'The code index {amount}, so symbols may be missing. "backstory sync" finishes it.'
    return None


def read_files(index: Index, wanted: Sequence[str], deadline: float | None = None) -> int:
    """Index as many of these files as time allows, and return how many."""
    read: dict[str, tuple[str, list[Symbol]]] = {}
    for path in wanted:
        if len(read) >= _FEWEST_FILES and deadline is not None and time.monotonic() > deadline:
            break
        stamp = paths.settled(paths.stamp(index.root, path))
        text = listing.read_source(index.root, path)
        read[path] = stamp, [] if text is None else symbols_in(path, text)
    if read:
        index.put(read)
    return len(read)


def _scan(index: Index, listed: list[str], known: Stamps, taken: Stamps) -> None:
    """Note which files differ from the `known` ones. Stamps that are `taken` already stand."""
    sources = (path for path in listed if path in known or listing.is_source(path))
    stamps = {path: taken.get(path) or paths.stamp(index.root, path) for path in sources}
    changed = _changed(known, stamps)
    removed = [path for path in known if stamps.get(path, paths.ABSENT) == paths.ABSENT]
    if changed or removed:
        index.note_changes(changed, removed)


def _changed(known: Stamps, stamps: Stamps) -> list[str]:
    present = (path for path, stamp in stamps.items() if stamp != paths.ABSENT)
    return [path for path in present if known.get(path) not in (stamps[path], PENDING)]


def _likeliest_first(root: str, pending: list[str], query: str, deadline: float) -> list[str]:
    """Reading a file is far cheaper than parsing it, so see first which ones hold the words."""
    words = sorted(set(re.findall(r"\w{4,}", query[:1000].lower())), key=len)[-6:]
    merit = {path: 2.0 * sum(word in path.lower() for word in words) for path in pending}
    for path in sorted(pending, key=lambda path: -merit[path]):
        if time.monotonic() > deadline:
            break
        text = (paths.read_bytes(root, path) or b"").lower()
        merit[path] += sum(
            len(word) / 8 for word in words if word.encode("utf-8", "replace") in text
        )
    return sorted(pending, key=lambda path: (-merit[path], listing.is_test(path)))


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_BUSY,
        sqlite3.SQLITE_LOCKED,
    )
