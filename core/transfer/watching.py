"""Noticing that an imported file has changed. Every reader comes through here first."""

from __future__ import annotations

import json
import os

from ..model.errors import NewerFormat, StoreDamaged, StoreError
from ..project.paths import UNSETTLED, settled, stamp_through_links
from ..store import meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..store.workspace import Workspace

#: In `meta`, the stamp of each followed path, and of the few that a hook looks at.
STAMPS, HOOK_STAMPS = "imports/stamps", "imports/hook stamps"
MOST_FOR_HOOKS = 6
#: In `meta`, the hosts' memory folders that have been met.
MET = "imports/hosts' folders"
#: The stamp of a source whose copy in a linked worktree was imported in its place.
VISITED = "visited"

BEHIND = 'An imported file has changed, and memory is behind it. "backstory sync" catches up now.'
#: Seconds that a hook must have left to load the parsers and read a source.
_TIME_NEEDED = 2.0


def stamp(ws: Workspace, name: str) -> str:
    """Links are followed, since CLAUDE.md often is one."""
    return settled(stamp_through_links(os.path.join(ws.project.main_root, name)))


def name_of(ws: Workspace, path: str | os.PathLike[str]) -> str:
    root = os.path.join(ws.project.main_root, "")
    return (os.path.join(path, "").removeprefix(root).rstrip(os.sep) or ".").replace(os.sep, "/")


def have_changed(ws: Workspace, stamps: dict[str, str]) -> bool:
    is_main = ws.project.root == ws.project.main_root
    return any(
        is_main if was == VISITED else was == UNSETTLED or stamp(ws, name) != was
        for name, was in stamps.items()
    )


def follow_sources(ws: Workspace) -> None:
    left = ws.time_left()
    stamps = meta.get(ws.db, STAMPS if left is None else HOOK_STAMPS)
    if stamps and have_changed(ws, json.loads(stamps)):
        read_changes(ws)


def read_changes(ws: Workspace, new_folders: Sequence[str] = ()) -> None:
    """Of what is followed, and of hosts' memory folders that are to be from now on."""
    left = ws.time_left()
    if left is not None and left < _TIME_NEEDED:
        ws.warnings.append(BEHIND)
        return

    from .following import catch_up

    try:
        catch_up(ws, new_folders)
    except (StoreDamaged, NewerFormat):
        raise
    except (StoreError, OSError):
        # A store that is locked, full or read-only can still answer, if it says what it lacks.
        ws.warnings.append(BEHIND)
