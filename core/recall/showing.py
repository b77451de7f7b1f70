"""One record by its id or key, from whichever scope has it. Looking does not count as a use."""

from ..model.entries import Detail, Entry
from ..share.scopes.outer import holder
from ..store import lookup
from ..store.workspace import Workspace


def detail(ws: Workspace, id: str) -> Detail:
    return lookup.detail(holder(ws, id), id)


def history(ws: Workspace, id: str) -> list[Entry]:
    """Every version of it, oldest first."""
    there = holder(ws, id)
    return lookup.history(there, lookup.full_id(there, id, reading=True))
