"""Noticing that a checkout's shared files have changed. Every reader comes through here first."""

from __future__ import annotations

from ..model.errors import NewerFormat, StoreBusy, StoreDamaged, StoreError
from ..store import entries, shared
from .folder import Listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.workspace import Workspace
    from .contents import Outcome


BEHIND = (
    "Shared memory is behind its files, so some may be missing or out of date. "
    'It catches up by itself; "backstory sync" does it now.'
)


def follow_changes(ws: Workspace) -> None:
    """Those of the shared files, and those that time has brought."""
    follow_files(ws)
    follow_time(ws)


def follow_files(ws: Workspace) -> None:
    """Make this checkout's view match its files. A fresh clone that has some gets a store."""
    listing = Listing(ws.project)
    seen = shared.last_seen(ws.db, ws.project.root)
    if seen is None and not listing.files:
        return
    if seen and seen[0] == listing.signature():
        if seen[1]:
            from . import contents

            ws.warnings += contents.warnings(ws.project, contents.located(seen[1], listing))
        return

    from . import contents
    from .intake import take_in

    ws.create_store()
    try:
        outcome = take_in(ws)
    except (StoreDamaged, NewerFormat):
        raise
    except (StoreError, OSError):
        # A store that is locked, full or read-only can still answer, if it says what it lacks.
        outcome = None
    ws.warnings += contents.warnings(ws.project, outcome.problems) if outcome else [BEHIND]


def follow_time(ws: Workspace) -> None:
    """Begin what was written for a date that has now come."""
    due = entries.due(ws.db, ws.now())
    if due and ws.db.read_only:
        ws.warnings.append("The store is read-only, so changes that have come due are not shown.")
    elif due:
        from ..store import states

        try:
            with ws.write() as db:
                states.refresh(db, due, ws.now())
        except StoreBusy:
            ws.warnings.append("The store is busy, so changes that have come due are not shown.")


def read_afresh(ws: Workspace) -> Outcome:
    """Catch up without trusting any stamp, in a workspace that has no deadline."""
    from .contents import Outcome

    if shared.last_seen(ws.db, ws.project.root) is None and not Listing(ws.project).files:
        return Outcome(0, [])

    from .intake import take_in

    with ws.write() as db:
        known = shared.readings(db, ws.view).values()
        shared.add_readings(db, ws.view, (each.replace(provisional=True) for each in known))
        outcome = take_in(ws)
    assert outcome
    return outcome
