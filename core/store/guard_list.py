"""A small file beside the store, from which a hook learns that no guard can match its call.

It lists every pattern that was ever set and not purged, on any branch. So it changes only with
the `guard` events themselves, and the store decides whether a match still holds.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from zlib import crc32

from ..project import paths
from ..project.files import write_atomically
from ..project.location import SHARED_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .database import Database

FILE = "guards.json"
_MOST_CHECKOUTS = 20


def patterns_in(folders: Iterable[str | None]) -> list[str]:
    return [each for folder in folders for each in _read(folder).get("patterns", ())]


def unread_files(folder: str | None, root: str) -> str | None:
    """A stamp of the checkout's files of guards, if git or an editor has changed them."""
    with suppress(OSError):
        events = os.path.join(root, SHARED_FOLDER, "events")
        names = sorted(name for name in os.listdir(events) if name.startswith("guard-"))
        stamps = [paths.stamp(events, name) for name in names]
        stamp = f"{crc32(ascii((root, names, stamps)).encode()):08x}"
        return stamp if names and stamp not in _read(folder).get("read", ()) else None
    return None


def is_current(db: Database) -> bool:
    return not db.path or _read(os.path.dirname(db.path)).get("patterns", []) == _patterns(db)


def update(db: Database, read: str | None = None) -> None:
    """Call it inside a write. `read` is a stamp of files that the store has now taken in."""
    if db.path and (read or not is_current(db)):
        folder = os.path.dirname(db.path)
        stamps = [*filter(None, [read]), *_read(folder).get("read", ())][:_MOST_CHECKOUTS]
        listed = json.dumps({"patterns": _patterns(db), "read": stamps})
        write_atomically(os.path.join(folder, FILE), listed)


def _patterns(db: Database) -> list[str]:
    return db.column(
        "SELECT DISTINCT p.value FROM events e, json_each(e.data, '$.patterns') p "
        "WHERE e.action = 'guard' ORDER BY 1"
    )


def _read(folder: str | None) -> dict[str, list[str]]:
    if folder:
        with suppress(OSError, ValueError, TypeError), open(os.path.join(folder, FILE), "rb") as f:
            return dict(json.load(f))
    return {}
