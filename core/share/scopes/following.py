"""Keeping an outer store in step with its files: a link's, or those in `personal_folder`.

Changing that setting copies the files to the new folder, and unsetting it keeps the memories. While
the folder is missing, what it last held still counts.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress

from ...model.errors import BadInput
from ...model.records import Scope
from ...project.location import SHARED_FOLDER
from ...store import meta, tombstones
from ..folder import Listing
from ..watching import follow_files, follow_time
from . import queries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...store.database import Database
    from ...store.workspace import Workspace


#: Each folder, with the number of purges that there were when it was last cleared.
_EARLIER = "earlier personal folders"

#: The folder that the personal store last kept its files in. Empty for none.
_KEPT_IN = "personal folder"
_FILED_IN_A_HOOK = 10


def catch_up(ws: Workspace) -> None:
    if ws.project.scope is Scope.LINKED:
        follow_files(ws)
    else:
        if _has_its_folder(ws):
            follow_files(ws)
            give_files(ws)
            if meta.get(ws.db, tombstones.PUT_OFF) and not ws.db.read_only:
                from ..purging import finish_put_off

                finish_put_off(ws)
        purge_in_earlier_folders(ws)
    follow_time(ws)


def give_files(ws: Workspace) -> None:
    """Write out the personal records that have no file yet, if the person has named a folder."""
    if not os.path.isdir(ws.project.files or "") or ws.db.read_only:
        return
    for id in queries.without_files(
        ws.db, ws.view, -1 if ws.time_left() is None else _FILED_IN_A_HOOK
    ):
        from ..publishing import share

        try:
            share(ws, id)
        except BadInput as error:
            ws.warnings.append(f"{id[:8]} has no file. {error}")


def _has_its_folder(ws: Workspace) -> bool:
    """False while the named folder is away, as on a disk that is not mounted."""
    named, before = ws.project.files or "", meta.get(ws.db, _KEPT_IN) or ""
    if named != before and not ws.db.read_only:
        with ws.write() as db:
            _carry_files(ws, before)
            meta.put(db, _KEPT_IN, named)
            _note_earlier_folder(db, before, named)
    elif named and not os.path.isdir(named):
        ws.warnings.append(
            f"personal_folder, {named}, is gone. What it last held still counts, and new "
            "memories get their files once it is back."
        )
        return False
    return True


def _carry_files(ws: Workspace, before: str) -> None:
    """With no folder named, the files wait beside the store. A folder of the person's keeps its."""
    import shutil

    old = ws.project.replace(files=before or None)
    os.makedirs(ws.project.place(SHARED_FOLDER), exist_ok=True)
    for path in Listing(old).files:
        source, target = old.place(path), ws.project.place(path)
        if os.path.isfile(source) and not os.path.islink(source) and not os.path.lexists(target):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            shutil.copyfile(source, target)
    if not before:
        shutil.rmtree(old.place(SHARED_FOLDER), ignore_errors=True)


def _note_earlier_folder(db: Database, before: str, named: str) -> None:
    folders = {**_earlier_folders(db), before: 0}
    meta.put(
        db, _EARLIER, json.dumps({at: n for at, n in folders.items() if at not in ("", named)})
    )


def purge_in_earlier_folders(ws: Workspace) -> list[str]:
    """Delete purged records' files from folders that were in use. Returns what to tell."""
    if ws.db.read_only or not (folders := _earlier_folders(ws.db)):
        return []
    count, told = tombstones.count(ws.db), []
    for folder in [each for each, cleared in folders.items() if cleared != count]:
        where = f"{folder}, an earlier personal_folder"
        with suppress(OSError):
            if os.path.isdir(folder):
                if _clear(ws, folder, count):
                    told.append(f"Its file was deleted from {where}, but not from git history.")
                continue
        told.append(
            f"A file of it may remain in {where}, which cannot be changed now. "
            'Once it can, run "backstory sync", which deletes the file.'
        )
    return told


def _clear(ws: Workspace, folder: str, count: int) -> bool:
    from ...store.tombstones import Tombstones
    from ..purging import remove_copies

    with ws.write() as db:
        had_some = remove_copies(ws.project.replace(files=folder), Tombstones(db))
        meta.put(db, _EARLIER, json.dumps({**_earlier_folders(db), folder: count}))
    return had_some


def _earlier_folders(db: Database) -> dict[str, int]:
    return dict(json.loads(meta.get(db, _EARLIER) or "{}"))
