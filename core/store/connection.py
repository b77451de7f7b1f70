"""Running SQL on a store, with SQLite's errors put in plain words."""

from __future__ import annotations

# The package around it only adds adapters for dates, and a millisecond or two to every hook.
import _sqlite3 as sqlite3

from ..model.errors import StoreBusy, StoreDamaged, StoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from sqlite3 import Connection as Handle
    from typing import Any

    Row = tuple[Any, ...]
    Params = Sequence[Any] | Mapping[str, Any]

# The second comes when SQLite's message quotes a damaged schema.
ERRORS = (sqlite3.Error, UnicodeDecodeError)
NO_ACCESS = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
OLDEST = (3, 34)


class Connection:
    """All that a query or a migration needs. `Database` adds opening and transactions.

    Results are fetched whole: an unfinished cursor would pin the WAL and make the next write fail.
    """

    path: str | None
    _connection: Handle

    def rows(self, sql: str, params: Params = ()) -> list[Row]:
        try:
            return self._connection.execute(sql, params).fetchall()
        except ERRORS as error:
            raise self._explained(error) from error

    def row(self, sql: str, params: Params = ()) -> Row | None:
        rows = self.rows(sql, params)
        return rows[0] if rows else None

    def value(self, sql: str, params: Params = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, params)
        return rows[0][0] if rows else None

    def column(self, sql: str, params: Params = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, params)]

    def run(self, sql: str, params: Params = ()) -> int:
        """Run a statement and return the rowid of the row it inserted, if it did."""
        try:
            return self._connection.execute(sql, params).lastrowid or 0
        except ERRORS as error:
            raise self._explained(error) from error

    def run_many(self, sql: str, rows: Iterable[Params]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except ERRORS as error:
            raise self._explained(error) from error

    def close(self) -> None:
        self._connection.close()

    def _damaged(self, cause: object) -> StoreDamaged:
        return StoreDamaged(
            f"The memory at {self.path} is damaged ({cause}). "
            'The file was kept; run "backstory doctor --fix".'
        )

    def _explained(self, error: Exception) -> Exception:
        if isinstance(error, UnicodeDecodeError):
            return self._damaged("its schema is unreadable")
        if str(error) == "no such module: fts5":
            return unusable("was built without FTS5")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(
            ("no such table", "Could not decode", "unsupported file format", "vtable constructor")
        ):
            return self._damaged(str(error)[:80].partition(" with text")[0])
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return StoreBusy("Another process is holding this memory's database. Try again.")
        if code == sqlite3.SQLITE_FULL:
            return StoreError(f"The disk holding {self.path} is full. Nothing was written.")
        if code in NO_ACCESS:
            return StoreError(f"Cannot use {self.path} ({error}). Check free space and access.")
        return StoreError(f'The memory store failed ({error}). Run "backstory doctor".')


def unusable(fault: str) -> StoreError:
    return StoreError(
        f"This Python's SQLite, {sqlite3.sqlite_version}, {fault}. Backstory needs "
        f"{OLDEST[0]}.{OLDEST[1]} or later with FTS5; install it with a newer Python."
    )
