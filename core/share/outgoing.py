"""Writing shared files so that a file and its row cannot part ways.

The file is the truth. It is made durable inside the store's transaction, so a writer that dies
leaves either nothing, or a whole file that the next reader takes in.

Ancestry runs through every record in a store, but a teammate has none of the private ones, nor
those that a revert or a cherry-pick left out. So a file names its ancestors itself, and what
one store happens to remember adds nothing to what the files say.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from glob import glob

from ..model import ids
from ..model.errors import BadInput, StoreError
from ..model.records import Action, Event, Record, Version
from ..model.resolver import Resolution, View, seen_by
from ..project.files import write_atomically
from ..project.location import SHARED_FOLDER, Project
from ..store import rows, shared, states
from ..store.commit import Committed, commit, overwrite
from ..store.shared import Reading
from ..store.tombstones import predecessors
from ..store.workspace import Workspace
from ..text.redaction import scrubbed
from . import parsing, rendering, reuse
from .contents import Content, redacted
from .folder import stamp_of

#: Naming every ancestor would make a long history quadratic. Clones agree as long as no more
#: than this many shared versions in a row are missing from a checkout.
SHARED_ANCESTORS = 32
#: These matter only if they are shared later, or reach the author's clone from someone else.
OTHER_ANCESTORS = 16


def for_teammates(ws: Workspace, record: Record) -> Record:
    """The record, with all that it saw or ended through private versions named outright."""
    kin = _Kin(ws, [record.id, *record.saw, *record.supersedes])
    # In its own slot, having seen a version is enough to end it.
    ended = [
        one.version.id
        for one in kin.ended_by([record.version()])[record.id]
        if one.shared and one.version.slot != record.slot
    ]
    return record.replace(
        saw=kin.ancestors(record.saw, record.supersedes, of=record.id),
        supersedes=tuple(dict.fromkeys([*record.supersedes, *ended])),
    )


def ended_by(ws: Workspace, stored: Sequence[Record]) -> dict[str, list[str]]:
    """What each of these records replaces wherever they are in view."""
    ended = _Kin(ws, [record.id for record in stored]).ended_by([r.version() for r in stored])
    return {id: [one.version.id for one in found] for id, found in ended.items()}


def ancestors(ws: Workspace, id: str, saw: Iterable[str]) -> tuple[str, ...]:
    """What the accept event of the proposal `id` names as seen."""
    saw = tuple(saw)
    return _Kin(ws, saw).ancestors(saw, (), of=id)


class _Kin:
    def __init__(self, ws: Workspace, ids: Iterable[str]) -> None:
        self.now = ws.now()
        self.revisions: dict[str, states.Revision] = {}
        self.events = []
        self.hidden: frozenset[str] = frozenset()
        for family in states.load(ws.db, ids):
            chosen, events, hidden = family.in_view(ws.view)
            self.revisions |= chosen
            self.events += events
            self.hidden |= hidden

    def ancestors(
        self, saw: tuple[str, ...], supersedes: tuple[str, ...], *, of: str
    ) -> tuple[str, ...]:
        """`saw`, followed by the nearest of what lies behind it and behind `supersedes`."""
        parents = {
            id: [*one.version.saw, *one.version.supersedes] for id, one in self.revisions.items()
        }
        for event in self.events:
            parents[event.target] += seen_by(event)
        reached = list(dict.fromkeys([*saw, *supersedes]))
        known = {of, *reached}
        for id in reached:
            reached += (new := [each for each in parents.get(id, ()) if each not in known])
            known.update(new)
        behind = [id for id in dict.fromkeys(reached) if id not in (*saw, *supersedes)]
        shared = [id for id in behind if self._is_shared(id)]
        shared.sort(key=lambda id: -self.revisions[id].version.recorded_at)
        others = [id for id in behind if not self._is_shared(id)]
        return (*saw, *shared[:SHARED_ANCESTORS], *others[:OTHER_ANCESTORS])

    def ended_by(self, enders: Sequence[Version]) -> dict[str, list[states.Revision]]:
        """What each replaces, directly or by way of private records."""
        versions = {id: one.version for id, one in self.revisions.items()}
        versions |= {each.id: each.replace(proposed=False) for each in enders}
        now = max([self.now, *(each.valid_from for each in enders)])
        view = View(now, hidden=self.hidden - {each.id for each in enders})
        before = predecessors(Resolution(versions.values(), self.events, view).states())

        def behind(start: str) -> list[states.Revision]:
            reached, known = [start], {start}
            for ender in reached:
                if ender == start or not self._is_shared(ender):
                    reached += (new := [id for id in before.get(ender, ()) if id not in known])
                    known.update(new)
            return [self.revisions[id] for id in reached[1:]]

        return {each.id: behind(each.id) for each in enders}

    def _is_shared(self, id: str) -> bool:
        return id in self.revisions and self.revisions[id].shared


@dataclass(frozen=True)
class File:
    path: str
    text: str
    content: Content  #: as every clone will read it


def record_file(ws: Workspace, record: Record, secrets: list[str]) -> File:
    if not record.shared:  # else it must come out as the same file, which another branch may have
        record = for_teammates(ws, redacted(record, secrets))
    return file_of(Content(record), record)


def event_file(ws: Workspace, event: Event, target: Record, secrets: list[str]) -> File:
    """For a purge, `target` is the tombstone."""
    event = scrubbed(event, secrets)
    if event.action is Action.ACCEPT:
        saw = ancestors(ws, target.id, (event.data or {}).get("saw", ()))
        event = event.replace(data={"saw": saw})
    if event.action in reuse.WITHDRAWALS and target.id in reuse.ids_from_paths(ws):
        event = reuse.marked(event, [target.text])
    tombstone = target if event.action is Action.PURGE else None
    return file_of(Content(tombstone, event), target)


def file_of(content: Content, about: Record) -> File:
    """The file for the record `about`, or for an event on it."""
    path, text = rendering.record_path(about), rendering.render(content)
    try:
        read = parsing.parse(path, text).sealed()
    except BadInput as error:
        raise BadInput(f"This cannot be shared: {str(error).rstrip('.')}.") from None
    if read.event:
        return File(rendering.event_path(read.event, about), text, read)
    # The session, and the path that it was imported from, are for its author only.
    record = read.record and read.record.replace(provenance=about.provenance)
    return File(path, text, read.replace(record=record))


def publish(ws: Workspace, files: Sequence[File]) -> Committed:
    """Store what the files hold, bring it into this checkout's view, and write them."""
    new = [file.content.record for file in files if file.content.record]
    events = [file.content.event for file in files if file.content.event]
    with ws.write() as db:
        view = shared.own_view(db, ws.project.root)
        done = commit(ws, new, events, deliberate=True)
        for record in new:
            shared.hold_record(db, view, record.id, record.revision)
        for event in events:
            shared.hold_event(db, view, event.id)
        states.refresh(db, [*(r.id for r in new), *(e.target for e in events)], ws.now())
        shared.set_seen(db, view, None, {})
        shared.add_readings(db, view, map(_unread, files))
        for file in files:
            if os.path.lexists(ws.project.place(file.path)):
                raise BadInput(f"{file.path} is in the way. Mend or remove it, and try again.")
        for file in files:
            write(ws.project, file.path, file.text)
        for folder in {os.path.dirname(file.path) for file in files}:
            _sweep(ws.project.place(folder))
    return done


def _unread(file: File) -> Reading:
    """So that the file is missed even if it goes before any reader has seen it."""
    record, event = file.content.record, file.content.event
    reading = Reading(stamp_of(file.path), record.id if record else None, provisional=True)
    return reading.replace(event=event.id, target=event.target) if event else reading


def adopt(ws: Workspace, record: Record) -> None:
    """Make a private row a shared revision, so that from now on files decide where it shows."""
    seq = rows.seq_of(ws.db, record.id)
    if seq is None:
        return
    if rows.seq_of(ws.db, record.id, record.revision) is not None:
        # Its file came first, as after a writer was killed. No file will hold this revision.
        record = rows.revisions(ws.db, [record.id])[seq].replace(revision=ids.new_id())
    overwrite(ws, seq, record)


def write(project: Project, path: str, text: str) -> None:
    place = safe_place(project, path)
    try:
        os.makedirs(os.path.dirname(place), exist_ok=True)
        write_atomically(place, text, mode=0o666)
        _flush_folder(os.path.dirname(place))
    except OSError as error:
        raise StoreError(
            f"Cannot write {path} ({error.strerror}). Check free space and access."
        ) from None


def safe_place(project: Project, path: str) -> str:
    """Where `path` is, unless a link that came with the repository would lead it elsewhere."""
    place = project.place(path)
    if project.files and not os.path.isdir(project.files):  # made anew, it would hide all the rest
        raise BadInput(f"personal_folder, {project.files}, is gone. Bring it back, and try again.")
    if os.path.realpath(place) != place:
        raise BadInput(f"{path} lies behind a symbolic link. Remove the link, and try again.")
    if os.path.join(project.root, SHARED_FOLDER) == project.home:
        raise BadInput(f"{project.home} holds your private stores. Share from another project.")
    return place


def _sweep(folder: str) -> None:
    """Remove what killed writers left. No live one is at work, since we hold the write lock."""
    for name in glob(".*." + "[0-9a-f]" * 8 + ".tmp", root_dir=folder):
        with suppress(OSError):
            os.remove(os.path.join(folder, name))


def _flush_folder(folder: str) -> None:
    """A new name survives a power cut only once its folder is flushed."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
