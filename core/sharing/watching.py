"""Noticing that a checkout's shared files have changed. Every reader comes through here first."""

from __future__ import annotations

from core.errors import NewerFormat, StoreDamaged, StoreError
from core.sharing.folder import Listing
from core.storage import shared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.sharing.problems import Outcome
    from core.workspace import Workspace


_BEHIND = (
    "Shared memory is behind the files in .backstory/, so some may be missing or out of date. "
    'It catches up by itself; "backstory sync" does it now.'
)


def follow_files(ws: Workspace) -> None:
    """Make this checkout's view match its files. A fresh clone that has some gets a store."""
    listing = Listing(ws.project)
    seen = shared.last_seen(ws.db, ws.project.root)
    if seen is None and not listing.files:
        return
    if seen and seen[0] == listing.signature():
        if seen[1]:
            from core.sharing import problems

            ws.warnings += problems.warnings(problems.located(seen[1], listing))
        return

    from core.sharing import problems
    from core.sharing.intake import take_in

    ws.create_store()
    try:
        outcome = take_in(ws)
    except (StoreDamaged, NewerFormat):
        raise
    except (StoreError, OSError):
        # A store that is locked, full or read-only can still answer, if it says what it lacks.
        outcome = None
    ws.warnings += problems.warnings(outcome.problems) if outcome else [_BEHIND]


def read_afresh(ws: Workspace) -> Outcome:
    """Catch up without trusting any stamp, in a workspace that has no deadline."""
    from core.sharing.problems import Outcome

    if shared.last_seen(ws.db, ws.project.root) is None and not Listing(ws.project).files:
        return Outcome(0, [])

    from core.sharing.intake import take_in

    with ws.write() as db:
        known = shared.readings(db, ws.view).values()
        shared.add_readings(db, ws.view, (each.replace(provisional=True) for each in known))
        outcome = take_in(ws)
    assert outcome
    return outcome
