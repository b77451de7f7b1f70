"""Telling by its size and times whether a followed file has changed. Hooks load this."""

from __future__ import annotations

import os

from ..project.paths import UNSETTLED, settled, stamp_through_links

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.workspace import Workspace

#: In `meta`, the stamp of each followed path, and of the few that a hook looks at.
STAMPS, HOOK_STAMPS = "imports/stamps", "imports/hook stamps"
MOST_FOR_HOOKS = 6
#: In `meta`, the hosts' memory folders that have been met.
MET = "imports/hosts' folders"
#: The stamp of a source whose copy in a linked worktree was imported in its place.
VISITED = "visited"

BEHIND = 'An imported file has changed, and memory is behind it. "backstory sync" catches up now.'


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
