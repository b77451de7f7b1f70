"""Shared files that went before git ever had them, as `git clean` makes them do.

Files leave a checkout with every switch of branch, so a reader only notes which did. Git is
asked about them later, at a session's start or by doctor.
"""

from __future__ import annotations

from ..model import times
from ..model.errors import GitRefused
from ..model.ids import SHORT_LENGTH
from ..model.records import Action
from ..project.location import SHARED_FOLDER
from ..store import rows, shared
from ..store.shared import Departure
from ..text.wording import count
from .folder import checksum, checksum_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..store.database import Database
    from ..store.shared import Reading
    from ..store.workspace import Workspace

#: For how long doctor goes on naming a file that nobody has brought back.
_REMEMBERED = 14 * times.DAY
_NAMED = 4
#: `git stash -u` keeps new files in a third parent, which no ref or reflog names.
_STASHES = [f"refs/stash@{{{number}}}^3" for number in range(10)]


def note_departures(
    db: Database, view: int, before: Iterable[Reading], stamps: Iterable[str], now: int
) -> None:
    """Of the files read `before`, those whose paths are not among today's `stamps`."""
    present = set(map(checksum_in, stamps))
    left = [
        Departure(path, id, reading.event, now)
        for reading in before
        if (id := reading.target or reading.id)
        and (path := checksum_in(reading.stamp)) not in present
    ]
    if left:
        known = {each.path: each for each in (*shared.departures(db, view), *left)}
        shared.set_departures(db, view, [e for e in known.values() if e.path not in present])


def report(ws: Workspace, *, once: bool, timeout: float) -> str | None:
    """What was lost and how to get it back. With `once`, only if no session has been told."""
    noted = shared.departures(ws.db, ws.view)
    if ws.project.checkout is None or all(each.told and once for each in noted):
        return None
    remedies = _remedies(ws, [each for each in noted if ws.now() - each.at < _REMEMBERED])
    if not all(each.told for each in remedies):
        if (kept := _paths_in_git(ws.project.root, timeout)) is None:
            return None
        remedies = {each: how for each, how in remedies.items() if each.path not in kept}

    lost = [each.replace(told=each.told or once).as_dict() for each in remedies]
    ws.note(shared.settle_departures, ws.view, [each.path for each in noted], lost)
    if all(each.told and once for each in remedies):
        return None
    commands = [f'"backstory {how}"' for how in dict.fromkeys(remedies.values())]
    more = f", and {len(commands) - _NAMED:,} more" if len(commands) > _NAMED else ""
    files = count(len(remedies), "shared memory file")
    return (
        f'{files} went from {SHARED_FOLDER}/ uncommitted, as with "git clean", which undid what '
        f"was saved or decided there. Unless that was meant, run "
        f"{', '.join(commands[:_NAMED] if once else commands)}{more if once else ''}."
    )


def _remedies(ws: Workspace, noted: list[Departure]) -> dict[Departure, str]:
    """The command that makes good each of these, if it still matters. Records come first."""
    db, found = ws.db, {}
    events = {event.id: event for event in rows.events_on(db, (each.id for each in noted))}
    purged = {event.target for event in events.values() if event.action is Action.PURGE}
    in_view = shared.held_events(db, ws.view)
    stand = {(e.target, e.action) for e in events.values() if e.id in in_view}
    held = shared.held_records(db, ws.view)
    for each in sorted(noted, key=lambda each: (each.event is not None, each.id)):
        short, event = each.id[:SHORT_LENGTH], events.get(each.event or "")
        if event is None:
            if each.id not in held and each.id not in purged:
                found[each] = f"share {short}"
        elif (each.id, event.action) in stand:
            continue
        elif event.action is Action.PURGE:
            found[each] = f"forget --purge {short}"
        elif each.id not in purged:
            found[each] = f"{event.action} {short}"
    return found


def _paths_in_git(root: str, timeout: float) -> set[int] | None:
    """Checksums of the shared paths in each commit that a ref or a reflog names.

    No history is walked: a committed file that was here was in a commit that HEAD was on.
    """
    from ..project.git_program import ask

    tips = ("--no-walk", "--sparse", "--all", "--reflog", "--ignore-missing", *_STASHES)
    try:
        said = ask(root, "rev-list", "--objects", *tips, "--", SHARED_FOLDER, timeout=timeout)
    except GitRefused:  # the reminder of uncommitted files says so
        return None
    return None if said is None else {checksum(x.partition(" ")[2]) for x in said.split("\n")}
