"""Applying the journal's entries to the store: in order, each once, by one process at a time.

An entry's id is committed with its effects, and its file is removed after that. A turn is the
exception, as it may be long: it commits as it reads on from a bookmark, and can be done again.
"""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import ExitStack, closing, nullcontext, suppress
from itertools import count

from ..model import times
from ..model.errors import StoreBusy, StoreError
from ..model.records import Actor, Origin
from ..project.files import remove_abandoned
from ..project.location import locate
from ..share.watching import follow_changes
from ..store import anchors, contexts, failures, guards, journal, meta, private_words, shared
from ..store.workspace import Workspace, note_name
from . import starts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..project.location import Project

#: What a hook may ask for with `Workspace.note`.
_NOTES: list[Callable[..., None]] = [
    anchors.update,
    contexts.record,
    guards.mark_told,
    guards.put,
    meta.put,
    private_words.add,
    shared.set_reminder,
    shared.settle_departures,
]
_CHANGES = {note_name(change): change for change in _NOTES}
_TURNS = ("stop", "pre-compact", "session-end")
#: With these, SQLite finds fault with what it was given, and not with the store.
_REFUSED_VALUES = (sqlite3.IntegrityError, sqlite3.ProgrammingError, sqlite3.DataError)


def work_off(project: Project, seconds: float, *, reports: bool = False) -> None:
    """Apply what is waiting, while there is time.

    Entries stay while the store cannot be written. Whoever `reports` logs that, unless the store
    is only busy. Anyone else is about to use the store, and will find out.
    """
    assert project.folder
    deadline = time.monotonic() + seconds
    try:
        with journal.working(project.folder, seconds / 2):
            _apply_waiting(project, deadline)
            remove_abandoned(os.path.join(project.folder, journal.FOLDER))
    except (StoreError, OSError) as error:
        if reports and not isinstance(error, StoreBusy):
            failures.log(project.home, project.folder, "worker", error)


def add_and_apply(
    project: Project, add: Callable[[], journal.Waiting], seconds: float, *, tells: bool
) -> Any:
    """The outcome of a new entry, or None if it has to wait.

    It is added under the worker's lock, so that no other process takes it first.
    """
    assert project.folder
    deadline = time.monotonic() + seconds
    with ExitStack() as held:
        try:
            held.enter_context(journal.working(project.folder, seconds / 3))
        except StoreBusy:
            add()
            return None
        own = add()
        with suppress(StoreBusy):
            return _apply_waiting(project, deadline, own, tells=tells)
    return None


def apply(
    project: Project, entry: dict[str, Any], seconds: float, id: str = "", *, tells: bool = False
) -> tuple[Project, Any]:
    """The project, which may have gained a store, and what a waiting hook is to hear."""
    with closing(_as_it_was(project, entry, seconds)) as ws:
        is_turn = entry.get("event") in _TURNS
        with nullcontext() if is_turn or not id else ws.write():
            if id and journal.was_applied(ws.db, id):
                return ws.project, None
            for name, arguments in entry.get("notes", ()):
                _CHANGES[name](ws.db, *arguments)
            outcome = None
            if entry.get("event") == "started":
                starts.apply(ws, entry)
            elif "event" in entry:
                outcome = _learn(ws, entry, tells)
            if id:
                with ws.write() as db:
                    journal.mark_applied(db, id)
        return ws.project, outcome


def _apply_waiting(
    project: Project, deadline: float, own: journal.Waiting | None = None, *, tells: bool = False
) -> Any:
    """Up to one's `own` entry, whose outcome is returned, or until none is left."""
    while waiting := journal.waiting(project.folder):
        for each in waiting:
            if (left := deadline - time.monotonic()) <= 0:
                return None
            outcome, entry = None, {}
            try:
                entry = each.read()
                _, outcome = apply(project, entry, left, each.id, tells=tells and each == own)
            except Exception as error:
                is_refused = isinstance(error.__cause__, _REFUSED_VALUES)
                if isinstance(error, StoreError | OSError) and not is_refused:
                    raise
                # It never can be applied, and must not hold up the rest.
                failures.log(project.home, project.folder, str(entry.get("event", "worker")), error)
            os.remove(each.path)
            if each == own:
                return outcome
    return None


def _as_it_was(project: Project, entry: dict[str, Any], seconds: float) -> Workspace:
    """A workspace with the session, place and time of the event."""
    deadline = time.monotonic() + seconds
    if entry.get("event") in (None, "started"):
        there = project.replace(root=entry.get("root", project.root))
        return Workspace(there, Actor(Origin.HOOK), deadline=deadline)
    if entry["root"] != project.root and os.path.isdir(entry["root"]):
        checkout = locate(entry["root"], project.home)
        project = checkout if checkout.folder == project.folder else project
    project = project.replace(package=entry.get("package", ""), away=entry.get("away", ""))
    actor = Actor(Origin.HOOK, entry["host"], entry["session"], unattended=True)

    def opened(ws: Workspace) -> None:
        follow_changes(ws)  # as of now. What was said is then dated when it was said.
        # A clock that ran on could date a slow entry after the one that follows it.
        ws.now = count(min(entry["at"], times.now())).__next__

    ws = Workspace(project, actor, deadline=deadline, on_open=opened)
    ws.head = entry["branch"], entry.get("commit")
    # The hook has decided that, and this process may have another session's variables.
    capturing = ws.settings.replace(capture=entry.get("capture", True))
    ws.loaded_settings = ws.loaded_settings.replace(settings=capturing)
    return ws


def _learn(ws: Workspace, entry: dict[str, Any], tells: bool) -> Any:
    # Most entries that a hook waits for are notes, which need none of this.
    from ..learn.capture import Capture
    from ..notes import offers

    capture, event = Capture(ws), entry["event"]
    if event == "prompt":
        return capture.prompt(entry["text"], tells=tells)
    if event == "command":
        return capture.command(entry["line"], entry["ok"], entry["output"])
    if event == "edit":
        return capture.edit(entry["paths"])
    if event == "summary":
        return capture.summary(entry["text"])
    if event not in _TURNS:
        raise ValueError(f"The journal has an unknown event, {event!r}.")
    over = event != "pre-compact"
    try:
        capture.turn(entry["transcript"], entry["text"], over=over, size=entry.get("size"))
    except OSError as error:  # a transcript that cannot be read would hold up all later entries
        capture.turn(None, entry["text"], over=over)
        failures.log(ws.project.home, ws.project.folder, event, error)
    if event == "session-end":
        capture.end()
        offers.prepare(ws)
    return None
