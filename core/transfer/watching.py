"""Reading imported files again once they have changed. Every reader comes through here first."""

from __future__ import annotations

import json

from ..model.errors import NewerFormat, StoreDamaged, StoreError
from ..store import meta
from .stamps import BEHIND, HOOK_STAMPS, STAMPS, have_changed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..store.workspace import Workspace

#: Seconds that a hook must have left to load the parsers and read a source.
_TIME_NEEDED = 2.0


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

    # Hooks come through this module, and rarely need the importer.
    from .following import catch_up

    try:
        catch_up(ws, new_folders)
    except (StoreDamaged, NewerFormat):
        raise
    except (StoreError, OSError):
        # A store that is locked, full or read-only can still answer, if it says what it lacks.
        ws.warnings.append(BEHIND)
