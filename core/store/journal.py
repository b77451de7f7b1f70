"""The journal: what hooks have noted, waiting beside the store for the worker.

Each entry is one small file, so adding it takes no lock and a kill never tears it. Its name gives
its order and its session, which lets a hook see what is waiting without opening anything.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import ExitStack, contextmanager, suppress
from zlib import crc32

from ..model.errors import StoreBusy
from ..model.value import Value
from ..project.files import locked, write_atomically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from contextlib import AbstractContextManager
    from typing import Any

    from .database import Database

#: The name is format 2's, whose files there are entries too.
FOLDER = "backlog"
#: The sorts of entry that their own session's hooks can answer without: what only the worker
#: needs, a command that failed, and notes that hooks read from the journal themselves.
QUIET, FAILED, NOTES = "quiet", "failed", "notes"
#: Any other entry may change an answer, so whoever reads next has it applied first.
URGENT = "urgent"
#: The notes of a new session's start, which change no other session's answers.
STARTED = "started"
#: With more of those waiting, the next start has them applied.
MOST_STARTS = 50
#: Entries pile up only while the store cannot be written.
MOST = 5_000
#: Applied entries whose ids are kept. One can come again only from a kill or a hook's second run.
_REMEMBERED = 1_000
_TURN_SECONDS = 1.0
#: The fields that are stored unread, where a wrong value would spoil later answers.
_TYPES: dict[str, Any] = {
    **dict.fromkeys(("root", "package", "away"), str),
    **dict.fromkeys(("host", "session", "branch", "commit", "text"), str | None),
    "at": int,
    **dict.fromkeys(("cursor", "size"), int | None),
}


class Waiting(Value):
    """An entry, as far as its name tells."""

    path: str
    id: str  #: the same for an event that was noted twice
    session: str  #: a checksum
    sort: str

    def is_of(self, session: str | None) -> bool:
        return self.session == _checksum(session)

    def read(self) -> dict[str, Any]:
        """Raises FileNotFoundError once it has been applied, and ValueError if it is damaged."""
        with open(self.path, "rb") as file:
            fields = dict(json.loads(file.read()))
        for name, value in fields.items():
            if not isinstance(value, _TYPES.get(name, object)):
                raise ValueError(f"An entry in the journal has a damaged field, {name}.")
        return fields


def add(folder: str, id: str, session: str | None, sort: str, fields: Mapping[str, Any]) -> Waiting:
    """Redact all text first. `folder` is the store's."""
    folder = os.path.join(folder, FOLDER)
    with suppress(FileExistsError):
        os.mkdir(folder, 0o700)
    name = f"{time.time_ns():020}-{id}.{_checksum(session)}.{sort}"
    write_atomically(os.path.join(folder, name), json.dumps(fields), durable=False)
    return _named(folder, name)


def waiting(folder: str | None) -> list[Waiting]:
    """In the order in which they were added."""
    with suppress(OSError):
        if folder:
            names = sorted(os.listdir(folder := os.path.join(folder, FOLDER)))
            return [_named(folder, name) for name in names if name[0].isdigit()]
    return []


def of_session(folder: str | None, session: str | None, *sorts: str) -> Iterator[dict[str, Any]]:
    """The fields of a session's entries. Ask before the store, or one may be missed in both."""
    for entry in waiting(folder):
        if entry.sort in sorts and entry.is_of(session):
            with suppress(OSError, ValueError, TypeError):
                yield {**entry.read(), "id": entry.id}


def has_failure(folder: str | None, session: str | None) -> bool:
    return any(entry.sort == FAILED and entry.is_of(session) for entry in waiting(folder))


def was_applied(db: Database, id: str) -> bool:
    return bool(db.row("SELECT 1 FROM applied WHERE id = ?", [id]))


def mark_applied(db: Database, id: str) -> None:
    seq = db.run("INSERT INTO applied VALUES (NULL, ?)", [id])
    db.run("DELETE FROM applied WHERE seq <= ?", [seq - _REMEMBERED])


def working(folder: str, wait: float) -> AbstractContextManager[None]:
    """The lock of the one worker. Only its holder applies, rewrites or removes entries."""
    return locked(os.path.join(folder, f"{FOLDER}.lock"), wait)


@contextmanager
def taking_turns(folder: str | None) -> Iterator[None]:
    """For hooks that must each see what the one before noted. None is held up for long."""
    with ExitStack() as held:
        with suppress(StoreBusy, OSError):
            if folder:
                held.enter_context(locked(os.path.join(folder, "hooks.lock"), _TURN_SECONDS))
        yield


def _named(folder: str, name: str) -> Waiting:
    id, session, sort, *_ = *name.partition("-")[2].split("."), URGENT, URGENT
    if name.count(".") < 2:  # format 2 gave a job no sort, and too short an id to tell it by
        id = name
    return Waiting(os.path.join(folder, name), id, session, sort)


def _checksum(session: str | None) -> str:
    return f"{crc32(ascii(session).encode()):08x}"
