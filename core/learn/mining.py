"""Read a project's past transcripts into episodes, candidates and lessons."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from ..hosts import transcripts
from ..hosts.batches import Batch, read_batch
from ..hosts.items import Call, Item, Prompt, Reply, Result
from ..model.errors import BadInput, quoted
from ..model.ids import derived_id
from ..model.limits import storable
from ..model.records import Origin, Provenance, Record
from ..project import paths
from ..project.sessions import is_withheld
from ..store import calls, sessions
from ..store.sessions import Bookmark, note_edits, note_id
from ..store.workspace import Workspace
from ..text.calls import outlines
from . import discovery
from .discovery import Transcript
from .failures import Failures
from .harvest import Harvest
from .live_transcript import resume

_MOST_EXAMPLES = 10
_MOST_CALLS = 50


@dataclass
class Mined:
    """What was stored, or in a dry run would be."""

    written: bool
    transcripts: Counter[str] = field(default_factory=Counter)  #: by host
    withheld: int = 0  #: transcripts that were left unread because of `BACKSTORY_OFF`
    bytes_read: int = 0
    episodes: int = 0
    candidates: int = 0
    lessons: int = 0
    examples: list[str] = field(default_factory=list)  #: the first few candidates
    personal: list[str] = field(default_factory=list)  #: the rules for all of the person's projects
    skipped: Counter[str] = field(default_factory=Counter)  #: lines, by reason
    unreadable: list[str] = field(default_factory=list)  #: files, each with its error
    #: Transcripts that were not read, by a folder that has this project's name and is gone.
    namesakes: Counter[str] = field(default_factory=Counter)

    def count(self, record: Record) -> None:
        if record.is_lesson:
            self.lessons += 1
        elif record.proposed:
            self.candidates += 1
            self.examples += [record.text][: _MOST_EXAMPLES - len(self.examples)]
        else:
            self.episodes += 1


def mine(
    ws: Workspace,
    hosts: Sequence[str],
    *,
    write: bool,
    progress: Callable[[int, int], None] | None,
    moved_from: Sequence[str] = (),
) -> Mined:
    """Each batch is stored with its bookmark, so an interrupted run goes on where it stopped."""
    minable = discovery.minable()
    for host in hosts:
        if host not in minable:
            known = ", ".join(minable)
            raise BadInput(f"Transcripts of {quoted(host)} cannot be mined. Choose from: {known}.")
    miner = _Miner(ws, write)
    result = miner.result
    every = [
        transcript
        for host in dict.fromkeys(hosts or minable)
        for transcript in discovery.past(minable[host], ws.project.root, result.unreadable)
    ]
    stranded = [transcript for transcript in every if not os.path.isdir(transcript.start)]
    former = {Path(os.path.realpath(os.path.expanduser(folder))) for folder in moved_from}
    found = discovery.of_project(ws.project, every, former | _former_folders(ws, stranded))
    result.namesakes.update(_namesakes(ws.project.name, set(stranded).difference(found)))
    done, total = 0, sum(transcript.size for transcript in found)
    # In the order that they happened, so that a change of mind replaces what came before it.
    for transcript in sorted(found, key=lambda each: each.written):
        try:
            with transcript.open() as file:
                if is_withheld(ws.project.home, transcript.session, file):
                    result.withheld += 1
                    total -= transcript.size
                    continue
                result.transcripts[transcript.host] += 1
                for position in miner.read(transcript, file):
                    if progress:
                        progress(done + min(position, transcript.size), total)
        except OSError as error:
            result.unreadable.append(f"{transcript.path}: {error.strerror}")
        except BadInput as error:
            result.unreadable.append(f"{transcript.path}: {error}")
        done += transcript.size
    return result


def _former_folders(ws: Workspace, stranded: list[Transcript]) -> set[Path]:
    """Where the project was before a move, and its removed worktrees.

    The store moves with the project, so a session that it knows shows that a folder was ours.
    """
    return {each.start for each in stranded if sessions.captured_in(ws.db, ws.view, each.session)}


def _namesakes(name: str, unread: set[Transcript]) -> Iterator[str]:
    for transcript in unread:
        for folder in (transcript.start, *transcript.start.parents):
            if folder.name == name and not os.path.isdir(folder):
                yield str(folder)
                break


class _Miner:
    def __init__(self, ws: Workspace, write: bool) -> None:
        self._ws = ws
        self.result = Mined(write)
        # A dry run stores nothing, so it remembers what it counted, as hashes to save room.
        self._counted: set[int] = set()
        # What one batch of a transcript hands to the next.
        self._asking: tuple[str, int] | None = None
        self._is_scripted = self._had_hooks = False
        self._calls: dict[str, Call] = {}
        self._start, self._session = Path(), ""

    def read(self, transcript: Transcript, file: BinaryIO) -> Iterator[int]:
        """Take in what is new in the file, yielding the position after each batch."""
        ws, write = self._ws, self.result.written
        key = derived_id("mined", transcript.session, transcript.path.name)
        position = resume(file, sessions.bookmark(ws.db, key)).position
        author = ws.provenance().author
        provenance = Provenance(Origin.HOOK, author, transcript.host, transcript.session)
        end = transcript.size or file.seek(0, os.SEEK_END)
        more = position < end
        self._asking, self._calls, self._is_scripted = None, {}, False
        # Commands have no ids by which to skip those that hooks have reported already.
        self._had_hooks = bool(sessions.progress(ws.db, note_id(transcript.session)))
        self._start, self._session = transcript.start, transcript.session
        while more:
            batch = read_batch(file, transcript.host, position, end)
            with ws.write() if write else nullcontext():
                harvest = self._harvest(batch, provenance)
                if write:
                    harvest.store()
                    place = Bookmark(batch.offset, transcripts.mark(file, batch.offset))
                    sessions.save_bookmark(ws.db, key, place)
            self.result.bytes_read += batch.offset - position
            position, more = batch.offset, not batch.last
            yield position

    def _harvest(self, batch: Batch, provenance: Provenance) -> Harvest:
        ws, dry_run = self._ws, not self.result.written
        harvest = Harvest(ws, provenance, dry_run=dry_run)
        harvest.asking = self._asking
        failures = Failures(ws, provenance, harvest.clean, dry_run=dry_run)
        for item in batch.items:
            if isinstance(item, Prompt):
                self._is_scripted = item.scripted and not ws.settings.learn_from_scripts
            if not self._is_scripted:
                self._take(item, harvest, failures)
        self._asking = harvest.asking
        self._calls = dict(list(self._calls.items())[-_MOST_CALLS:])
        self.result.skipped.update(batch.skipped)
        self.result.personal += (
            r.text for r in harvest.personal if r.text not in self.result.personal
        )
        for found in (harvest.episodes, harvest.hearing.learned, failures.learned):
            for record in found.values():
                self._count(record)
        return harvest

    def _take(self, item: Item, harvest: Harvest, failures: Failures) -> None:
        if isinstance(item, Call):
            self._calls[item.id] = item
        elif isinstance(item, Result) and (call := self._calls.get(item.id)):
            harvest.store_turns()
            if not (self._had_hooks or harvest.is_inherited):
                failures.finished(call, item)
            if harvest.asking and self.result.written:
                self._keep_call(call, item, harvest, harvest.asking[0])
        elif isinstance(item, Prompt | Reply):
            kept = harvest.add(item, may_cross=True)
            is_new = kept and kept.since is None
            if is_new and isinstance(item, Prompt) and item.refusing and self._calls:
                failures.refused([*self._calls.values()][-1])
            failures.at = harvest.at or failures.at

    def _keep_call(self, call: Call, result: Result, harvest: Harvest, episode: str) -> None:
        db, root = self._ws.db, self._ws.project.root
        public = (path for path in call.paths if harvest.clean(path) == path)
        inside = (paths.within(root, os.path.join(self._start, path)) for path in public)
        files = [storable(path) for path in inside if path]
        if files and result.ok:
            note_edits(db, files, episode)
        command = call.command and harvest.clean(call.command[:4000])
        calls.add(db, (self._session, episode), outlines(command, files))

    def _count(self, record: Record) -> None:
        result = self.result
        if not result.written:
            if hash(record.id) in self._counted:
                return
            self._counted.add(hash(record.id))
        result.count(record)
