"""Following the hosts' own memory folders without being asked.

Every session start comes through here, so the importer is loaded only when a folder has changed.
"""

from __future__ import annotations

import json
import os

from ..hosts.own_memory import INDEX, own_memories
from ..recall.own_memory import disagreements
from ..store import meta
from . import watching
from .stamps import MET, STAMPS, have_changed, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..hosts.own_memory import OwnMemory
    from ..store.workspace import Workspace


def follow(ws: Workspace, memories: Sequence[OwnMemory]) -> None:
    """Each folder is taken up once, so that a person who has stopped following it is heeded."""
    if not (memories and ws.follows_own_memories):
        return
    met = json.loads(meta.get(ws.db, MET) or "[]")
    new = [
        each.folder
        for each in memories
        if each.folder not in met and os.path.isfile(os.path.join(each.folder, INDEX))
    ]
    # Other hooks look at only a few paths, and would miss an edit to an older note.
    stamps = json.loads(meta.get(ws.db, STAMPS) or "{}")
    folders = tuple(name_of(ws, each.folder) for each in memories)
    within = {name: was for name, was in stamps.items() if name.startswith(folders)}
    if new or have_changed(ws, within):
        watching.read_changes(ws, new)


def meet(ws: Workspace, about: str | None = None) -> list[str]:
    """Catch up with the hosts' own memory, and say where it disagrees with ours, or one id."""
    found = own_memories(ws.project.root, ws.project.main_root)
    if found and not ws.follows_own_memories:
        found = [each for each in found if each.host == ws.actor.host and each.is_loaded]
    follow(ws, found)
    return disagreements(ws, found, about)
