"""Opening a store, bringing it to today's format, and writing to it under its lock.

A store uses WAL, except on a network filesystem. Deliberate writes are synced before they are
acknowledged. What hooks have captured is not, since it can be read again from the transcript.
"""

from __future__ import annotations

import _sqlite3 as sqlite3
import os
import sys
import time
from contextlib import closing, contextmanager, suppress

from ..model.errors import NewerFormat, StoreBusy, StoreError
from ..project.files import locked
from . import loss, migrations
from .connection import ERRORS, NO_ACCESS, OLDEST, Connection, unusable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from contextlib import AbstractContextManager


_NETWORK = ("nfs", "cifs", "smb", "afpfs", "webdav", "9p", "ceph", "lustre", "afs", "fuse.sshfs")


#: Seconds to wait for another writer. Long enough to outlast a large import.
DEFAULT_WAIT = 60.0
_WAL_LIMIT = 8 * 1024 * 1024


class Database(Connection):
    """The store at `path`, made or migrated as needed. With no path, an empty one in memory.

    Never open the file by other means while it is in use, since closing that descriptor drops
    this process's SQLite locks.
    """

    def __init__(
        self, path: str | None, *, wait: float = DEFAULT_WAIT, durable: bool = True
    ) -> None:
        self.path = path
        self.wait = wait
        self._durable = durable
        self._writing = False
        #: It can be read, and every write is refused.
        self.read_only = path is not None and loss.is_read_only(path)
        self._connect()

    @contextmanager
    def write(self, wait: float | None = None) -> Iterator[Database]:
        """One atomic transaction. Inside another, it joins that one."""
        if self._writing:
            yield self
            return
        with self.exclusive(wait):
            self.rows(f"PRAGMA busy_timeout = {1000 * (self.wait if wait is None else wait):.0f}")
            if self.path and _identity(self.path) != self._identity:
                # A repair swapped the file: writing on would be acknowledged and then lost.
                self._connection.close()
                self._open()
                self._prepare()
            with self._transaction():
                self._require_known_format()
                yield self

    def exclusive(self, wait: float | None = None) -> AbstractContextManager[None]:
        """Keep other writers out without a transaction, as VACUUM and checkpoints need.

        SQLite has its own write lock, but most builds in use can lose a commit when two
        connections write or checkpoint at the same instant.
        """
        if self.read_only:
            raise StoreError(
                f"Cannot write to {self.path}. Nothing was written; check free space and access."
            )
        return write_lock(self.path, self.wait if wait is None else wait)

    def _connect(self) -> None:
        self._open()
        try:
            if self._first_read() == migrations.latest():
                return
            if self.read_only:
                self._migrate_a_copy()
            else:
                with self.exclusive():
                    self._prepare()
        except BaseException:
            self._connection.close()
            raise

    def _first_read(self) -> int:
        """The format. A sandbox or a full disk shows only now, as the WAL's files are made."""
        try:
            return self._require_known_format()
        except StoreError as error:
            code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
            if self.read_only or code not in NO_ACCESS or not (self.path and _is_whole(self.path)):
                raise
        self._connection.close()
        self.read_only = True
        self._open()
        return self._require_known_format()

    def _migrate_a_copy(self) -> None:
        if self.path and not self._require_known_format():
            self._require_new(self.path)
        copy = sqlite3.connect(":memory:", isolation_level=None)
        with closing(self._connection) as original:
            self._connection = copy
            try:
                original.backup(copy)
            except ERRORS as error:
                raise self._explained(error) from error
        with self._transaction():
            migrations.apply(self, self.value("PRAGMA user_version"))

    def _open(self) -> None:
        require_usable_sqlite()
        # In this order, since a process that is making the store writes the marker last.
        if self.path and os.path.exists(loss.marker(self.path)) and not os.path.exists(self.path):
            # Removing the file is a deliberate fresh start, unlike finding it emptied.
            loss.start_afresh(self.path)
        # Reading a WAL database makes files beside it, unless it is declared not to change.
        frozen = (
            untouched(self.path) if self.read_only and self.path and _is_whole(self.path) else None
        )
        try:
            self._connection = sqlite3.connect(
                frozen or self.path or ":memory:",
                timeout=self.wait,
                isolation_level=None,
                uri=bool(frozen),
            )
        except sqlite3.Error as error:
            raise self._explained(error) from error
        self._identity = _identity(self.path) if self.path else None

    def _require_known_format(self) -> int:
        version: int = self.value("PRAGMA user_version")
        if version > migrations.latest():
            raise NewerFormat(
                f"{self.path} has format {version}, and this Backstory reads up to "
                f"{migrations.latest()}. Upgrade Backstory; the file was not touched."
            )
        return version

    def _prepare(self) -> None:
        """Bring the file to today's format. The version is read again under the lock."""
        version = self._require_known_format()
        if version == migrations.latest():
            return
        if self.path and version == 0:
            self._require_new(self.path)
            self._choose_journal(self.path)
        elif self.path:
            migrations.back_up(self, self.path, version)
        with self._transaction():
            migrations.apply(self, self.value("PRAGMA user_version"))
        if self.path:
            with open(loss.marker(self.path), "wb"):
                pass

    def _require_new(self, path: str) -> None:
        if self.value("SELECT count(*) FROM sqlite_master"):
            raise self._damaged("it is not a Backstory store")
        if not os.path.getsize(path) and os.path.exists(loss.marker(path)):
            raise self._damaged("the file has been emptied")

    def _choose_journal(self, path: str) -> None:
        if is_on_network(os.path.dirname(path)):
            return
        give_up = time.monotonic() + self.wait
        while True:  # this pragma ignores the busy timeout
            try:
                self.rows("PRAGMA journal_mode = WAL")
                return
            except StoreBusy:
                if time.monotonic() >= give_up:
                    raise
                time.sleep(0.02)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.run(f"PRAGMA synchronous = {'FULL' if self._durable else 'NORMAL'}")
        self.rows(f"PRAGMA journal_size_limit = {_WAL_LIMIT}")
        self.run("BEGIN IMMEDIATE")
        self._writing = True
        try:
            yield
            self.run("COMMIT")
        finally:
            self._writing = False
            if self._connection.in_transaction:
                self.run("ROLLBACK")


def require_usable_sqlite(*, thorough: bool = False) -> None:
    """To be `thorough` is to try FTS5 now, which opening a store finds out only when it is used."""
    if tuple(map(int, sqlite3.sqlite_version.split("."))) < OLDEST:
        raise unusable("is too old")
    if thorough:
        with closing(Database(None)):
            pass


@contextmanager
def write_lock(path: str | None, wait: float) -> Iterator[None]:
    """The lock that every writer of the store at `path` holds. It needs no sound database."""
    if path is None:
        yield
    else:
        with locked(path + ".lock", wait):
            yield


def untouched(path: str) -> str:
    """The URI that opens a file with no lock, journal or WAL, and never makes one."""
    from pathlib import Path

    return f"{Path(path).absolute().as_uri()}?immutable=1&mode=ro"


def has_unmerged(path: str) -> bool:
    """Whether some of what was written lies beside the file, in its WAL or its journal."""
    for beside in (f"{path}-wal", f"{path}-journal"):
        if os.access(beside, os.F_OK):  # there seldom is one, and this raises no error
            with suppress(FileNotFoundError):
                if os.path.getsize(beside):
                    return True
    return False


def _is_whole(path: str) -> bool:
    return not has_unmerged(path) and os.path.isfile(path)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


def is_on_network(folder: str) -> bool:
    real = os.path.realpath(folder)
    if real.startswith("\\\\"):  # a Windows share, which a mapped drive resolves to as well
        return True
    holding = [
        (len(point), order, kind)
        for order, (point, kind) in enumerate(mounts())
        if (real + "/").startswith(point.rstrip("/") + "/")
    ]
    return bool(holding) and max(holding)[2].startswith(_NETWORK)


def mounts() -> list[tuple[str, str]]:
    """Each mount point with its filesystem type, or nothing where that cannot be read."""
    try:
        if sys.platform == "darwin":
            import re
            import subprocess

            listing = subprocess.run(["/sbin/mount"], capture_output=True, text=True, check=False)
            return re.findall(r" on (.+) \((\w+)", listing.stdout)
        with open("/proc/self/mounts", encoding="utf-8", errors="replace") as table:
            rows = [line.split() for line in table]
        return [(row[1].replace("\\040", " "), row[2]) for row in rows]
    except OSError:
        return []
