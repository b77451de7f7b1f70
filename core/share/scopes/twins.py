"""Which records are one memory that was moved or proposed, for purges to follow.

The lists are files of ids outside any database, so that no export or backup names a project.
"""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress

from ...project import location
from ...project.files import read_small
from ...project.location import STORE_PREFIX, Project
from ...store.workspace import Workspace

_PROPOSED = "proposed"


def add(own: Workspace, ws: Workspace, personal_id: str, project_id: str) -> None:
    store = os.path.basename(ws.project.folder or "")
    with own.db.exclusive(), open(_path(ws.project.home), "a", encoding="utf-8") as file:
        file.write(f"{personal_id} {store} {project_id}\n")


def of(project: Project, ids: Collection[str]) -> list[tuple[str | None, str]]:
    """The twins of these records, each with its project's store, or None if it is personal."""
    found: list[tuple[str | None, str]] = []
    with suppress(FileNotFoundError), open(_path(project.home), encoding="utf-8") as file:
        for personal_id, store, project_id in (w for w in map(str.split, file) if len(w) == 3):
            if personal_id in ids and store.startswith(STORE_PREFIX):
                found.append((os.path.join(project.home, store), project_id))
            elif project_id in ids and store == os.path.basename(project.folder or ""):
                found.append((None, personal_id))
    return list(dict.fromkeys(found))


def add_proposal(home: str, id: str, root: str, id_there: str) -> None:
    with open(os.path.join(home, _PROPOSED), "a", encoding="utf-8") as file:
        file.write(f"{id} {id_there} {root}\n")


def proposals(home: str, ids: Collection[str]) -> list[tuple[str, str]]:
    """Each repository that one of these records was proposed to, with its id there."""
    lines = (read_small(os.path.join(home, _PROPOSED)) or "").split("\n")
    rows = (line.split(" ", 2) for line in dict.fromkeys(lines))
    return [(row[2], row[1]) for row in rows if len(row) == 3 and row[0] in ids]


def _path(home: str) -> str:
    return os.path.join(location.personal(home).root, "moves")
