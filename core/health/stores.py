"""The stores in a home, and giving one to a fresh clone. Listing opens no database."""

from __future__ import annotations

import os
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from typing import Any

from ..model import dates
from ..model.errors import BadInput, quoted
from ..project import location, ownership
from ..project.location import DATABASE, STORE_PREFIX, Project, locate
from ..store.database import Database
from ..store.rows import last_seq
from ..store.workspace import Workspace
from ..upkeep.backups import bytes_on_disk


@dataclass(frozen=True)
class Store:
    name: str
    folder: str
    root: str | None  #: the project that it last belonged to
    root_exists: bool
    bytes: int
    used_at: int
    is_this: bool

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "used_at": dates.iso(self.used_at)}


def listed(project: Project) -> list[Store]:
    """The most recently written first."""
    found = []
    with suppress(FileNotFoundError):
        for name in os.listdir(project.home):
            folder = os.path.join(project.home, name)
            if name.startswith(STORE_PREFIX) and os.path.isdir(folder):
                root, path = ownership.record(folder).get("root"), os.path.join(folder, DATABASE)
                root = root if isinstance(root, str) else None
                exists, used = bool(root and os.path.isdir(root)), written_at(path)
                is_this = folder == project.folder
                found.append(Store(name, folder, root, exists, bytes_on_disk(path), used, is_this))
    return sorted(found, key=lambda store: (-store.used_at, store.name))


def left_behind(project: Project) -> Store | None:
    """The latest store of a project with this one's folder name that is no longer there."""
    name = os.path.basename(project.main_root)
    return next(
        (
            store
            for store in listed(project)
            if store.bytes and os.path.basename(store.root or "") == name
            if not _present_owner(store, project.home)
        ),
        None,
    )


def link(ws: Workspace, wanted: str, *, force: bool = False) -> Store:
    """Make the store with this name, or of the project once at this path, this project's own."""
    project = ws.project
    store = _named(listed(project), wanted)
    if store.is_this:
        return store
    if owner := _present_owner(store, project.home):
        # A repository gives way when the store names another; a plain folder would not notice.
        can_take = owner.checkout and project.checkout
        if not (force and can_take):
            otherwise = ", or take it with --force" if can_take else ""
            raise BadInput(
                f"{store.name} is still the memory of {store.root}, and two projects never share "
                f"one. Export there and import here{otherwise}."
            )
    if not force and project.has_store and _has_records(project):
        raise BadInput(
            "This project has a memory of its own. Export it first if you want both, then add "
            "--force; its store stays on disk."
        )
    ws.close()
    ws.project = location.link(project, store.folder)
    return _named(listed(ws.project), store.name)


def _named(stores: list[Store], wanted: str) -> Store:
    path = os.path.realpath(os.path.expanduser(wanted)) if "\0" not in wanted else None
    found = [store for store in stores if wanted == store.name or path == store.folder]
    # A clone made where the old one stood has the same path, and may have a new store already.
    others = [store for store in stores if not store.is_this]
    found = found or [store for store in others if store.root == path]
    found = found or [store for store in stores if store.root == path]
    found = found or [store for store in others if wanted and wanted in store.name]
    if len(found) != 1:
        cause = "More than one store matches" if found else "No store matches"
        raise BadInput(f'{cause} {quoted(wanted)}. Give a name from "backstory projects".')
    return found[0]


def _present_owner(store: Store, home: str) -> Project | None:
    there = location.locate(store.root, home) if store.root_exists else None
    return there if there and there.folder == store.folder else None


def _has_records(project: Project) -> bool:
    with closing(Database(project.database)) as db:
        return bool(last_seq(db))


def written_at(database: str) -> int:
    moments = [0]
    for path in (database, f"{database}-wal"):
        with suppress(OSError):
            moments.append(os.stat(path).st_mtime_ns // 1000)
    return max(moments)


def reachable(ws: Workspace) -> dict[str, str]:
    """The folder of each, by its store's name. No database is opened.

    A store is opened through its folder, so one is left out if that is gone or now has another,
    as after a fresh clone.
    """
    found = {}
    for store in listed(ws.project):
        with suppress(BadInput):
            if store.root and locate(store.root, ws.project.home).folder == store.folder:
                found[store.name] = store.root
    return found
